"""What the results of notebook 01 show, in sentences that are true under any parameters."""

import pandas as pd

from replication.papers.csd_elm.claims import WEIGHTED, main_parts
from replication.papers.csd_elm.measurements import FORMS_N_HIDDEN
from replication.papers.csd_elm.tuning import (
    IN_TRAINING,
    METRICS,
    ON_TEST,
    dataset_means,
    deviations,
    optimism,
    points,
)
from replication.report.sentences import gap, interval, joined, parts_of
from replication.report.tables import markdown_text
from replication.study.reproduction import lead_of
from replication.study.splits import by_split
from replication.study.verdicts import FAILS, HOLDS, NEGLIGIBLE, NOT_RUN, PARTLY
from replication.wording import counted


def findings_text(general: pd.DataFrame) -> str:
    by_class, by_row = main_parts(general)
    tested = counted(len(by_class["evidence"].sets), "new data set")
    over_ccr = parts_of(general, "csd-4")["estimate"].iloc[1]
    return (
        f"**{_helps(by_class, 'class weights')}** "
        f"On {tested}, an ELM with class weights (WELM) typically has a "
        f"G-mean that is {gap(by_class['estimate'], 'percentage points')} than a plain ELM's.\n\n"
        f"**{_helps(by_row, "the paper's weights for single rows")}** "
        f"CSD-ELM's G-mean is typically {gap(by_row['estimate'])} than WELM's. "
        f"It is {gap(over_ccr)} than that of the other baseline, CCR-ELM.\n\n"
        "In the figure, each dot is one data set, and a dot to the right of zero is a gain."
    )


def confusion_text(counts: pd.DataFrame) -> str:
    totals = counts.groupby(["method", "truth"])[["called rare", "called common"]].sum()
    found, size = totals["called rare"], totals.sum(axis=1)
    return " ".join(
        f"{method} finds {found[method, 'rare']} of the {size[method, 'rare']} minority rows, "
        f"and wrongly flags {found[method, 'common']} of the majority rows."
        for method in ["ELM", "CSD-ELM"]
    )


def scores_text(results: pd.DataFrame, metric: str) -> str:
    """What one part of Table 4 shows."""
    means = _means(results, ON_TEST, metric)
    best = means.index[means.round(1) == means.round(1).max()]
    return (
        f"When we tune on the test folds, the mean {METRICS[metric]} over the data sets is highest "
        f"for {joined(best)}. "
        f"WELM's mean is {gap(means['WELM'] - means['ELM'])} than ELM's. "
        f"CSD-ELM's mean is {gap(means['CSD-ELM'] - means['WELM'])} than WELM's."
    )


def accuracy_text(results: pd.DataFrame) -> str:
    """The accuracy of the model that is tuned for G-mean, which Table 4c does not show."""
    rows = results[(results["protocol"] == ON_TEST) & (results["tuned_for"] == "gmean")]
    for_gmean = dataset_means(100 * by_split(rows, "accuracy")).mean()["CSD-ELM"]
    for_accuracy = _means(results, ON_TEST, "accuracy")["CSD-ELM"]
    return (
        "Table 4c shows models that are tuned for accuracy, and a model that is tuned for G-mean "
        f"can lose more. CSD-ELM's mean accuracy is {for_accuracy:.1f}% with the best settings for "
        f"accuracy, and {for_gmean:.1f}% with the best settings for G-mean."
    )


def stability_text(results: pd.DataFrame) -> str:
    def least_stable(protocol: str) -> str:
        excess = lead_of("CCR-ELM")(deviations(results, protocol)[WEIGHTED]).round(6)
        return f"{(excess > 0).sum()} of {len(excess)}"

    return (
        "When we tune on the test folds, CCR-ELM varies more than both WELM and CSD-ELM on "
        f"{least_stable(ON_TEST)} data sets. When we tune in training, it does so on "
        f"{least_stable(IN_TRAINING)}."
    )


def times_text(timing: pd.DataFrame, forms: pd.DataFrame) -> str:
    times = dataset_means(by_split(timing, "seconds"))
    ratio = (times["CSD-ELM"] / times["WELM"]).median()
    medians = forms.pivot_table("seconds", "rows", "form", aggfunc="median")
    right = (medians["N x N"] < medians["L x L"]) == (medians.index <= FORMS_N_HIDDEN)
    return (
        f"On the median data set, CSD-ELM takes {ratio:.1f} times as long as WELM. "
        f"The paper's rule picks the faster form at {right.sum()} of the {len(right)} sizes."
    )


def forms_text(forms: pd.DataFrame) -> str:
    agree = "agree" if forms["gap"].max() < 1e-9 else "do not agree"
    return f"The output weights from the two forms {agree} to within $10^{{-9}}$."


def claims_text(claims: pd.DataFrame) -> str:
    """The counts behind claims 1 to 5, under the first reading."""

    def counts(id: str) -> str:
        found = zip(WEIGHTED, parts_of(claims, id)["sets_in_range"], strict=True)
        first, *others = (f"{count} data sets for {method}" for method, count in found)
        return joined([first, *(text.replace(" data sets", "") for text in others)])

    def excess(name: str, part: pd.Series) -> str:
        if part["verdict"] == NOT_RUN:
            return f"This run does not include {name}."
        return (
            f"On {name}, CCR-ELM's standard deviation is {gap(part['estimate'], digits=2)} than "
            f"the larger of WELM's and CSD-ELM's{interval(part, 2)}."
        )

    gmean, f1 = parts_of(claims, "csd-4")["sets_in_range"]
    glass, yeast = (part for _, part in parts_of(claims, "csd-5").iterrows())
    found = {
        "csd-1": f"G-mean is higher than ELM's on {counts('csd-1')}.",
        "csd-2": f"F1 is higher than ELM's on {counts('csd-2')}.",
        "csd-3": f"Accuracy rises only a little, or falls, on {counts('csd-3')}.",
        "csd-4": f"CSD-ELM has the best G-mean on {gmean} data sets, and the best F1 on {f1}.",
        "csd-5": f"{excess('glass5', glass)} {excess('yeast6', yeast)}",
    }
    verdicts = claims.groupby("id")["claim_verdict"].first().replace(PARTLY, "reproduced in part")
    return "\n".join(f"- **Claim {id[-1]}: {verdicts[id]}.** {text}" for id, text in found.items())


def second_text(general: pd.DataFrame) -> str:
    def typical(id: str, place: int) -> str:
        return gap(parts_of(general, id)["estimate"].iloc[place])

    return (
        "On a typical new data set, the differences are these:\n\n"
        f"- **WELM against ELM.** G-mean is {typical('csd-1', 0)}, F1 is {typical('csd-2', 0)}, "
        f"and accuracy is {typical('csd-3', 0)}.\n"
        f"- **CSD-ELM against WELM.** G-mean is {typical('csd-4', 0)}, and F1 is "
        f"{typical('csd-4', 2)}.\n"
        f"- **CSD-ELM against CCR-ELM.** G-mean is {typical('csd-4', 1)}, and F1 is "
        f"{typical('csd-4', 3)}."
    )


def ablation_text(ablation: pd.DataFrame, results: pd.DataFrame) -> str:
    means = pd.concat([_means(frame, IN_TRAINING, "gmean") for frame in (results, ablation)])
    change = means - means["CSD-ELM"]
    return (
        f"With the class factor alone, the mean G-mean is {gap(change['class alone'])} than "
        f"CSD-ELM's. With the cluster factor alone it is {gap(change['cluster alone'])}, and with "
        f"the distance factor alone it is {gap(change['distance alone'])}.\n\n"
        "The variant *class alone* is WELM with every $C$ in the grid multiplied by $N$. Its mean "
        f"G-mean is {gap(means['class alone'] - means['WELM'])} than WELM's, which shows how far "
        "a change of grid can move a score."
    )


def optimism_text(results: pd.DataFrame) -> str:
    gains = dataset_means(optimism(results, "gmean")).mean(axis=1)
    weighted = _means(results, ON_TEST, "gmean")[WEIGHTED]
    return (
        f"When we tune on the test folds, G-mean is on average {gap(gains.mean())} than when we "
        f"tune in training. On {markdown_text(gains.abs().idxmax())}, where the effect is "
        f"largest, it is {gap(gains[gains.abs().idxmax()])}. For comparison, the mean G-means of "
        f"the three weighted methods lie within {weighted.max() - weighted.min():.1f} points of "
        "each other when we tune on the test folds."
    )


def bundle_text(bundle: pd.DataFrame | None) -> str:
    if bundle is None:
        return "This run leaves out the repeat on all KEEL data sets."
    means = _means(bundle, IN_TRAINING, "gmean")
    return (
        f"On all {bundle['dataset'].nunique()} KEEL data sets, tuned in training, WELM's mean "
        f"G-mean is {gap(means['WELM'] - means['ELM'])} than ELM's. CSD-ELM's is "
        f"{gap(means['CSD-ELM'] - means['WELM'])} than WELM's. The scores on each data set are in "
        "`bundle_gmean.md`, `bundle_f1.md` and `bundle_accuracy.md`, in the run's folder."
    )


def _means(results: pd.DataFrame, protocol: str, metric: str) -> pd.Series:
    return dataset_means(points(results, protocol, metric)).mean()


def _helps(part: pd.Series, weights: str) -> str:
    """The verdict on whether some weights raise G-mean."""
    subject, nothing = weights.capitalize(), "bring no gain that matters"
    answers = {HOLDS: "help", NEGLIGIBLE: nothing, FAILS: nothing}
    if part["verdict"] in answers:
        return f"{subject} {answers[part['verdict']]}."
    return f"On the new data sets of this run, it is unclear whether {weights} help."
