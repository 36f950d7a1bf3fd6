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
    """One run of a notebook: it checks the parameters, runs the trials and writes the files.

    With the parameter `from_results`, no trial runs, and all results are read from that earlier
    run. With `reuse`, only the results that the earlier run lacks are computed.

    Parameters
    ----------
    kind : type
        The class that declares the notebook's parameters: `Parameters` in its folder under
        `replication.papers`.
    namespace : dict
        The notebook's variables, as `globals()` gives them. papermill puts its parameters there.

    Attributes
    ----------
    parameters : kind
        The parameters. Read them from here, because only these are checked and converted.
    destination : Path
        The output folder, which the parameter `output_dir` names.

    Notes
    -----
    A run writes to a draft in the hidden folder `.run`. At `finish`, its files replace those of the
    last run, all together. Other files in the output folder are left alone.

    - The run stops before any work if it would replace its input, a file of yours, or an earlier
      result that you changed. The message names the file.
    - It also stops if the folder holds a run of another notebook, or another run is writing there.
    - If a run fails or is stopped, the folder keeps the last run. The next run deletes the draft.
    - If a run is killed while its files are being moved, the folder holds some files of one run.
      The next run moves the rest before it starts.
    - A folder from release 1.0 has no list of its files, so they are recognised by their content.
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
        """The data sets that the parameter `datasets` names, by name; each unpacks as `X, y`."""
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
        """The draft folder, in which to write any other file of this run."""
        return self._run.draft()

    def run(
        self, name: str, trial: Trial, cv: Any, datasets: Datasets | None = None
    ) -> pd.DataFrame:
        """Run a trial on every split, and store its rows as an experiment.

        Parameters
        ----------
        name : str
            The experiment's name, as in `keep`.
        trial : callable
            A function that takes one `Split` and yields rows.
        cv : splitter, or list of pairs
            As in `replication.run`.
        datasets : list of str, or dict, optional
            As in `replication.run`. The default is `data`.

        Returns
        -------
        DataFrame
            The trial's rows.
        """
        return self.keep(name, lambda: self.trials(trial, cv, datasets))

    def trials(
        self, trial: Trial, cv: Any, datasets: Datasets | None = None, **options: Any
    ) -> pd.DataFrame:
        """Call `replication.run` with this notebook's seed, workers and saved splits.

        The rows are not stored, so call this only inside the function that you give to `keep`.

        Parameters
        ----------
        trial : callable
            A function that takes one `Split` and yields rows.
        cv : splitter, or list of pairs
            As in `replication.run`.
        datasets : list of str, or dict, optional
            As in `replication.run`. The default is `data`.
        **options
            `seed`, `n_jobs` or `scheduler`, in place of the notebook's own value.

        Returns
        -------
        DataFrame
            The trial's rows.
        """
        if self.parameters.from_results:
            raise RuntimeError("A redrawing runs no trial. Call `trials` inside `keep`.")
        options = self.parameters.model_dump(include={"seed", "n_jobs", "scheduler"}) | options
        options |= {"encoder": make_encoder(missing=self.parameters.missing), "saved": self._saved}
        return run(trial, self.data if datasets is None else datasets, cv, **options)

    def keep(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        """Compute a frame and store it, or read it from the earlier run if that has it.

        Parameters
        ----------
        name : str
            The frame's name in the column `experiment`. It goes to `results.csv` if
            `notebooks/outputs.yaml` lists it as an experiment, and to `details.csv` otherwise.
        compute : callable
            A function without arguments that returns the frame.

        Returns
        -------
        DataFrame
            A copy of the frame, rounded as its file will hold it.
        """
        if name in self._stored:
            self._frames[name] = self._stored[name]
        elif self.parameters.from_results:
            raise ValueError(f"{self.parameters.from_results} has no results for {name!r}.")
        else:
            self._frames[name] = record.rounded(compute())
        return self._frames[name].copy()

    def table(self, name: str, table: Table) -> None:
        """Show a table, and save it as `.md`, `.tex` and `.csv`.

        Parameters
        ----------
        name : str
            The files' name, without an ending.
        table : Table
            The table.
        """
        table.save(self.folder / name)
        show(table)

    def figure(self, name: str, figure: Figure) -> None:
        """Show a figure, and save it as `.png` and `.pdf`.

        Parameters
        ----------
        name : str
            The files' name, without an ending.
        figure : Figure
            The matplotlib figure.
        """
        save_figure(figure, self.folder / name)
        show(figure)

    def claims(self, claims: pd.DataFrame, name: str = "verdicts") -> None:
        """Show and save the verdicts on the notebook's main claims, and add them to `claims.csv`.

        Parameters
        ----------
        claims : DataFrame
            Rows from `claim` or `judge`.
        name : str, default "verdicts"
            The name of the table, as in `verdicts`.

        Notes
        -----
        `claims.csv` has a row for each comparison, with these columns among others:

        - `id`, `claim`, `reading` and `comparison` say what was tested. An id, such as "csd-4",
          stays the same when the claim is reworded.
        - `estimate`, `low` and `high` give the result and its interval.
        - `claimed_above` and `claimed_below` give the claimed range.
        - `verdict` is for this comparison, and `claim_verdict` is for the whole claim.
        - In notebooks 01 to 05, `question` is "replication" or "generalisation". The `reading` of
          a row on generalisation begins with "second study".
        """
        self._claims[name] = claims.assign(provisional=self._record["protocol"] != "full")
        write_csv(pd.concat(self._claims).drop(columns="evidence"), self.folder / "claims.csv")
        self.verdicts(name, self._claims[name])

    def generalisation(self, claims: pd.DataFrame, sets: pd.DataFrame) -> None:
        """Show and save the second study's verdicts, as `claims` does for the first study.

        For the first reading, it adds a figure with a dot for each data set, and a table for each
        kind of data set. `generalisation_by_set.csv` gets the results for each data set.

        Parameters
        ----------
        claims : DataFrame
            Rows from `claim` or `judge`.
        sets : DataFrame
            The second study's data sets, from `describe_sets`.
        """
        listing = Table("The data sets of the second study.", sets.reset_index())
        listing.save(self.folder / "second_datasets")
        self.claims(claims, "generalisation")
        write_csv(
            sets.join(by_set(claims)).reset_index(), self.folder / "generalisation_by_set.csv"
        )
        first = first_reading(claims)
        if (first["verdict"] != NOT_RUN).any():
            self.figure("generalisation", plot_sets(first))
            self.table("kinds", groups_table(first, sets["kind"]))

    def verdicts(self, name: str, claims: pd.DataFrame, shown: bool = True) -> None:
        """Show and save a table of verdicts, and save the numbers behind it.

        The numbers go to `NAME_by_split.csv`. It has a row for each split, and a column named
        "id | reading | comparison" for each comparison. If a comparison needs the scores of several
        methods, each method has a column, whose name ends with the method's name.

        Parameters
        ----------
        name : str
            The name of the table's files, without an ending.
        claims : DataFrame
            Rows from `claim` or `judge`.
        shown : bool
            If false, the table is only saved.
        """
        write_csv(evidence(claims), path := self.folder / f"{name}_by_split.csv")
        caption = f"{self._verdicts()}. The numbers behind each comparison are in {path.name}."
        table = verdict_table(caption, claims)
        table.save(self.folder / name)
        if shown:
            show(table)

    def overview(self, claims: pd.DataFrame) -> Table:
        """Make a short table with a row for each claim and a column for each reading.

        Parameters
        ----------
        claims : DataFrame
            Rows from `claim` or `judge`.

        Returns
        -------
        Table
        """
        return overview(f"{self._verdicts()} of this run.", claims)

    def conclude(self, findings: Findings, text: str, figure: Figure | None) -> None:
        """Fill in the findings at the top of the notebook, with the verdict on each main claim.

        If the parameters differ from those of the full run, a note calls the findings provisional.

        Parameters
        ----------
        findings : Findings
            The place that an early cell has reserved.
        text : str
            The main result, in Markdown.
        figure : Figure or None
            The opening figure. It is also saved as `findings.png` and `findings.pdf`.
        """
        if figure:
            save_figure(figure, self.folder / "findings")
        if self._record["protocol"] != "full":
            name = self.parameters.notebook
            text = f"{THINNED.format(f'../figures/full/{name}/{name}.ipynb')}\n\n{text}"
        findings.fill(text, figure, claim_list(pd.concat(self._claims, ignore_index=True)))

    def finish(self) -> None:
        """Write the results and `run.json`, and put this run's files in the output folder.

        `run.json` records the parameters, every library's version, the hardware and the seconds.
        It counts the resumed splits, whose time is not in those seconds. It also names the commit,
        with "-modified" if the code, the data or the notebooks differ from that commit.

        A redrawn run keeps the record of the run that computed the results, and gains the entry
        `redrawn`. The entry `reused` names the commit that computed each reused experiment.
        """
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
