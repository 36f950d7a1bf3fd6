"""From a table with text and gaps to a matrix of numbers."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder


def make_encoder() -> Pipeline:
    """A transformer that one-hot encodes nominal columns and fills in missing cells.

    A missing number becomes the training rows' median, a missing category their commonest. A
    category that they lack gets no column, and encodes as all zeros.
    """
    numbers = SimpleImputer(strategy="median", keep_empty_features=True)
    categories = make_pipeline(
        FunctionTransformer(_as_text, feature_names_out="one-to-one"),
        SimpleImputer(strategy="most_frequent", keep_empty_features=True),
        OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    columns = ColumnTransformer(
        [
            ("numbers", numbers, make_column_selector(dtype_include=["number", "bool"])),
            ("categories", categories, make_column_selector(dtype_exclude=["number", "bool"])),
        ],
        verbose_feature_names_out=False,
    )
    return make_pipeline(FunctionTransformer(_as_frame, feature_names_out="one-to-one"), columns)


def _as_frame(X: pd.DataFrame | np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X).infer_objects()


def _as_text(X: pd.DataFrame) -> pd.DataFrame:
    """Plain strings, with NaN for each of pandas' kinds of missing cell."""
    return X.astype(str).astype(object).where(X.notna(), np.nan)
