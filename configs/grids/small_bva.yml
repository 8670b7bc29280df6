title: The span paper's systems on BVA, with narrow LSTMs
seeds: [0, 1, 2]
measures: [span micro, micro, macro, span macro, segmentation]
overrides:
  paths.test: corpus/bva/test.spacy
  vars.lstm_width: 64
  vars.learn_rate: 0.002
  augmenters.translation.models: [google/flan-t5-base]
  augmenters.translation.prompt: "Translate {source} to {target}: "
systems:
  CRF:
    config: configs/bva.cfg
    overrides:
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
    published: {span micro: 0.67, micro: 0.81, macro: 0.74, span macro: 0.58, segmentation: 0.71}
  spanCRF:
    config: configs/bva.cfg
    published: {span micro: 0.67, micro: 0.78, macro: 0.72, span macro: 0.56, segmentation: 0.69}
  CRF + DA:
    config: configs/bva.cfg
    overrides:
      components.rrl_segmenter.model.span_scorer: {"@misc": spacy-rrl.chain_scorer.v1}
      <<: &augmented
        vars.augment: [deletion, swapping, translation]
        # Over four copies of 16 documents, these give the plain runs' steps and schedule.
        vars.epochs: 5
        training.eval_frequency: 16
        # One copy for every run, so that its states are computed once.
        augmenters.deletion.seed: 0
    published: {span micro: 0.72, micro: 0.85, macro: 0.81, span macro: 0.64, segmentation: 0.75}
  spanCRF + DA:
    config: configs/bva.cfg
    overrides:
      <<: *augmented
    published: {span micro: 0.73, micro: 0.83, macro: 0.80, span macro: 0.65, segmentation: 0.75}
compare:
  - [spanCRF, CRF]
  - [CRF + DA, CRF]
  - [spanCRF + DA, spanCRF]
  - [spanCRF + DA, CRF + DA]
