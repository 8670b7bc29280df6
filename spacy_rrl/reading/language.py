"""Whether a text is readable English, without which its roles would mean nothing."""

import re

COMMON_WORDS = frozenset(
    re.findall(
        r"\w+",
        "the of and to that by for with this be not which it are have been from were his their "
        "shall under court versus vs appellant respondent petitioner",
    )
)
UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x9f\ue000-\uf8ff\ufffd]|\(cid:\d+\)")
LATIN = re.compile(r"[a-zà-öø-ž]")
VOWELS = re.compile(r"[aeiouyà-åè-ïò-öù-ü]")
SYMBOLS = re.compile(r"[^\w\s.,/:()|=-]")
# Judgments have about 0.35, and a list of parties far less.
COMMON_SHARE = 0.06
# A shorter text can be all names.
ENOUGH_CHARACTERS = 150
SAMPLES, SAMPLE_SIZE = 20, 500

MESSAGES = {
    "garbled": (
        "has garbled text, as when a PDF's fonts do not map to letters. Run OCR on the PDF "
        "(ocrmypdf --force-ocr), or find another copy."
    ),
    "not_english": (
        "is not in English. Use the English judgment or a translation or, with a pipeline for "
        "that language, pass --any-language."
    ),
}


def language_fault(text: str) -> str | None:
    """A key of MESSAGES, or None. A caption in another script does not spoil an English text."""
    step = max(len(text) // SAMPLES, SAMPLE_SIZE)
    sample = " ".join(text[at : at + SAMPLE_SIZE] for at in range(0, len(text), step)).lower()
    words = sample.split()
    if sum(word in COMMON_WORDS for word in words) > COMMON_SHARE * len(words):
        return None
    size = sum(map(len, words))
    if sum(map(len, UNMAPPED.findall(sample))) > 0.2 * size:
        return "garbled"
    latin = len(LATIN.findall(sample))
    if sum(map(str.isalpha, sample)) > 2 * latin:
        return "not_english"
    if size < ENOUGH_CHARACTERS:
        return None
    if latin < 0.5 * size:
        # A table of figures has few letters too, but few symbols.
        return "garbled" if len(SYMBOLS.findall(sample)) > 0.15 * size else None
    return "not_english" if 0.33 < len(VOWELS.findall(sample)) / latin < 0.6 else "garbled"
