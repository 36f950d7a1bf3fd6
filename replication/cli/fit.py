"""`replicate fit`: notebook 07 on a file, from the shell."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from papermill import PapermillExecutionError

from replication.cli.execute import executed, run_folder
from replication.cli.options import COLUMNS, add_reading_flags, reading_options, split, with_flags
from replication.datasets.catalog import is_file
from replication.papers.your_data.page import html_page

NOTEBOOK, REPORT = "07_your_data", "report.html"
BAD_INPUT = "ValueError", "FileNotFoundError", "FileExistsError", "PermissionError"


def main(arguments: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="replicate fit",
        usage="%(prog)s FILE [options]",
        description="Compare classifiers on a table, save one, and report how good it is.",
        argument_default=argparse.SUPPRESS,  # the notebook has the defaults
    )
    add = parser.add_argument
    add("file", metavar="FILE", help="CSV, TSV, a workbook, ARFF or KEEL's .dat")
    add("--target", metavar="COLUMN", help="the classes (default: the last column)")
    add(
        "--groups",
        **COLUMNS,
        help="whose rows they are (default: an identifier that repeats), or 'none'",
    )
    add("--time", metavar="COLUMN", help="dates or numbers; test on later rows only")
    add(
        "--costs",
        nargs="+",
        action="extend",
        metavar="CLASS=COST",
        help="the cost of missing a row of a class, where the others cost 1; or 'equal'. By "
        "default a class's errors cost the more, the rarer it is",
    )
    add("--out", type=Path, default=Path("model"), metavar="DIR", help="(default: model)")
    add("--significance", type=float, metavar="SHARE", help="that sets may miss (default: 0.05)")
    add("--saved-method", metavar="NAME", help="save this method of the comparison")
    add("--seed", type=int, help="decides the folds and the random draws (default: 0)")
    add_reading_flags(parser)
    options = parser.parse_args(arguments)

    given, out = vars(options), options.out.expanduser()
    same = "target", "time", "significance", "saved_method", "seed"
    parameters = {name: given[name] for name in same if name in given}
    parameters |= {"datasets": [options.file], "file_options": reading_options(options)}
    parameters |= {"groups": split(given.get("groups", []))}
    parameters |= {"costs": ",".join(given.get("costs", ["balanced"]))}
    is_file(options.file)  # which says so at once if it is not there
    folder = run_folder(out, NOTEBOOK, [options.file], REPORT)
    try:
        with executed(NOTEBOOK, folder, parameters) as notebook:
            page = html_page(notebook, Path(options.file).name, with_flags)
            (folder.draft() / REPORT).write_text(page, encoding="utf-8")
            summary = (folder.draft() / "summary.txt").read_text(encoding="utf-8")
    except ChildProcessError as failure:
        cause = failure.__cause__
        if isinstance(cause, PapermillExecutionError) and cause.ename in BAD_INPUT:
            raise ValueError(cause.evalue) from None  # the user needs no notebook and no traceback
        raise
    print(f"{with_flags(summary)}Saved {out / 'pipeline.joblib'}. Read {out / REPORT}.")
