"""A copy of the project that runs in a minute and downloads no data or model."""

import json
import random
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from ..errors import InputError
from ..reading.text import read_text

DOCUMENT_COUNTS = {"train.json": 30, "dev.json": 5}
UNLABELLED_COUNT = 20
SPECIAL_TOKENS = {
    f"{kind}_token": f"[{kind.upper()}]" for kind in ("pad", "unk", "cls", "sep", "mask")
}


def write_demo_project(project: Path, folder: Path) -> None:
    """The copy has its own outputs and lock file, so it cannot disturb a real run."""
    if not (project / "project.yml").is_file():
        raise InputError("Run this in the checkout, where project.yml is.")
    shutil.copytree(project / "configs", folder / "configs", dirs_exist_ok=True)
    shutil.copyfile(project / "project.yml", folder / "project.yml")
    for name in ("meta.json", "meta_sm.json"):
        shutil.copyfile(project / "assets/demo/meta.json", folder / "configs" / name)
    templates = json.loads(read_text(project / "assets/demo/templates.json"))
    rng = random.Random(0)
    (folder / "assets/build").mkdir(parents=True, exist_ok=True)
    texts = []
    for name, count in DOCUMENT_COUNTS.items():
        tasks = [invent_judgment(templates, rng) for _ in range(count)]
        (folder / "assets/build" / name).write_text(json.dumps(tasks))
        texts += [task["data"]["text"] for task in tasks]
    write_tiny_encoder(texts, folder / "encoder")
    (folder / "assets/unlabelled").mkdir(exist_ok=True)
    for number in range(UNLABELLED_COUNT):
        text = invent_judgment(templates, rng)["data"]["text"]
        (folder / f"assets/unlabelled/{number}.txt").write_text(text, encoding="utf-8")


def invent_judgment(templates: dict[str, Any], rng: random.Random) -> dict[str, Any]:
    """A judgment in BUILD's format: for each role in turn, some of its template sentences."""
    details = {slot: rng.choice(choices) for slot, choices in templates["details"].items()}
    text, results = "", []
    for role, sentences in templates["sentences"].items():
        for index, template in enumerate(rng.sample(sentences, rng.randint(1, len(sentences)))):
            sentence = (" " if index else "\n" if text else "") + template.format(**details)
            span = {"start": len(text), "end": len(text) + len(sentence), "text": sentence}
            results.append({"value": {**span, "labels": [role]}})
            text += sentence
    return {"id": rng.getrandbits(30), "data": {"text": text}, "annotations": [{"result": results}]}


def write_tiny_encoder(texts: Iterable[str], folder: Path) -> None:
    """An untrained two-layer BERT, with word pieces learned from `texts`."""
    backend = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    backend.normalizer = normalizers.BertNormalizer()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(
        vocab_size=1000, special_tokens=[*SPECIAL_TOKENS.values()], show_progress=False
    )
    backend.train_from_iterator(texts, trainer)
    sep, cls = ((token, backend.get_vocab()[token]) for token in ("[SEP]", "[CLS]"))
    backend.post_processor = processors.BertProcessing(sep, cls)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=backend, model_max_length=512, **SPECIAL_TOKENS
    )
    config = BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
    )
    tokenizer.save_pretrained(folder)
    BertModel(config).save_pretrained(folder)
