title: Span paper, Table 1
seeds: [0, 1, 2]
measures: [span micro, micro, macro, span macro, segmentation]
overrides:
  paths.test: corpus/dev.spacy
systems:
  BUILD CRF:
    config: configs/hsln_crf.cfg
    published: {span micro: 0.31, micro: 0.80, macro: 0.60, span macro: 0.28, segmentation: 0.33}
  BUILD spanCRF:
    config: configs/hsln_spancrf.cfg
    published: {span micro: 0.38, micro: 0.76, macro: 0.56, span macro: 0.35, segmentation: 0.39}
  BUILD CRF + DA:
    config: configs/hsln_crf.cfg
    overrides: {vars.augment: [deletion, swapping, translation]}
    published: {span micro: 0.32, micro: 0.82, macro: 0.63, span macro: 0.32, segmentation: 0.34}
  BUILD spanCRF + DA:
    config: configs/hsln_spancrf.cfg
    overrides: {vars.augment: [deletion, swapping, translation]}
    published: {span micro: 0.40, micro: 0.81, macro: 0.58, span macro: 0.36, segmentation: 0.41}
  BVA CRF:
    config: configs/bva.cfg
    overrides:
      paths.test: corpus/bva/test.spacy
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
    published: {span micro: 0.67, micro: 0.81, macro: 0.74, span macro: 0.58, segmentation: 0.71}
  BVA spanCRF:
    config: configs/bva.cfg
    overrides:
      paths.test: corpus/bva/test.spacy
    published: {span micro: 0.67, micro: 0.78, macro: 0.72, span macro: 0.56, segmentation: 0.69}
  BVA CRF + DA:
    config: configs/bva.cfg
    overrides:
      paths.test: corpus/bva/test.spacy
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
      vars.augment: [deletion, swapping, translation]
    published: {span micro: 0.72, micro: 0.85, macro: 0.81, span macro: 0.64, segmentation: 0.75}
  BVA spanCRF + DA:
    config: configs/bva.cfg
    overrides:
      paths.test: corpus/bva/test.spacy
      vars.augment: [deletion, swapping, translation]
    published: {span micro: 0.73, micro: 0.83, macro: 0.80, span macro: 0.65, segmentation: 0.75}
compare:
  - [BUILD spanCRF, BUILD CRF]
  - [BUILD CRF + DA, BUILD CRF]
  - [BUILD spanCRF + DA, BUILD spanCRF]
  - [BUILD spanCRF + DA, BUILD CRF + DA]
  - [BVA spanCRF, BVA CRF]
  - [BVA CRF + DA, BVA CRF]
  - [BVA spanCRF + DA, BVA spanCRF]
  - [BVA spanCRF + DA, BVA CRF + DA]
