"""Passages for search and RAG."""

import hashlib
import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

lazy from spacy.tokens import Doc

from ..errors import RRLError
from .records import Entry, Record, Roles, citation, mean_score, only, sentences_by_segment

MAX_CHARS = 1500


def passages(
    record: Record | Doc, max_chars: int = MAX_CHARS, *, roles: Roles = None
) -> list[dict[str, Any]]:
    """Runs of whole sentences with one role. Only a sentence over `max_chars` is ever cut."""
    if max_chars < 1:
        raise RRLError(f"A passage's size must be at least 1 character; got {max_chars}.")
    record = only(record, roles)
    text = record["text"]
    judgment = hashlib.sha256(json.dumps([record["id"], text]).encode()).hexdigest()[:16]
    found = []
    for _, sentences in sentences_by_segment(record):
        for run in _runs(sentences, max_chars):
            limits = list(_within_size(text, run[0]["start"], run[-1]["end"], max_chars))
            for start, end in limits:
                place = {
                    "page": bisect_right(record["page_starts"], start),
                    "paragraph": next((s["paragraph"] for s in run if s["paragraph"]), None),
                }
                found.append(
                    {
                        "id": f"{judgment}-{start}-{end}",
                        "judgment": record["id"],
                        "source": record["source"],
                        "role": run[0]["role"],
                        "score": mean_score(run),
                        **place,
                        "last_page": bisect_right(record["page_starts"], end - 1),
                        "last_paragraph": run[-1]["paragraph"],
                        "citation": citation(record, place),
                        "start": start,
                        "end": end,
                        "whole_sentences": len(limits) == 1,
                        "text": text[start:end],
                    }
                )
    return found


def _runs(sentences: list[Entry], max_chars: int) -> Iterator[list[Entry]]:
    """A run ends with a paragraph if that leaves it at least half full."""
    first = 0
    while first < len(sentences):
        start, stop = sentences[first]["start"], first + 1
        while stop < len(sentences) and sentences[stop]["end"] - start <= max_chars:
            stop += 1
        for index in range(stop, first, -1) if stop < len(sentences) else ():
            last, following = sentences[index - 1 : index + 1]
            if last["paragraph"] != following["paragraph"] and last["end"] - start > max_chars / 2:
                stop = index
                break
        yield sentences[first:stop]
        first = stop


def _within_size(text: str, start: int, end: int, max_chars: int) -> Iterator[tuple[int, int]]:
    """Cut between words where there are any: an embedder would silently drop what is too long."""
    while end - start > max_chars:
        words = re.match(r"(?s)(.*\S)\s", text[start : start + max_chars + 1])
        stop = start + (words.end(1) if words else max_chars)
        yield start, stop
        start = stop
        while text[start].isspace():
            start += 1
    yield start, end
