"""The saved method's answers on the rows that it was tested on, as tables."""

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from replication.datasets.reader import Dataset
from replication.papers.your_data.coverage import coverage_by_class
from replication.papers.your_data.problem import Problem
from replication.papers.your_data.trials import counted_scores
from replication.report.tables import Table
from replication.study.scoring import class_rows
from replication.study.splits import SPLIT_COLUMNS

SHOWN_COLUMNS = 20
KEYS = [*SPLIT_COLUMNS, "method"]


class HeldOut:
    """`rows` and `importance` are the two frames that `answer_rows` gives."""

    def __init__(
        self,
        rows: pd.DataFrame,
        importance: pd.DataFrame,
        found: Dataset,
        problem: Problem,
        significance: float,
    ) -> None:
        self.found, self.problem, self.significance = found, problem, significance
        self._frame, self._importance = rows, importance
        self._folds = rows.groupby(KEYS).indices
        self.rows, self.truth, self.labels = rows[["row", "truth", "label"]].to_numpy().T
        self.proba = rows.filter(regex="^proba ").to_numpy()
        self.sets = rows.filter(regex="^p ").to_numpy() > significance
        self.repeats = len(self.rows) / len(set(self.rows))
        self.counts = confusion_matrix(self.truth, self.labels, labels=range(len(problem.names)))

    def shown_classes(self) -> np.ndarray:
        """The tested classes that count in the scores, or else all tested ones, largest first."""
        codes = np.intersect1d(self.problem.counted, self.truth)
        return codes if len(codes) else np.unique(self.truth)

    def by_fold(self) -> pd.DataFrame:
        """The scores under the user's costs, indexed as `by_split` does."""
        rows = [
            counted_scores(self.truth[own], self.labels[own], self.proba[own], self.problem.counted)
            for own in self._folds.values()
        ]
        return pd.DataFrame(rows, pd.MultiIndex.from_tuples(self._folds, names=KEYS))

    def answers(self) -> pd.DataFrame:
        """A row for each test of a row. A bundled data set has the lines of its CSV file."""
        names, aside = np.array(self.problem.names, object), self.found.aside
        columns = {
            "line": aside.index[self.rows] if len(aside) else self.rows + 2,
            "split": self._frame["split"].to_numpy(),
            "class": names[self.truth],
            "label": names[self.labels],
        }
        proba = {f"proba({name})": self.proba[:, k] for k, name in enumerate(names)}
        return pd.DataFrame(
            columns | proba | {"covered": self.sets[range(len(self.rows)), self.truth]}
        )

    def confusion(self) -> Table:
        cells = pd.DataFrame(self.counts, columns=[f"as {name}" for name in self.problem.names])
        cells.insert(0, "true class", self.problem.names)
        return Table("Test rows of each class, by the label that they got.", cells)

    def per_class(self) -> Table:
        hits = pd.Series(self.counts.diagonal())
        cells = {
            "class": self.problem.names,
            "test rows": self.counts.sum(axis=1),
            "recall": 100 * hits / self.counts.sum(axis=1),
            "precision": 100 * hits / self.counts.sum(axis=0),
        }
        return Table("Recall and precision, in percent.", pd.DataFrame(cells))

    def costs(self) -> Table:
        """The model's labels, beside two rules that a user might take instead."""
        cost = self.problem.cost_of_a_miss
        safest = np.argmax(cost * self.counts.sum(axis=1))
        rules = {
            "the model's label": self.labels,
            "the likeliest class": self.proba.argmax(axis=1),
            f"always {self.problem.names[safest]}": safest,
        }
        missed = [
            np.bincount(self.truth, self.truth != labels, len(cost)) for labels in rules.values()
        ]
        spent = 100 * cost * np.array(missed) / len(self.truth)
        cells = pd.DataFrame(spent, columns=[f"missed {name}" for name in self.problem.names])
        cells = pd.concat(
            [pd.DataFrame({"rule": list(rules), "total": spent.sum(axis=1)}), cells], axis=1
        )
        prices = ", ".join(
            f"{c:.3g} for {n}" for n, c in zip(self.problem.names, cost, strict=True)
        )
        return Table(f"The cost of errors in 100 rows. Missing one row costs {prices}.", cells)

    def importance(self) -> Table:
        lost = 100 * self._importance.groupby("column")["lost"].agg(["mean", "min", "max"])
        cells = lost.sort_values("mean", ascending=False)
        cells.columns = ["AUC lost", "least in a fold", "most in a fold"]
        cells.insert(0, "column", self.found.X.columns[cells.index.astype(int)])
        caption = "Points of ROC AUC that are lost when one column is shuffled among the test rows."
        if (untested := self.found.X.shape[1] - len(cells)) > 0:
            caption += f" The {untested:,} columns whose class means differ least were not tested."
        return Table(caption, cells[:SHOWN_COLUMNS], cells)

    def set_rows(self) -> pd.DataFrame:
        """For each split and class, as `run` would give them."""
        return pd.DataFrame(
            dict(zip(KEYS, place, strict=True)) | dict(row)
            for place, own in self._folds.items()
            for row in class_rows(self.truth[own], self.sets[own])
        )

    def coverage(self) -> Table:
        # A group's rows are covered or missed together, so the interval counts the groups.
        units, problem = self.problem.units / self.problem.rows, self.problem
        cells = coverage_by_class(self.set_rows(), problem.names, self.repeats, units)
        caption = (
            "Percent of each class's test rows whose prediction set holds that class. You asked "
            f"for {100 - 100 * self.significance:g}%."
        )
        return Table(caption, cells)
