"""What must hold of every labelled Doc."""

from itertools import groupby


def roles(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc.spans["roles"]]


def assert_whole(doc, text, spans_key="sc", sentences_key="roles"):
    assert doc.text == text
    segments, sentences = doc.spans[spans_key], doc.spans[sentences_key]
    words = [token.i for token in doc if not token.is_space]
    for group in (segments, sentences):
        assert [token.i for span in group for token in span if not token.is_space] == words
        assert all(span.text == span.text.strip() != "" for span in group)
        assert len(group.attrs["scores"]) == len(group)
        assert all(0 <= score <= 1 for score in group.attrs["scores"])
    runs = [list(run) for _, run in groupby(sentences, lambda span: span.label_)]
    assert [(span.start, span.end, span.label_) for span in segments] == [
        (run[0].start, run[-1].end, run[0].label_) for run in runs
    ]
