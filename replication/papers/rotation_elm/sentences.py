"""What each table and figure of notebook 04 shows, in sentences that are true of any run."""

import pandas as pd

from replication.papers.rotation_elm.controls import PAIR, control_means, overfitting_table
from replication.papers.rotation_elm.first_study import METHODS, TREES, FirstStudy, at_size
from replication.papers.rotation_elm.published import published_lead
from replication.papers.rotation_elm.tables import is_best
from replication.report.sentences import gap, interval, joined, parts_of
from replication.report.tables import Bold, Table, markdown_text
from replication.study.verdicts import NOT_RUN, REPRODUCED, growth_slopes
from replication.wording import counted

ACCURATE = ("more accurate", "less accurate")
NOTHING_PUBLISHED = "This run has no result that we can compare with these published numbers."


def against_published(numbers: pd.DataFrame) -> str:
    """`numbers` has the rows of the paper's Tables 2 and 3 that this run has too."""
    if numbers.empty:
        return NOTHING_PUBLISHED
    excess = numbers["mean"] - numbers["published"]
    ours, trees = (excess[numbers["method"].isin(names)].mean() for names in (["R-ELM-C"], TREES))
    return (
        f"Our accuracy is above the published one in {(excess > 0).sum()} of {len(excess)} cells. "
        f"On average, our R-ELM-C is {gap(ours, words=ACCURATE)} than the published R-ELM-C. "
        f"Our tree ensembles are {gap(trees, words=ACCURATE)} than the published ones."
    )


def about_best(first: FirstStudy) -> str:
    means = first.means()
    lead = (means["R-ELM-C"] - means[TREES].max(axis=1)).mean()
    return (
        f"In this run, R-ELM-C is the most accurate method on {wins(first)}, counting ties. "
        f"On average, it is {gap(lead, words=ACCURATE)} than each data set's best tree ensemble."
    )


def wins(first: FirstStudy) -> str:
    """As "2 of 7 data sets"."""
    best = is_best(first.means())["R-ELM-C"]
    return f"{best.sum()} of {counted(len(best), 'data set')}"


def about_members(first: FirstStudy) -> str:
    sizes = sorted({1, first.params.judged, first.params.max_members})
    means = [at_size(first.results, n)["R-ELM-C"].groupby("dataset").mean().mean() for n in sizes]
    steps = [
        f"{mean:.1f}% with {counted(n, 'member')}" for n, mean in zip(sizes, means, strict=True)
    ]
    return f"As a mean over the data sets, R-ELM-C's accuracy is {joined(steps)}."


def about_times(first: FirstStudy) -> str:
    few = first.timed_sizes[0]
    seconds = at_size(first.results, few, "seconds").dropna().groupby("dataset").mean()
    ratios = seconds.div(seconds["R-ELM-C"], axis=0).median().drop("R-ELM-C")
    each = joined(f"{ratio:.1f} for {method}" for method, ratio in ratios.items())
    return (
        f"We divide each method's time with {few} members by R-ELM-C's, so that a ratio above 1 "
        f"means that R-ELM-C is faster. The median ratio over the data sets is {each}."
    )


def about_forms(forms: pd.DataFrame) -> str:
    seconds = forms.pivot_table("seconds", "rows", "method")
    ratios = seconds["N x N"] / seconds["L x L"]
    return (
        rf"With {ratios.index[0]:,} rows, the $N \times N$ form takes {ratios.iloc[0]:.0f} times "
        rf"as long as the $L \times L$ form. With {ratios.index[-1]:,} rows, it takes "
        f"{ratios.iloc[-1]:.0f} times as long."
    )


def about_growth(growth: pd.DataFrame) -> str:
    return (
        f"On these logarithmic axes, the mean slope is {growth_slopes(growth).mean():.2f}. "
        "A slope of 1 means that twice the rows take twice the time."
    )


def about_floor(first: FirstStudy, floor: Table) -> str:
    """`floor` is from `floor_table`."""
    under = sum(isinstance(cell, Bold) for cell in floor.cells.to_numpy().flat)
    margins = first.means().sub(first.facts["largest class"], axis=0).stack()
    weak = [f"{method} on {name}" for name, method in margins.index[margins < 2]]
    return (
        f"Of these {len(floor.cells) * len(METHODS)} published accuracies, {under} are below the "
        f"share of the majority class. In this run, that is true of {(margins < 0).sum()} of our "
        f"{len(margins)} accuracies. Our results that fail to beat that share by 2 points are: "
        f"{joined(weak)}."
    )


def about_outside(outside: Table) -> str:
    """`outside` is from `outside_table`."""
    cells = outside.cells
    if cells.empty:
        return NOTHING_PUBLISHED
    elm, rof = ((cells[f"our {m}"] - cells[f"their {m}"]).mean() for m in ("ELM", "ROF"))
    return (
        f"On average, our ELM is {gap(elm, words=ACCURATE)} than theirs, and our ROF is "
        f"{gap(rof, words=ACCURATE)} than theirs."
    )


def about_claims(claims: pd.DataFrame) -> str:
    """The two claims of the first study whose numbers no earlier sentence gives."""
    lead, gains = parts_of(claims, "rot-2").iloc[0], parts_of(claims, "rot-3")
    text = (
        f"For rot-2, R-ELM-C is {gap(lead['estimate'], words=ACCURATE, digits=2)} than ELM"
        f"{interval(lead, 2)}. The paper's lead is {published_lead():.1f} points."
    )
    if (gains["verdict"] == NOT_RUN).any():
        return text
    rising = [m for m, found in zip(METHODS, gains["verdict"], strict=True) if found == REPRODUCED]
    return (
        f"{text} For rot-3, the methods that gain from more members on most data sets are: "
        f"{joined(rising)}."
    )


def about_second(claims: pd.DataFrame) -> str:
    """A list of R-ELM-C's leads in the second study."""
    parts = pd.concat([parts_of(claims, "rot-2"), parts_of(claims, "rot-1")])
    lines = [
        f"- {gap(part['estimate'], words=ACCURATE, digits=2)} than {name}{interval(part, 2)}"
        for name, (_, part) in zip(["ELM", *TREES], parts.iterrows(), strict=True)
    ]
    return "\n".join(["On a typical new data set of this run, R-ELM-C is:", "", *lines])


def about_controls(first: FirstStudy, controls: pd.DataFrame) -> str:
    means = control_means(first, controls).mean()
    vote, rotation = means["ELM"] - means["one ELM"], means["R-ELM-C"] - means["ELM"]
    wide = means["tuned wide ELM"] - means["R-ELM-C"]
    return (
        f"As a mean over the data sets, the vote is {gap(vote, words=ACCURATE)} than one ELM. "
        f"Rotation then makes the vote {gap(rotation, words=ACCURATE)}. "
        f"The tuned wide ELM is {gap(wide, words=ACCURATE)} than R-ELM-C."
    )


def about_unseen(first: FirstStudy) -> str:
    changes = (first.means("unseen_accuracy") - first.means())[PAIR].dropna()
    if changes.empty:
        return "In this run, no data set has unseen test rows."
    name = changes["ROF"].abs().idxmax()
    rof, ours = changes.loc[name]
    return (
        f"ROF's accuracy changes most on {markdown_text(name)}, where it is {gap(rof)} on the "
        f"unseen rows than on all rows. R-ELM-C's accuracy there is {gap(ours)}."
    )


def about_overfitting(first: FirstStudy) -> str:
    means = overfitting_table(first).cells.mean(numeric_only=True)
    lead = means["R-ELM-C: test"] - means["ROF: test"]
    return (
        f"As a mean over the data sets, the gap is {means['ROF: gap']:z.1f} points for ROF and "
        f"{means['R-ELM-C: gap']:z.1f} points for R-ELM-C. On the test rows, R-ELM-C is "
        f"{gap(lead, words=ACCURATE)} than ROF."
    )
