title: DFCSC paper, Table 2
seeds: [42, 52, 62, 72]
measures: [weighted, macro]
overrides:
  paths.test: corpus/dev.spacy
systems:
  RoBERTa, m=2:
    config: configs/dfcsc_cls.cfg
    overrides: {layout.m: 2}
    published: {weighted: 0.7856}
  RoBERTa, m=100:
    config: configs/dfcsc_cls.cfg
    overrides: {layout.m: 100}
    published: {weighted: 0.7969}
  RoBERTa, m=250:
    config: configs/dfcsc_cls.cfg
    overrides: {layout.m: 250}
    published: {weighted: 0.8105}
  RoBERTa, m=350:
    config: configs/dfcsc_cls.cfg
    overrides: {layout.m: 350}
    published: {weighted: 0.7915}
  Longformer, m=2:
    config: configs/dfcsc_cls_longformer.cfg
    overrides: {layout.m: 2}
    published: {weighted: 0.8009}
  Longformer, m=100:
    config: configs/dfcsc_cls_longformer.cfg
    overrides: {layout.m: 100}
    published: {weighted: 0.8155}
  Longformer, m=250:
    config: configs/dfcsc_cls_longformer.cfg
    overrides: {layout.m: 250}
    published: {weighted: 0.8188}
  Longformer, m=350:
    config: configs/dfcsc_cls_longformer.cfg
    overrides: {layout.m: 350}
    published: {weighted: 0.8139}
  Longformer, m=512:
    config: configs/dfcsc_cls_longformer.cfg
    overrides: {layout.m: 512}
    published: {weighted: 0.8163}
  Longformer, m=700:
    config: configs/dfcsc_cls_longformer.cfg
    overrides: {layout.m: 700}
    published: {weighted: 0.8167}
compare:
  - ["RoBERTa, m=250", "RoBERTa, m=2"]
  - ["RoBERTa, m=250", "RoBERTa, m=350"]
  - ["Longformer, m=250", "Longformer, m=2"]
  - ["Longformer, m=250", "Longformer, m=350"]
