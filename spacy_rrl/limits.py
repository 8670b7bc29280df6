"""The size of the longest judgment that is read or labelled: about 3,000 pages."""

MAX_CHARACTERS = 10_000_000
