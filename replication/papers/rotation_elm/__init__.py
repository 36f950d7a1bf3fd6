"""Notebook 04: a rotation forest of ELMs."""

from replication.papers.rotation_elm.claims import (
    added_claims,
    first_claims,
    other_readings,
    second_claims,
)
from replication.papers.rotation_elm.controls import (
    overfitting_table,
    overfitting_view,
    single_elms_table,
    single_elms_view,
    unseen_table,
    unseen_view,
)
from replication.papers.rotation_elm.examples import plot_boundaries, rotation_table
from replication.papers.rotation_elm.findings import summary
from replication.papers.rotation_elm.first_study import FirstStudy
from replication.papers.rotation_elm.parameters import Parameters
from replication.papers.rotation_elm.plots import plot_growth, plot_members
from replication.papers.rotation_elm.published import (
    compared,
    plot_published,
    published_table,
    shared_means,
)
from replication.papers.rotation_elm.sentences import (
    about_best,
    about_claims,
    about_controls,
    about_floor,
    about_forms,
    about_growth,
    about_members,
    about_outside,
    about_overfitting,
    about_second,
    about_times,
    about_unseen,
    against_published,
)
from replication.papers.rotation_elm.sets import describe
from replication.papers.rotation_elm.tables import (
    agreement_table,
    best_table,
    datasets_table,
    floor_table,
    forms_table,
    outside_table,
    paper_table,
)

__all__ = [
    "FirstStudy",
    "Parameters",
    "about_best",
    "about_claims",
    "about_controls",
    "about_floor",
    "about_forms",
    "about_growth",
    "about_members",
    "about_outside",
    "about_overfitting",
    "about_second",
    "about_times",
    "about_unseen",
    "added_claims",
    "against_published",
    "agreement_table",
    "best_table",
    "compared",
    "datasets_table",
    "describe",
    "first_claims",
    "floor_table",
    "forms_table",
    "other_readings",
    "outside_table",
    "overfitting_table",
    "overfitting_view",
    "paper_table",
    "plot_boundaries",
    "plot_growth",
    "plot_members",
    "plot_published",
    "published_table",
    "rotation_table",
    "second_claims",
    "shared_means",
    "single_elms_table",
    "single_elms_view",
    "summary",
    "unseen_table",
    "unseen_view",
]
