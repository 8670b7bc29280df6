"""A labelled judgment, for reading in a terminal."""

import re
import shutil
import textwrap
import zlib

from typer import style

from ..roles import ROLES, title_of
from .records import Record, citation, text_of

# Light entries of the 256-colour palette, one for each of ROLES, that black text shows well on.
PALETTE = [250, 117, 180, 220, 150, 210, 189, 80, 183, 218, 214, 77, 254]
BLACK = 16
WIDEST_LINE = 100
# In a judgment these are text, but a terminal would obey them.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def render(record: Record) -> str:
    width = max(min(shutil.get_terminal_size().columns, WIDEST_LINE) - 2, 1)
    source, name = record["source"], str(record["id"])
    title = source if source.endswith(name) else f"{source}: {name}"
    lines = [style(printable(title), bold=True), ""]
    for segment in record["segments"]:
        role, colour = segment["role"], _colour(segment["role"])
        meaning = (
            f"{title_of(role) if role in ROLES else ''} ({citation(record, segment)})".lstrip()
        )
        lines.append(f"{style(f' {printable(role)} ', fg=BLACK, bg=colour, bold=True)} {meaning}")
        text = printable(text_of(record, segment))
        lines += [f"{style('|', fg=colour, bg=colour)} {row}" for row in textwrap.wrap(text, width)]
        lines.append("")
    return "\n".join(lines)


def _colour(role: str) -> int:
    index = list(ROLES).index(role) if role in ROLES else zlib.crc32(role.encode())
    return PALETTE[index % len(PALETTE)]


def printable(text: str) -> str:
    return CONTROL_CHARACTERS.sub("\N{REPLACEMENT CHARACTER}", " ".join(text.split()))
