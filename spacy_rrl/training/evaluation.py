"""Scores with gold sentences beside scores from raw text."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..errors import InputError
from .corpus import gold_sentence_corpus

Comparison = dict[str, dict[str, Any]]


def compare(nlp: Language, corpus: Path) -> Comparison:
    examples = list(gold_sentence_corpus(corpus)(nlp))
    gold = nlp.evaluate(examples)
    if "cats_score" not in gold:
        raise InputError(f"{corpus} has no spans with roles, so there is nothing to score.")
    raw = {}
    # The papers' systems have no splitter.
    if any("token.is_sent_start" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raw = nlp.evaluate(Example(nlp.make_doc(eg.text), eg.reference) for eg in examples)
    return {
        "gold_sentences": _with_prefix(gold, ("cats_", "spans_")),
        "raw_text": _with_prefix(raw, ("sents_", "cats_", "spans_")),
    }


def rows(scores: Comparison, spans_key: str) -> list[tuple[str, ...]]:
    """A table's rows: a measure's name, and its value in each setting."""
    keys = {
        "sentence boundaries": "sents_f",
        "roles, weighted": "cats_score",
        "roles, micro": "cats_micro_f",
        "roles, macro": "cats_macro_f",
        "spans, micro": f"spans_{spans_key}_f",
        "spans, macro": f"spans_{spans_key}_macro_f",
        "spans, segmentation": f"spans_{spans_key}_segmentation_f",
    }
    columns = [
        {name: setting.get(key) for name, key in keys.items()}
        | {role: score["f"] for role, score in setting.get("cats_f_per_type", {}).items()}
        for setting in scores.values()
    ]
    roles = sorted({name for column in columns for name in column} - keys.keys())
    return [(name, *(_cell(column.get(name)) for column in columns)) for name in [*keys, *roles]]


def _with_prefix(scores: dict[str, Any], prefixes: tuple[str, ...]) -> dict[str, Any]:
    return {key: value for key, value in scores.items() if key.startswith(prefixes)}


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
