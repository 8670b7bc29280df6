"""The ways in which real judgments differ from BUILD's, as edits of a lesson."""

import random
import re
from collections.abc import Sequence
from itertools import chain, dropwhile

from ..segments import longest_runs
from .layouts import CLOSING_QUOTES, OPENING_QUOTES
from .lessons import Lesson, Sentence

# The roles before a judgment's body: its caption, and then such lines as the judge's name.
CAPTION, LEAD_IN = "PREAMBLE", "NONE"
PAGE_CHARACTERS = range(1200, 3500)
FURNITURE = (
    "{page}",
    "- {page} -",
    "Page {page} of {number}",
    "{title} {page}",
    "{title} on {day} March, {year}",
    "Crl.A. {number}/{year} Page {page} of {day}",
    "Civil Appeal No. {number} of {year} {page}",
    "[{year}] {day} S.C.R. {number} SUPREME COURT REPORTS",
    "Indian Kanoon - http://indiankanoon.org/doc/{number}{year}/ {page}",
    "Signature Not Verified Digitally signed by Registrar Date: {year}.03.{day}",
    "::: Uploaded on - {day}/03/{year} ::: Downloaded on - {day}/04/{year} :::",
)


def with_curly_quotes(lesson: Lesson) -> Lesson:
    def curled(text: str) -> str:
        opened = re.sub(r"(?<![^\s(\[])[\"']", lambda at: at[0].translate(OPENING_QUOTES), text)
        return opened.translate(CLOSING_QUOTES)

    return [sentence._replace(text=curled(sentence.text)) for sentence in lesson]


def with_furniture(lesson: Lesson, rng: random.Random) -> Lesson:
    """A running line on each page. It takes the role around it, so as not to cut a passage."""
    template, page_size = rng.choice(FURNITURE), rng.choice(PAGE_CHARACTERS)
    details = {
        "title": " ".join(rng.choice(lesson[:10]).text.split()[:8]),
        "number": rng.randint(1, 2000),
        "day": rng.randint(10, 28),
        "year": rng.randint(1950, 2030),
    }
    edited, characters = [], 0
    for sentence in lesson:
        page = characters // page_size + 1
        characters += len(sentence.text)
        line = template.format(page=page, **details)
        if characters < page * page_size:
            edited.append(sentence)
        elif rng.random() < 0.5:
            edited += [sentence, Sentence(line, sentence.roles)]
        else:
            words = sentence.text.split()
            words.insert(rng.randint(0, len(words)), line)
            edited.append(sentence._replace(text=" ".join(words)))
    return edited


def without_preamble(lesson: Lesson, rng: random.Random) -> Lesson:
    opening = rng.choice([{CAPTION}, {CAPTION, LEAD_IN}])
    return list(dropwhile(lambda sentence: sentence.role in opening, lesson)) or lesson


def as_separate_opinions(lessons: Sequence[Lesson], rng: random.Random) -> Lesson:
    """One caption, then each judgment's body in turn."""
    return [*lessons[0], *chain.from_iterable(without_preamble(one, rng) for one in lessons[1:])]


def as_one_opinion(lessons: Sequence[Lesson], rng: random.Random) -> Lesson:
    """One caption, then all the passages, in order of how far through its body each one is."""
    bodies = [without_preamble(lesson, rng) for lesson in lessons]
    passages = [
        ((start + end) / len(body), body[start:end])
        for body in bodies
        for start, end, _ in longest_runs(sentence.role for sentence in body)
    ]
    passages.sort(key=lambda placed: placed[0])
    caption = lessons[0][: -len(bodies[0])]
    return [*caption, *chain.from_iterable(passage for _, passage in passages)]
