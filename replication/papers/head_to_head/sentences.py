"""What a run of the head-to-head found, in words."""

import pandas as pd

from replication.papers.head_to_head.general import leads, time_ratios
from replication.papers.head_to_head.growth import COLUMNS
from replication.papers.head_to_head.sources import HELD_OUT, IN_DESIGN, Parts
from replication.papers.head_to_head.targets import FOREST
from replication.report.sentences import gap, joined
from replication.report.tables import markdown_text
from replication.study.ranks import mean_ranks, set_means, source_means
from replication.study.scoring import QUALITY
from replication.wording import counted


def findings_text(main: pd.DataFrame, general: pd.DataFrame) -> str:
    auc, tree = mean_scores(main, "auc"), _strongest_tree(general)
    won = leads(general, "auc")[tree] > 0
    second = (
        f"In the second comparison, the best tree model by mean ROC AUC is {tree}. AutoELM scores "
        f"higher than {tree} on **{won.sum()} of {counted(len(won), 'general table')}**, and "
        f"{tree} takes {time_ratios(general)[tree]:.1f} times as much CPU time."
    )
    if auc.empty:  # no test fold of a user's file had all of its classes
        return second
    best = auc.drop("AutoELM").idxmax()
    return (
        f"In the first comparison, on {counted(main['dataset'].nunique(), 'data set')}, AutoELM "
        f"has a mean ROC AUC of {auc['AutoELM']:.1f}%. That is "
        f"**{gap(auc['AutoELM'] - auc[best], 'percentage points')}** than the best other "
        f"classifier, {markdown_text(best)}. {second} In the figure, a dot further to the right "
        "is a better score."
    )


def mean_scores(results: pd.DataFrame, metric: str) -> pd.Series:
    """In percent, of the methods that have a score on every data set that can be scored."""
    return 100 * set_means(results, metric).mean(skipna=False).dropna()


def parts_sentence(sources: pd.Series, parts: Parts) -> str:
    in_design, held_out = (len(parts.get(part, [])) for part in (IN_DESIGN, HELD_OUT))
    return (
        f"This run has {counted(len(sources), 'data set')} from "
        f"{counted(sources.nunique(), 'source')}: {in_design} used in the design, and {held_out} "
        "held out. The file `datasets.md` in the run's folder lists them."
    )


def leads_sentences(results: pd.DataFrame) -> str:
    """AutoELM's mean in each score, against that of the best other method."""
    lines = []
    for metric, name in QUALITY.items():
        if "AutoELM" in (means := mean_scores(results, metric)):
            best = means.drop("AutoELM").idxmax()
            lines.append(
                f"- In {name}, the best other method is {markdown_text(best)}. AutoELM's mean is "
                f"{gap(means['AutoELM'] - means[best])}."
            )
    return "\n".join(lines)


def ranks_sentence(main: pd.DataFrame, sources: pd.Series) -> str:
    ours = []
    for metric, name in QUALITY.items():
        ranks = mean_ranks(source_means(set_means(main, metric), sources)).dropna()
        ours += [f"{ranks['AutoELM']:.1f} in {name}"] if "AutoELM" in ranks else []
    return f"AutoELM's mean rank is {joined(ours)}." if ours else "No method can be ranked."


def time_sentence(main: pd.DataFrame) -> str:
    times = 1000 * set_means(main, "total_seconds").dropna(axis=1).mean()
    return (
        f"For one fold, AutoELM takes {times['AutoELM']:,.0f} ms on average, and the balanced "
        f"forest takes {times[FOREST]:,.0f} ms. The fastest method is "
        f"{markdown_text(times.idxmin())}, with {times.min():,.0f} ms."
    )


def general_sentence(general: pd.DataFrame) -> str:
    tree = _strongest_tree(general)
    auc, loss = (leads(general, score)[tree].mean() for score in ("auc", "log_loss"))
    return (
        f"The tree model with the best mean ROC AUC is {tree}. Compared with it, AutoELM's mean "
        f"ROC AUC is {gap(100 * auc)}, and its mean log loss is "
        f"{'lower' if loss > 0 else 'higher'} by {abs(loss):.3f}."
    )


def wins_sentences(general: pd.DataFrame, won: pd.DataFrame) -> str:
    """Against the strongest tree model: in which groups of data sets the count is clear."""
    tree = _strongest_tree(general)
    lines = [f"This is how often AutoELM has a higher ROC AUC than {tree}.\n"]
    for row in won[(won["rival"] == tree) & (won["score"] == "ROC AUC")].to_dict("records"):
        is_clear = row["low"] > 50 or row["high"] < 50
        side = "more" if row["won"] > 50 else "less"
        meaning = f"clearly {side} than half" if is_clear else "not clearly different from half"
        lines.append(
            f"- {row['sets'].replace('all sets', 'all data sets').capitalize()}: AutoELM wins "
            f"{row['won'] * row['count'] / 100:.0f} of {row['count']}, which is {meaning}."
        )
    return "\n".join(lines)


def growth_sentence(growth: pd.DataFrame) -> str:
    largest = growth[growth["growing"] == "rows"].iloc[-1]
    return (
        f"One fit to {largest['rows']:,} rows of {COLUMNS} columns takes "
        f"{largest['seconds']:,.1f} seconds. At its peak, it needs {largest['peak_mb']:,.0f} MB "
        "of memory in addition to the table itself."
    )


def _strongest_tree(general: pd.DataFrame) -> str:
    return str(mean_scores(general, "auc").drop("AutoELM").idxmax())
