"""What the results of a run show, in sentences that are true under any parameters."""

from collections.abc import Mapping

import pandas as pd

from replication.papers.conformal_elm.results import (
    AS_RUN,
    BASELINES,
    EXACT,
    JCP,
    ONLY_ELM_TUNED,
    PER_CLASS,
    SMOOTHED,
    TUNED,
    Reading,
    in_words,
    means,
    points,
    size_ranks,
)
from replication.report.sentences import gap, interval, joined, parts_of
from replication.study.splits import by_split
from replication.wording import counted

PLACES = ["first", "second", "third", "fourth", "last"]


def findings_text(
    first: pd.DataFrame, second: pd.DataFrame, fits: pd.DataFrame, epsilon: float
) -> str:
    old, new = means(first, epsilon), means(second, epsilon)
    before, after = _place(first, epsilon), _place(second, epsilon)
    agree = "agree" if (before == "first") == (after == "first") else "disagree"
    return (
        f"We asked ELM-JCP for an error rate of {100 * epsilon:g}%, and got "
        f"{old['error'][JCP]:.1%} in the first study ({_data_sets(first)}) and "
        f"{new['error'][JCP]:.1%} in the second ({_data_sets(second, 'new ')}). "
        f"Its training took {_cost(fits):.1f} times as long as that of a plain ELM.\n\n"
        f"The two studies {agree} on whether its prediction sets are the smallest of five methods. "
        f"It ranks {before} in the first study, which tunes no method. It ranks {after} in the "
        "second study, which tunes the ELM and the support vector machines.\n\n"
        "The promise covers all rows together, and not each class. In the second study, the mean "
        f"error on a data set's smallest class was {new['rare_error'][JCP]:.1%}. It was "
        f"{new['rare_error'][PER_CLASS]:.1%} when we calibrated each class on its own, so that "
        "each class had its own threshold. In the figure, a bar above the dotted line means more "
        "errors than we asked for."
    )


def error_curve_text(curves: pd.DataFrame) -> str:
    errors = curves.pivot(index="epsilon", columns="split", values="error")
    gaps = 100 * errors.sub(errors.index.to_series(), axis=0)
    return (
        f"The mean of the splits stays within {gaps.mean(axis=1).abs().max():.1f} percentage "
        f"points of the diagonal. The single split is up to {gaps[0].abs().max():.1f} points away."
    )


def size_curve_text(curves: pd.DataFrame) -> str:
    sizes = curves.groupby("epsilon")["size"].mean()
    return f"In this run, the mean size has fallen to one label at ε = {sizes.le(1).idxmax():g}."


def error_text(first: pd.DataFrame, epsilon: float) -> str:
    errors = points(first, "error", epsilon)[JCP].groupby("dataset").mean()
    return (
        f"When we ask for {100 * epsilon:g}%, the mean error is {errors.mean():.1f}%. "
        f"The highest error of a data set is {errors.max():.1f}%, on {joined([errors.idxmax()])}."
    )


def size_text(results: pd.DataFrame, epsilon: float) -> str:
    sizes, ranks = means(results, epsilon)["size"], size_ranks(results, epsilon)
    best, wins = sizes[BASELINES].idxmin(), ranks[JCP].eq(ranks.min(axis=1)).sum()
    return (
        f"At ε = {epsilon}, ELM-JCP comes {_place(results, epsilon)} of the five methods in mean "
        f"rank. Its prediction sets are the smallest on {wins} of {_data_sets(results)}. They hold "
        f"{sizes[JCP]:.2f} labels on average. The baseline with the fewest labels is the "
        f"{in_words(best)}, with {sizes[best]:.2f}."
    )


def all_errors_text(first: pd.DataFrame, epsilon: float) -> str:
    errors = means(first, epsilon)["error"]
    return f"At ε = {epsilon}, all five errors lie between {_span(errors)}."


def time_text(first: pd.DataFrame) -> str:
    seconds = first.groupby(["dataset", "method"])["total_seconds"].mean().unstack()
    lines = ["Compared with ELM-JCP, as a median over the data sets:\n"]
    for name, ratio in seconds[BASELINES].div(seconds[JCP], axis=0).median().items():
        speed = f"takes {ratio:.1f} times as long"
        speed = speed if ratio >= 1 else f"is {1 / ratio:.1f} times as fast"
        lines.append(f"- The {in_words(name)} {speed}.")
    return "\n".join(lines)


def cost_text(fits: pd.DataFrame, growth: pd.DataFrame) -> str:
    most_rows = growth["rows"].max()
    return (
        f"On the data sets, training ELM-JCP takes {_cost(fits):.1f} times as long as training a "
        f"plain ELM. On {most_rows:,} generated rows, it takes "
        f"{_cost(growth[growth['rows'] == most_rows]):.1f} times as long."
    )


def second_study_text(second: pd.DataFrame, verdicts: pd.DataFrame, epsilon: float) -> str:
    parts = parts_of(verdicts, "jcp-2").set_axis(BASELINES)
    closest = parts["estimate"].idxmin()
    lead = gap(parts["estimate"][closest], "labels", ("more", "fewer"))
    return (
        f"On the new data sets, we ask for an error of {100 * epsilon:g}% and get "
        f"{means(second, epsilon)['error'][JCP]:.1%}. In set size, ELM-JCP comes "
        f"{_place(second, epsilon)} of the five methods in mean rank. The strongest baseline is "
        f"the {in_words(closest)}. For 100 test rows, it typically gives {lead} than "
        f"ELM-JCP{interval(parts.loc[closest])}."
    )


def calibration_text(results: pd.DataFrame, epsilon: float, where: str) -> str:
    found = means(results, epsilon)
    errors, sizes = found["rare_error"], found["size"]
    return (
        f"{where}, ELM-JCP misses {errors[JCP]:.1%} of the smallest class. Calibrated per class, "
        f"it misses {errors[PER_CLASS]:.1%}. The mean size of a prediction set goes from "
        f"{sizes[JCP]:.2f} to {sizes[PER_CLASS]:.2f} labels."
    )


def baseline_classes_text(second: pd.DataFrame, epsilon: float) -> str:
    errors = means(second, epsilon)["rare_error"][BASELINES]
    return (
        "The four baselines also calibrate all classes together. They miss between "
        f"{_span(errors)} of the smallest class."
    )


def exact_text(results: pd.DataFrame, epsilon: float) -> str:
    exact, jackknife = (means(results, epsilon).loc[method] for method in (EXACT, JCP))
    return (
        f"At ε = {epsilon}, ELM-TCP has an error of {exact['error']:.1%} with {exact['size']:.2f} "
        f"labels in a prediction set. ELM-JCP has {jackknife['error']:.1%} with "
        f"{jackknife['size']:.2f} labels. ELM-TCP takes "
        f"{exact['total_seconds'] / jackknife['total_seconds']:.1f} times as long as ELM-JCP."
    )


def stress_text(stressed: pd.DataFrame) -> str:
    errors = stressed.groupby(["penalty", "method", "n_hidden"])["error"].mean()
    return " ".join(
        f"With {penalty}, the highest error is {errors[penalty, JCP].max():.1%} for ELM-JCP and "
        f"{errors[penalty, EXACT].max():.1%} for ELM-TCP."
        for penalty in stressed["penalty"].unique()
    )


def controls_text(results: pd.DataFrame, epsilon: float) -> str:
    sizes = means(results, epsilon)["size"]
    return (
        f"ELM-JCP had {sizes[JCP]:.2f} labels in a prediction set in Table 2. With smoothing it "
        f"has {sizes[SMOOTHED]:.2f}, and with a tuned penalty as well it has {sizes[TUNED]:.2f}. "
        f"Tuning takes the inductive SVM from {sizes['SVM-ICP']:.2f} to "
        f"{sizes['tuned SVM-ICP']:.2f} labels. The inductive ELM has {sizes['ELM-ICP']:.2f}."
    )


def readings_text(readings: Mapping[str, Reading], epsilon: float) -> str:
    places = {n: _place(results, epsilon, method) for n, (method, results) in readings.items()}
    return (
        f"At ε = {epsilon}, ELM-JCP comes {places[AS_RUN]} as we ran the experiment, and "
        f"{places[ONLY_ELM_TUNED]} when it alone is tuned. It comes first under "
        f"{[*places.values()].count('first')} of the {len(places)} readings."
    )


def _place(results: pd.DataFrame, epsilon: float, method: str = JCP) -> str:
    """In mean rank. A tie takes the better place, as in the verdicts."""
    ranks = size_ranks(results, epsilon, method).mean()
    return PLACES[(ranks < ranks[JCP]).sum()]


def _cost(timed: pd.DataFrame) -> float:
    """ELM-JCP's training time in plain ELM fits, averaged over the data sets."""
    seconds = by_split(timed, "seconds").groupby("dataset").mean()
    return (seconds[JCP] / seconds["ELM"]).mean()


def _data_sets(results: pd.DataFrame, kind: str = "") -> str:
    return counted(results["dataset"].nunique(), f"{kind}data set")


def _span(shares: pd.Series) -> str:
    return f"{shares.min():.1%} and {shares.max():.1%}"
