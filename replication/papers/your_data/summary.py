"""The run in a few plain lines: the model, how good it is, and what was left out."""

import shlex
from pathlib import Path
from textwrap import indent

import numpy as np

from replication.papers.your_data.held_out import HeldOut
from replication.papers.your_data.problem import ENOUGH
from replication.study.verdicts import resampled_interval
from replication.wording import counted, listed

SHOWN_CLASSES = 3  # the smallest


def summary(method: str, reason: str, held: HeldOut, time: str | None) -> list[str]:
    found, problem, folds = held.found, held.problem, 100 * held.by_fold()
    means, tested = folds.mean(), "later rows" if time else "rows"
    tested += "" if found.groups is None else " of new groups"
    lines = [
        f"Model: {method}, since {reason}. It learned {found.y.name!r} from "
        f"{counted(len(found.y), 'row')} and {counted(found.X.shape[1], 'column')}.",
        f"Tested on {tested} that it had not seen, in {counted(len(folds), 'fold')}: ROC AUC "
        f"{means['auc']:.1f}, average precision {means['ap']:.1f}, in percent.",
        f"Under your costs, its labels have a balanced accuracy of {means['balanced_accuracy']:.1f}"
        f"% and an accuracy of {means['accuracy']:.1f}%.",
    ]
    if not resampled_interval(folds["auc"].dropna())[1] > 50:
        lines.append("This test does not show that the model is better than guessing.")
    classes = held.per_class().cells.merge(held.coverage().cells).fillna({"precision": 0})
    classes = classes[classes["class"].isin([problem.names[k] for k in problem.counted])]
    for row in classes[-SHOWN_CLASSES:].to_dict("records"):
        lines.append(
            f"Class {row['class']!r}: recall {row['recall']:.0f}%, precision "
            f"{row['precision']:.0f}%, and {row['coverage']:.0f}% of its rows have it in their set."
        )
    if tiny := [problem.names[k] for k in np.flatnonzero(problem.units < ENOUGH)]:
        effect = "are left out of the scores" if problem.can_rank else "make the scores unsure"
        lines.append(f"Classes of under {ENOUGH} independent rows {effect}: {listed(tiny)}.")
    return [*lines, *(found.notes or ["Nothing was left out."])]


def usage(folder: Path) -> str:
    """Markdown that shows how to label new rows with the pipeline in that folder."""
    shell = f"replicate predict {shlex.quote(folder.as_posix())} new_rows.csv --out labels.csv"
    python = f"""import joblib
import replication as rp

pipeline = joblib.load({(folder / "pipeline.joblib").as_posix()!r})
print(rp.label_rows(pipeline, rp.read_rows("new_rows.csv")))  # or any DataFrame"""
    return "\n\nOr, in Python:\n\n".join(indent(code, "    ") for code in (shell, python))
