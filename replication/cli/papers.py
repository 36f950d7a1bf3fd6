"""`replicate`: run the notebooks, and print their verdicts."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from replication.cli.execute import executed, run_folder
from replication.locations import NOTEBOOKS, full_parameters
from replication.study.report import interval_text, range_text
from replication.study.verdicts import NOT_RUN


def main(arguments: Sequence[str]) -> None:
    known = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
    parser = argparse.ArgumentParser(
        prog="replicate",
        description="Regenerate the papers' tables, figures and verdicts.",
        epilog="For your own data, see `replicate fit --help` and `replicate predict --help`.",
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

    folders = {name: run_folder(out / name, name) for name in names}  # all are checked first
    cluster = {} if options.scheduler is None else {"scheduler": options.scheduler}
    finished = []
    try:
        for name, folder in folders.items():
            parameters = full_parameters(name) if options.full else {}
            with executed(name, folder, parameters | cluster, "full" if options.full else "quick"):
                claims = pd.read_csv(folder.draft() / "claims.csv", dtype={"reading": object})
            finished.append((name, claims.fillna({"reading": ""})))
    finally:
        for name, claims in finished:
            _print_verdicts(name, claims, out / name)


def _find(wanted: str, known: list[str]) -> str:
    """Match "01_csd_elm", "01", "1", "csd_elm" or the path of one of the notebooks."""
    path = Path(wanted)
    for name in known:
        number, _, title = name.partition("_")
        aliases = (name, f"{name}.ipynb", number, number.lstrip("0"), title)
        if wanted.lower() in aliases or path.resolve() == NOTEBOOKS / f"{name}.ipynb":
            return name
    raise ValueError(f"{wanted!r} is none of the package's notebooks: {', '.join(known)}")


def _print_verdicts(name: str, claims: pd.DataFrame, folder: Path) -> None:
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
