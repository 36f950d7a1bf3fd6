"""What the report's tables and figures show, in words. Any name in them is the user's text."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from replication.papers.your_data.held_out import HeldOut
from replication.papers.your_data.ranking import RANKED
from replication.report.tables import Table, markdown_text
from replication.study.verdicts import FAILS, HOLDS, UNCLEAR
from replication.wording import counted


def findings_text(lines: Iterable[str]) -> str:
    """The lines of the summary as a list, and then how to read `plot_findings`."""
    items = "\n".join(f"- {markdown_text(line)}" for line in lines)
    return f"{items}\n\nThe figure shows each class's recall. A longer bar is better."


def ranking_sentence(ranking: Table) -> str:
    scores = pd.DataFrame(ranking.numbers).set_index("method")[[*RANKED.values()]]
    means = scores.dropna().mean(axis=1)
    if "AutoELM" not in means or len(means) < 2:
        return "Too few methods have all three scores for a comparison."
    best = means.drop("AutoELM").idxmax()
    return (
        f"The mean of the first three scores is {means['AutoELM']:.1f}% for AutoELM. The best of "
        f"the other methods is {best}, with {means[best]:.1f}%."
    )


def errors_sentence(held: HeldOut) -> str:
    code, name = _smallest_class(held)
    rows, hits, labelled = held.counts[code].sum(), held.counts[code, code], held.counts[:, code]
    return (
        f"Take the class {name} as an example. The model labels it correctly in {hits:,} of "
        f"{counted(rows, 'test')}. It also gives this label to a row of another class in "
        f"{counted(labelled.sum() - hits, 'test')}."
    )


def calibration_sentence(held: HeldOut) -> str:
    code, name = _smallest_class(held)
    return (
        f"On average, the model gives the class {name} a probability of "
        f"{held.proba[:, code].mean():.1%}. In fact, {np.mean(held.truth == code):.1%} of the test "
        "rows have this class."
    )


def importance_sentence(held: HeldOut) -> str:
    cells = held.importance().cells
    if not (cells["AUC lost"] >= 0.05).any():  # less would be shown as 0.0
        return "This test finds no single column on which the model relies."
    name, lost = cells.iloc[0][["column", "AUC lost"]]
    return (
        f"The model relies most on the column {markdown_text(repr(name))}. Shuffling it lowers the "
        f"ROC AUC by {lost:.1f} points."
    )


def costs_sentence(held: HeldOut) -> str:
    ours, likeliest, fixed = held.costs().cells["total"]
    return (
        f"In 100 rows, the errors of the model's labels cost {ours:.1f}. Taking the likeliest "
        f"class would cost {likeliest:.1f}. Giving every row the same label would cost at least "
        f"{fixed:.1f}."
    )


def coverage_sentence(held: HeldOut) -> str:
    is_covered = held.sets[np.arange(len(held.truth)), held.truth]
    is_alone = is_covered & (held.sets.sum(axis=1) == 1)
    return (
        f"Over all classes, the prediction set holds the true class for {is_covered.mean():.0%} of "
        f"the test rows. For {is_alone.mean():.0%} of the test rows, it holds the true class and "
        "no other."
    )


def verdicts_sentence(claims: pd.DataFrame) -> str:
    ahead, behind, unclear = (claims["verdict"].eq(word).sum() for word in (HOLDS, FAILS, UNCLEAR))
    return (
        f"AutoELM is clearly ahead in {ahead} of these {len(claims)} comparisons, and clearly not "
        f"ahead in {behind}. The answer is unclear in {unclear}."
    )


def _smallest_class(held: HeldOut) -> tuple[int, str]:
    """The number and the name of the smallest of the `shown_classes`."""
    code = held.shown_classes()[-1]
    return code, markdown_text(repr(held.problem.names[code]))
