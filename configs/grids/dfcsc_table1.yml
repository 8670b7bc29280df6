title: DFCSC paper, Table 1
seeds: [42, 52, 62, 72]
measures: [weighted, macro]
overrides:
  paths.test: corpus/dev.spacy
systems:
  SingleSC BERT:
    config: configs/singlesc.cfg
    overrides: {vars.encoder: bert-base-uncased}
    published: {weighted: 0.6402}
  SingleSC InCaseLaw:
    config: configs/singlesc.cfg
    overrides: {vars.encoder: law-ai/InCaseLawBERT}
    published: {weighted: 0.6774}
  SingleSC RoBERTa:
    config: configs/singlesc.cfg
    published: {weighted: 0.6666}
  Cohan InCaseLaw:
    config: configs/cohan.cfg
    overrides: {vars.encoder: law-ai/InCaseLawBERT}
    published: {weighted: 0.6992}
  Cohan RoBERTa:
    config: configs/cohan.cfg
    published: {weighted: 0.7573}
  Cohan Longformer:
    config: configs/cohan.cfg
    overrides:
      vars.encoder: allenai/longformer-base-4096
      vars.batch_size: 2
      vars.learn_rate: 0.00002
      layout.c_len: 1024
      layout.sentence_length: 90
      layout.core_sentences: 16
    published: {weighted: 0.7487}
  Sharing edges InCaseLaw:
    config: configs/sharing_edges.cfg
    overrides: {vars.encoder: law-ai/InCaseLawBERT}
    published: {weighted: 0.6923}
  Sharing edges RoBERTa:
    config: configs/sharing_edges.cfg
    published: {weighted: 0.6910}
  Sharing edges Longformer:
    config: configs/sharing_edges.cfg
    overrides:
      vars.encoder: allenai/longformer-base-4096
      vars.batch_size: 2
      vars.learn_rate: 0.00002
      layout.c_len: 1152
      layout.sentence_length: 85
      layout.core_sentences: 9
    published: {weighted: 0.6537}
  DFCSC-SEP InCaseLaw:
    config: configs/dfcsc_sep.cfg
    overrides: {vars.encoder: law-ai/InCaseLawBERT}
    published: {weighted: 0.7293}
  DFCSC-SEP RoBERTa:
    config: configs/dfcsc_sep.cfg
    published: {weighted: 0.7886}
  DFCSC-SEP Longformer:
    config: configs/dfcsc_sep.cfg
    overrides:
      vars.encoder: allenai/longformer-base-4096
      vars.batch_size: 2
      vars.learn_rate: 0.00002
      layout.c_len: 1024
    published: {weighted: 0.7960}
  DFCSC-CLS InCaseLaw:
    config: configs/dfcsc_cls.cfg
    overrides: {vars.encoder: law-ai/InCaseLawBERT}
    published: {weighted: 0.7256}
  DFCSC-CLS RoBERTa:
    config: configs/dfcsc_cls.cfg
    published: {weighted: 0.7915}
  DFCSC-CLS Longformer:
    config: configs/dfcsc_cls_longformer.cfg
    published: {weighted: 0.8139}
compare:
  - [DFCSC-CLS InCaseLaw, Cohan InCaseLaw]
  - [DFCSC-CLS InCaseLaw, Sharing edges InCaseLaw]
  - [DFCSC-CLS InCaseLaw, DFCSC-SEP InCaseLaw]
  - [DFCSC-CLS RoBERTa, Cohan RoBERTa]
  - [DFCSC-CLS RoBERTa, Sharing edges RoBERTa]
  - [DFCSC-CLS RoBERTa, DFCSC-SEP RoBERTa]
  - [DFCSC-CLS Longformer, Cohan Longformer]
  - [DFCSC-CLS Longformer, Sharing edges Longformer]
  - [DFCSC-CLS Longformer, DFCSC-SEP Longformer]
