"""The roles of the BUILD corpus (Kalamkar et al., LREC 2022)."""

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
