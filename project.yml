title: "en_rrl_legal"
description: >
  Train, evaluate and package the pipeline that names the rhetorical role of each passage of a
  court judgment. Set any variable on the command line, as in
  `spacy project run all . --vars.gpu_id 0`. docs/training.md has the details.

vars:
  name: "rrl_legal"
  version: "0.6.0"
  # A GPU's number, or -1 for the CPU.
  gpu_id: -1
  # Where BUILD's train.json and dev.json are, or are to be downloaded.
  build_dir: "assets/build"
  # Where BVA's 25 decisions are, or are to be downloaded.
  bva_dir: "assets/bva"
  # A Hugging Face model's name or folder.
  encoder: "sentence-transformers/all-MiniLM-L6-v2"
  # One document a step, and 221 an epoch. Keep this a multiple of `eval_steps`.
  steps: 1768
  eval_steps: 221
  splitter_steps: 400
  # For `teacher` and `distil`: this config, or on a GPU configs/teacher_gpu.cfg.
  teacher_config: "configs/teacher.cfg"
  # For `small`, `distil` and `refine`: a folder of judgments, and how many to take (0: all).
  unlabelled: "assets/unlabelled"
  taught_limit: 1000
  # For `distil`: how many of the encoder's layers en_rrl_legal keeps, and its steps in each round.
  student_layers: 4
  student_steps: 1200
  # For `distil`: the pipeline that teaches en_rrl_legal together with what `train` made.
  co_teacher: "training/small/model-best"
  # For `small`: the pipeline that labels them.
  teacher: "en_rrl_legal"
  small_steps: 7200
  # For `refine`: a language model's roles for those judgments, the small pipeline that teaches
  # with them and then goes on learning, and the steps that `base` takes.
  hints: "assets/hints.jsonl"
  small_base: "en_rrl_legal_sm"
  refine_steps: 2000
  # For `refine` and `finetune`: the pipeline to start from.
  base: "en_rrl_legal"
  # For `finetune`: Label Studio's JSON export.
  corrections: "assets/corrections.json"
  # One document a step. Keep this a multiple of 20.
  finetune_steps: 200

directories: ["assets", "corpus", "metrics", "packages", "training"]

workflows:
  all: [check-gpu, fetch, convert, train-splitter, train, evaluate, package]
  teacher: [check-gpu, fetch, convert, train-splitter, train-teacher]
  small: [check-gpu, fetch, convert, train-splitter, teach, train-small, package-small]
  distil:
    [check-gpu, fetch, convert, train-splitter, train, train-teacher, teach-together,
     train-small, package-small, teach-student, train-student, train-student-again,
     package-student]
  refine:
    [check-gpu, fetch, convert, train-splitter, teach-with-hints, train-refined-small,
     package-refined-small, train-refined, package-refined]
  corpus: [fetch, convert]
  bva: [fetch-bva, convert-bva]
  finetune: [check-gpu, convert-corrections, train-on-corrections, evaluate-finetuned]
  demo: [write-demo, run-demo]

commands:
  - name: check-gpu
    help: "Stop at once if the chosen GPU cannot be used."
    script:
      - "python -m spacy_rrl project check-gpu --gpu-id ${vars.gpu_id}"

  - name: fetch
    help: "Download BUILD, unless `build_dir` has it."
    script:
      - 'python -m spacy_rrl project fetch "${vars.build_dir}"'

  - name: convert
    help: "Convert BUILD, and hold a tenth of its training documents out for model selection."
    script:
      - 'python -m spacy_rrl project convert "${vars.build_dir}" corpus'
    deps: ["${vars.build_dir}/train.json", "${vars.build_dir}/dev.json"]
    outputs: [corpus/train.spacy, corpus/heldout.spacy, corpus/dev.spacy]

  - name: fetch-bva
    help: "Download BVA at its pinned commit, unless `bva_dir` has it."
    script:
      - 'python -m spacy_rrl project fetch-bva "${vars.bva_dir}"'

  - name: convert-bva
    help: "Convert BVA: 19 decisions to train on, 3 of them held out, and 6 to test."
    script:
      - 'python -m spacy_rrl project bva "${vars.bva_dir}" corpus/bva'

  - name: train-splitter
    help: "Train the sentence splitter. It is too small to gain from a GPU."
    script:
      - >-
        python -m spacy train configs/splitter.cfg --output training/splitter
        --training.max_steps ${vars.splitter_steps}
    deps: [configs/splitter.cfg, corpus/train.spacy, corpus/heldout.spacy]
    outputs: [training/splitter/model-best]

  - name: train
    help: "Train the encoder, categorizer and segmenter, and calibrate. Run it again to resume."
    script:
      - >-
        python -m spacy train configs/roles.cfg --output training/roles --gpu-id ${vars.gpu_id}
        --components.transformer.model.name "${vars.encoder}"
        --training.max_steps ${vars.steps} --training.eval_frequency ${vars.eval_steps}
      - >-
        python -m spacy_rrl project calibrate training/roles/model-best corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps: [configs/roles.cfg, corpus/train.spacy, corpus/heldout.spacy, training/splitter/model-best]
    outputs: [training/roles/model-best]

  - name: evaluate
    help: "Score the validation set, with gold sentences and from raw text."
    script:
      - >-
        python -m spacy_rrl evaluate training/roles/model-best corpus/dev.spacy
        --output metrics/dev.json --gpu-id ${vars.gpu_id}
    deps: [training/roles/model-best, corpus/dev.spacy]
    outputs: [metrics/dev.json]

  - name: package
    help: "Build the wheel, under packages/."
    script:
      - >-
        python -m spacy_rrl project describe training/roles/model-best training/release
        --meta configs/meta.json --scores metrics/dev.json
      - >-
        python -m spacy package training/release packages
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps: [training/roles/model-best, configs/meta.json, metrics/dev.json]
    outputs: ["packages/en_${vars.name}-${vars.version}/dist"]

  - name: train-teacher
    help: "Train a large pipeline for others to learn from, and calibrate. Run it again to resume."
    script:
      - >-
        python -m spacy train "${vars.teacher_config}" --output training/teacher
        --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_rrl project calibrate training/teacher/model-best corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps:
      - "${vars.teacher_config}"
      - corpus/train.spacy
      - corpus/heldout.spacy
      - training/splitter/model-best
    outputs: [training/teacher/model-best]

  - name: teach
    help: "Have the teacher label the unlabelled judgments. What it has done before is cached."
    script:
      - >-
        python -m spacy_rrl project teach "${vars.unlabelled}" corpus/taught.jsonl
        --teacher "${vars.teacher}" --limit ${vars.taught_limit} --gpu-id ${vars.gpu_id}

  - name: teach-together
    help: "As `teach`, with the ensemble of what `train-teacher` and `train` made."
    script:
      - >-
        python -m spacy_rrl project teach "${vars.unlabelled}" corpus/taught.jsonl
        --teacher training/teacher/model-best --teacher training/roles/model-best
        --limit ${vars.taught_limit} --gpu-id ${vars.gpu_id}

  - name: teach-student
    help: "As `teach`, with the ensemble of `co_teacher` and what `train` made."
    script:
      - >-
        python -m spacy_rrl project teach "${vars.unlabelled}" corpus/taught_student.jsonl
        --teacher training/roles/model-best --teacher "${vars.co_teacher}"
        --limit ${vars.taught_limit} --gpu-id ${vars.gpu_id}

  - name: train-student
    help: "Cut down what `train` made, train it on taught and gold labels, and calibrate."
    script:
      - >-
        python -m spacy train configs/student.cfg --output training/student --gpu-id ${vars.gpu_id}
        --components.transformer.model.name "${vars.encoder}"
        --components.transformer.model.transformer_config.num_hidden_layers ${vars.student_layers}
        --training.max_steps ${vars.student_steps}
      - >-
        python -m spacy_rrl project calibrate training/student/model-best corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps:
      - configs/student.cfg
      - corpus/train.spacy
      - corpus/heldout.spacy
      - corpus/taught_student.jsonl
      - training/roles/model-best
    outputs: [training/student/model-best]

  - name: train-student-again
    help: "Give the student a second round, from where the first ended, and calibrate."
    script:
      - >-
        python -m spacy train configs/student.cfg --output training/student_again
        --gpu-id ${vars.gpu_id} --paths.start training/student/model-best --system.seed 1
        --components.transformer.model.name "${vars.encoder}"
        --components.transformer.model.transformer_config.num_hidden_layers ${vars.student_layers}
        --training.max_steps ${vars.student_steps}
      - >-
        python -m spacy_rrl project calibrate training/student_again/model-best corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps:
      - configs/student.cfg
      - corpus/train.spacy
      - corpus/heldout.spacy
      - corpus/taught_student.jsonl
      - training/student/model-best
    outputs: [training/student_again/model-best]

  - name: package-student
    help: "Score the student on the validation set, and build its wheel."
    script:
      - >-
        python -m spacy_rrl evaluate training/student_again/model-best corpus/dev.spacy
        --output metrics/dev_student.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_rrl project describe training/student_again/model-best
        training/release_student --meta configs/meta_student.json --scores metrics/dev_student.json
      - >-
        python -m spacy package training/release_student packages
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps: [training/student_again/model-best, configs/meta_student.json, corpus/dev.spacy]
    outputs: [metrics/dev_student.json, "packages/en_${vars.name}-${vars.version}/dist"]

  - name: teach-with-hints
    help: "As `teach`, with the scores of `small_base` leaning towards the roles in `hints`."
    script:
      - >-
        python -m spacy_rrl project teach "${vars.unlabelled}" corpus/taught.jsonl
        --teacher "${vars.small_base}" --hints "${vars.hints}"
        --limit ${vars.taught_limit} --gpu-id ${vars.gpu_id}

  - name: train-refined-small
    help: "Give `small_base` one more round on taught and gold labels, and calibrate."
    script:
      - >-
        python -m spacy train configs/roles_sm.cfg --output training/refined_sm
        --gpu-id ${vars.gpu_id} --paths.start "${vars.small_base}" --paths.taught corpus/taught.jsonl
        --system.seed 2 --corpora.train.gold_share 0.2 --training.dropout 0.2
        --training.max_steps ${vars.small_steps}
        --components.rrl_segmenter.model.sentence_vectors.name "${vars.encoder}"
      - >-
        python -m spacy_rrl project calibrate training/refined_sm/model-last corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps: [configs/roles_sm.cfg, corpus/train.spacy, corpus/heldout.spacy, corpus/taught.jsonl]
    outputs: [training/refined_sm/model-last]

  - name: package-refined-small
    help: "Score the refined small pipeline on the validation set, and build its wheel."
    script:
      - >-
        python -m spacy_rrl evaluate training/refined_sm/model-last corpus/dev.spacy
        --output metrics/dev_refined_sm.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_rrl project describe training/refined_sm/model-last
        training/release_refined_sm --meta configs/meta_sm.json --scores metrics/dev_refined_sm.json
      - >-
        python -m spacy package training/release_refined_sm packages
        --name ${vars.name}_sm --version ${vars.version} --build wheel --force
    deps: [training/refined_sm/model-last, configs/meta_sm.json, corpus/dev.spacy]
    outputs: [metrics/dev_refined_sm.json, "packages/en_${vars.name}_sm-${vars.version}/dist"]

  - name: train-refined
    help: "Give `base` one more round on taught and gold labels, and calibrate."
    script:
      - >-
        python -m spacy train configs/student.cfg --output training/refined --gpu-id ${vars.gpu_id}
        --paths.start "${vars.base}" --paths.taught corpus/taught.jsonl
        --system.seed 2 --corpora.train.gold_share 0.2 --training.max_steps ${vars.refine_steps}
        --components.transformer.model.name "${vars.encoder}"
        --components.transformer.model.transformer_config.num_hidden_layers ${vars.student_layers}
      - >-
        python -m spacy_rrl project calibrate training/refined/model-last corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps: [configs/student.cfg, corpus/train.spacy, corpus/heldout.spacy, corpus/taught.jsonl]
    outputs: [training/refined/model-last]

  - name: package-refined
    help: "Score the refined pipeline on the validation set, and build its wheel."
    script:
      - >-
        python -m spacy_rrl evaluate training/refined/model-last corpus/dev.spacy
        --output metrics/dev_refined.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_rrl project describe training/refined/model-last
        training/release_refined --meta configs/meta_student.json --scores metrics/dev_refined.json
      - >-
        python -m spacy package training/release_refined packages
        --name ${vars.name} --version ${vars.version} --build wheel --force
    deps: [training/refined/model-last, configs/meta_student.json, corpus/dev.spacy]
    outputs: [metrics/dev_refined.json, "packages/en_${vars.name}-${vars.version}/dist"]

  - name: train-small
    help: "Train the small pipeline on taught and gold labels, and calibrate. Run it again to resume."
    script:
      - >-
        python -m spacy train configs/roles_sm.cfg --output training/small --gpu-id ${vars.gpu_id}
        --components.rrl_segmenter.model.sentence_vectors.name "${vars.encoder}"
        --paths.taught corpus/taught.jsonl --training.max_steps ${vars.small_steps}
      - >-
        python -m spacy_rrl project calibrate training/small/model-best corpus/heldout.spacy
        --gpu-id ${vars.gpu_id}
    deps:
      - configs/roles_sm.cfg
      - corpus/train.spacy
      - corpus/heldout.spacy
      - corpus/taught.jsonl
      - training/splitter/model-best
    outputs: [training/small/model-best]

  - name: package-small
    help: "Score the small pipeline on the validation set, and build its wheel."
    script:
      - >-
        python -m spacy_rrl evaluate training/small/model-best corpus/dev.spacy
        --output metrics/dev_sm.json --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_rrl project describe training/small/model-best training/release_sm
        --meta configs/meta_sm.json --scores metrics/dev_sm.json
      - >-
        python -m spacy package training/release_sm packages
        --name ${vars.name}_sm --version ${vars.version} --build wheel --force
    deps: [training/small/model-best, configs/meta_sm.json, corpus/dev.spacy]
    outputs: [metrics/dev_sm.json, "packages/en_${vars.name}_sm-${vars.version}/dist"]

  - name: convert-corrections
    help: "Convert corrected judgments, hold some out, and give the base pipeline their labels."
    script:
      - >-
        python -m spacy_rrl project corrections "${vars.corrections}" training/finetune
        --base "${vars.base}" --config configs/finetune.cfg

  - name: train-on-corrections
    help: "Fine-tune the base pipeline, into training/finetuned/. Run it again to resume."
    script:
      - >-
        python -m spacy train training/finetune/config.cfg --output training/finetuned
        --gpu-id ${vars.gpu_id} --training.max_steps ${vars.finetune_steps}
      - >-
        python -m spacy_rrl project calibrate training/finetuned/model-best
        training/finetune/heldout.spacy --gpu-id ${vars.gpu_id}

  - name: evaluate-finetuned
    help: "Score the fine-tuned pipeline on the held-out corrections."
    script:
      - >-
        python -m spacy_rrl evaluate training/finetuned/model-best training/finetune/heldout.spacy
        --output metrics/finetuned.json --gpu-id ${vars.gpu_id}

  - name: write-demo
    help: "Copy the project to demo/, with an invented corpus and a tiny untrained encoder."
    script:
      - "python -m spacy_rrl project demo demo"

  - name: run-demo
    help: "Run the `all` and `small` workflows in demo/."
    script:
      - >-
        python -m spacy project run all demo --vars.name rrl_demo --vars.encoder ./encoder
        --vars.steps 200 --vars.eval_steps 100 --vars.splitter_steps 100
        --vars.gpu_id ${vars.gpu_id}
      - >-
        python -m spacy project run small demo --vars.name rrl_demo --vars.encoder ./encoder
        --vars.teacher training/roles/model-best --vars.small_steps 100 --vars.splitter_steps 100
        --vars.gpu_id ${vars.gpu_id}
