import random

import pytest

from spacy_rrl.chunking import ChunkPlanner

CLS, SEP = "[CLS]", "[SEP]"


def test_figure_2_of_the_paper():
    sentences = [
        "the cunning fox",
        "jumped the lazy dog",
        "hello world !",
        "bob is the best player of chess in the world for sure",
        "my name is bond",
    ]
    chunks = ChunkPlanner(c_len=18, m=6).pack([s.split() for s in sentences], cls=CLS, sep=SEP)
    assert [" ".join(chunk.ids) for chunk in chunks] == [
        "[CLS] [SEP] the cunning fox [SEP] jumped the lazy dog [SEP] "
        "hello world ! bob is the [SEP]",
        "[CLS] cunning fox jumped the lazy dog [SEP] hello world ! [SEP] "
        "bob is the best player [SEP]",
        "[CLS] ! [SEP] bob is the best player of chess in the world for sure [SEP] my [SEP]",
        "[CLS] the best player of chess in the world for sure [SEP] my name is bond [SEP] [SEP]",
    ]


@pytest.mark.parametrize("seed", range(200))
def test_each_sentence_is_core_once_in_a_full_chunk(seed):
    rng = random.Random(seed)
    c_len = rng.randint(5, 40)
    planner = ChunkPlanner(c_len, rng.randrange(c_len))
    lengths = rng.choices([0, 1, 2, 3, 5, 8, 20, 100], k=rng.randint(0, 25))
    sentences = [[(i, j) for j in range(length)] for i, length in enumerate(lengths)]
    kept = [sentence[: c_len - 4] for sentence in sentences]
    stream = [piece for sentence in kept for piece in sentence]

    cores = []
    for chunk in planner.pack(sentences, cls=CLS, sep=SEP, shift=rng.choice([0, rng.random()])):
        marks = chunk.separators
        core = [chunk.ids[marks[i] + 1 : marks[i + 1]] for i in range(len(marks) - 1)]
        cores += core
        pieces = [piece for piece in chunk.ids if piece not in (CLS, SEP)]
        start = stream.index(pieces[0]) if pieces else 0
        assert pieces == stream[start : start + len(pieces)]
        assert [i for i, piece in enumerate(chunk.ids[:-1]) if piece == SEP] == marks
        assert len(chunk.ids) == c_len or (len(chunk.ids) < c_len and pieces == stream)
        assert len(core) == 1 or marks[-1] - marks[0] <= c_len - planner.m - 2
    assert cores == kept


@pytest.mark.parametrize(("c_len", "m"), [(4, 0), (16, 16), (16, -1)])
def test_impossible_sizes_are_refused(c_len, m):
    with pytest.raises(ValueError, match="c_len"):
        ChunkPlanner(c_len, m)
