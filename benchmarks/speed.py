"""Time the estimators beside their peers, on one core and on two, in several whole runs.

If OPENBLAS_* variables are set, every second run is made without them.
"""

import argparse
import os
import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import summary
from races import all_races
from survey import survey
from threadpoolctl import threadpool_info, threadpool_limits

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
TABLES = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)
CORES = {"one core": 1, "two cores": 2}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=4, help="whole runs, of about 11 minutes each")
    parser.add_argument("--docs", action="store_true", help=f"rewrite docs/{PAGE.name} too")
    options = parser.parse_args()
    results = [_in_new_process(run, cores) for run in range(options.runs) for cores in CORES]
    races, times = (pd.concat(frames) for frames in zip(*results, strict=True))
    text = "\n\n".join(table.markdown().strip() for table in summary.tables(races, times))
    print(summary.milliseconds(times), summary.worst_gaps(times), text, sep="\n\n")
    if options.docs:
        page = TABLES.sub(lambda _: f"\n{text}\n\n", PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(page, encoding="utf-8")
        summary.plot(races).savefig(PAGE.with_suffix(".png"))


def measure(run: int, cores: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"Run {run + 1}, {cores}, BLAS kernel {', '.join(kernels) or 'unknown'}", flush=True)
    figures = []
    with threadpool_limits(CORES[cores]):
        for figure in all_races(CORES[cores]):
            print(
                f"  {figure.work}: {figure.value:.2f} {figure.unit} [{figure.detail}]",
                flush=True,
            )
            figures.append(figure)
        times = survey()
    return pd.DataFrame(figures).assign(run=run, cores=cores), times.assign(run=run, cores=cores)


def _in_new_process(run: int, cores: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """OpenBLAS reads its variables once, when it is loaded."""
    kept = {n: v for n, v in os.environ.items() if not (run % 2 and n.startswith("OPENBLAS_"))}
    with (
        patch.dict(os.environ, kept, clear=True),
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        return pool.submit(measure, run, cores).result()


if __name__ == "__main__":
    main()
