"""The tables of notebook 04's controls. Each is saved whole, and a narrow view of it is shown."""

import pandas as pd

from replication.papers.rotation_elm.first_study import METHODS, FirstStudy
from replication.papers.rotation_elm.published import shared_means
from replication.report.summaries import mean_table
from replication.report.tables import Table
from replication.study.splits import by_split

SINGLE_AND_VOTES = ["one ELM", "ELM", "R-ELM-C", "wide ELM", "tuned wide ELM"]
PAIR = ["ROF", "R-ELM-C"]


def control_means(first: FirstStudy, controls: pd.DataFrame) -> pd.DataFrame:
    """Accuracy in percent, with a row a data set and a column for each kind of ELM."""
    return _control_scores(first, controls).groupby("dataset", sort=False).mean()[SINGLE_AND_VOTES]


def single_elms_table(first: FirstStudy, controls: pd.DataFrame) -> Table:
    """Every control, with its standard deviation."""
    rows = _control_scores(first, controls).stack().rename("accuracy").reset_index()
    return mean_table(_control_caption(first), rows, "accuracy", scale=1, decimals=2)


def single_elms_view(first: FirstStudy, controls: pd.DataFrame) -> Table:
    """The means alone, from one ELM to the wide ones."""
    cells = control_means(first, controls).reset_index(names="data set")
    return Table(_control_caption(first), cells)


def unseen_table(first: FirstStudy, controls: pd.DataFrame) -> Table:
    """Every method's accuracy on the test rows that repeat no training row."""
    rows = first.with_controls(controls)
    rows = rows[rows["method"].isin([*METHODS, "largest class"])]
    cells = 100 * shared_means(rows, "unseen_accuracy")
    cells.insert(0, "unseen rows (%)", first.means("unseen")["ELM"])
    caption = f"Accuracy in percent on unseen test rows, with {first.params.judged} members."
    return _with_runs(first, caption, cells)


def unseen_view(first: FirstStudy) -> Table:
    """ROF and R-ELM-C on all the test rows, and on the unseen ones."""
    scores = {"all rows": first.means(), "unseen rows": first.means("unseen_accuracy")}
    cells = pd.DataFrame(
        {"unseen rows (%)": first.means("unseen")["ELM"]}
        | {f"{method}: {rows}": table[method] for method in PAIR for rows, table in scores.items()}
    )
    caption = f"Test accuracy in percent, with {first.params.judged} members."
    return Table(caption, cells.reindex(first.means().index).reset_index(names="data set"))


def overfitting_table(first: FirstStudy) -> Table:
    """Training and test accuracy, their gap, and the spread of the test accuracy."""
    pair = first.judged[first.judged["method"].isin(PAIR)]
    train, test = (100 * by_split(pair, score).dropna() for score in ("train_accuracy", "accuracy"))
    scores = {"training": train, "test": test, "gap": train - test}
    columns = {name: table.groupby("dataset", sort=False).mean() for name, table in scores.items()}
    tests = test.groupby("dataset", sort=False)
    columns["spread"] = tests.std()[tests.size() >= 5]
    cells = pd.DataFrame(
        {f"{method}: {name}": table[method] for method in PAIR for name, table in columns.items()}
    )
    caption = (
        f"Accuracy in percent with {first.params.judged} members. The spread is the standard "
        "deviation of the test accuracy, where there are five runs or more."
    )
    return _with_runs(first, caption, cells.loc[first.means().index])


def overfitting_view(first: FirstStudy) -> Table:
    """`overfitting_table` without the spreads."""
    cells = overfitting_table(first).cells.filter(regex="data set|training|test|gap")
    return Table(f"Accuracy in percent, with {first.params.judged} members.", cells)


def _control_scores(first: FirstStudy, controls: pd.DataFrame) -> pd.DataFrame:
    methods = ["largest class", "one ELM", "wide ELM", "tuned wide ELM", "ELM", "R-ELM-C"]
    accuracy = 100 * by_split(first.with_controls(controls), "accuracy")
    return accuracy[[*methods, first.params.other_reading]].dropna()


def _control_caption(first: FirstStudy) -> str:
    return (
        "Test accuracy in percent, on the runs that all these models share. "
        f"ELM and R-ELM-C are votes of {first.params.judged} members."
    )


def _with_runs(first: FirstStudy, caption: str, cells: pd.DataFrame) -> Table:
    """Add the number of runs that all six methods share."""
    runs = by_split(first.judged, "accuracy").dropna().groupby("dataset").size()
    return Table(caption, cells.assign(runs=runs).reset_index(names="data set"), decimals=2)
