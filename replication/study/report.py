"""A notebook's output: each table and figure is shown in the page and saved in one folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure

from replication.study.folder import RunFolder
from replication.study.style import use_style
from replication.study.tables import Bold, Table, write_csv
from replication.study.verdicts import NOT_RUN


def show(text: str) -> None:
    """Show computed Markdown."""
    display(_markdown(text), raw=True)


class Findings:
    """A place at the top of a notebook, filled in once the verdicts exist."""

    def __init__(self) -> None:
        waiting = _markdown("*The findings appear here when the run ends.*")
        self._output = display(waiting, raw=True, display_id=True)

    def fill(self, findings: Table | str) -> None:
        """With a table, or with Markdown."""
        text = findings if isinstance(findings, str) else findings.markdown()
        self._output.update(_markdown(text), raw=True)


class Report:
    """Writes to `output_dir`. Any `departures` from the full protocol make verdicts provisional.

    Given the name of one of the package's notebooks, it guards the folder and the files among
    `datasets`, and all its files appear there together, at `finish`.
    """

    def __init__(
        self,
        output_dir: str,
        departures: Sequence[str] = (),
        notebook: str | None = None,
        datasets: Sequence[str] = (),
    ) -> None:
        self.destination, self.departures = Path(output_dir).expanduser(), departures
        self._run = RunFolder(self.destination, notebook, datasets) if notebook else None
        self.folder.mkdir(parents=True, exist_ok=True)
        use_style()

    @property
    def folder(self) -> Path:
        """Where to write a file of this run."""
        return self._run.draft() if self._run else self.destination

    def finish(self) -> None:
        if self._run:
            self._run.finish()

    def protocol(self, seed: int) -> None:
        """Say how this run was thinned."""
        if not self.departures:
            show(f"This run follows the **full protocol**, with seed {seed}.")
            return
        changes = "".join(f"\n- {line}" for line in self.departures)
        show(
            f"This run, with seed {seed}, is thinned or changed, so its verdicts are "
            f"**provisional**:\n{changes}"
        )

    def results(self, experiments: Mapping[str, pd.DataFrame]) -> None:
        """The frames that `run` gave, as one file in which the column `experiment` names each."""
        frame = pd.concat(experiments, names=["experiment", None]).reset_index("experiment")
        self.csv("results", frame)

    def csv(self, name: str, frame: pd.DataFrame) -> None:
        write_csv(frame, self.folder / f"{name}.csv")

    def table(self, name: str, table: Table) -> None:
        table.save(self.folder / name)
        show(table.markdown())

    def figure(self, name: str, figure: Figure) -> None:
        figure.savefig(self.folder / f"{name}.png")
        figure.savefig(self.folder / f"{name}.pdf", metadata={"CreationDate": None})
        display(figure)
        plt.close(figure)

    def claims(self, claims: pd.DataFrame) -> None:
        """The verdicts on the paper's claims, which also go to claims.csv."""
        claims = claims.assign(provisional=bool(self.departures))
        self.csv("claims", claims.drop(columns="evidence"))
        self.verdicts("verdicts", claims)

    def verdicts(self, name: str, claims: pd.DataFrame) -> None:
        """A table with each claim's verdict above those of its comparisons, and their evidence."""
        rows: list[list[str]] = []
        for reading, frame in claims.groupby("reading", sort=False):
            if reading:
                rows.append([Bold(reading.upper()), "", "", "", ""])
            for statement, parts in frame.groupby("claim", sort=False):
                rows.append([Bold(statement), "", "", "", Bold(parts["claim_verdict"].iloc[0])])
                rows += [_cells(part) for _, part in parts.iterrows() if part.verdict != NOT_RUN]
        header = ["claim", "estimate (95% interval)", "claimed", "sets in range", "verdict"]
        cells = pd.DataFrame(rows, columns=header)
        evidence = self.folder / f"{name}_by_split.csv"
        write_csv(_evidence(claims), evidence)
        caption = f"{self._verdicts()}. The numbers behind each comparison are in {evidence.name}."
        self.table(name, Table(caption, cells, claims.drop(columns="evidence")))

    def overview(self, claims: pd.DataFrame) -> Table:
        """The verdict on each claim, with a column for each reading."""
        wholes = claims.drop_duplicates(["claim", "reading"])
        cells = wholes.pivot(index="claim", columns="reading", values="claim_verdict")
        cells = cells.loc[wholes["claim"].unique(), wholes["reading"].unique()].reset_index()
        cells = cells.rename(columns={"": "verdict"})
        return Table(f"{self._verdicts()} of this run. Their intervals are at the end.", cells)

    def _verdicts(self) -> str:
        return "Provisional verdicts" if self.departures else "Verdicts"


def interval_text(part: pd.Series) -> str:
    """A comparison's estimate and interval, as "+1.20 (-0.30, +2.70)"."""
    if pd.isna(part["low"]):
        return f"{part['estimate']:+.2f} (no interval)"
    return f"{part['estimate']:+.2f} ({part['low']:+.2f}, {part['high']:+.2f})"


def range_text(part: pd.Series) -> str:
    """A comparison's claimed range, as "above 0"."""
    ends = {"above": part["claimed_above"], "under": part["claimed_below"]}
    return " and ".join(f"{word} {end:g}" for word, end in ends.items() if abs(end) < float("inf"))


def _evidence(claims: pd.DataFrame) -> pd.DataFrame:
    """A row a split, and a column for each comparison that has numbers."""
    columns = {
        " | ".join(filter(None, [part.claim, part.reading, part.comparison])): part.evidence.values
        for part in claims.itertuples()
        if len(part.evidence.values)
    }
    return pd.DataFrame(columns).reset_index()


def _cells(part: pd.Series) -> list[str]:
    name = f"{part['comparison']}, {part['unit']}"
    return [name, interval_text(part), range_text(part), part["sets_in_range"], part["verdict"]]


def _markdown(text: str) -> dict[str, str]:
    return {"text/markdown": text, "text/plain": text}
