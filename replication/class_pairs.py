"""Tell scores for pairs of classes from scores for classes, which their shape cannot do."""

from typing import Any


def scores_pairs(model: Any) -> bool:
    """Whether it is, or holds, a one-against-one SVM. Three classes make three pairs."""
    settings: dict[str, Any] = getattr(model, "get_params", dict)()
    return "ovo" in [value for name, value in settings.items() if name.endswith("function_shape")]
