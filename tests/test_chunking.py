import random
from itertools import pairwise

import pytest

from spacy_rrl.chunking import DynamicPlanner, HalvingPlanner, single_sentences

CLS, SEP = "[CLS]", "[SEP]"


def test_figure_2_of_the_paper():
    sentences = [
        "the cunning fox",
        "jumped the lazy dog",
        "hello world !",
        "bob is the best player of chess in the world for sure",
        "my name is bond",
    ]
    chunks = DynamicPlanner(c_len=18, m=6).pack([s.split() for s in sentences], cls=CLS, sep=SEP)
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
    planner = DynamicPlanner(c_len, rng.randrange(c_len))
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
        DynamicPlanner(c_len, m)


def shown(planner, text):
    chunks = planner.pack([[*word] for word in text.split()], cls="^", sep="|")
    return ["".join(chunk.ids) for chunk in chunks]


def test_the_baselines_layouts():
    text = "a bb ccccc d e f g"
    assert shown(single_sentences(5), "a ccccc") == ["^a|", "^ccc|"]
    assert shown(HalvingPlanner(99, 3, 4), text) == ["^a|bb|ccc|", "^d|e|f|g|"]
    assert shown(HalvingPlanner(9, 3, 4), text) == ["^a|", "^bb|ccc|", "^d|e|f|g|"]
    assert shown(HalvingPlanner(99, 3, 2, edge_sentences=2), text) == [
        "^a|bb|ccc|",
        "^a|bb|ccc|d|e|",
        "^bb|ccc|d|e|f|g|",
        "^d|e|f|g|",
    ]


@pytest.mark.parametrize("seed", range(100))
def test_halving_fits_and_marks_the_position_of_each_core_sentence(seed):
    rng = random.Random(seed)
    longest, most, edge = rng.randint(1, 9), rng.randint(1, 7), rng.randint(0, 2)
    c_len = 1 + (1 + 2 * edge) * (longest + 1) + rng.randint(0, 30)
    planner = HalvingPlanner(c_len, longest, most, edge)
    lengths = rng.choices([0, 1, 2, 5, 20], k=rng.randint(0, 30))
    sentences = [[(i, j) for j in range(length)] for i, length in enumerate(lengths)]

    cores = []
    for plan, chunk in zip(
        planner.plan(lengths), planner.pack(sentences, cls=CLS, sep=SEP), strict=True
    ):
        ids, marks = chunk
        cores += [ids[before + 1 : after] for before, after in pairwise(marks)]
        assert len(ids) <= c_len and len(marks) - 1 == len(plan.core) <= most
        assert all(ids[mark] == SEP for mark in marks[1:])
        edges = ids[: marks[0]], ids[marks[-1] :]
        assert [sum(p not in (CLS, SEP) for p in side) for side in edges] == [plan.left, plan.right]
    assert cores == [sentence[:longest] for sentence in sentences]


@pytest.mark.parametrize("sizes", [(405, 80, 2, 2), (512, 85, 0, 0), (512, 85, 7, -1)])
def test_impossible_halving_is_refused(sizes):
    with pytest.raises(ValueError, match="c_len"):
        HalvingPlanner(*sizes)
