"""The court's own paragraph numbers.

A judgment also numbers its parties, its lists and the paragraphs that it quotes. Its own are the
longest run that counts upwards through the text without breaking into any of those.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_high
from typing import NamedTuple

from .cleaning.cues import ends_sentence, is_prose, names_a_number
from .judgment import Paragraph

NUMBER = re.compile(
    r"(?=[\d(\[])(?<!\d)(?:(?<=[\s“\"])|(?<=[a-z]{2}\.)|^)"
    r"(?P<open>[\[(]?)(?P<number>\d{1,4}(?:\.\d{1,2}){0,3})"
    r"(?P<close> ?\.|[)\]]\.?|(?=\s))(?=\s*[\"“\u2018'(\[]?[A-Z]|\s+[\d(\[])"
)
STRAY_NUMBER = re.compile(r"\n\s*(\d{1,4})\.\s")
LEAD_IN = re.compile(r"[a-z]\s*(?::\s*[-\u2013—]*|[.,]?\s*[-\u2013—]+)$")
NEW_OPINION = re.compile(
    r"\bC?\.?J\b|J ?U ?D ?G ?E? ?M ?E ?N ?T|O ?R ?D ?E ?R|(?i:dissenting|concurring)"
)
# A quotation can hold shorter ones.
QUOTATION = re.compile(r"“(?:[^“”]|“[^“”]{1,200}”){1,8000}+”")
# A longer jump is more often into the paragraphs of a quoted judgment.
LONGEST_SKIP = 3
# Of a paragraph whose end is unknown, only this much is trusted.
USUAL_LENGTH = 3000
SHORT_ITEM = 120
# A run gains up to 1 for each paragraph, and pays these.
SKIP_COST, BREAK_IN_COST, STYLE_COST, LIST_COST, RESTART_COST = 0.7, 0.6, 1.5, 2, 3

Number = tuple[int, ...]


class Candidate(NamedTuple):
    start: int
    number: Number
    style: str
    weight: float
    opens_list: bool


def find_paragraphs(text: str) -> list[Paragraph]:
    run = _without_index(_best_run(text, list(_candidates(text))))
    if not run or not _runs_through(text, run):
        return []
    paragraphs = []
    for this, following in zip(run, [*run[1:], None], strict=True):
        end = following.start if following else len(text)
        certain = following is not None and _skipped(this.number, following.number) == 0
        skips = following is not None and following.number > this.number
        if not certain and (skips or end - this.start > USUAL_LENGTH):
            block_end = text.find("\n", this.start + 10, end)
            end = block_end if block_end > 0 else min(end, this.start + USUAL_LENGTH)
        if not certain and (stray := STRAY_NUMBER.search(text, this.start + 1, end)):
            end = stray.start(1)
        paragraphs.append(Paragraph(this.start, end, ".".join(map(str, this.number))))
    return paragraphs


def _candidates(text: str) -> Iterator[Candidate]:
    quotations = QUOTATION.finditer(text)
    quotation = next(quotations, None)
    for match in NUMBER.finditer(text):
        start = match.start()
        space = text[max(start - 200, 0) : start]
        before = space.rstrip()
        gap = space[len(before) :]
        opens_line, blank_line = not before or bool(set(gap) & set("\n\r\f")), gap.count("\n") > 1
        number = tuple(map(int, match["number"].split(".")))
        dotted = "." in match["close"] or len(number) > 1
        if not opens_line and not (dotted and (ends_sentence(before) or number == (1,))):
            continue
        if names_a_number(before) and not (opens_line and (before[-5:].isupper() or blank_line)):
            continue
        while quotation and quotation.end() <= start:
            quotation = next(quotations, None)
        opening = text[match.end() : match.end() + 150].lstrip().partition("\n\n")[0]
        weight = (1 if opens_line else 0.6) * (1 if is_prose(opening, 3) else 0.2)
        if quotation and quotation.start() < start:
            weight = -0.2
        style = "." if dotted and not match["open"] else match["open"] + match["close"][:1]
        yield Candidate(start, number, style, weight, bool(LEAD_IN.search(before[-12:])))


def _skipped(earlier: Number, later: Number) -> int | None:
    """How many numbers lie between, as from 2 to 2.1, 2.2 or 3; None if `later` cannot follow."""
    if later <= earlier:
        return None
    shared = sum(earlier[: depth + 1] == later[: depth + 1] for depth in range(len(earlier)))
    skipped = later[shared] - (earlier[shared] if shared < len(earlier) else 0) - 1
    skipped += sum(max(part - 1, 0) for part in later[shared + 1 :])
    return max(skipped, 0) if skipped <= LONGEST_SKIP else None


def _best_run(text: str, candidates: list[Candidate]) -> list[Candidate]:
    best: dict[Candidate, tuple[float, Candidate | None]] = {}
    by_major: dict[int, list[Candidate]] = defaultdict(list)
    last_of_style: dict[str, Candidate] = {}
    leader: Candidate | None = None
    for candidate in candidates:
        major = candidate.number[0]
        neighbour = last_of_style.get(candidate.style)
        # To take this without the number just before it would break into a list.
        continues = neighbour is not None and _skipped(neighbour.number, candidate.number) == 0
        options: list[tuple[float, Candidate | None]] = [(-min(major - 1, 6) / 2 - continues, None)]
        for earlier_major in range(major - LONGEST_SKIP - 1, major + 1):
            for earlier in by_major[earlier_major][-6:]:
                skipped = _skipped(earlier.number, candidate.number)
                if skipped is not None:
                    cost = SKIP_COST * skipped + STYLE_COST * (earlier.style != candidate.style)
                    cost += BREAK_IN_COST * (continues and earlier is not neighbour)
                    options.append((best[earlier][0] - cost, earlier))
        heading = text[max(candidate.start - 300, 0) : candidate.start]
        if leader and major == 1 and not candidate.opens_list and NEW_OPINION.search(heading):
            options.append((best[leader][0] - RESTART_COST, leader))
        score, previous = max(options, key=lambda option: option[0])
        score += candidate.weight - candidate.opens_list * (
            LIST_COST if major == 1 else LIST_COST / 4
        )
        best[candidate] = (score, previous)
        by_major[major].append(candidate)
        last_of_style[candidate.style] = candidate
        if leader is None or score > best[leader][0]:
            leader = candidate
    run = []
    while leader:
        run.append(leader)
        leader = best[leader][1]
    return run[::-1]


def _without_index(run: list[Candidate]) -> list[Candidate]:
    """A table of contents or a list of parties can pass for a very short first opinion."""
    for index, (last, following) in enumerate(pairwise(run), 1):
        if following.number <= last.number:
            return run[index:] if last.start - run[0].start < SHORT_ITEM * index else run
    return run


def _runs_through(text: str, run: list[Candidate]) -> bool:
    """A list inside a judgment with no numbers covers little of it."""
    if len(run) < 2 or (run[0].number[0] > 1 + LONGEST_SKIP and len(run) < 8):
        return False
    gaps = [following.start - this.start for this, following in pairwise(run)]
    share = (sum(min(gap, 5 * USUAL_LENGTH) for gap in gaps) + median_high(gaps)) / len(text)
    if run[0].opens_list:
        return share >= 0.6
    # A short order is half caption.
    return share >= (0.25 if len(run) > 3 or len(text) < USUAL_LENGTH else 0.5)
