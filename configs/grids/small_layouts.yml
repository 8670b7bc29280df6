title: The DFCSC paper's layouts on MiniLM
seeds: [42]
measures: [weighted, macro]
overrides:
  paths.test: corpus/dev.spacy
  vars.encoder: sentence-transformers/all-MiniLM-L6-v2
  vars.epochs: 2
  # So small an encoder needs a higher rate, at which coupled L2 would wear its weights away.
  vars.learn_rate: 0.0001
  training.optimizer.L2_is_weight_decay: true
  # The rest save time on a CPU. The last epoch is the one scored.
  corpora.train.documents.limit: 100
  corpora.dev.limit: 3
  training.eval_frequency.epochs: 2
  components.transformer.model.frozen: [embeddings]
  components.transformer.model.transformer_config:
    attention_probs_dropout_prob: 0.0
    hidden_dropout_prob: 0.0
# The published figures are RoBERTa's.
systems:
  SingleSC:
    config: configs/singlesc.cfg
    published: {weighted: 0.6666}
  Cohan:
    config: configs/cohan.cfg
    published: {weighted: 0.7573}
  Sharing edges:
    config: configs/sharing_edges.cfg
    published: {weighted: 0.6910}
  DFCSC-SEP, m=350:
    config: configs/dfcsc_sep.cfg
    published: {weighted: 0.7886}
  DFCSC-CLS, m=350:
    config: configs/dfcsc_cls.cfg
    published: {weighted: 0.7915}
  DFCSC-CLS, m=250:
    config: configs/dfcsc_cls.cfg
    overrides: {layout.m: 250}
    published: {weighted: 0.8105}
  DFCSC-CLS, m=2:
    config: configs/dfcsc_cls.cfg
    overrides: {layout.m: 2}
    published: {weighted: 0.7856}
compare:
  - [Cohan, SingleSC]
  - [Sharing edges, Cohan]
  - ["DFCSC-SEP, m=350", Cohan]
  - ["DFCSC-CLS, m=350", Cohan]
  - ["DFCSC-CLS, m=350", Sharing edges]
  - ["DFCSC-CLS, m=350", "DFCSC-SEP, m=350"]
  - ["DFCSC-CLS, m=250", "DFCSC-CLS, m=350"]
  - ["DFCSC-CLS, m=250", "DFCSC-CLS, m=2"]
