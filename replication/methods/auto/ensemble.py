"""AutoELM's two teams, and the stack that joins their members."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from replication.core.groups import Grouping, deal_folds
from replication.core.seeds import SEEDS
from replication.core.threads import gather
from replication.methods.auto.calibration import Stack
from replication.methods.auto.guide import Guide
from replication.methods.auto.members import Table
from replication.methods.auto.team import Member, fit_team
from replication.methods.auto.views import Views

PULL = 5  # of the members' weights towards each other


@dataclass(frozen=True)
class Ensemble:
    """Each half of the rows guides one team. A new row gets the mean of both teams.

    A training row's outputs come from the team whose guide never saw its label. So the choice of
    columns and units, however lucky, cannot flatter the outputs that the calibration rests on.
    """

    views: Views
    teams: list[list[Member]]
    stacks: list[Stack]  # for each way
    importances: np.ndarray

    @classmethod
    def fit(
        cls, X: np.ndarray, codes: np.ndarray, grouping: Grouping, random: np.random.RandomState
    ) -> tuple[Self, np.ndarray]:
        """With the left-out logits, as ways x rows x classes."""
        views = Views.learn(X)
        table = Table(views(X), codes, codes.max() + 1, grouping, grouping.shares(codes))
        halves, priors = deal_folds(codes, grouping.groups, 2, random), views.priors()
        if not halves.any():  # all rows are copies of one, so there is nothing to flatter
            halves = np.arange(len(X)) % 2
        generators = np.random.default_rng(random.randint(SEEDS)).spawn(2)

        def of_half(half: int) -> tuple[np.ndarray, list[Member], np.ndarray]:
            guide = Guide.learn(table, halves != half, priors, generators[half])
            return guide.importance, *fit_team(
                table, halves != half, guide, priors, generators[half]
            )

        found, teams, parts = zip(*gather(of_half, [0, 1]), strict=True)
        outputs = np.concatenate(parts, axis=2)[:, :, halves.argsort(kind="stable").argsort()]
        ways = list(zip(outputs, table.shares, strict=True))
        stacks = [_stack(own, codes, shares) for own, shares in ways]
        importances = np.bincount(views.columns, np.mean(found, axis=0), X.shape[1])
        logits = np.array([stack(own) for stack, own in zip(stacks, outputs, strict=True)])
        return cls(views, list(teams), stacks, importances), logits

    def __call__(self, X: np.ndarray, way: int) -> np.ndarray:
        Z = self.views(X)
        outputs = [[member(Z, way) for member in team] for team in self.teams]
        return self.stacks[way](np.mean(outputs, axis=0))


def _stack(outputs: np.ndarray, codes: np.ndarray, shares: np.ndarray) -> Stack:
    """Each member first gets its own best scale, so that equal weights are a fair start.

    Several classes need a gain each: one Newton step leaves a minority class's outputs too small.
    """
    scales = np.concatenate([Stack.fit(own[None], codes, shares).weights for own in outputs])
    scaled = outputs * scales[:, None, None]
    stack = Stack.fit(scaled, codes, shares, PULL, free_gains=outputs.shape[2] > 1)
    return stack._replace(weights=stack.weights * scales)
