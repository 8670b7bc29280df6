"""The reading view: one HTML file that needs nothing else, and the same in a notebook."""

import base64
import hashlib
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files

lazy from spacy.tokens import Doc

from ..roles import ROLES, title_of
from .records import Record, Roles, citation, mean_score, only, sentences_by_segment

# From Paul Tol's schemes for the colour-blind, in the order of ROLES. Thirteen cannot all be told
# apart by colour, so each passage is named too, and related roles differ by a hatching.
COLOURS = [
    *("#bbbbbb", "#88ccee", "#88ccee", "#eedd88", "#0077bb", "#0077bb", "#332288"),
    *("#44aa99", "#ee7733", "#ee7733", "#882255", "#000000", "#bbbbbb"),
]
HATCHED = {"RLC", "ARG_RESPONDENT", "PRE_NOT_RELIED", "NONE"}
# For a user's own labels: these plain, and then hatched.
OTHER_COLOURS = list(dict.fromkeys(COLOURS[1:-1]))
# Chosen on held-out documents; docs/results.md says what it catches.
DOUBTFUL = 0.6
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(repr=False)
class View:
    """Shows itself in a notebook. `html` is the whole page."""

    html: str

    def _repr_html_(self) -> str:
        # In a frame, so that the page's styles and the notebook's leave each other alone.
        return (
            f'<iframe title="Judgment" sandbox="allow-scripts" srcdoc="{escape(self.html)}" '
            f'style="width:100%;height:640px;border:1px solid #ccc"></iframe>'
        )


def view(record: Record | Doc, *, roles: Roles = None) -> View:
    return View("".join(page([only(record, roles)])))


def page(records: Iterable[Record]) -> Iterator[str]:
    style, script = (
        files(__package__).joinpath(f"view.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    yield (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Rhetorical roles</title><style>{style}</style><body>\n"
    )
    for record in records:
        yield "".join(_article(record))
    yield f"<script>{script}</script></body></html>\n"


def _article(record: Record) -> Iterator[str]:
    counts = Counter(segment["role"] for segment in record["segments"])
    order = [*ROLES, *record["labels"]]
    roles = {role: index for index, role in enumerate(sorted(counts, key=order.index))}
    paints = {role: _paint(role, record["labels"]) for role in roles}
    yield f"<article><header><h1>{_text(str(record['id']) or 'Judgment')}</h1>"
    for key in ("message", "warning"):
        if key in record:
            yield f'<p class="notice">{_text(record[key])}</p>'
    if not roles:
        yield "</header></article>\n"
        return

    yield '<div class="legend" role="group" aria-label="Roles to show">'
    for role, index in roles.items():
        yield (
            f'<label><input type="checkbox" checked value="{index}"><i {paints[role]}></i>'
            f"{_text(title_of(role))} <small>{counts[role]}</small></label>"
        )
    yield '<button value="all">All</button><button value="none">None</button></div>'
    marks, sections = [], []
    for segment, sentences in sentences_by_segment(record):
        role, score = segment["role"], mean_score(sentences)
        title, place = _text(title_of(role)), _text(citation(record, segment))
        is_doubtful = score is not None and score < DOUBTFUL
        doubt = f"<b>? doubtful ({score:.2f})</b>" if is_doubtful else ""
        size = segment["end"] - segment["start"]
        shared = f'data-role="{roles[role]}"' + ' class="doubtful"' * bool(doubt)
        marks.append(
            f'<button {shared} style="flex-grow:{size}" tabindex="-1" title="{title}, {place}">'
            f"<i {paints[role]}></i></button>"
        )
        sections.append(
            f'<section {shared} style="--size:{size}"><h2>{title}<small>{place}</small>{doubt}</h2>'
            f"<i {paints[role]}></i><p>{_passage(record, segment['start'], segment['end'])}</p>"
            f"</section>\n"
        )
    yield f'<nav aria-label="Map of the judgment">{"".join(marks)}</nav></header>\n'
    yield from sections
    if record["set_aside"]:
        yield f"<details><summary>Set aside: {len(record['set_aside'])} items</summary><ul>"
        for item in record["set_aside"]:
            yield f"<li>{_text('p. {page}, {kind}: {text}'.format(**item))}</li>"
        yield "</ul></details>"
    yield "</article>\n"


def _passage(record: Record, start: int, end: int) -> str:
    """The text, with a mark where each page starts."""
    page_starts, parts = record["page_starts"], []
    for number in range(bisect_right(page_starts, start), bisect_left(page_starts, end)):
        offset = page_starts[number]
        parts += [_text(record["text"][start:offset]), f'<span data-page="{number + 1}"></span>']
        start = offset
    return "".join([*parts, _text(record["text"][start:end])])


def _paint(role: str, labels: list[str]) -> str:
    if set(labels) <= ROLES.keys():
        colour, hatched = COLOURS[list(ROLES).index(role)], role in HATCHED
    else:
        round_, index = divmod(labels.index(role), len(OTHER_COLOURS))
        colour, hatched = OTHER_COLOURS[index], bool(round_ % 2)
    return f'style="--colour:{colour}"' + ' class="hatched"' * hatched


def _text(text: str) -> str:
    return escape(UNPRINTABLE.sub(" ", text))
