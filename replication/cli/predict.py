"""`replicate predict`: a file's rows, each with a saved pipeline's answers."""

import argparse
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import pandas as pd

from replication.cli.options import add_reading_flags, reading_options, with_flags
from replication.datasets.answers import label_rows
from replication.datasets.reader import naming, read_rows
from replication.locations import file_digest
from replication.report.folder import HIDDEN
from replication.report.tables import write_csv
from replication.wording import counted, listed

SEPARATORS = {".csv": ",", ".tsv": "\t"}


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="replicate predict",
        usage="%(prog)s DIR FILE [options]",
        description="Write a file's rows, each with its label, probabilities and prediction set.",
    )
    add = parser.add_argument
    add("model", type=Path, metavar="DIR", help="the folder that `replicate fit` wrote")
    add("file", type=Path, metavar="FILE", help="new rows, with the training file's columns")
    add(
        "--out", type=Path, default=Path("labels.csv"), metavar="FILE", help="(default: labels.csv)"
    )
    add(
        "--significance",
        type=float,
        metavar="SHARE",
        help="that sets may miss (default: the fit's)",
    )
    add_reading_flags(parser, "nominal", "ignore")
    options = parser.parse_args(arguments)
    model, file, out = (path.expanduser() for path in (options.model, options.file, options.out))

    saved = model if model.is_file() else model / "pipeline.joblib"
    if not saved.is_file() or saved.suffix != ".joblib":
        raise FileNotFoundError(
            f"{model} holds no pipeline.joblib. Name the folder of a fit first."
        )
    if not file.is_file():
        raise FileNotFoundError(f"There is no file {file.absolute()}.")
    if out.suffix.lower() not in SEPARATORS:
        raise ValueError(f"The name of the output must end in .csv or .tsv; got {out}.")
    written = saved.parent / HIDDEN / "labelled"  # an empty file for each output, by its digest
    _check_output(out, file, written)
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as notes:
        pipeline, rows = joblib.load(saved), read_rows(file, **reading_options(options))
        with naming(file):
            table = label_rows(pipeline, rows, options.significance)
    for note in dict.fromkeys(str(note.message) for note in notes or []):
        print(with_flags(note), file=sys.stderr)

    label, last = table.columns[[rows.shape[1], -1]]
    if last.endswith("set"):
        table[last] = [f"{{{', '.join(map(str, labels))}}}" for labels in table[last]]
    _write(table, out, file, written)
    counts = listed([f"{name}: {n:,}" for name, n in table[label].value_counts().items()], 10, str)
    print(f"Wrote {counted(len(table), 'row')} to {out}. Rows by {label}: {counts}.")


def _check_output(out: Path, file: Path, written: Path) -> None:
    if out.exists() and out.samefile(file):
        raise FileExistsError(f"The output would replace the input {file}. Name another file.")
    if out.exists() and not (out.is_file() and (written / file_digest(out)).exists()):
        raise FileExistsError(
            f"The output would replace {out}, which is not an unchanged output of this model. "
            "Move it, or name another file."
        )


def _write(table: pd.DataFrame, out: Path, file: Path, written: Path) -> None:
    """Whole or not at all."""
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=out.parent) as folder:
        write_csv(table, draft := Path(folder, "rows"), SEPARATORS[out.suffix.lower()])
        with suppress(OSError):  # a model may lie where we cannot write
            written.mkdir(parents=True, exist_ok=True)
            (written / file_digest(draft)).touch()
        _check_output(out, file, written)
        draft.replace(out)
