"""Results in words. A sentence that is computed stays true under any parameters."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from replication.report.claims import answers, first_reading
from replication.report.tables import markdown_text
from replication.study import verdicts
from replication.study.verdicts import GENERALISATION, NOT_RUN, REPLICATION

ANSWERS = {
    REPLICATION: {
        verdicts.REPRODUCED: "We **reproduced** this.",
        verdicts.PARTLY: "We reproduced this **in part**.",
        verdicts.NOT_REPRODUCED: "We did **not reproduce** this.",
        NOT_RUN: "This run did not test it in the paper's set-up.",
    },
    GENERALISATION: {
        verdicts.HOLDS: "On new data sets, it **holds**.",
        verdicts.PARTLY: "On new data sets, it holds **in part**.",
        verdicts.NEGLIGIBLE: "On new data sets, the effect is **too small to matter**.",
        verdicts.FAILS: "On new data sets, it **does not hold**.",
        verdicts.UNCLEAR: "On new data sets, the answer is **unclear**.",
        NOT_RUN: "This run did not test it on new data sets.",
    },
    "verdict": {  # of a claim of our own
        verdicts.HOLDS: "This **holds**.",
        verdicts.PARTLY: "This holds **in part**.",
        verdicts.NEGLIGIBLE: "The effect is **too small to matter**.",
        verdicts.FAILS: "This **does not hold**.",
        verdicts.UNCLEAR: "The answer is **unclear**.",
        NOT_RUN: "This run did not test it.",
    },
}


def claim_list(claims: pd.DataFrame) -> str:
    """A Markdown list: each claim, then its answers as sentences."""
    lines = []
    for id, row in answers(claims).iterrows():
        found = [ANSWERS[question][word] for question, word in row.drop("claim").items() if word]
        lines.append(f"- *{markdown_text(row['claim'])}* ({id}). {' '.join(found)}")
    return "\n".join(lines)


def parts_of(claims: pd.DataFrame, id: str) -> pd.DataFrame:
    """A claim's parts under its first reading, in order."""
    return first_reading(claims[claims["id"] == id])


def gap(
    value: float,
    unit: str = "points",
    words: tuple[str, str] = ("higher", "lower"),
    digits: int = 1,
) -> str:
    """A difference without its sign.

    >>> gap(-2.34), gap(0.01)
    ('2.3 points lower', '0.0 points higher')
    """
    return f"{abs(value):.{digits}f} {unit} {words[int(value < 0)]}"


def interval(part: pd.Series, digits: int = 1) -> str:
    """A part's interval in brackets, after a space. A run that is too small to have one gets ""."""
    ends = part[["low", "high"]].astype(float)
    if not np.isfinite(ends).all():
        return ""
    return f" (interval {ends['low']:+z.{digits}f} to {ends['high']:+z.{digits}f})"


def joined(names: Iterable[object]) -> str:
    """Names, which may be a user's, as Markdown.

    >>> joined(["ELM", "WELM", "CSD-ELM"]), joined(["ELM"]), joined([])
    ('ELM, WELM and CSD-ELM', 'ELM', 'none')
    """
    *others, last = [markdown_text(name) for name in names] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last
