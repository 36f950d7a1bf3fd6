"""The run in a few plain lines: the model, how good it is, and what was left out."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

import numpy as np
import pandas as pd

from replication.datasets.cells import tidy
from replication.datasets.names import find_column
from replication.papers.your_data.held_out import HeldOut
from replication.papers.your_data.problem import ENOUGH
from replication.papers.your_data.times import time_order
from replication.study.verdicts import resampled_interval
from replication.wording import counted, listed

SHOWN_CLASSES = 3  # the smallest


def summary(method: str, reason: str, held: HeldOut, time: str | None) -> list[str]:
    found, problem, folds = held.found, held.problem, 100 * held.by_fold()
    means, coverage = folds.mean(), held.coverage().cells
    tested = counted(len(set(held.rows)), "later row" if time else "row")
    tested += "" if found.groups is None else " of new groups"
    lines = [
        f"Model: {method}, since {reason}. It learned to predict {found.y.name!r} from "
        f"{counted(len(found.y), 'row')} and {counted(found.X.shape[1], 'column')}.",
        f"Tested on {tested} in {counted(len(folds), 'fold')}, it has these scores in percent: "
        f"ROC AUC {means['auc']:.1f}, average precision {means['ap']:.1f}. Guessing would give a "
        "ROC AUC of 50.",
        *([_periods(held, time)] if time else []),
        f"Its labels have a balanced accuracy of {means['balanced_accuracy']:.1f}% and an accuracy "
        f"of {means['accuracy']:.1f}%.",
        "A row's prediction set holds the classes that the model cannot rule out. On average, "
        f"that is {held.sets.sum(axis=1).mean():.1f} of the {len(problem.names)} classes.",
    ]
    classes = held.per_class().cells.merge(coverage).fillna({"precision": 0})
    classes = classes[classes["class"].isin([problem.names[k] for k in problem.counted])]
    for row in classes[-SHOWN_CLASSES:].to_dict("records"):
        lines.append(
            f"{'Small class' if len(classes) > SHOWN_CLASSES else 'Class'} {row['class']!r}: "
            f"{row['recall']:.0f}% of its rows get this label (recall), and "
            f"{row['precision']:.0f}% of the rows with this label belong to it (precision). The "
            f"prediction set holds the class for {row['coverage']:.0f}% of its rows."
        )
    lines += _warnings(held, folds["auc"], coverage)
    return [*lines, *(found.notes or ["No row or column was left out."])]


def _periods(held: HeldOut, time: str) -> str:
    """So that the user can see that the times were understood."""
    cells = held.found.aside[find_column(time, held.found.aside)]
    order = time_order(cells)
    rows = order.argmin(), held.rows[order[held.rows].argmin()], order.argmax()
    first, start, last = (tidy(cells.iloc[row]) for row in rows)
    return f"The rows run from {first!r} to {last!r}, and the tests begin at {start!r}."


def _warnings(held: HeldOut, auc: pd.Series, coverage: pd.DataFrame) -> Iterator[str]:
    problem, asked = held.problem, 100 - 100 * held.significance
    ours, _, fixed = held.costs().cells["total"]
    if not resampled_interval(auc.dropna())[1] > 50:
        yield "Warning: this test does not show that the model is better than guessing."
    elif ours > 0.95 * fixed:
        yield "Warning: under these costs, giving every row the same label is about as good."
    if missed := coverage["class"][coverage["high"] < asked].tolist():
        yield (
            f"Warning: the prediction sets hold {listed(missed)} less often than the {asked:g}% "
            "that you asked for."
        )
    if tiny := [problem.names[k] for k in np.flatnonzero(problem.units < ENOUGH)]:
        effect = "do not count in the scores" if problem.can_rank else "make the scores uncertain"
        unit = "rows" if held.found.groups is None else "groups"
        yield f"Classes of under {ENOUGH} {unit} {effect}: {listed(tiny)}."


def usage(folder: Path) -> str:
    """Markdown that shows how to label new rows with the pipeline in that folder."""
    shell = f"replicate predict {shlex.quote(folder.as_posix())} new_rows.csv --out labels.csv"
    python = f"""import joblib
import replication as rp

pipeline = joblib.load({(folder / "pipeline.joblib").as_posix()!r})
print(rp.label_rows(pipeline, rp.read_rows("new_rows.csv")))  # or any DataFrame"""
    shell, python = indent(shell, "    "), indent(python, "    ")
    return f"This command labels new rows:\n\n{shell}\n\nOr, in Python:\n\n{python}"
