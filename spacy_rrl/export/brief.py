"""A brief in Markdown, made of the judgment's own sentences."""

import re
from typing import NamedTuple

lazy from spacy.tokens import Doc

from ..errors import RRLError
from ..roles import ROLES
from .records import Record, Roles, citation, only
from .telling import Candidate, candidates, likeness
from .terminal import CONTROL_CHARACTERS

WORDS = 400
# Enough to fill a part, and few enough to compare each with each.
SHORTLIST = 30
WEAKEST = 0.25
MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$]|(?<=:)/(?=/)|(?<=www)\.|@|^[-+=]")
LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


class Part(NamedTuple):
    """`roles` gives each role's weight. Parts get their first sentences in order of `rank`."""

    heading: str
    roles: dict[str, float]
    share: float
    rank: int
    lead: str = ""


PARTS = [
    Part("Facts", {"FAC": 1, "RLC": 1}, 0.28, 2),
    Part("Issues", {"ISSUE": 1}, 0.12, 1),
    Part("Arguments", {"ARG_PETITIONER": 1}, 0.1, 4, "*Petitioner:* "),
    Part("Arguments", {"ARG_RESPONDENT": 1}, 0.1, 5, "*Respondent:* "),
    Part("Analysis", {"RATIO": 1.5, "ANALYSIS": 1, "PRE_RELIED": 0.6}, 0.3, 3),
    Part("Decision", {"RPC": 1}, 0.1, 0),
]


def brief(record: Record | Doc, words: int = WORDS, *, roles: Roles = None) -> str:
    """The sentences quoted have at most `words` words in all."""
    if words < 1:
        raise RRLError(f"A brief's length must be at least 1 word; got {words}.")
    record = only(record, roles)
    lines = [f"# {_escaped(str(record['id']) or 'Judgment')}"]
    lines += [_escaped(record[key]) for key in ("message", "warning") if key in record]
    if record["status"] != "ok":
        return "\n\n".join(lines) + "\n"
    parts = PARTS
    if not set(record["labels"]) <= ROLES.keys():
        parts = [Part(label, {label: 1}, 1, 0) for label in record["labels"]]
    found = candidates(record)
    pools = [[one for one in found if one.sentence["role"] in part.roles] for part in parts]
    chosen = _choose(parts, pools, words)
    for heading in dict.fromkeys(part.heading for part in parts):
        own = [index for index, part in enumerate(parts) if part.heading == heading]
        items = [
            f"- {parts[index].lead}{_escaped(one.text)} ({citation(record, one.sentence)})"
            for index in own
            for one in sorted(chosen[index], key=lambda one: one.sentence["start"])
        ]
        nothing = "*None fits this length.*" if any(pools[i] for i in own) else "*None found.*"
        lines += [f"## {_escaped(heading)}", "\n".join(items) or nothing]
    return "\n\n".join(lines) + "\n"


def _choose(parts: list[Part], pools: list[list[Candidate]], words: int) -> list[list[Candidate]]:
    """The part that is furthest below its share takes its best sentence that is no repeat."""
    for part, pool in zip(parts, pools, strict=True):
        for one in pool:
            one.merit *= part.roles[one.sentence["role"]]
    lists = [sorted(pool, key=lambda one: -one.merit)[: SHORTLIST + words // 10] for pool in pools]
    chosen: list[list[Candidate]] = [[] for _ in parts]
    used = [0] * len(parts)
    while True:
        room = words - sum(used)
        lists = [[one for one in shortlist if one.words <= room] for shortlist in lists]
        waiting = [index for index, shortlist in enumerate(lists) if shortlist]
        if not waiting:
            return chosen
        index = min(waiting, key=lambda i: (used[i] / parts[i].share, parts[i].rank))
        # One long sentence must not crowd out the parts that have none yet.
        fair = room / max(sum(not used[i] for i in waiting), 1) * 1.5
        best = max(
            lists[index],
            key=lambda one: one.merit * (1 - one.repeats) * min(1, fair / one.words) ** 2,
        )
        chosen[index].append(best)
        used[index] += best.words
        for one in lists[index]:
            one.repeats = max(one.repeats, likeness(one.vector, best.vector))
        # What little room is left at the end is better empty than filled with a formality.
        floor = WEAKEST * chosen[index][0].merit
        lists[index] = [one for one in lists[index] if one.repeats < 0.9 and one.merit > floor]


def _escaped(text: str) -> str:
    text = CONTROL_CHARACTERS.sub(" ", text)
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(r"\\\g<0>", text))
