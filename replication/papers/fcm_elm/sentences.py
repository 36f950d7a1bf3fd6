"""The sentences of notebook 02 that state a result. Each is computed from the run."""

import pandas as pd

from replication.papers.fcm_elm.claims import PUBLISHED_GAINS, control_id
from replication.papers.fcm_elm.clusters import centres_by_c
from replication.papers.fcm_elm.parameters import Parameters
from replication.papers.fcm_elm.results import (
    ALLOCATIONS,
    BASELINES,
    METRICS,
    dataset_means,
    gain,
    gmean_gains_by_penalty,
    percentages,
)
from replication.report.sentences import gap, joined, parts_of
from replication.report.tables import markdown_text
from replication.study.ranks import TIE
from replication.study.verdicts import NOT_RUN
from replication.wording import counted


def findings(first: pd.DataFrame, second: pd.DataFrame, controls: pd.DataFrame) -> str:
    """The main result, from both studies' results and the second study's controls."""
    plain, random, weighted = (_parts(controls, baseline) for baseline in ["ELM", *BASELINES])
    if random.loc["gmean", "high"] < 0:
        clusters = "**The clusters are not what helps.**"
    elif random.loc["gmean", "low"] > 0:
        clusters = "In this run, the clusters help."
    else:
        clusters = "This run cannot tell whether the clusters help."
    return (
        f"In the paper's set-up, FCM-ELM has a higher G-mean than a plain ELM on "
        f"{_wins(gain(first, 'gmean'))}, and a higher AUC on {_wins(gain(first, 'auc'))}. "
        f"In a second study on {_datasets(second['dataset'].nunique(), 'new ')}, its G-mean is "
        f"typically **{gap(plain.loc['gmean', 'estimate'], 'percentage points')}** than a plain "
        f"ELM's, and its AUC is **{gap(plain.loc['auc', 'estimate'])}**.\n\n"
        f"{clusters} "
        f"If we keep random rows in place of the rows near the cluster centres, G-mean is "
        f"{gap(-random.loc['gmean', 'estimate'])} than FCM-ELM's. "
        f"If we keep all rows and give the two classes equal total weight, it is "
        f"{gap(-weighted.loc['gmean', 'estimate'])} than FCM-ELM's. "
        "The figure shows the second study: a bar points to the right where FCM-ELM is better."
    )


def confusion(curves: pd.DataFrame) -> str:
    counts = curves.groupby(["method", "dataset"])[["FN", "FP"]].first()
    change = counts.loc["FCM-ELM"] - counts.loc["ELM"]
    return (
        f"FCM-ELM has fewer false negatives than ELM on {_share(change['FN'] < 0)}. "
        f"It has more false positives on {_share(change['FP'] > 0)}."
    )


def few_rows(facts: pd.DataFrame, params: Parameters) -> str:
    small = facts.index[facts["2P"] <= params.n_hidden]
    start = f"With $L = {params.n_hidden}$, FCM-ELM has"
    if small.empty:
        return f"{start} more training rows than hidden units on every data set."
    return f"{start} at least as many hidden units as training rows on {joined(small)}."


def scores(results: pd.DataFrame, metric: str) -> str:
    means = dataset_means(percentages(results, metric)).mean()
    return (
        f"FCM-ELM has a higher {METRICS[metric]} than ELM on {_wins(gain(results, metric))}. "
        f"The mean over the data sets is {means['FCM-ELM']:.1f}% for FCM-ELM and "
        f"{means['ELM']:.1f}% for ELM."
    )


def best_gains(results: pd.DataFrame, facts: pd.DataFrame, params: Parameters) -> str:
    """The best data set for each kind of imbalance, beside the paper's gain."""
    gains, lines = dataset_means(gain(results, params.gain_metric)).dropna(), []
    for imbalance, published in PUBLISHED_GAINS.items():
        own = gains[facts["imbalance"][gains.index] == imbalance]
        if own.empty:
            lines.append(f"This run has no data set with {imbalance} imbalance.")
        else:
            lines.append(
                f"Under {imbalance} imbalance, FCM-ELM's best result is on "
                f"{markdown_text(own.idxmax())}: its {METRICS[params.gain_metric]} is "
                f"{gap(own.max())} than ELM's. The paper reports a gain of up to {published}."
            )
    return "\n\n".join(lines)


def first_verdicts(claims: pd.DataFrame) -> str:
    wholes = claims.drop_duplicates(["id", "reading"]).query("reading == 'proportional'")
    listed = joined(f'"{row.claim_verdict}" for {row.id}' for row in wholes.itertuples())
    text = f"With proportional allocation, the verdicts are {listed}."
    ranges = parts_of(claims, "fcm-3")
    if (ranges["verdict"] == NOT_RUN).any():
        return f"{text} A test of fcm-3 needs at least two values of $c$."
    return (
        f"{text} Between the best and the worst $c$, no metric's mean differs by more than "
        f"{ranges['estimate'].max():.1f} points."
    )


def new_datasets(facts: pd.DataFrame) -> str:
    mild, heavy = ((facts["imbalance"] == kind).sum() for kind in PUBLISHED_GAINS)
    return (
        f"This run uses {_datasets(len(facts), 'new ')}: {mild} with mild imbalance and {heavy} "
        "with heavy imbalance. The file `second_datasets.md` in the run's folder lists them."
    )


def second_study(claims: pd.DataFrame) -> str:
    parts = parts_of(claims, "fcm-1").itertuples()
    lines = [
        f"- {name} is typically {gap(part.estimate)}. FCM-ELM is ahead on {part.sets_in_range} "
        "data sets."
        for name, part in zip(METRICS.values(), parts, strict=True)
    ]
    return "\n".join(["This is how FCM-ELM compares with a plain ELM on the new data:\n", *lines])


def first_controls(results: pd.DataFrame, params: Parameters) -> str:
    lines = []
    for penalty, C in params.penalties.items():
        random, weighted = (
            gap(dataset_means(gain(results, "gmean", baseline, C=C)).mean())
            for baseline in BASELINES
        )
        start = "With no penalty" if penalty == "no penalty" else "With the ridge penalty"
        lines.append(
            f"{start}, FCM-ELM's G-mean is on average {random} than RUS-ELM's, "
            f"and {weighted} than WELM's."
        )
    return " ".join(lines)


def second_controls(controls: pd.DataFrame) -> str:
    ids = [control_id(baseline, ridge) for baseline in BASELINES for ridge in (False, True)]
    parts = controls[controls["id"].isin(ids)]
    return (
        f"The table has {len(parts)} comparisons with RUS-ELM and WELM. FCM-ELM is clearly worse "
        f"in {(parts['high'] < 0).sum() or 'none'} of them, and clearly better in "
        f'{(parts["low"] > 0).sum() or "none"}. "Clearly" means that the interval excludes zero.'
    )


def effect_of_penalty(controls: pd.DataFrame) -> str:
    without, ridge = (_parts(controls, "ELM", ridge)["estimate"] for ridge in (False, True))
    lines = [
        f"- FCM-ELM's {name} is {gap(without[metric])} than ELM's without the penalty, and "
        f"{gap(ridge[metric])} with it."
        for metric, name in METRICS.items()
    ]
    return "\n".join(lines)


def hidden_units(sweep: pd.DataFrame, params: Parameters) -> str:
    without, ridge = (
        pd.Series(
            {
                L: percentages(rows, "gmean", C=C)["FCM-ELM"].mean()
                for L, rows in sweep.groupby("n_hidden")
            }
        )
        for C in params.penalties.values()
    )
    worst = without.idxmin()
    return (
        f"Without a penalty, FCM-ELM's G-mean is lowest at $L = {worst:g}$, where it is "
        f"{without[worst]:.0f}%. With the penalty and the same $L$, it is {ridge[worst]:.0f}%."
    )


def penalties(sweep: pd.DataFrame) -> str:
    random, weighted = (
        sum(dataset_means(gains).mean() > 0 for gains in gmean_gains_by_penalty(sweep, b).values())
        for b in BASELINES
    )
    return (
        f"On average over the data sets, FCM-ELM beats RUS-ELM for {random or 'none'} of the "
        f"values of $C$. It beats WELM for {weighted or 'none'} of them."
    )


def centres(counts: pd.DataFrame, params: Parameters) -> str:
    c = max(params.n_clusters)
    distinct = centres_by_c(counts)[f"c={c}"]
    text = f"With $c = {c}$, there are fewer than $c$ distinct centres on {_share(distinct < c)}."
    if (distinct == 1).any():
        text += f" On {joined(distinct.index[distinct == 1])}, there is only one."
    return text


def allocations(results: pd.DataFrame, claims: pd.DataFrame) -> str:
    def mean(metric: str, allocation: str) -> float:
        return dataset_means(percentages(results, metric, allocation)["FCM-ELM"]).mean()

    change = max(abs(mean(metric, "equal") - mean(metric, "proportional")) for metric in METRICS)
    verdicts = claims.groupby(["id", "reading"])["claim_verdict"].first().unstack()[ALLOCATIONS]
    changed = verdicts.index[verdicts.nunique(axis=1) > 1]
    return (
        f"Equal allocation changes FCM-ELM's mean scores by at most {change:.1f} points. "
        f"It changes the verdict on {joined(changed) if len(changed) else 'no claim'}."
    )


def _parts(controls: pd.DataFrame, baseline: str, ridge: bool = False) -> pd.DataFrame:
    """FCM-ELM minus a baseline in the second study, with a row for each metric."""
    return parts_of(controls, control_id(baseline, ridge)).set_axis(list(METRICS))


def _wins(gains: pd.Series) -> str:
    return _share(dataset_means(gains).dropna().round(TIE) > 0)


def _share(true_of: pd.Series) -> str:
    return f"{true_of.sum() or 'none'} of {_datasets(len(true_of))}"


def _datasets(count: int, adjective: str = "") -> str:
    return counted(count, f"{adjective}data set")
