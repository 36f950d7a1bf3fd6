"""The tables of notebook 04 that repeat the paper's, or check its numbers."""

import pandas as pd

from replication.datasets.catalog import catalog
from replication.papers.rotation_elm.first_study import METHODS, FirstStudy
from replication.papers.rotation_elm.published import printed_at, printed_numbers, published_table
from replication.papers.rotation_elm.sets import paper_sets
from replication.report.tables import Bold, Table

TITLES = {
    2: "Test accuracy in percent, with 20 and 40 members",
    3: "Test accuracy in percent, with 40 and 80 members",
    4: "Training time in seconds, with 10 and 50 members",
}
# The accuracies of an ELM and of a rotation forest in Fernández-Delgado et al. (2014).
OUTSIDE = {
    "adult": (84.7, 86.0),
    "magic04": (85.4, 86.6),
    "page-blocks": (95.6, 97.3),
    "winequality-white": (55.1, 67.2),
}


def datasets_table(first: FirstStudy) -> Table:
    """The paper's Table 1, with our numbers of rows beside its own."""
    facts, theirs, absent = first.facts, paper_sets(), _absent(first)
    rows = []
    for name in theirs.index.union(facts.index, sort=False):
        row = {"data set": name, "L": first.params.hidden_units(name)}
        if name in facts.index:
            split = first.results[first.results["dataset"] == name].iloc[0]
            row["training / test rows"] = f"{split.n_train:,} / {split.n_test:,}"
            row |= facts[["features", "classes"]].loc[name].to_dict()
        else:
            row["training / test rows"] = f"not run: {absent[name]}"
        if name in theirs.index:
            row["in the paper"] = "{train_rows:,} / {test_rows:,}".format(**theirs.loc[name])
        rows.append(row)
    columns = ["data set", "training / test rows", "in the paper", "features", "classes", "L"]
    cells = pd.DataFrame(rows, dtype=object).reindex(columns=columns)
    return Table("Table 1. The data sets. L is the number of hidden units in each ELM.", cells)


def paper_table(first: FirstStudy, number: int) -> Table:
    """The paper's Table 2, 3 or 4, with our number beside each of its own."""
    metric, best = ("seconds", "min") if number == 4 else ("accuracy", "max")
    caption = f"Table {number}. {TITLES[number]}: ours / published.{first.cut_note}"
    results = first.results.assign(accuracy=100 * first.results["accuracy"])
    printed = printed_numbers()
    printed = printed[printed["table"] == number]
    return published_table(caption, results, metric, printed, _absent(first), best)


def is_best(means: pd.DataFrame) -> pd.DataFrame:
    """Whether each cell is the highest of its row. Rounding keeps a tie a tie."""
    return means.round(6).eq(means.round(6).max(axis=1), axis=0)


def best_table(first: FirstStudy) -> Table:
    """The most accurate method on each data set, in the paper's Table 2 and in this run."""
    leaders = {
        "published, 20 members": is_best(printed_at(2, 20)),
        f"ours, {first.params.judged} members": is_best(first.means()),
    }
    names, counts = {}, []
    for title, best in leaders.items():
        names[title] = best.apply(lambda row: ", ".join(row.index[row]), axis=1)
        alone = (names[title] == "R-ELM-C").sum()
        counts.append(f"{alone} of {len(best)}, and ties on {best['R-ELM-C'].sum() - alone}")
    cells = pd.concat(names, axis=1).fillna("not run")
    cells.loc["R-ELM-C is best on"] = counts
    return Table("The most accurate method on each data set.", cells.reset_index(names="data set"))


def forms_table(forms: pd.DataFrame, hidden_units: int) -> Table:
    """The time of the solve in each of its two forms."""
    cells = 1000 * forms.pivot_table("seconds", "rows", "method")
    caption = f"Mean time of each form in milliseconds, with L = {hidden_units} hidden units."
    return Table(caption, cells.reset_index())


def floor_table(first: FirstStudy) -> Table:
    """The published accuracies, beside the accuracy of always predicting the majority class."""
    numbers = printed_at(2, 20)[METHODS].join(first.facts["largest class"], how="inner")
    under = numbers[METHODS].lt(numbers["largest class"], axis=0)
    texts = numbers.map("{:.2f}".format).astype(object)
    for name, method in under.stack().loc[lambda found: found].index:
        texts.loc[name, method] = Bold(texts.loc[name, method])
    cells = texts.rename(columns={"largest class": "majority class"})
    numbers["methods under it"] = under.sum(axis=1)
    caption = (
        "Published accuracy in percent with 20 members, and the share of the majority class. "
        "Bold marks an accuracy below that share."
    )
    cells, numbers = (frame.reset_index(names="data set") for frame in (cells, numbers))
    return Table(caption, cells, numbers)


def agreement_table() -> Table:
    """How far the columns of the paper's Table 2 are from those of its Table 3."""
    rows = []
    for in_2, in_3 in [(40, 40), (20, 40), (40, 80)]:
        gaps = (printed_at(2, in_2) - printed_at(3, in_3)).abs().stack()
        differ = f"{(gaps > 0).sum()} of {len(gaps)}"
        rows.append((f"{in_2} members", f"{in_3} members", differ, gaps.median(), gaps.max()))
    columns = ["Table 2", "Table 3", "cells that differ", "median gap", "largest gap"]
    caption = "Differences between the two published tables, in points of accuracy."
    return Table(caption, pd.DataFrame(rows, columns=columns), decimals=2)


def outside_table(first: FirstStudy) -> Table:
    """Two of our baselines, beside those of an independent study."""
    theirs = pd.DataFrame(OUTSIDE, ["their ELM", "their ROF"]).T
    cells = theirs.join(first.means()[["ELM", "ROF"]].add_prefix("our "), how="inner")
    cells = cells[["our ELM", "their ELM", "our ROF", "their ROF"]].reset_index(names="data set")
    caption = "Test accuracy in percent: ours, and that of Fernández-Delgado et al. (2014)."
    return Table(caption + first.cut_note, cells)


def _absent(first: FirstStudy) -> dict[str, str]:
    """Why each of the paper's data sets that this run lacks was not run."""
    absent = {
        name: "not asked for" + ("" if name in catalog().index else "; it needs a download")
        for name in paper_sets().index.difference(first.params.datasets)
    }
    if "hapt" in first.params.datasets and "hapt" not in first.facts.index:
        absent["hapt"] = "its download failed"
    return absent
