import random
from collections import Counter
from itertools import pairwise, product

import numpy
import pytest
import torch
from torch.testing import assert_close

from spacy_rrl.segments import Segment, labels_of, longest_runs, merge_neighbours
from spacy_rrl.semicrf import (
    Posterior,
    additive_scores,
    best_path,
    capped_scores,
    log_partition,
    path_score,
)


def noise(*shape):
    return (2 * torch.randn(*shape, dtype=torch.float64)).requires_grad_()


def additive_parts(size, n_labels, bound):
    parts = {name: noise(size, n_labels) for name in ("sentence", "start", "end")}
    return {**parts, "length": noise(bound + 1, n_labels), "transitions": noise(n_labels, n_labels)}


def capped_paths(start, size, n_labels, bound):
    if start == size:
        yield []
    for end, label in product(range(start + 1, min(start + bound, size) + 1), range(n_labels)):
        for rest in capped_paths(end, size, n_labels, bound):
            yield [Segment(start, end, label), *rest]


@pytest.fixture(params=product(["additive", "capped"], range(20)), ids=str)
def case(request):
    """Scores, their parameters, and every path with a score worked out from the definition."""
    kind, seed = request.param
    rng = random.Random(seed)
    torch.manual_seed(seed)
    size, n_labels, bound = rng.randint(1, 5), rng.randint(1, 3), rng.randint(1, 3)
    parts = additive_parts(size, n_labels, bound)
    if kind == "additive":
        scores = additive_scores(**parts)
        paths = [longest_runs(labels) for labels in product(range(n_labels), repeat=size)]

        def own(start, end, label):
            limits = parts["start"][start, label] + parts["end"][end - 1, label]
            length = parts["length"][min(end - start - 1, bound), label]
            return parts["sentence"][start:end, label].sum() + limits + length
    else:
        parts = {"short": noise(size, bound, n_labels), "transitions": parts["transitions"]}
        scores = capped_scores(**parts)
        paths = list(capped_paths(0, size, n_labels, bound))

        def own(start, end, label):
            return parts["short"][start, end - start - 1, label]

    totals = [
        sum(own(*segment) for segment in path)
        + sum(parts["transitions"][a.label, b.label] for a, b in pairwise(path))
        for path in paths
    ]
    return scores, list(parts.values()), paths, torch.stack(totals)


def test_log_partition_and_its_gradient(case):
    scores, parameters, _, totals = case
    ours, expected = log_partition(scores), totals.logsumexp(0)
    assert_close(ours, expected)
    assert_close(
        torch.autograd.grad(ours, parameters, materialize_grads=True),
        torch.autograd.grad(expected, parameters, materialize_grads=True),
    )


def test_path_scores_and_the_best_path(case):
    scores, _, paths, totals = case
    assert_close(torch.stack([path_score(scores, path) for path in paths]), totals)
    assert_close(path_score(scores, *paths), totals.sum())
    assert best_path(scores) == paths[totals.argmax()]


def test_marginals(case):
    scores, _, paths, totals = case
    sentences, segments = torch.zeros_like(scores.opening), Counter()
    for path, probability in zip(paths, totals.softmax(0).tolist(), strict=True):
        for segment in merge_neighbours(path):
            sentences[segment.start : segment.end, segment.label] += probability
            segments[segment] += probability
    posterior = Posterior(scores)
    assert_close(posterior.sentences, sentences)
    assert posterior.of(list(segments)).tolist() == pytest.approx(list(segments.values()))


def test_paths_are_drawn_as_often_as_their_tempered_probability(case):
    scores, _, paths, totals = case
    tempered, rng = scores.tempered(2.5), numpy.random.default_rng(0)
    posterior = Posterior(tempered)
    counts = Counter(tuple(posterior.draw(rng)) for _ in range(400))
    shares = [counts.pop(tuple(path), 0) / 400 for path in paths]
    assert shares == pytest.approx((totals / 2.5).softmax(0).tolist(), abs=0.08)
    assert not counts and tempered.cap == scores.cap


def test_restricting_to_partly_known_labels(case):
    scores, _, paths, totals = case
    known = [None if i % 2 else label for i, label in enumerate(labels_of(paths[len(paths) // 3]))]
    agrees = [
        all(wanted in (None, label) for wanted, label in zip(known, labels_of(path), strict=True))
        for path in paths
    ]
    assert_close(log_partition(scores.restricted(known)), totals[agrees].logsumexp(0))


def test_gold_runs_are_cut_only_by_a_cap():
    labels = [0, 0, 0, 0, 0, 1]
    capped = capped_scores(noise(6, 2, 2), noise(2, 2))
    assert capped.path_of(labels) == [(0, 2, 0), (2, 4, 0), (4, 5, 0), (5, 6, 1)]
    assert additive_scores(**additive_parts(6, 2, 2)).path_of(labels) == [(0, 5, 0), (5, 6, 1)]


def test_length_one_is_a_chain_crf():
    torch.manual_seed(0)
    emissions, transitions = noise(30, 4), noise(4, 4)
    forward = emissions[0]
    for row in emissions[1:]:
        forward = (forward[:, None] + transitions).logsumexp(0) + row
    chain = capped_scores(emissions[:, None], transitions)
    assert_close(log_partition(chain), forward.logsumexp(0))


def test_a_segment_may_be_of_any_length():
    torch.manual_seed(0)
    parts = additive_parts(20_000, 13, 8)
    gold = [Segment(0, 15_000, 3), Segment(15_000, 20_000, 7)]
    parts["sentence"] = 60.0 * torch.eye(13, dtype=torch.float64)[labels_of(gold)]
    scores = additive_scores(**parts)
    posterior = Posterior(scores)
    assert best_path(scores) == gold
    assert posterior.of(gold).tolist() == pytest.approx([1, 1], abs=1e-4)
    assert posterior.sentences.sum(1).tolist() == pytest.approx([1] * 20_000, abs=1e-4)
