"""Extreme learning machines, and the tools that replicate the papers about them."""

import sys

from lazy_loader import attach

from replication.storage import OldModules

# Each name is imported when it is first used, so an estimator loads no plotting or file library.
__getattr__, __dir__, __all__ = attach(
    __name__,
    submod_attrs={
        "core.ridge": ["solve_ridge"],
        "core.sets": ["p_values"],
        "datasets.answers": ["label_rows"],
        "datasets.catalog": ["catalog", "load_dataset", "load_published"],
        "datasets.downloads": ["DownloadError"],
        "datasets.encoding": ["make_encoder"],
        "datasets.new_rows": ["MatchColumns"],
        "datasets.reader": ["read_rows"],
        "methods.auto": ["AutoELMClassifier"],
        "methods.boosting": ["BoostedELMClassifier"],
        "methods.conformal": ["ConformalELMClassifier"],
        "methods.conformal.rivals": ["inductive_p_values", "transductive_p_values"],
        "methods.contenders": ["contenders"],
        "methods.csd": ["CSDELMClassifier"],
        "methods.elm": ["ELMClassifier", "ELMRegressor"],
        "methods.fcm": ["FCMUnderSampler"],
        "methods.kernel": ["KernelELMClassifier"],
        "methods.online": ["OSELMClassifier"],
        "methods.path": ["penalty_path"],
        "methods.rotation": ["RotationEnsembleClassifier"],
        "report.comparison": ["leaderboard", "plot_ranks"],
        "study.benchmarking": ["benchmark"],
        "study.pieces": ["SavedPieces"],
        "study.runner": ["run"],
        "study.scoring": ["scores", "set_scores"],
        "study.splits": ["Split", "TrialError", "by_split"],
        "study.stages": ["clocked", "staged_scores"],
        "study.verdicts": ["compare"],
    },
)

sys.meta_path.append(OldModules())
