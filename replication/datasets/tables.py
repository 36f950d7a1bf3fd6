"""A DataFrame's columns as numbers and categories: learned from training rows, applied to new."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype, is_string_dtype

from replication.datasets.cells import MISSING, folded, parse
from replication.datasets.columns import EMPTY, Column, Conventions, Marks, StrayWordError
from replication.datasets.names import match
from replication.datasets.plain import NUMBER_OBJECTS, plain_numbers

MANY_VALUES = 50  # text with more values, and a new one in most rows, is no set of categories

Categories = Mapping[Any, list[str]]  # of each nominal column


def learn_types(X: pd.DataFrame) -> tuple[Categories, Conventions]:
    """The dtype `category` declares a column nominal. Other text is typed as a file's is."""
    categories, numbers = {}, {}
    for name in _not_numbers(X):
        if infer_dtype(X[name]) in NUMBER_OBJECTS:
            continue
        column, declared = _column(X[name]), X[name].dtype == "category"
        if column.is_numeric and not declared:
            numbers[name] = column
            continue
        if not declared and column.n_values > max(MANY_VALUES, X[name].count() / 2):
            raise ValueError(
                f"Column {name!r} has {column.n_values} different texts in {len(X)} rows, such as "
                f"{X[name].dropna().iloc[0]!r}: identifiers, dates or misread numbers? Drop it, "
                "turn it into numbers, or declare it nominal with astype('category')."
            )
        names = column.as_written() if declared else column.spellings([], ask=False)
        categories[name] = sorted(set(names.values()))
    # An empty column teaches nothing, so whatever new rows hold there does no harm.
    empty = X.columns[X.isna().all()].tolist() + [n for n in numbers if numbers[n].is_empty]
    marks = Marks.of((column.mark for column in numbers.values()), ".")
    return categories, Conventions.of(numbers, marks, empty)


def apply_types(
    X: pd.DataFrame, categories: Categories, conventions: Conventions, options: Mapping[str, Any]
) -> pd.DataFrame:
    """An unknown category stays as it is. `options` are those that `read_rows` was given."""
    others = {name: dtype for name, dtype in _not_numbers(X).items() if name not in categories}
    if not others and not categories:
        return X
    texts = [name for name, dtype in others.items() if is_string_dtype(dtype)]
    plain, pointed, proof = plain_numbers(X[[n for n in texts if n not in conventions.units]])
    written = {name: _column(X[name]) for name in others if name not in plain}
    trained, typed = conventions.marks, {}
    proofs = {proof, *(column.mark for column in written.values())} - {None}
    proofs = proofs or {options.get("proof")}
    marks = Marks(options["decimal"]) if options.get("decimal") else Marks.of(proofs, None)
    if marks.settled != ".":  # so a point may stand between thousands
        written |= {name: _column(X[name]) for name in pointed}
        plain = plain.drop(columns=pointed)
    for name, column in written.items():
        own = marks
        if not any(proofs) and not marks.settled:
            # 1.250 has thousands, or decimals, only if the training rows wrote this column so.
            mark = trained.settled or trained.implied
            with_decimals = Marks(None, None if name in conventions.whole else mark)
            own = Marks(mark) if name in conventions.grouped else with_decimals
        lenient = name in conventions.lenient or name in options.get("numeric", ())
        _check_unit(column, conventions.units.get(name, ""))
        try:
            typed[name] = column.numbers(own, [], lenient)
        except StrayWordError as error:
            advice = "Make such cells NaN, or declare the column nominal with astype('category')."
            if options:
                advice = (
                    "Correct the file, or name the column in numeric= to count them as missing."
                )
            raise ValueError(f"{error} {advice}") from None
    for name, known in categories.items():
        typed[name] = _categories(X[name], known)
    parts = [X.drop(columns=[*others, *categories]), plain, pd.DataFrame(typed, X.index)]
    return pd.concat(parts, axis=1)[X.columns]


def _not_numbers(X: pd.DataFrame) -> dict[Any, Any]:
    """Those columns' types, by name."""
    types = zip(X.columns.tolist(), X.dtypes.tolist(), strict=True)
    return {name: dtype for name, dtype in types if dtype.kind not in "fiub"}


def _column(cells: pd.Series) -> Column:
    if cells.dtype.kind in "mMc" or isinstance(cells.dtype, pd.PeriodDtype):
        kind = "complex numbers" if cells.dtype.kind == "c" else "dates or durations"
        raise ValueError(f"Column {cells.name!r} holds {kind}. Turn them into plain numbers first.")
    try:
        return Column(cells, {""} if cells.dtype == "category" else MISSING)
    except TypeError as error:
        raise ValueError(f"Column {cells.name!r} holds lists or the like ({error}).") from None


def _check_unit(column: Column, unit: str) -> None:
    # 71 among kilograms is 71 kg, but 0.55 among percentages is anyone's guess.
    is_amounts = column.is_numeric and not column.is_empty
    if is_amounts and column.unit != unit and (column.unit or unit == "%"):
        raise ValueError(
            f"Column {column.name!r} is in {column.unit or 'no unit'}, but in the training rows in "
            f"{unit or 'no unit'}. Write it as the training table has it."
        )


def _categories(cells: pd.Series, known: list[str]) -> pd.Categorical:
    was_number = cells.dtype.kind in "fiu"

    def key(text: str) -> object:
        """pandas and spreadsheets turn the code 01 into 1. As text, 250.10 is not 250.1."""
        number = parse(text, ".")
        return number if number is not None and (was_number or number % 1 == 0) else folded(text)

    column = _column(cells if cells.dtype.kind == "O" else cells.astype(object))
    names = {"": EMPTY} if EMPTY in known else {}
    return column.categories(column.as_written() | names | match(column.counts, known, key))
