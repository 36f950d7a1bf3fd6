"""Extreme learning machines, and the tools that replicate the papers about them."""

import sys
from typing import Any

from replication.storage import OldModules

# Each name is imported when it is first used, so an estimator loads no plotting or file library.
_NAMES = {
    "core.ridge": ["solve_ridge"],
    "core.sets": ["p_values"],
    "datasets.catalog": ["catalog", "load_dataset"],
    "datasets.downloads": ["DownloadError"],
    "datasets.encoding": ["make_encoder"],
    "datasets.answers": ["label_rows"],
    "datasets.new_rows": ["MatchColumns"],
    "datasets.reader": ["read_rows"],
    "methods.auto": ["AutoELMClassifier"],
    "methods.boosting": ["BoostedELMClassifier"],
    "methods.conformal": ["ConformalELMClassifier"],
    "methods.conformal.rivals": ["inductive_p_values", "transductive_p_values"],
    "methods.contenders": ["contenders", "tuned_contenders"],
    "methods.csd": ["CSDELMClassifier"],
    "methods.elm": ["ELMClassifier", "ELMRegressor"],
    "methods.fcm": ["FCMUnderSampler"],
    "methods.kernel": ["KernelELMClassifier"],
    "methods.online": ["OSELMClassifier"],
    "methods.path": ["penalty_path"],
    "methods.rotation": ["RotationEnsembleClassifier"],
    "papers": ["your_data"],
    "study": ["parameters"],
    "study.comparison": [
        "QUALITY",
        "comparison_scores",
        "leaderboard",
        "mean_quality",
        "plot_quality_against_time",
        "plot_ranks",
        "set_means",
    ],
    "study.coverage": ["class_rows", "coverage_by_class", "plot_coverage"],
    "study.curves": ["draw_sweep", "plot_sweep", "set_panels"],
    "study.inputs": ["class_table", "column_table", "load_inputs", "notes_table"],
    "study.metrics": ["label_scores", "set_scores"],
    "study.pieces": ["SavedPieces"],
    "study.plane": ["draw_boundary", "draw_classes"],
    "study.plots": ["plot_claims", "plot_differences", "plot_scores"],
    "study.published": ["load_published", "plot_published", "published_table", "shared_means"],
    "study.report": ["Findings", "Report", "show"],
    "study.roc": ["plot_roc", "roc_points"],
    "study.runner": ["run"],
    "study.split": ["Split", "TrialError", "by_split", "scores"],
    "study.stages": ["clocked", "staged_scores"],
    "study.style": ["add_legend", "log_axes", "method_color"],
    "study.summaries": ["dataset_table", "mean_table", "sweep_table"],
    "study.tables": ["Table", "markdown_text"],
    "study.tuning": ["path_scores", "tune"],
    "study.verdicts": ["claim", "compare", "compare_times", "growth_slopes", "log_spread"],
}
_MODULES = {name: f"{__name__}.{module}" for module, names in _NAMES.items() for name in names}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(__import__(_MODULES[name], fromlist=[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


sys.meta_path.append(OldModules())
