"""New rows, each with a pipeline's answers beside it."""

import pandas as pd
from sklearn.pipeline import Pipeline

SIGNIFICANCE = 0.05


def label_rows(
    pipeline: Pipeline, rows: pd.DataFrame, significance: float | None = None
) -> pd.DataFrame:
    """Label new rows with a fitted pipeline, as `replicate predict` does.

    Parameters
    ----------
    pipeline : Pipeline
        A fitted pipeline that ends in a classifier, such as the one that `replicate fit` saves.
    rows : DataFrame
        The new rows, for example from `read_rows`.
    significance : float, optional
        The share of each class that the prediction sets may miss. The default is the value that
        `replicate fit` or notebook 07 tested, or else 0.05.

    Returns
    -------
    DataFrame
        The rows with their own index and columns. Then come `label`, a column `proba(CLASS)` for
        each class, and the prediction set in `set`. A model without probabilities or prediction
        sets adds only what it has. If the rows already have a column with one of these names, all
        the new names begin with "predicted".
    """
    model, encoded = pipeline[-1], pipeline[:-1].transform(rows) if len(pipeline) > 1 else rows
    if hasattr(model, "predict_frame"):
        if significance is None:
            significance = getattr(pipeline, "significance_", SIGNIFICANCE)
        answers = model.predict_frame(encoded, significance)
        answers["set"] = answers.pop("set")
    else:
        answers = pd.DataFrame({"label": model.predict(encoded)})
        if hasattr(model, "predict_proba"):
            answers[[f"proba({name})" for name in model.classes_]] = model.predict_proba(encoded)
    while answers.columns.isin(rows.columns).any():
        answers = answers.add_prefix("predicted ")
    return pd.concat([rows, answers.set_axis(rows.index)], axis=1)
