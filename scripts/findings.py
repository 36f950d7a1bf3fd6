"""What the README and the findings say of AutoELM, and the index of the full runs."""

import pandas as pd

import full_runs
from full_runs import HEAD_TO_HEAD, markdown_table
from replication.report.claims import overview
from replication.report.tables import markdown_text
from replication.study.record import origins


def head_to_head() -> str:
    verdicts = overview("", full_runs.comparisons(HEAD_TO_HEAD)).cells.set_index("claim")
    rows = []
    for claim, own in verdicts.iterrows():
        found = [f"{reading}: **{verdict}**" for reading, verdict in own.items() if verdict]
        rows.append([markdown_text(claim), "<br>".join(found)])
    return markdown_table(["Claim", "Verdict, by group of data sets"], rows)


def auto_elm() -> str:
    """The middle of a sentence of the README."""
    wins = pd.read_csv(full_runs.csv_path(HEAD_TO_HEAD, "wins"))
    won = wins.set_index(["rival", "sets", "score"]).loc["CatBoost", "all sets", "ROC AUC"]
    times = pd.read_csv(full_runs.csv_path(HEAD_TO_HEAD, "general"), index_col="method").iloc[:, -1]
    share = f"{won.won:.0f}% of them (95% interval {won.low:.0f} to {won.high:.0f})"
    return f"{share}, in {1 / times['CatBoost']:.0%}"


def index() -> str:
    """The committed runs: their files, and what made them."""
    blocks = []
    for run in full_runs.runs():
        tables = [
            f"[{name.replace('_', ' ')}]({run}/{name}.md) "
            f"({_link('folds', run, f'{name}_by_split')})"
            for name in full_runs.verdict_tables(run)
        ]
        lines = [
            f"- **[{run}]({run}/{run}.ipynb)**, with its {_link('results', run, 'results')} and "
            f"its [record]({run}/run.json).",
            f"  - Verdicts: {', '.join(tables)}.",
            *(_origin(*numbered) for numbered in enumerate(origins(full_runs.record(run)))),
        ]
        blocks.append("\n".join(lines))
    return "\n".join(blocks)


def _origin(place: int, origin: dict) -> str:
    seconds = origin["seconds"]
    time = f"{seconds / 60:.0f} minutes" if seconds > 90 else f"{seconds} seconds"
    what = f"added {', '.join(f'`{name}`' for name in origin['frames'])}" if place else "ran it"
    machine = f"{origin['cores']} cores ({origin['processor']})"
    return f"  - Commit {origin['commit'][:7]} {what} in {time}, on {machine}."


def _link(text: str, run: str, table: str) -> str:
    return f"[{text}]({run}/{full_runs.csv_path(run, table).name})"
