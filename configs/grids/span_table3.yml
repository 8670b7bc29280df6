title: Span paper, Table 3
seeds: [0, 1, 2]
measures: [span micro, micro, macro, span macro, segmentation]
overrides:
  paths.test: corpus/dev.spacy
systems:
  CRF:
    config: configs/hsln_crf.cfg
    published: {span micro: 0.31, micro: 0.80, macro: 0.60, span macro: 0.28, segmentation: 0.33}
  CRF + swapping:
    config: configs/hsln_crf.cfg
    overrides: {vars.augment: [swapping]}
    published: {span micro: 0.32, micro: 0.82, macro: 0.62, span macro: 0.30, segmentation: 0.34}
  CRF + deletion:
    config: configs/hsln_crf.cfg
    overrides: {vars.augment: [deletion]}
    published: {span micro: 0.32, micro: 0.81, macro: 0.61, span macro: 0.30, segmentation: 0.34}
  CRF + translation:
    config: configs/hsln_crf.cfg
    overrides: {vars.augment: [translation]}
    published: {span micro: 0.32, micro: 0.81, macro: 0.62, span macro: 0.31, segmentation: 0.34}
  CRF + all three:
    config: configs/hsln_crf.cfg
    overrides: {vars.augment: [deletion, swapping, translation]}
    published: {span micro: 0.32, micro: 0.82, macro: 0.63, span macro: 0.32, segmentation: 0.34}
  spanCRF:
    config: configs/hsln_spancrf.cfg
    published: {span micro: 0.38, micro: 0.76, macro: 0.56, span macro: 0.35, segmentation: 0.39}
  spanCRF + swapping:
    config: configs/hsln_spancrf.cfg
    overrides: {vars.augment: [swapping]}
    published: {span micro: 0.39, micro: 0.80, macro: 0.58, span macro: 0.36, segmentation: 0.40}
  spanCRF + deletion:
    config: configs/hsln_spancrf.cfg
    overrides: {vars.augment: [deletion]}
    published: {span micro: 0.39, micro: 0.78, macro: 0.58, span macro: 0.36, segmentation: 0.40}
  spanCRF + translation:
    config: configs/hsln_spancrf.cfg
    overrides: {vars.augment: [translation]}
    published: {span micro: 0.40, micro: 0.77, macro: 0.57, span macro: 0.36, segmentation: 0.40}
  spanCRF + all three:
    config: configs/hsln_spancrf.cfg
    overrides: {vars.augment: [deletion, swapping, translation]}
    published: {span micro: 0.40, micro: 0.81, macro: 0.58, span macro: 0.36, segmentation: 0.41}
compare:
  - [CRF + swapping, CRF]
  - [CRF + deletion, CRF]
  - [CRF + translation, CRF]
  - [CRF + all three, CRF]
  - [spanCRF + swapping, spanCRF]
  - [spanCRF + deletion, spanCRF]
  - [spanCRF + translation, spanCRF]
  - [spanCRF + all three, spanCRF]
