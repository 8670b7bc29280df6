"""The size of the longest judgment that is read or labelled: about 3,000 pages."""

MAX_CHARACTERS = 10_000_000
# A file is held in memory, and a small archive can unpack to any size.
MAX_BYTES = 1_000_000_000
