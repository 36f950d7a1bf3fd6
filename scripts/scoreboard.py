"""The committed verdicts as Markdown: what the README and the findings say in numbers."""

from collections.abc import Iterable, Sequence

import pandas as pd

import full_runs
from full_runs import HEAD_TO_HEAD, PAPERS
from replication.report.claims import interval_text, overview, range_text, titles
from replication.report.tables import markdown_text
from replication.study.verdicts import FAILS, HOLDS, UNCLEAR


def scoreboard() -> str:
    """A row a paper, with each of its claims under its verdict."""
    rows = []
    for run, (method, topic) in PAPERS.items():
        cells: dict[str, list[str]] = {HOLDS: [], UNCLEAR: [], FAILS: []}
        parts, verdicts = full_runs.headline(run), _verdicts_by_reading(run)
        for statement, verdict in verdicts.iloc[:, 0].items():
            holding = parts.loc[titles(parts) == statement, "verdict"] == HOLDS
            share = f" ({holding.sum()}/{len(holding)})" if 0 < holding.mean() < 1 else ""
            disputed = " †" if verdicts.loc[statement].nunique() > 1 else ""
            cells[verdict].append(markdown_text(statement) + share + disputed)
        paper = [f"**[{method}](notebooks/{run}.ipynb)**: {topic}", _evidence(run, "figures/full/")]
        rows.append(["<br>".join(lines) for lines in [paper, *cells.values()]])
    return _table(["Paper", "Holds", "Unclear", "Does not hold"], rows)


def tally() -> str:
    counts = pd.concat(_verdicts_by_reading(run).iloc[:, 0] for run in PAPERS).value_counts()
    return (
        f"Of the papers' {counts.sum()} claims, **{counts[HOLDS]} hold, {counts[UNCLEAR]} are "
        f"unclear and {counts[FAILS]} do not hold** on our data."
    )


def readings(run: str) -> str:
    """A run's claims under each reading, the headline first."""
    verdicts = _verdicts_by_reading(run).fillna("")
    rows = [map(markdown_text, row) for row in verdicts.itertuples()]
    files = ", ".join(_verdict_files(run, "../figures/full/"))
    return f"{_table(['Claim', *verdicts], rows)}\n\nAll intervals: {files}."


def key_comparisons(run: str, picks: Sequence[tuple[str, str, str, str]]) -> str:
    """Each pick is a claim's id, a reading, one of its comparisons, and a label."""
    rows = []
    for id, reading, comparison, label in picks:
        part = full_runs.parts_of(run, id, [reading]).set_index("comparison").loc[comparison]
        link = f"[{part['verdict']}](../figures/full/{run}/{part['table']}.md)"
        rows.append([f"{label}, {part['unit']}", interval_text(part), range_text(part), link])
    return _table(["Comparison", "Estimate (95% interval)", "Claimed", "Verdict"], rows)


def auto_elm() -> str:
    target = pd.read_csv(full_runs.csv_path(HEAD_TO_HEAD, "target"), index_col="sets")
    rows = []
    for sets, measures in target.groupby("sets", sort=False):
        *leads, _ = measures["AutoELM"] - measures["forest"]
        *_, time = measures["AutoELM"] / measures["forest"]
        rows.append([sets, *(f"{lead:+.1f}" for lead in leads), f"{time:.2f} of the forest's"])
    return _table(["KEEL sets", "G-mean", "ROC AUC", "Average precision", "Time"], rows)


def index() -> str:
    """The committed runs: their files, and what made them."""
    rows = []
    for run in full_runs.runs():
        record = full_runs.record(run)
        seconds = record["seconds"]
        rows.append(
            [
                f"[{run}]({run}/{run}.ipynb)",
                "<br>".join(_verdict_files(run)),
                _link("results", run, "results"),
                f"{seconds / 60:.0f} min" if seconds > 90 else f"{seconds} s",
                f"{record['processor']}, {record['cores']} cores",
                f"[{record['commit'][:7]}]({run}/run.json)",
            ]
        )
    return _table(["Executed copy", "Verdicts", "Per fold", "Time", "Machine", "Commit"], rows)


def _verdicts_by_reading(run: str) -> pd.DataFrame:
    """A row a claim of the paper, and a column for each reading, also those among the controls."""
    tables = [full_runs.comparisons(run, name) for name in full_runs.verdict_tables(run)]
    parts = pd.concat(tables, ignore_index=True)
    return overview("", parts[parts["id"].isin(tables[0]["id"])]).cells.set_index("claim")


def _evidence(run: str, folder: str) -> str:
    folds = _link("folds", run, "verdicts_by_split", folder)
    return f"[intervals]({folder}{run}/verdicts.md) · {folds}"


def _verdict_files(run: str, folder: str = "") -> list[str]:
    return [
        f"[{name}]({folder}{run}/{name}.md) ({_link('folds', run, f'{name}_by_split', folder)})"
        for name in full_runs.verdict_tables(run)
    ]


def _link(text: str, run: str, table: str, folder: str = "") -> str:
    return f"[{text}]({folder}{run}/{full_runs.csv_path(run, table).name})"


def _table(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [header, [":--"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
