"""A user's corrections and a trained pipeline, made ready for configs/finetune.cfg."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config

from ..layers.sentences import sentence_offsets
from ..pipeline.annotations import SENTENCES_KEY, annotated_doc
from ..pipeline.loading import role_pipes
from ..segments import Segment


def in_sentences(nlp: Language, doc: Doc) -> Doc:
    """People mark whole passages too, but the pipeline must learn from sentences like its own."""
    text = doc.text
    split = nlp.get_pipe("rrl_splitter")(nlp.make_doc(text))
    starts = [start for start, _ in sentence_offsets(split)]
    sentences = []
    for span in doc.spans[SENTENCES_KEY]:
        inside = starts[bisect_right(starts, span.start_char) : bisect_left(starts, span.end_char)]
        for start, end in pairwise([span.start_char, *inside, span.end_char]):
            sentences.append(Segment(start, start + len(text[start:end].rstrip()), span.label_))
    copy = annotated_doc(nlp, text, sentences)
    copy.user_data.update(doc.user_data)
    return copy


def adopt_labels(nlp: Language, docs: Sequence[Doc]) -> tuple[str, ...]:
    """Keep the pipeline's labels if they cover the Docs'; otherwise take the Docs' in their place.

    A few corrected judgments may well lack a rare role, which is no reason to drop it.
    """
    found = {span.label_ for doc in docs for span in doc.spans[SENTENCES_KEY]}
    pipes = role_pipes(nlp)
    for pipe in pipes:
        if not found <= set(pipe.labels):
            pipe.set_labels(sorted(found))
    return pipes[-1].labels


def write_config(template: Path, nlp: Language, path: Path) -> None:
    """The template, with this pipeline's components."""
    config = load_config(template)
    config["nlp"]["pipeline"] = nlp.pipe_names
    config["components"] = {name: {"source": "${paths.base}"} for name in nlp.pipe_names}
    config.to_disk(path, interpolate=False)
