"""Notebook 03: AdaBoost over online ELMs."""

from replication.papers.boosted_os_elm.claims import (
    first_study_claims,
    first_study_controls,
    second_study_claims,
    second_study_controls,
)
from replication.papers.boosted_os_elm.liang import describe_liang, liang_table, run_liang
from replication.papers.boosted_os_elm.parameters import Parameters
from replication.papers.boosted_os_elm.plots import (
    plot_boosting,
    plot_breakdown,
    plot_distances,
    plot_fragility,
    plot_gap,
    plot_spectra,
)
from replication.papers.boosted_os_elm.rounding import RoundingTrials, fragility, most_fragile
from replication.papers.boosted_os_elm.rounding_sentences import (
    describe_breakdowns,
    describe_cures,
    describe_distances,
    describe_history,
    describe_qr,
    describe_spectra,
)
from replication.papers.boosted_os_elm.sentences import (
    describe_all_vote,
    describe_findings,
    describe_gaps,
    describe_learners,
    describe_luck,
    describe_one_elm,
    describe_one_elm_in_general,
    describe_second_study,
)
from replication.papers.boosted_os_elm.tables import (
    all_vote_table,
    breakdowns_table,
    cures_table,
    data_table,
    luck_table,
    show_papers_table,
    show_sweep,
    small_example,
    unequal_table,
    voters_table,
)

__all__ = [
    "Parameters",
    "RoundingTrials",
    "all_vote_table",
    "breakdowns_table",
    "cures_table",
    "data_table",
    "describe_all_vote",
    "describe_breakdowns",
    "describe_cures",
    "describe_distances",
    "describe_findings",
    "describe_gaps",
    "describe_history",
    "describe_learners",
    "describe_liang",
    "describe_luck",
    "describe_one_elm",
    "describe_one_elm_in_general",
    "describe_qr",
    "describe_second_study",
    "describe_spectra",
    "first_study_claims",
    "first_study_controls",
    "fragility",
    "liang_table",
    "luck_table",
    "most_fragile",
    "plot_boosting",
    "plot_breakdown",
    "plot_distances",
    "plot_fragility",
    "plot_gap",
    "plot_spectra",
    "run_liang",
    "second_study_claims",
    "second_study_controls",
    "show_papers_table",
    "show_sweep",
    "small_example",
    "unequal_table",
    "voters_table",
]
