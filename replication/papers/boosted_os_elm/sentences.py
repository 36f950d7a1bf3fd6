"""What the boosted classifiers' results show, in sentences that are computed from them."""

import pandas as pd

from replication.papers.boosted_os_elm.claims import gain_from_fewer
from replication.papers.boosted_os_elm.differences import (
    BATCH,
    BATCH_OTHER_LAYERS,
    METRICS,
    ONLINE,
    ONLINE_QR,
    case_means,
    leads,
    widest_gap,
)
from replication.papers.boosted_os_elm.parameters import Parameters
from replication.report.claims import first_reading
from replication.report.sentences import gap, interval, parts_of
from replication.report.tables import markdown_text
from replication.study import verdicts
from replication.study.generalisation import hodges_lehmann

AGAINST_ONE_ELM = {
    verdicts.HOLDS: "boosted OS-ELM beats one plain ELM",
    verdicts.FAILS: "boosted OS-ELM does not beat one plain ELM",
    verdicts.NEGLIGIBLE: "boosted OS-ELM is about as accurate as one plain ELM",
    verdicts.UNCLEAR: "we cannot tell whether boosted OS-ELM beats one plain ELM",
}


def describe_findings(
    results: pd.DataFrame, claims: pd.DataFrame, one_elm: pd.DataFrame, params: Parameters
) -> str:
    answers = first_reading(claims).groupby("id")["claim_verdict"].first()
    full, partly = ((answers == word).sum() for word in (verdicts.REPRODUCED, verdicts.PARTLY))
    sentences = [
        f"Of the paper's four claims, we reproduced {full} in full and {partly} in part.",
        _the_gap(results, params.level_margin),
        _boosting_against_one_elm(one_elm.iloc[0]),
        f"The figure shows one boosted model on {markdown_text(widest_gap(results)[0])}, "
        "computed in three ways that should all give the same line.",
    ]
    return " ".join(filter(None, sentences))


def _the_gap(results: pd.DataFrame, margin: float) -> str:
    name, L = case = widest_gap(results)
    standard, qr = (case_means(leads(results, m, BATCH))[case] for m in (ONLINE, ONLINE_QR))
    if standard >= -margin:
        return f"Boosted OS-ELM is never more than {_points(margin)} behind boosted ELM on average."
    behind = (
        f"As in the paper, boosted OS-ELM can fall behind boosted ELM: with {L} hidden units, it "
        f"is {-standard:.1f} percentage points less accurate on the data set {markdown_text(name)}."
    )
    if L > results.loc[results["dataset"] == name, "n_train"].min():
        return f"{behind} That data set has too few rows for the inverse that OS-ELM needs."
    stable = "A *QR update* solves the same equations in a more stable way"
    if abs(qr) >= margin:
        return f"{behind} {stable}, and still leaves a gap of {abs(qr):.1f} points."
    cause = "**This gap is rounding error in the standard update of OS-ELM.**"
    return f"{behind} {cause} {stable}, and reduces the gap to {abs(qr):.1f} points."


def _boosting_against_one_elm(part: pd.Series) -> str:
    if part["verdict"] == verdicts.NOT_RUN:
        return ""
    count = len(part["evidence"].sets)
    return (
        f"On {count} new data set{'s' * (count > 1)}, {AGAINST_ONE_ELM[part['verdict']]}: "
        f"its accuracy is typically {gap(part['estimate'])}."
    )


def describe_learners(results: pd.DataFrame, kind: str, reading: str = "weighted") -> str:
    """`kind` is the weak learner: "OS-ELM" or "ELM"."""
    means = case_means(leads(results, f"Boosted {kind}", f"weak {kind}s", reading))
    return (
        f"Boosted {kind} is more accurate than its weak learners in {(means > 1e-9).sum()} of "
        f"{len(means)} cases. On average over all cases, its accuracy is {gap(means.mean())}."
    )


def describe_gaps(results: pd.DataFrame, params: Parameters) -> str:
    gaps, margin = leads(results, ONLINE, BATCH), params.level_margin
    means, splits_behind = case_means(gaps), (gaps < 0).groupby("dataset").sum()
    lines = [
        f"\n- On {markdown_text(name)} at L = {L}, its mean accuracy is {gap(mean)}. It is behind "
        f"on {splits_behind.loc[name, L]} of {params.splits} splits."
        for (name, L), mean in means[means < -margin].items()
    ]
    return (
        f"The two methods are within {_points(margin)} of each other in "
        f"{(means.abs() <= margin).sum()} of {len(means)} cases. Boosted OS-ELM is further "
        f"behind than that in {len(lines)} of the {len(means)}.\n{''.join(lines)}"
    )


def describe_second_study(results: pd.DataFrame, claims: pd.DataFrame, params: Parameters) -> str:
    """A list, with an item for each comparison that was run."""
    (learners,), (fewer, lead), (level,), (worse,) = (
        [part for _, part in parts_of(claims, f"boost-{number}").iterrows()]
        for number in (1, 2, 3, 4)
    )
    lines = []
    if _was_run(learners):
        lines.append(
            f"**Claim 1.** Boosted OS-ELM beats its weak learners on {_count(learners)}. "
            f"Its accuracy is typically {gap(learners['estimate'])}."
        )
    if _was_run(fewer):
        batch = gain_from_fewer(results, BATCH, params)[1].groupby("dataset").mean().dropna()
        lines.append(
            f"**Claim 2, the rise.** With {params.small_sizes[-1]} hidden units, its accuracy is "
            f"typically {gap(fewer['estimate'])} than with {params.middle_sizes[-1]}. For "
            f"boosted ELM, the same difference is {hodges_lehmann(batch)[0]:+z.1f} points."
        )
    if _was_run(lead):
        lines.append(
            "**Claim 2, the lead.** With few hidden units, it is more than "
            f"{_points(params.level_margin)} ahead of boosted ELM on {_count(lead)}."
        )
    if _was_run(level):
        lines.append(
            f"**Claim 3.** With many hidden units, it is within {_points(params.level_margin)} "
            f"of boosted ELM on {_count(level)}."
        )
    if _was_run(worse):
        lines.append(
            f"**Claim 4.** With {params.large_sizes[0]} hidden units or more, it is over "
            f"{_points(-worse['claimed_below'])} behind boosted ELM on {_count(worse)}."
        )
    return "\n".join(f"- {line}" for line in lines) or "No data set had enough training rows."


def describe_one_elm(results: pd.DataFrame, metric: str) -> str:
    gains = leads(results, BATCH, "ELM", metric=metric).mean()
    first, last = gains.index[[0, -1]]
    text = (
        f"At L = {first}, the {METRICS[metric]} of boosted ELM is on average {gap(gains[first])} "
        "than that of one ELM."
    )
    return text if first == last else f"{text} At L = {last}, it is {gap(gains[last])}."


def describe_one_elm_in_general(one_elm: pd.DataFrame) -> str:
    sentences = [
        f"{method} is more accurate than one ELM on {_count(part)}. Its accuracy is typically "
        f"{gap(part['estimate'])}{interval(part)}."
        for method, (_, part) in zip((ONLINE, BATCH), one_elm.iterrows(), strict=True)
        if _was_run(part)
    ]
    return " ".join(sentences) or "No data set had enough training rows."


def describe_all_vote(results: pd.DataFrame) -> str:
    literal = case_means(leads(results, f"{ONLINE}, all vote", f"{BATCH}, all vote"))
    ours = case_means(leads(results, ONLINE, BATCH))[literal.index]
    name, _ = case = ours.idxmin()
    return (
        f"On {markdown_text(name)}, with our rule, the accuracy of boosted OS-ELM is "
        f"{gap(ours[case])} than that of boosted ELM. When all learners vote, it is "
        f"{gap(literal[case])}."
    )


def describe_luck(results: pd.DataFrame) -> str:
    gaps = leads(results, BATCH_OTHER_LAYERS, BATCH).abs()
    return (
        f"Two runs of the same method differ by {gaps.mean(axis=None):.1f} points on average, and "
        f"by up to {gaps.max(axis=None):.1f} points."
    )


def _was_run(part: pd.Series) -> bool:
    return part["verdict"] != verdicts.NOT_RUN


def _count(part: pd.Series) -> str:
    return f"{part['sets_in_range']} data sets"


def _points(value: float) -> str:
    return f"{value:g} point{'s' * (value != 1)}"
