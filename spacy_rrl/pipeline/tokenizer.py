"""spaCy's tokenizer, kept linear."""

import re
from collections.abc import Callable

from spacy.language import Language, create_tokenizer
from spacy.tokenizer import Tokenizer

from ..limits import MAX_CHARACTERS

# spaCy peels punctuation off one mark at a time: a rule of 20,000 underscores takes half a minute.
OVERLONG = re.compile(r".{200}")


def make_tokenizer() -> Callable[[Language], Tokenizer]:
    """The language's tokenizer, except that 200 or more characters with no space are one token."""
    return _create


def _create(nlp: Language) -> Tokenizer:
    # spaCy's limit of a million is for its parser, and is not saved with a pipeline.
    nlp.max_length = max(nlp.max_length, MAX_CHARACTERS)
    tokenizer = create_tokenizer()(nlp)
    tokenizer.token_match = OVERLONG.match
    return tokenizer
