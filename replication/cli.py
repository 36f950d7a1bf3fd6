"""`replicate`: run the notebooks through papermill, and print their verdicts."""

import argparse
import json
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import pandas as pd
import papermill
from traitlets.config import Config

from replication.locations import NOTEBOOKS, full_parameters
from replication.study.record import describe_setting
from replication.study.report import interval_text, range_text
from replication.study.runner import RESUMED
from replication.study.verdicts import NOT_RUN


def main(arguments: Sequence[str] | None = None) -> None:
    known = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
    parser = argparse.ArgumentParser(
        prog="replicate", description="Regenerate the papers' tables, figures and verdicts."
    )
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help=f"a name or its number; by default all of: {', '.join(known)}",
    )
    parser.add_argument("--full", action="store_true", help="the full protocol, not the quick run")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write to DIR/NOTEBOOK (default: figures/quick, or figures/full with --full)",
    )
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="send the fits to this Dask scheduler, such as tcp://host:8786",
    )
    options = parser.parse_args(arguments)
    try:
        names = list(dict.fromkeys(_find(name, known) for name in options.notebooks)) or known
    except ValueError as error:
        parser.error(str(error))
    out = (options.out or Path("figures", "full" if options.full else "quick")).expanduser()

    finished = []
    try:
        for name in names:
            _execute(name, out / name, options.full, options.scheduler)
            finished.append(name)
    except papermill.PapermillExecutionError as error:
        sys.exit(f"{name} failed: {error.evalue}\nThe traceback is in {out / name / name}.ipynb.")
    except OSError as error:
        sys.exit(f"{name} failed: {error}")
    finally:
        for done in finished:
            _print_verdicts(done, out / done)


def _find(wanted: str, known: list[str]) -> str:
    """Match "01_csd_elm", "01", "1", "csd_elm" or the path of one of the notebooks."""
    path = Path(wanted)
    for name in known:
        number, _, title = name.partition("_")
        aliases = (name, f"{name}.ipynb", number, number.lstrip("0"), title)
        if wanted.lower() in aliases or path.resolve() == NOTEBOOKS / f"{name}.ipynb":
            return name
    raise ValueError(f"{wanted!r} is none of the package's notebooks: {', '.join(known)}")


def _execute(name: str, folder: Path, full: bool, scheduler: str | None) -> None:
    parameters = full_parameters(name) if full else {}
    if scheduler is not None:
        parameters["scheduler"] = scheduler
    folder.mkdir(parents=True, exist_ok=True)
    # papermill records its input's path; a copy keeps the install's location out of the result.
    notebook = shutil.copyfile(NOTEBOOKS / f"{name}.ipynb", folder / f"{name}.ipynb")
    record = folder / "run.json"
    record.unlink(missing_ok=True)  # a run that fails must not keep the last one's
    setting, start = describe_setting(), perf_counter()
    executed = papermill.execute_notebook(
        notebook,
        notebook,
        parameters | {"output_dir": str(folder)},
        progress_bar={"desc": name, "unit": "cell"},
        config=Config(KernelManager={"transport_encryption": "auto"}),  # or the kernel warns
    )
    run = {
        "protocol": "full" if full else "quick",
        "seconds": round(perf_counter() - start),
        "resumed_splits": _resumed_splits(executed),
        "on_cluster": scheduler is not None,
    }
    record.write_text(json.dumps(run | setting, indent=2) + "\n", encoding="utf-8")


def _resumed_splits(notebook: Any) -> int:
    """Those that an earlier call saved, and whose time is therefore not in this call's."""
    printed = "".join(out.get("text", "") for c in notebook.cells for out in c.get("outputs", []))
    return sum(map(int, re.findall(rf"(\d+) of \d+ {RESUMED}", printed)))


def _print_verdicts(name: str, folder: Path) -> None:
    claims = pd.read_csv(folder / "claims.csv", dtype={"reading": object}).fillna({"reading": ""})
    status = "provisional, from a thinned run" if claims["provisional"].any() else "full protocol"
    width = claims["comparison"].str.len().max()
    print(f"\n{name}: verdicts ({status}), with 95% intervals")
    for reading, frame in claims.groupby("reading", sort=False):
        print(f"\n{reading}")
        for statement, parts in frame.groupby("claim", sort=False):
            print(f"  {statement}: {parts['claim_verdict'].iloc[0].upper()}")
            for _, part in parts[parts["verdict"] != NOT_RUN].iterrows():
                estimate = f"{interval_text(part):>24} {part['unit']:<9}"
                print(f"     {part['comparison']:<{width}} {estimate} claimed {range_text(part)}")
    print(f"\nTables, figures and the executed notebook are in {folder.resolve()}")
