title: Span paper, Table 2
seeds: [0, 1, 2]
measures: [span micro, micro, macro, span macro, segmentation]
overrides:
  paths.test: corpus/dev.spacy
systems:
  CRF:
    config: configs/hsln_crf.cfg
    published: {span micro: 0.31, micro: 0.80, macro: 0.60, span macro: 0.28, segmentation: 0.33}
  spanCRF, length 5:
    config: configs/hsln_spancrf.cfg
    overrides: {span_scorer.max_length: 5}
    published: {span micro: 0.33, micro: 0.68, macro: 0.45, span macro: 0.30, segmentation: 0.34}
  spanCRF, length 10:
    config: configs/hsln_spancrf.cfg
    overrides: {span_scorer.max_length: 10}
    published: {span micro: 0.34, micro: 0.71, macro: 0.48, span macro: 0.32, segmentation: 0.36}
  spanCRF, length 20:
    config: configs/hsln_spancrf.cfg
    overrides: {span_scorer.max_length: 20}
    published: {span micro: 0.36, micro: 0.73, macro: 0.52, span macro: 0.33, segmentation: 0.37}
  spanCRF:
    config: configs/hsln_spancrf.cfg
    published: {span micro: 0.38, micro: 0.76, macro: 0.56, span macro: 0.35, segmentation: 0.39}
  spanCRF, no BiLSTM:
    config: configs/hsln_spancrf.cfg
    overrides: {span_scorer.representation: no_bilstm}
    published: {span micro: 0.36, micro: 0.75, macro: 0.55, span macro: 0.32, segmentation: 0.37}
  spanCRF, grConv:
    config: configs/hsln_spancrf.cfg
    overrides: {span_scorer.representation: grconv}
    published: {span micro: 0.32, micro: 0.74, macro: 0.51, span macro: 0.30, segmentation: 0.34}
  spanCRF, simple:
    config: configs/hsln_spancrf.cfg
    overrides: {span_scorer.representation: simple}
    published: {span micro: 0.34, micro: 0.72, macro: 0.52, span macro: 0.33, segmentation: 0.36}
compare:
  - [spanCRF, CRF]
  - [spanCRF, "spanCRF, length 5"]
  - [spanCRF, "spanCRF, no BiLSTM"]
  - [spanCRF, "spanCRF, grConv"]
  - [spanCRF, "spanCRF, simple"]
