"""The head-to-head's scores as `benchmark` takes them: with each fold's digest, and no times."""

from sklearn.model_selection import StratifiedKFold

import full_runs
from full_runs import HEAD_TO_HEAD
from replication import run
from replication.report.tables import read_csv
from replication.study.benchmarking import fold_digest
from replication.study.splits import SPLIT_COLUMNS


def csv_text() -> str:
    made = full_runs.record(HEAD_TO_HEAD)["parameters"]
    cv = StratifiedKFold(made["folds"], shuffle=True)
    folds = run(lambda s: [{"fold": fold_digest(s)}], made["datasets"], cv, seed=made["seed"])
    results = read_csv(full_runs.csv_path(HEAD_TO_HEAD, "results")).query("experiment == 'main'")
    scores = results.drop(columns=["experiment", "seconds", "total_seconds", "features"])
    return scores.merge(folds.astype(str), on=SPLIT_COLUMNS).to_csv(
        index=False, lineterminator="\n"
    )
