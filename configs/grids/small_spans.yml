title: The span paper's systems on frozen RoBERTa
seeds: [0, 1, 2]
measures: [span micro, micro, macro, span macro, segmentation]
overrides:
  paths.test: corpus/dev.spacy
systems:
  CRF:
    config: configs/frozen_means.cfg
    overrides:
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
    published: {span micro: 0.31, micro: 0.80, macro: 0.60, span macro: 0.28, segmentation: 0.33}
  spanCRF, length 5:
    config: configs/frozen_means.cfg
    overrides: {span_scorer.max_length: 5}
    published: {span micro: 0.33, micro: 0.68, macro: 0.45, span macro: 0.30, segmentation: 0.34}
  spanCRF, length 10:
    config: configs/frozen_means.cfg
    overrides: {span_scorer.max_length: 10}
    published: {span micro: 0.34, micro: 0.71, macro: 0.48, span macro: 0.32, segmentation: 0.36}
  spanCRF, length 20:
    config: configs/frozen_means.cfg
    overrides: {span_scorer.max_length: 20}
    published: {span micro: 0.36, micro: 0.73, macro: 0.52, span macro: 0.33, segmentation: 0.37}
  spanCRF:
    config: configs/frozen_means.cfg
    published: {span micro: 0.38, micro: 0.76, macro: 0.56, span macro: 0.35, segmentation: 0.39}
  spanCRF, no BiLSTM:
    config: configs/frozen_means.cfg
    overrides: {span_scorer.representation: no_bilstm}
    published: {span micro: 0.36, micro: 0.75, macro: 0.55, span macro: 0.32, segmentation: 0.37}
  spanCRF, grConv:
    config: configs/frozen_means.cfg
    overrides: {span_scorer.representation: grconv}
    published: {span micro: 0.32, micro: 0.74, macro: 0.51, span macro: 0.30, segmentation: 0.34}
  spanCRF, simple:
    config: configs/frozen_means.cfg
    overrides: {span_scorer.representation: simple}
    published: {span micro: 0.34, micro: 0.72, macro: 0.52, span macro: 0.33, segmentation: 0.36}
  ours:
    config: configs/frozen_means.cfg
    overrides:
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.additive_span_scorer.v1}
      components.rrl_segmenter.sentence_loss_weight: 1.0
  CRF + swapping:
    config: configs/frozen_means.cfg
    overrides:
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
      vars.augment: [swapping]
    published: {span micro: 0.32, micro: 0.82, macro: 0.62, span macro: 0.30, segmentation: 0.34}
  CRF + deletion:
    config: configs/frozen_means.cfg
    overrides:
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
      vars.augment: [deletion]
    published: {span micro: 0.32, micro: 0.81, macro: 0.61, span macro: 0.30, segmentation: 0.34}
  spanCRF + swapping:
    config: configs/frozen_means.cfg
    overrides:
      vars.augment: [swapping]
    published: {span micro: 0.39, micro: 0.80, macro: 0.58, span macro: 0.36, segmentation: 0.40}
  spanCRF + deletion:
    config: configs/frozen_means.cfg
    overrides:
      vars.augment: [deletion]
    published: {span micro: 0.39, micro: 0.78, macro: 0.58, span macro: 0.36, segmentation: 0.40}
compare:
  - [spanCRF, CRF]
  - [spanCRF, "spanCRF, length 5"]
  - [spanCRF, "spanCRF, no BiLSTM"]
  - [spanCRF, "spanCRF, grConv"]
  - [spanCRF, "spanCRF, simple"]
  - [ours, CRF]
  - [ours, spanCRF]
  - [CRF + swapping, CRF]
  - [CRF + deletion, CRF]
  - [spanCRF + swapping, spanCRF]
  - [spanCRF + deletion, spanCRF]
