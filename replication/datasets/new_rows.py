"""The first step of a saved pipeline: it reads new rows as the training file was read."""

import warnings
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, OneToOneFeatureMixin
from sklearn.utils.validation import check_is_fitted

from replication.datasets.columns import Conventions
from replication.datasets.names import column_key, match
from replication.datasets.tables import apply_types, learn_types
from replication.frames import GivesPandas, as_pandas
from replication.storage import Stamped
from replication.wording import counted, listed

SELDOM = 0.05  # a column with a smaller share of gaps teaches the model little about them
MANY_ROWS = 10  # that do not all lack such a cell by chance
FAR = 10  # widths of the training range


class MatchColumns(Stamped, OneToOneFeatureMixin, GivesPandas, BaseEstimator):
    """Read new rows in the same way as the training table, as a pipeline's first step.

    It finds the training columns by name, in any order and letter case, and ignores all other
    columns. The cells may be text, as `read_rows` gives them.

    Parameters
    ----------
    conventions : optional
        How the training file wrote its numbers: its decimal mark, its units and its `numeric`
        columns. `replicate fit` sets this. By default they are learned from the table given to
        `fit`, which no longer shows the units and the `numeric` columns of its file.

    Attributes
    ----------
    feature_names_in_ : ndarray
        The names of the training columns.
    categories_ : dict
        The known values of each nominal column.
    """

    def __init__(self, conventions: Conventions | None = None) -> None:
        self.conventions = conventions

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Learn the names, types and ranges of the training columns.

        Parameters
        ----------
        X : DataFrame
            The training features.
        y : ignored
            It is there for scikit-learn's pipelines.
        """
        X = _frame(X)
        self.feature_names_in_ = X.columns.to_numpy(dtype=object)
        self.n_features_in_ = X.shape[1]
        flags = dict.fromkeys(X.select_dtypes("bool"), "category")  # a file spells them as words
        self.categories_, learned = learn_types(X.astype(flags) if flags else X)
        self.conventions_ = self.conventions or learned
        typed = self._typed(X)
        numbers = self._numbers(typed)
        whole = numbers.columns[~(np.floor(values := numbers.to_numpy()) < values).any(axis=0)]
        self.conventions_ = replace(self.conventions_, whole=whole.tolist())
        self.missing_shares_ = typed.isna().mean().to_numpy()
        self.ranges_ = numbers.min().to_numpy(), numbers.max().to_numpy()
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """Give the training columns of new rows, with their training order and types.

        Parameters
        ----------
        X : DataFrame
            The new rows.

        Returns
        -------
        DataFrame

        Notes
        -----
        These are errors:

        - A column is absent, or is written with another unit, such as `lb` for `kg`.
        - A word stands among numbers, and the column was not named in `numeric`. You can name it
          either for the training file or in `read_rows`.
        - A number such as `1,250` occurs, and neither the new file nor the training column shows
          what its comma means. The message asks for `decimal`.
        - A column is empty in all of 10 rows or more, although under 5% of its training cells were
          empty.

        These give a warning:

        - A column is empty in any other case, unless its training cells were empty so often that
          this is likely.
        - A category does not occur in the training rows. It counts as none of the known values.
        - Most values of a column lie far outside its training range.
        """
        check_is_fitted(self)
        typed = self._typed(_frame(X))
        for name, known in self.categories_.items():
            if new := sorted({*typed[name].dtype.categories.tolist()}.difference(known)):
                warnings.warn(
                    f"Column {name!r} has {listed(new)}, which the training rows lack. Such a cell "
                    "counts as none of the known values.",
                    stacklevel=2,
                )
        self._warn_of_far_values(self._numbers(typed))
        self._check_empty_columns(typed)
        return typed

    def _numbers(self, typed: pd.DataFrame) -> pd.DataFrame:
        return typed.drop(columns=list(self.categories_)).astype(float)

    def _warn_of_far_values(self, numbers: pd.DataFrame) -> None:
        low, high = self.ranges_
        values, margin = numbers.to_numpy(), FAR * (high - low)
        far = ((values < low - margin) | (values > high + margin)) & (margin > 0)
        if (mostly := far.sum(axis=0) > len(far) / 2).any():
            warnings.warn(
                f"Most values of {listed(numbers.columns[mostly].tolist())} lie far outside the "
                "range of the training rows. Are they in another unit?",
                stacklevel=3,
            )

    def _check_empty_columns(self, typed: pd.DataFrame) -> None:
        empty, shares = typed.isna().to_numpy().all(axis=0), self.missing_shares_
        if len(typed) and (unlikely := empty & (shares ** len(typed) < 0.01)).any():
            problem = (
                f"The new data has no value for {listed(typed.columns[unlikely].tolist())} in its "
                f"{counted(len(typed), 'row')}, and the model relies on it. Fill it in, or fit a "
                "model without it, by naming it in ignore=."
            )
            if len(typed) >= MANY_ROWS and (shares[unlikely] < SELDOM).any():
                raise ValueError(problem)
            warnings.warn(problem, stacklevel=3)

    def _typed(self, X: pd.DataFrame) -> pd.DataFrame:
        names = self.feature_names_in_.tolist()
        found = match(names, X.columns.tolist(), column_key)
        if absent := [name for name in names if name not in found]:
            raise ValueError(f"The new rows lack {listed(absent)}; they have {listed([*X], 20)}.")
        table, options = X[[found[name] for name in names]], dict(X.attrs)
        if not table.columns.is_unique:
            twice = table.columns[table.columns.duplicated()][0]
            raise ValueError(f"The table has more than one column {twice!r}.")
        if "numeric" in options:
            options["numeric"] = [name for name in names if found[name] in options["numeric"]]
        table = table.set_axis(names, axis=1)
        return apply_types(table, self.categories_, self.conventions_, options)


def _frame(X: Any) -> pd.DataFrame:
    if not isinstance(X := as_pandas(X), pd.DataFrame):
        raise TypeError(f"Expected a DataFrame, as read_rows(path) gives; got {type(X).__name__}.")
    return X
