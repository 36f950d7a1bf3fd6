"""What `benchmark` gives: the tables and figures that a paper's comparison needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from replication.report.comparison import leaderboard, plot_ranks
from replication.report.folder import RunFolder
from replication.report.output import save_figure, show
from replication.report.style import style
from replication.report.summaries import mark_best
from replication.report.tables import Bold, Table, write_csv
from replication.study.ranks import TIE, friedman, mean_ranks, set_means, source_means, wilcoxon
from replication.study.scoring import QUALITY
from replication.wording import counted


@dataclass(repr=False, eq=False)
class Benchmark:
    """The scores, tables and diagrams that `benchmark` returns.

    Print it to see the main tables. At the end of a notebook's cell, it shows the diagrams too.

    Parameters
    ----------
    results : DataFrame
        A row for each data set, fold and method, with the columns of `scores`. The column
        `experiment` says whether the row is "stored" or "fresh".
    ours : list of str
        The names of your methods.
    families : Series
        The source of each data set.
    scale : bool
        Whether your methods got standardised features.
    seed : int
        The seed of the cross-validation.

    Notes
    -----
    The tests are those of Demšar (2006), except that the data sets of one source are averaged
    before any rank or test. Wilcoxon's test is two-sided, and leaves out ties. Holm's correction
    covers the rows of one table. A method that lacks a score on some data set is named in the
    tables, but gets no mean, rank or test.
    """

    results: pd.DataFrame
    ours: Sequence[str]
    families: pd.Series
    scale: bool
    seed: int

    @cached_property
    def setup(self) -> str:
        """A few sentences that describe the protocol, for a caption."""
        names, folds = self.results["dataset"].unique(), self.results["split"].nunique()
        stored = (self.results["experiment"] == "stored").any()
        sources = counted(len({self.families.get(name, name) for name in names}), "source")
        features = "standardised on each fold's training rows" if self.scale else "not scaled"
        times = " The baselines' scores are stored ones, so no times are shown."
        single = (self.results.groupby("dataset")["split"].nunique() < folds).sum()
        thinned = f" Only the first fold was run on {counted(single, 'set')}." if single else ""
        protocol = f"{folds}-fold cross-validation" if folds > 1 else "hold-out test"
        return (
            f"Stratified {protocol} with seed {self.seed}, on "
            f"{counted(len(names), 'data set')} from {sources}. For {' and '.join(self.ours)}, the "
            f"features were {features}. The baselines are untuned, and do their own scaling."
            f"{thinned}{times if stored else ''}"
        )

    @cached_property
    def tables(self) -> dict[str, Table]:
        """A dict with each `Table`, under the name of its files.

        - `scores` has each method's mean over the data sets.
        - `ranks` has the mean ranks, and `friedman` tests whether they differ.
        - `tests_gmean`, `tests_auc` and `tests_ap` test your methods against each other method.
        - `sets_gmean`, `sets_auc` and `sets_ap` have each method's mean on each data set.
        """
        means = {metric: 100 * set_means(self.results, metric) for metric in QUALITY}
        sources = {QUALITY[m]: source_means(sets, self.families) for m, sets in means.items()}
        tables = {
            "scores": self._scores(),
            "ranks": _ranks(sources),
            "friedman": _friedman(sources),
        }
        tables |= {f"tests_{m}": self._tests(QUALITY[m], sets) for m, sets in means.items()}
        return tables | {f"sets_{m}": _sets(QUALITY[m], sets) for m, sets in means.items()}

    def diagram(self, *metrics: str) -> Figure:
        """Draw critical-difference diagrams, as `plot_ranks` does.

        Parameters
        ----------
        *metrics : {"gmean", "auc", "ap"}
            The scores to draw. The default is all three.

        Returns
        -------
        Figure
        """
        names = {metric: QUALITY[metric] for metric in metrics or QUALITY}
        with plt.rc_context(style()):
            return plot_ranks(self.results, self.families, names)

    def save(self, folder: str | Path) -> None:
        """Write `results.csv`, every table and every diagram to a folder.

        Tables are saved as `.csv`, `.md` and `.tex`, and diagrams as `.png` and `.pdf`.

        Parameters
        ----------
        folder : str or Path
            Saving to it again replaces the earlier files. If you have changed one of them, the call
            raises `FileExistsError` and replaces nothing.
        """
        output = RunFolder(Path(folder).expanduser(), "benchmark")
        try:
            write_csv(self.results, output.draft() / "results.csv")
            for name, table in self.tables.items():
                table.save(output.draft() / name)
            for metric in QUALITY:
                with plt.rc_context(style()):
                    save_figure(figure := self.diagram(metric), output.draft() / f"ranks_{metric}")
                plt.close(figure)
            output.finish()
        finally:
            output.release()

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._shown()))

    def _ipython_display_(self) -> None:
        for table in self._shown():
            show(table)
        show(self.diagram())

    def _shown(self) -> list[Table]:
        return [table for name, table in self.tables.items() if not name.startswith("sets")]

    def _scores(self) -> Table:
        table = leaderboard(f"Mean test scores in percent. {self.setup}", self.results)
        if (self.results["experiment"] == "stored").any():
            return table
        times = 1000 * set_means(self.results, "total_seconds").mean(skipna=False)
        column = {"ms to fit and predict": table.cells["method"].map(times)}
        numbers = pd.DataFrame(table.numbers).assign(**column)
        return Table(table.caption, table.cells.assign(**column), numbers)

    def _tests(self, name: str, means: pd.DataFrame) -> Table:
        pairs = [pair for pair in combinations(means, 2) if pair[0] in self.ours]  # ours come first
        index = pd.MultiIndex.from_tuples(pairs, names=["method", "against"])
        leads = pd.DataFrame({(a, b): means[a] - means[b] for a, b in pairs}, means.index, index)
        sources = source_means(leads, self.families)
        counts = {"sets W/T/L": _wins(leads.dropna(axis=1)), "sources W/T/L": _wins(sources)}
        numbers = pd.DataFrame({"lead": leads.mean(skipna=False), **counts}, index)
        numbers = numbers.join(wilcoxon(sources)).reset_index()
        caption = (
            f"The lead in {name}, in points, as a mean over the sets; wins, ties and losses; and "
            "Wilcoxon's two-sided signed-rank test over the sources. Holm's correction is over "
            "this table's rows, and a difference is significant if that p is under 0.05."
        )
        return Table(caption, _with_p_as_text(numbers), numbers)


def _ranks(sources: dict[str, pd.DataFrame]) -> Table:
    ranks = pd.DataFrame({name: mean_ranks(table) for name, table in sources.items()})
    ranks = ranks.loc[ranks.mean(axis=1).sort_values(kind="stable").index].rename_axis("method")
    cells = pd.DataFrame({n: mark_best(ranks[n], "min", decimals=2) for n in ranks}, dtype=object)
    caption = "Mean ranks, where 1 is best. The sets of one source count once."
    return Table(caption, cells.reset_index(names="method"), ranks.reset_index())


def _friedman(sources: dict[str, pd.DataFrame]) -> Table:
    rows = [(name, *table.shape, *friedman(table)) for name, table in sources.items()]
    tests = pd.DataFrame(rows, columns=["score", "sources", "methods", "χ²", "p"])
    return Table("Friedman's test of whether the ranks differ.", _with_p_as_text(tests), tests)


def _sets(name: str, means: pd.DataFrame) -> Table:
    rows = [*means.iterrows(), ("mean", means.mean(skipna=False))]
    cells = [{"data set": label, **mark_best(row, "max")} for label, row in rows]
    caption = f"Mean test {name} in percent. The best of each row is in bold."
    return Table(caption, pd.DataFrame(cells, dtype=object), means.reset_index())


def _wins(leads: pd.DataFrame) -> pd.Series:
    signs = np.sign(leads.round(TIE))
    counts = ["/".join(str((own == sign).sum()) for sign in (1, 0, -1)) for _, own in signs.items()]
    return pd.Series(counts, leads.columns, object)


def _with_p_as_text(tests: pd.DataFrame) -> pd.DataFrame:
    """The last p-value of a row decides, and is in bold if it is under 0.05."""
    cells, names = tests.astype(object), tests.columns.intersection(["p", "Holm's p"])
    for (row, name), p in tests[names].stack(future_stack=True).items():
        text = "no test" if np.isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"
        cells.loc[row, name] = Bold(text) if p < 0.05 and name == names[-1] else text
    return cells
