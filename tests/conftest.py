import json
import random
import sys
from pathlib import Path

import pytest
import spacy
import torch
from spacy.cli.train import train
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    PreTrainedTokenizerFast,
    RobertaConfig,
    RobertaModel,
)

import spacy_rrl
from spacy_rrl.cli import main
from spacy_rrl.training.build import read_build
from spacy_rrl.training.corpus import write_corpus
from spacy_rrl.training.demo import invent_judgment, write_tiny_encoder

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def judgment():
    return (ROOT / "assets/judgment.txt").read_text()


@pytest.fixture(scope="session")
def shipped_path():
    (config,) = ROOT.glob("pipelines/en_rrl_legal/en_rrl_legal/*/config.cfg")
    return config.parent


@pytest.fixture(scope="session")
def shipped(shipped_path):
    return spacy.load(shipped_path)


@pytest.fixture(scope="session")
def tasks():
    templates = json.loads((ROOT / "assets/demo/templates.json").read_text())
    rng = random.Random(1)
    return [invent_judgment(templates, rng) for _ in range(12)]


@pytest.fixture(scope="session")
def corpus(tasks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "tasks.json").write_text(json.dumps(tasks))
    write_corpus(read_build(folder / "tasks.json"), folder / "corpus.spacy")
    return folder / "corpus.spacy"


@pytest.fixture(scope="session")
def wordpiece_encoder(tasks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordpiece")
    torch.manual_seed(0)
    write_tiny_encoder([task["data"]["text"] for task in tasks], folder)
    return str(folder)


@pytest.fixture(scope="session")
def bpe_encoder(tasks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bpe")
    special = {"cls": "<s>", "pad": "<pad>", "sep": "</s>", "unk": "<unk>", "mask": "<mask>"}
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    backend.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    trainer = trainers.BpeTrainer(
        vocab_size=900,
        special_tokens=list(special.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator([task["data"]["text"] for task in tasks], trainer)
    names = {f"{kind}_token": token for kind, token in special.items()}
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, model_max_length=512, **names)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "max_position_embeddings": 514}
    config = RobertaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=1, num_attention_heads=2, **sizes
    )
    torch.manual_seed(0)
    RobertaModel(config).save_pretrained(folder)
    return str(folder)


def tiny_model_of_class(model_type, tokenizer_folder, folder, **settings):
    tokenizer = AutoTokenizer.from_pretrained(tokenizer_folder, model_max_length=1200)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "max_position_embeddings": 1202}
    ids = {f"{kind}_token_id": tokenizer.cls_token_id for kind in ("bos", "cls")}
    ids |= {f"{kind}_token_id": tokenizer.sep_token_id for kind in ("eos", "sep")}
    config = AutoConfig.for_model(
        model_type,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        num_attention_heads=2,
        **sizes | ids | settings,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def longformer_encoder(bpe_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("longformer")
    settings = {"num_hidden_layers": 1, "attention_window": 8}
    return tiny_model_of_class("longformer", bpe_encoder, folder, **settings)


@pytest.fixture(scope="session")
def modernbert_encoder(bpe_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("modernbert")
    return tiny_model_of_class("modernbert", bpe_encoder, folder, num_hidden_layers=2)


@pytest.fixture(scope="session", params=["wordpiece_encoder", "bpe_encoder"])
def encoder(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def overrides(corpus, wordpiece_encoder, tmp_path_factory):
    """What turns configs/roles.cfg into a run of seconds."""
    paths = {"paths.train": str(corpus), "paths.dev": str(corpus)}
    output = tmp_path_factory.mktemp("splitter")
    train(ROOT / "configs/splitter.cfg", output, overrides={**paths, "training.max_steps": 100})
    return {
        **paths,
        "paths.splitter": str(output / "model-best"),
        "paths.checkpoints": None,
        "components.transformer.model.name": wordpiece_encoder,
        "components.transformer.model.get_spans.c_len": 128,
        "components.transformer.model.get_spans.m": 16,
        "training.max_steps": 120,
        "training.eval_frequency": 120,
        "training.optimizer.learn_rate.warmup_steps": 5,
        "training.optimizer.learn_rate.initial_rate": 0.005,
    }


@pytest.fixture(scope="session")
def tiny_path(overrides, tmp_path_factory):
    output = tmp_path_factory.mktemp("tiny")
    train(ROOT / "configs/roles.cfg", output, overrides=overrides)
    return output / "model-best"


@pytest.fixture
def tiny(tiny_path):
    return spacy.load(tiny_path)


@pytest.fixture
def read(tmp_path):
    """Read one judgment from a file with these contents."""

    def run(data, name="a.txt", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        (judgment,) = spacy_rrl.read(tmp_path / name, **options)
        return judgment

    return run


@pytest.fixture(scope="session")
def record(shipped):
    (record,) = spacy_rrl.label(ROOT / "assets/judgment.pdf", shipped)
    return record


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["spacy-rrl", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run
