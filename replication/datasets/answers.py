"""New rows, each with a pipeline's answers beside it."""

import pandas as pd
from sklearn.pipeline import Pipeline

SIGNIFICANCE = 0.05


def label_rows(
    pipeline: Pipeline, rows: pd.DataFrame, significance: float | None = None
) -> pd.DataFrame:
    """The rows with their index and columns, then `label`, the probabilities and the `set`.

    A model without probabilities or sets adds what it has. If the rows have a column of one of
    those names, the new ones begin with "predicted". `significance` is by default the one that
    notebook 07 checked, or else 0.05.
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
