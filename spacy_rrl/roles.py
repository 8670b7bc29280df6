"""The roles of the BUILD corpus (Kalamkar et al., LREC 2022), and the names people give them."""

import re
from collections.abc import Iterable, Sequence

from .errors import RRLError

ROLES = {
    "PREAMBLE": "Preamble: the court, the parties, counsel and any headnote",
    "FAC": "Facts: the events that led to the case, and its course so far",
    "RLC": "Ruling by a lower court: what it decided, and why",
    "ISSUE": "Issue: a question that the court sets out to decide",
    "ARG_PETITIONER": "Argument for the petitioner or appellant",
    "ARG_RESPONDENT": "Argument for the respondent",
    "ANALYSIS": "Analysis: the court's own discussion of the evidence and the law",
    "STA": "Statute: the text of an act, rule or order",
    "PRE_RELIED": "Precedent that the court relies on",
    "PRE_NOT_RELIED": "Precedent that the court does not rely on",
    "RATIO": "Ratio: the main reason for the decision",
    "RPC": "Ruling by the present court: its final decision and orders",
    "NONE": "No role: signatures, dates and other matter",
}

PLAIN_NAMES = {
    "facts": ["FAC"],
    "lower court": ["RLC"],
    "issues": ["ISSUE"],
    "arguments": ["ARG_PETITIONER", "ARG_RESPONDENT"],
    "petitioner": ["ARG_PETITIONER"],
    "appellant": ["ARG_PETITIONER"],
    "respondent": ["ARG_RESPONDENT"],
    "statutes": ["STA"],
    "precedents": ["PRE_RELIED", "PRE_NOT_RELIED"],
    "precedents relied": ["PRE_RELIED"],
    "precedents not relied": ["PRE_NOT_RELIED"],
    "ruling": ["RPC"],
    "decision": ["RPC"],
}


def title_of(role: str) -> str:
    return ROLES.get(role, role).partition(":")[0]


def find_roles(names: str | Iterable[str], labels: Sequence[str]) -> set[str]:
    """The labels that these codes, plain names or titles stand for. Commas separate them too."""
    plain = {name: codes for name, codes in PLAIN_NAMES.items() if set(codes) & set(labels)}
    known = {_key(name): codes for name, codes in plain.items()}
    known |= {_key(name): [label] for label in labels for name in (title_of(label), label)}
    found = set()
    for given in [names] if isinstance(names, str) else names:
        for name in [given] if _key(given) in known else given.strip(", ").split(","):
            if _key(name) not in known:
                also = f" Plain names: {', '.join(plain)}." if plain else ""
                raise RRLError(
                    f"There is no role '{name.strip()}'. The roles are {', '.join(labels)}.{also}"
                )
            found.update([name] if name in labels else known[_key(name)])
    return found & set(labels)


def _key(name: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("s") for word in re.findall(r"[^\W_]+", name.casefold()))
