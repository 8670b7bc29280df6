"""Scores with gold sentences beside scores from raw text."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import InputError
from ..pipeline.loading import last_role_pipe
from ..pipeline.scorer import tally_roles
from ..statistics import estimate_from
from .corpus import gold_sentence_corpus

Comparison = dict[str, dict[str, Any]]

# The rows that get an interval, and the name of each one's measure.
HEADLINES = {"roles, weighted": "weighted", "roles, macro": "macro", "spans, micro": "span micro"}


def compare(nlp: Language, corpus: Path) -> Comparison:
    examples = list(gold_sentence_corpus(corpus)(nlp))
    references = [example.reference for example in examples]
    gold = _scores(nlp, (example.predicted for example in examples), references)
    if not gold:
        raise InputError(f"{corpus} has no spans with roles, so there is nothing to score.")
    raw = {}
    # The papers' systems have no splitter.
    if any("token.is_sent_start" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raw = _scores(nlp, (nlp.make_doc(doc.text) for doc in references), references)
    return {
        "gold_sentences": {key: gold[key] for key in gold if not key.startswith("sents_")},
        "raw_text": raw,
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


def reliability_rows(scores: Comparison) -> list[tuple[str, ...]]:
    """How far the headline scores, and the sentences' own scores, can be trusted."""
    intervals = [setting.get("intervals", {}) for setting in scores.values()]
    errors = [_cell(setting.get("cats_calibration_error")) for setting in scores.values()]
    return [
        *(
            (f"{name}: 95% interval", *(_range(column.get(measure)) for column in intervals))
            for name, measure in HEADLINES.items()
        ),
        ("calibration error", *errors),
    ]


def _scores(nlp: Language, docs: Iterable[Doc], references: list[Doc]) -> dict[str, Any]:
    examples = [Example(*pair) for pair in zip(nlp.pipe(docs), references, strict=True)]
    scores = Scorer(nlp).score(examples)
    if "cats_score" not in scores:
        return {}
    pipe = last_role_pipe(nlp)
    keys = {"spans_key": pipe.spans_key, "sentences_key": pipe.sentences_key}
    by_document = [tally_roles([example], **keys) for example in examples]
    estimates = estimate_from([tallies for tallies in by_document if tallies.sentences.support])
    confusion: dict[str, dict[str | None, int]] = {}
    for (gold, predicted), count in tally_roles(examples, **keys).confusion.most_common():
        confusion.setdefault(gold, {})[predicted] = count
    return {
        **{key: scores[key] for key in scores if key.startswith(("sents_", "cats_", "spans_"))},
        "intervals": {measure: estimate.interval for measure, estimate in estimates.items()},
        "confusion": confusion,
    }


def _range(limits: tuple[float, float] | None) -> str:
    return " to ".join(map(_cell, limits)) if limits else "-"


def _cell(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
