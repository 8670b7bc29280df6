"""Scorers. Their keys are the ones that `spacy evaluate` prints."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..layers.sentences import sentence_offsets
from ..metrics import RoleTallies, Tally, calibration_error, covering_labels
from ..segments import Segment
from .annotations import SEGMENTS_KEY, SENTENCES_KEY, role_stretches


def score_sentences(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Boundaries between sentences, white space ignored. A document's start is not one."""
    tally = Tally()
    for example in examples:
        if example.reference.has_annotation("SENT_START"):
            tally.add(predicted=_boundaries(example.predicted), gold=_boundaries(example.reference))
    scores = {f"sents_{key}": value for key, value in tally.micro._asdict().items()}
    return scores if tally.support else dict.fromkeys(scores)


def score_roles(
    examples: Iterable[Example],
    *,
    spans_key: str = SEGMENTS_KEY,
    sentences_key: str = SENTENCES_KEY,
    **kwargs: Any,
) -> dict[str, Any]:
    examples = list(examples)
    keys = {"spans_key": spans_key, "sentences_key": sentences_key}
    tallies = tally_roles(examples, **keys)
    sentences, segments, limits = tallies.sentences, tallies.segments, tallies.limits
    scores = {
        "cats_score": sentences.weighted_f,
        "cats_score_desc": "role weighted F1",
        "cats_micro_f": sentences.micro.f,
        "cats_macro_f": sentences.macro_f,
        "cats_calibration_error": _calibration_error(examples, **keys),
        "cats_f_per_type": _by_label(sentences),
        **{f"spans_{spans_key}_{key}": value for key, value in segments.micro._asdict().items()},
        f"spans_{spans_key}_macro_f": segments.macro_f,
        f"spans_{spans_key}_segmentation_f": limits.micro.f,
        f"spans_{spans_key}_per_type": _by_label(segments),
    }
    return scores if sentences.support else {}


def tally_roles(examples: Iterable[Example], **keys: str) -> RoleTallies:
    tallies = RoleTallies()
    for example in examples:
        if gold := role_stretches(example.reference, **keys):
            has_sentences = example.reference.has_annotation("SENT_START")
            targets = sentence_offsets(example.reference if has_sentences else example.predicted)
            tallies.add(targets, predicted=role_stretches(example.predicted, **keys), gold=gold)
    return tallies


def make_sentence_scorer() -> Callable:
    return score_sentences


def make_role_scorer() -> Callable:
    return score_roles


def _calibration_error(examples: Iterable[Example], **keys: str) -> float | None:
    """Of the predicted sentences' scores, each against the gold role that covers most of it."""
    scores, is_right = [], []
    for example in examples:
        spans = example.predicted.spans.get(keys["sentences_key"])
        if spans and "scores" in spans.attrs:
            limits = [(span.start_char, span.end_char) for span in spans]
            gold = covering_labels(limits, role_stretches(example.reference, **keys))
            for span, score, role in zip(spans, spans.attrs["scores"], gold, strict=True):
                if role:
                    scores.append(score)
                    is_right.append(span.label_ == role)
    return calibration_error(scores, is_right) if scores else None


def _boundaries(doc: Doc) -> list[Segment[None]]:
    return [Segment(start, start, None) for start, _ in sentence_offsets(doc)[1:]]


def _by_label(tally: Tally) -> dict[Any, dict[str, float]]:
    return {label: score._asdict() for label, score in tally.by_label.items()}
