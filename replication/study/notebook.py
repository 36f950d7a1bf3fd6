"""The one object of a notebook: it checks the parameters, runs the trials and writes the output."""

import json
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from replication.datasets.encoding import make_encoder
from replication.datasets.reader import Dataset
from replication.locations import outputs
from replication.report.claims import (
    evidence,
    first_reading,
    overview,
    verdict_table,
)
from replication.report.folder import RunFolder
from replication.report.output import Findings, save_figure, show
from replication.report.second_study import by_set, groups_table, plot_sets
from replication.report.sentences import claim_list
from replication.report.style import style
from replication.report.summaries import notes_table
from replication.report.tables import Table, markdown_text, write_csv
from replication.study import record
from replication.study.parameters import AS_TEXT, INJECTED, CommonParameters
from replication.study.pieces import SavedPieces, own_modules
from replication.study.runner import Datasets, Trial, run
from replication.study.verdicts import NOT_RUN

THINNED = (
    "> This run is shorter than the full one, or has other settings, so its findings are "
    "provisional. [The full run]({}) has the final ones."
)


class Study:
    """`namespace` is the notebook's variables, where papermill puts its parameters.

    Read them from `parameters` afterwards, since only those are checked and converted. All files
    appear in `output_dir` together, at `finish`. With `from_results`, no trial is run: each frame
    is read from that earlier run. With `reuse`, only the frames that it lacks are computed.
    """

    def __init__(self, kind: type[CommonParameters], namespace: Mapping[str, Any]) -> None:
        self.parameters = given = kind.of(namespace)
        self._start, self._frames = perf_counter(), dict[str, pd.DataFrame]()
        self._stored: dict[str, pd.DataFrame] = {}
        self._claims: dict[str, pd.DataFrame] = {}
        self._cells, self._saved = namespace.get("In", [""]), None
        self._numbers = [name for name in ("target", "time") if type(namespace.get(name)) is int]
        self.destination, departures = Path(given.output_dir).expanduser(), given.departures()
        self._run = RunFolder(self.destination, given.notebook, given.datasets)
        self._record: dict[str, Any] = {
            "protocol": "provisional" if departures else "full",
            **record.describe_setting(),
            "parameters": given.decisive(),
        }
        show(_protocol(given.seed, departures))
        if given.from_results:
            self._redraw(Path(given.from_results).expanduser())
        else:
            self.data  # noqa: B018 (a bad file stops the run here)
            if given.reuse:
                self._reuse(Path(given.reuse).expanduser())
        if given.resume and not self._cells[-1]:
            raise ValueError(
                "Parameter resume: it needs IPython's history, to see the code that ran."
            )
        if given.resume:
            self._saved = SavedPieces(self.destination / ".pieces", self._code_so_far)
        self._run.draft()
        plt.style.use(style())

    @cached_property
    def data(self) -> dict[str, Dataset]:
        try:
            data = self.parameters.read()
        except ValueError as error:
            hints = [f" {name} was read as a number. {AS_TEXT}" for name in self._numbers]
            raise ValueError("".join([str(error), *hints])) from None
        for name, found in data.items():
            if found.notes:
                show(notes_table(name, found.notes))
        return data

    @property
    def folder(self) -> Path:
        """Where to write a file of this run."""
        return self._run.draft()

    def run(
        self, name: str, trial: Trial, cv: Any, datasets: Datasets | None = None
    ) -> pd.DataFrame:
        """The rows of a trial on each split, kept as the experiment `name`."""
        return self.keep(name, lambda: self.trials(trial, cv, datasets))

    def trials(
        self, trial: Trial, cv: Any, datasets: Datasets | None = None, **options: Any
    ) -> pd.DataFrame:
        """`replication.run` under this notebook's parameters. Call it inside `keep`."""
        if self.parameters.from_results:
            raise RuntimeError("A redrawing runs no trial. Call `trials` inside `keep`.")
        options = self.parameters.model_dump(include={"seed", "n_jobs", "scheduler"}) | options
        options |= {"encoder": make_encoder(missing=self.parameters.missing), "saved": self._saved}
        return run(trial, self.data if datasets is None else datasets, cv, **options)

    def keep(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """A frame that is computed and stored, or else read from an earlier run."""
        if name in self._stored:
            self._frames[name] = self._stored[name]
        elif self.parameters.from_results:
            raise ValueError(f"{self.parameters.from_results} has no results for {name!r}.")
        else:
            self._frames[name] = record.rounded(compute())
        return self._frames[name].copy()

    def table(self, name: str, table: Table) -> None:
        table.save(self.folder / name)
        show(table)

    def figure(self, name: str, figure: Figure) -> None:
        save_figure(figure, self.folder / name)
        show(figure)

    def claims(self, claims: pd.DataFrame, name: str = "verdicts") -> None:
        """The verdicts on the paper's claims, which also go to claims.csv."""
        self._claims[name] = claims.assign(provisional=self._record["protocol"] != "full")
        write_csv(pd.concat(self._claims).drop(columns="evidence"), self.folder / "claims.csv")
        self.verdicts(name, self._claims[name])

    def generalisation(self, claims: pd.DataFrame, sets: pd.DataFrame) -> None:
        """`claims` for the second study, and its first reading set by set and kind by kind."""
        self.claims(claims, "generalisation")
        write_csv(
            sets.join(by_set(claims)).reset_index(), self.folder / "generalisation_by_set.csv"
        )
        first = first_reading(claims)
        if (first["verdict"] != NOT_RUN).any():
            self.figure("generalisation", plot_sets(first))
            self.table("kinds", groups_table(first, sets["kind"]))

    def verdicts(self, name: str, claims: pd.DataFrame) -> None:
        """A table of claims and their comparisons, and a file of the numbers behind them."""
        write_csv(evidence(claims), path := self.folder / f"{name}_by_split.csv")
        caption = f"{self._verdicts()}. The numbers behind each comparison are in {path.name}."
        self.table(name, verdict_table(caption, claims))

    def overview(self, claims: pd.DataFrame) -> Table:
        return overview(f"{self._verdicts()} of this run.", claims)

    def conclude(self, findings: Findings, text: str, figure: Figure | None) -> None:
        """Fill the top of the notebook: the main result, its figure, and each claim's answers."""
        if figure:
            save_figure(figure, self.folder / "findings")
        if self._record["protocol"] != "full":
            name = self.parameters.notebook
            text = f"{THINNED.format(f'../figures/full/{name}/{name}.ipynb')}\n\n{text}"
        findings.fill(text, figure, claim_list(pd.concat(self._claims, ignore_index=True)))

    def finish(self) -> None:
        """Store the frames and the record, and put this run's files in the last one's place."""
        layouts = {name: record.layout(frame) for name, frame in self._frames.items()}
        experiments = outputs(self.parameters.notebook).get("experiments", [])
        others = sorted(layouts.keys() - experiments)
        for file, names in zip(record.FILES, [experiments, others], strict=True):
            if frames := {n: self._frames[n][list(layouts[n])] for n in names if n in layouts}:
                rows = pd.concat(frames, names=["experiment", None]).reset_index("experiment")
                write_csv(rows, self.folder / f"{file}.csv")
        facts = {
            "seconds": round(perf_counter() - self._start),
            "resumed_splits": self._saved.resumed if self._saved else 0,
            "on_cluster": bool(self.parameters.scheduler),
        }
        stored = {"frames": layouts, "results_digest": record.stored_digest(self.folder)}
        text = json.dumps(facts | self._record | stored, indent=2)
        (self.folder / record.RECORD).write_text(f"{text}\n", encoding="utf-8")
        self._run.finish()

    def _redraw(self, folder: Path) -> None:
        self._stored = record.stored_frames(folder, self.parameters.decisive())
        now = {name: self._record[name] for name in ("date", "commit")}
        self._record = record.read_record(folder) | {"redrawn": now}
        date, commit = self._record["date"], self._record["commit"]
        by = f", by commit {commit[:7]}" if commit else ""
        show(f"It is redrawn from the results that were computed on {date}{by}.")

    def _reuse(self, folder: Path) -> None:
        self._stored = record.stored_frames(folder, self.parameters.decisive())
        self._record["reused"] = record.origins(record.read_record(folder))
        show(f"It reuses these results of an earlier run: {', '.join(self._stored)}.")

    def _verdicts(self) -> str:
        return "Verdicts" if self._record["protocol"] == "full" else "Provisional verdicts"

    def _code_so_far(self) -> str:
        """The cells that have run. papermill's own counts through the parameters that it set."""
        cells = [cell for cell in self._cells if not cell.startswith(INJECTED)]
        return repr([self._record["parameters"], cells, own_modules()])


def _protocol(seed: int, departures: Mapping[str, tuple[Any, Any]]) -> str:
    def shown(value: Any) -> str:
        items = [*map(str, value if isinstance(value, list) else [value])]
        return f"a list of {len(items)}" if len(items) > 12 else markdown_text(", ".join(items))

    if not departures:
        return f"This run follows the **full protocol**, with seed {seed}."
    start = f"This run, with seed {seed}, is thinned or changed, so its verdicts are"
    return f"{start} **provisional**:\n" + "".join(
        f"\n- `{name}` is {shown(ours)}, where the full run has {shown(full)}"
        for name, (ours, full) in departures.items()
    )
