"""Invented judgments, laid out as courts and exporters lay theirs out."""

import io
import random
import tarfile
import textwrap

from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

WHO = ["The tenant", "The witness", "Learned counsel", "The officer", "His brother", "The bank"]
DID = ["disputed", "produced", "never received", "relied upon", "had signed", "later withdrew"]
WHAT = ["the notice", "a sale deed", "the award", "every receipt", "that letter", "the ledger"]
WHEN = ["before the suit was filed", "during the trial", "without any protest", "after harvest"]
WHY = ["since rent was due", "although prices fell", "because water ran short", "as advised"]


def paragraphs(seed, count=30, numbered=True):
    rng = random.Random(seed)

    def sentence():
        return " ".join(rng.choice(part) for part in (WHO, DID, WHAT, WHEN, WHY)) + "."

    return [
        f"{number}. " * numbered + " ".join(sentence() for _ in range(rng.randint(2, 7)))
        for number in range(1, count + 1)
    ]


def pages(blocks, width=70, height=24):
    lines = [line for block in blocks for line in textwrap.wrap(block, width)]
    return [lines[start : start + height] for start in range(0, len(lines), height)]


def pdf(page_lines, **settings):
    """None stands for a scanned page, and "^" sets what follows it raised, up to the next one."""
    file = io.BytesIO()
    canvas = Canvas(file, **settings)
    for lines in page_lines:
        if lines is None:
            canvas.drawImage(ImageReader(Image.new("L", (60, 80), 200)), 20, 20, 550, 800)
        for row, line in enumerate(lines or []):
            text = canvas.beginText(50, 800 - 20 * row)
            for index, part in enumerate(line.split("^")):
                text.setFont("Helvetica", 7 if index % 2 else 11)
                text.setRise(4 * (index % 2))
                text.textOut(part)
            canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def tar(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()
