"""The two answers for each of the papers' claims: scoreboard.csv, and the findings' tables."""

import pandas as pd

import full_runs
from full_runs import PAPERS, markdown_table
from replication.report.claims import answers
from replication.report.sentences import parts_of
from replication.report.tables import markdown_text
from replication.study import verdicts
from replication.study.verdicts import GENERALISATION, REPLICATION

# The size of each claim's effect. {0} is the claim's first part, {1} its second, and so on: in the
# second study, or in the first for a claim about time.
EFFECTS = {
    "csd-1": "G-mean changes by {0.estimate:+.1f} points with class weights (WELM), and by "
    "{2.estimate:+.1f} with CSD-ELM",
    "csd-2": "F1 changes by {0.estimate:+.1f} points with WELM, and by {2.estimate:+.1f} with "
    "CSD-ELM",
    "csd-3": "Accuracy changes by {0.estimate:+.1f} points with WELM, and by {2.estimate:+.1f} "
    "with CSD-ELM, when each is tuned for accuracy",
    "csd-4": "It differs from WELM by {0.estimate:+.1f} points of G-mean and {2.estimate:+.1f} of "
    "F1. It differs from CCR-ELM by {1.estimate:+.1f} and {3.estimate:+.1f}",
    "csd-5": "Its standard deviation between folds is {0.ratio:.2f} times WELM's",
    "csd-6": "It takes {0.median_set:.1f} times as long as the next slowest method",
    "fcm-1": "G-mean changes by {0.estimate:+.1f} points, F-measure by {1.estimate:+.1f} and AUC "
    "by {2.estimate:+.1f}",
    "fcm-2": "The best data set of each group gains {0.estimate:.0f} and {1.estimate:.0f} points "
    "of G-mean. Most gain far less",
    "fcm-3": "G-mean is {0.estimate:.1f} points higher with 15 clusters than with 3",
    "boost-1": "Its accuracy is {0.estimate:.1f} points higher than theirs",
    "boost-2": "It is {0.estimate:.1f} points more accurate with 50 hidden units than with 200. "
    "With few units, it differs from boosted ELM by only {1.estimate:+.1f} points",
    "boost-3": "They are within one point on {0.sets_in_range} data sets",
    "boost-4": "It is over 2 points behind on {0.sets_in_range} data sets",
    "rot-1": "The difference runs from {2.estimate:+.1f} points against RotBoost to "
    "{0.estimate:+.1f} against Bagging",
    "rot-2": "The difference is {0.estimate:.2f} points. The paper reports about 10",
    "rot-3": "R-ELM-C gains {0.estimate:.2f} points from 20 members to 80. The second study does "
    "not ask this of the other methods",
    "rot-4": "The rotation forest takes {2.median_set:.1f} times as long as R-ELM-C. The vote "
    "without rotation takes {4.median_set:.1f} times as long",
    "rot-5": "With 1,000 rows and 100 hidden units, its solve is {0.estimate:.0f} times as fast as "
    "the traditional one",
    "rot-6": "Its gap between training and test accuracy is {0.estimate:.1f} points smaller. The "
    "second study does not ask about stability",
    "jcp-1": "When 5% is asked for, the error differs from that by {0.estimate:+.1f} points",
    "jcp-2": "For 100 rows, it gives {3.estimate:.0f} labels fewer than the best baseline. Only "
    "the second study tunes the ELM and the SVMs",
    "jcp-3": "The SVM that refits for each row takes {1.median_set:.0f} times as long. The SVM "
    "that fits once is {2.inverse:.1f} times as fast",
    "jcp-4": "It takes {0.estimate:.1f} times as long as a plain ELM",
}
FOLDER = "../figures/full/"
ORDER = {
    REPLICATION: [verdicts.REPRODUCED, verdicts.PARTLY, verdicts.NOT_REPRODUCED],
    GENERALISATION: [
        verdicts.HOLDS,
        verdicts.PARTLY,
        verdicts.NEGLIGIBLE,
        verdicts.FAILS,
        verdicts.UNCLEAR,
    ],
}


def gather() -> pd.DataFrame:
    """The rows of scoreboard.csv."""
    tables = [
        answers(full_runs.comparisons(run, "claims")).reset_index().assign(paper=method)
        for run, method in PAPERS.items()
    ]
    return pd.concat(tables)[["id", "paper", "claim", REPLICATION, GENERALISATION]]


def published() -> pd.DataFrame:
    return pd.read_csv(full_runs.FULL / "scoreboard.csv", keep_default_na=False)


def scoreboard() -> str:
    """A section for each paper: a table with a row a claim, and what other readings give."""
    board, blocks = published(), []
    header = ["The paper's claim", "Did we see it?", "Does it hold in general?"]
    for run, method in PAPERS.items():
        rows = [
            [
                f"**{markdown_text(row.claim)}** ({row.id}).<br>"
                + _effect(run, "generalisation" if row.generalisation else "verdicts", row.id),
                _linked(row.replication, run, "verdicts"),
                _linked(row.generalisation, run, "generalisation") or "not asked",
            ]
            for row in board[board["paper"] == method].itertuples()
        ]
        blocks += [f"## {method}", f"[Read the notebook]({FOLDER}{run}/{run}.ipynb)."]
        blocks += [markdown_table(header, rows), *_other_readings(run)]
    return "\n\n".join(blocks)


def count(run: str) -> str:
    """A sentence of the README."""
    found = published().set_index("paper").loc[PAPERS[run], REPLICATION]
    whole, partly = ((found == word).sum() for word in ORDER[REPLICATION][:2])
    return f"Of its {len(found)} claims, we reproduced {whole} fully and {partly} in part."


def tally() -> str:
    board = published()
    on_time = board[GENERALISATION] == ""
    groups = {
        "Claims about quality: did we see what the paper saw?": (~on_time, REPLICATION),
        "The same claims: do they hold in general?": (~on_time, GENERALISATION),
        "Claims about time: did we see what the paper saw?": (on_time, REPLICATION),
    }
    rows = []
    for title, (members, question) in groups.items():
        counts = board.loc[members, question].value_counts()
        found = [
            f"{verdict}: **{counts[verdict]}**" for verdict in ORDER[question] if verdict in counts
        ]
        rows.append([title, str(members.sum()), ", ".join(found)])
    return markdown_table(["Question", "Claims", "Answers"], rows)


def _other_readings(run: str) -> list[str]:
    parts = pd.concat(full_runs.comparisons(run, name) for name in full_runs.verdict_tables(run))
    wholes = parts[parts["id"].isin(EFFECTS)].drop_duplicates(["id", "question", "reading"])
    first = wholes.groupby(["id", "question"])["claim_verdict"].transform("first")
    others = wholes[wholes["claim_verdict"] != first].sort_values("id", kind="stable")
    lines = [
        f'- {row.id}, under the reading "{row.reading}": {row.claim_verdict}.'
        for row in others.itertuples()
    ]
    start = "These answers change if we read the paper differently, or change the experiment:"
    return [start, "\n".join(lines)] if lines else []


def _linked(verdict: str, run: str, table: str) -> str:
    return verdict and f"[{verdict}]({FOLDER}{run}/{table}.md)"


def _effect(run: str, table: str, id: str) -> str:
    parts = parts_of(full_runs.comparisons(run, table), id)
    parts = parts.assign(ratio=2 ** parts["estimate"], inverse=1 / parts.get("median_set", 1))
    return f"{EFFECTS[id].format(*parts.itertuples())}."
