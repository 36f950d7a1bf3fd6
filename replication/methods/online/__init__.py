"""OS-ELM: an ELM that learns from a stream (Liang, Huang, Saratchandran and Sundararajan 2006)."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from replication.core.layer import ACTIVATIONS, HiddenLayer
from replication.core.memory import check_cells, check_fit_memory
from replication.core.rows import Rows
from replication.core.scaler import SCALINGS, Scaler
from replication.core.seeds import Seed
from replication.core.settings import check_choice, check_count, check_penalty
from replication.core.validation import (
    all_or_nothing,
    check_chunk,
    check_classes,
    check_labels,
    check_training_rows,
    column_names,
    list_columns,
)
from replication.methods.elm import ELMClassifier
from replication.methods.online.recursions import RECURSIONS
from replication.methods.online.stream import FAR, Chunk, Running, Waiting

EXTRA_ROWS = 100  # Liang et al.'s initial block for classification is n_hidden + 100 rows
SETTINGS = ["n_hidden", "C", "activation", "scaling", "recursion", "initial_size", "chunk_size"]


class OSELMClassifier(ELMClassifier):
    """An online sequential ELM (OS-ELM), which learns from a stream of rows, chunk by chunk.

    Chunks can have any size and come in any order. The scaling is learned from the first rows,
    which are called the initial block, and is then fixed. With that scaling, the model equals an
    `ELMClassifier` fitted on all the rows so far.

    Parameters
    ----------
    n_hidden, C, activation, scaling, random_state
        As in `ELMClassifier`.
    class_weight : None, "balanced" or dict
        As in `ELMClassifier`, but `partial_fit` refuses "balanced".
    initial_size : int or None
        The number of rows that must arrive before the scaling is fixed. `None` means `n_hidden`
        plus 100. The scaling uses all the rows so far, including the whole of the last chunk.
    chunk_size : int or None
        The largest number of rows in one update. A larger chunk is cut into parts. With `None`,
        each chunk is taken in the fastest way.
    recursion : {"qr", "printed"}
        How the solution is updated. "qr" updates a QR factorisation, which is numerically stable.
        "printed" updates an inverse matrix, as Liang et al. (2006) print it. It is there for the
        replication, and it breaks down with many hidden units and a weak penalty or none.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.

    Notes
    -----
    With `scaling=None` and a finite `C`, the outputs equal those of `ELMClassifier` on all the
    rows, however they were cut into chunks. The tests check this to 1e-6, for inputs in [-1, 1],
    for `C` up to 1e9, and over 100,000 updates. With a weaker penalty or saturated hidden units,
    both fits become sensitive to rounding, and they can differ by more.

    The model keeps a triangular matrix of about `n_hidden**2` numbers, however many rows it has
    seen. It refuses more than 250 million numbers, so it can have up to 15,811 hidden units. The
    time to learn a row is proportional to `n_hidden**2`, and so is the time of the first
    prediction after an update. With `C=np.inf`, that prediction needs an SVD. Before the initial
    block is complete, it needs a refit.

    A chunk with at least two rows for each hidden unit is learned like a batch, on all cores, if
    rounding leaves seven correct digits. Other chunks are added by Householder reflections, on
    one core. A stream always works in float64.

    References
    ----------
    Liang, Huang, Saratchandran and Sundararajan (2006). A fast and accurate online sequential
    learning algorithm for feedforward networks. IEEE Transactions on Neural Networks 17(6).

    Examples
    --------
    >>> model = OSELMClassifier(random_state=0)
    >>> _ = model.partial_fit([[1], [2], [3]], ["low"] * 3, classes=["low", "high"])
    >>> _ = model.partial_fit([[7], [8], [9]], ["high"] * 3)
    >>> model.predict([[2.5], [7.5]]).tolist(), model.n_samples_seen_
    (['low', 'high'], 6)
    """

    _stream: Waiting | Running

    def __init__(
        self,
        n_hidden: int = 200,
        *,
        C: float = 10.0,
        activation: str = "sigmoid",
        class_weight: Mapping[Any, float] | str | None = None,
        scaling: str | None = "robust",
        initial_size: int | None = None,
        chunk_size: int | None = None,
        recursion: str = "qr",
        random_state: Seed = None,
    ) -> None:
        super().__init__(
            n_hidden,
            C=C,
            activation=activation,
            class_weight=class_weight,
            scaling=scaling,
            random_state=random_state,
        )
        self.initial_size = initial_size
        self.chunk_size = chunk_size
        self.recursion = recursion

    @property
    def hidden_layer_(self) -> HiddenLayer:
        """The random hidden layer, with the scaling that the stream has learned so far."""
        return self._stream.layer

    @property
    def output_weights_(self) -> np.ndarray:  # type: ignore[override]
        """The output weights β for all the rows so far, laid out as in `ELMClassifier`."""
        return self._stream.coefs

    @property
    def n_samples_seen_(self) -> int:
        """The number of rows that the model has learned from. Rows of weight 0 do not count."""
        return self._stream.n_rows

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Forget all earlier rows, and begin a new stream with these rows.

        `partial_fit` can then continue the stream, with the classes that are in `y`.

        Parameters
        ----------
        X, y, sample_weight
            As in `ELMClassifier.fit`.
        """
        with all_or_nothing(self):
            rows, labels, weights = check_training_rows(self, X, y, sample_weight)
            self.classes_, codes = check_classes(labels)
            self._begin()
            self._learn(rows, codes, weights)
            _ = self.output_weights_  # solve now, so that the time and any error are the fit's
        return self

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: Iterable[Any] | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Learn from one more chunk of rows.

        A chunk may hold only some of the classes. It must have the same columns as the first one.

        If a chunk is refused or interrupted, the model stays as it was. A `class_weight` dict may
        change between calls, and applies to the rows that follow. A change of `n_hidden`, `C`,
        `activation`, `scaling`, `initial_size`, `chunk_size` or `recursion` is refused.

        Parameters
        ----------
        X, y, sample_weight
            As in `ELMClassifier.fit`.
        classes : list or None
            Every label that the stream will hold. The first call needs it.
        """
        if isinstance(self.class_weight, str) and self.class_weight == "balanced":
            raise ValueError(
                "class_weight='balanced' needs the size of each class, which a stream has not "
                "shown yet. Pass a dict from the shares that you expect, such as "
                "class_weight={'common': 1, 'rare': 9} for a tenth of rare rows, or sample_weight."
            )
        first = not hasattr(self, "_stream")
        with all_or_nothing(self):
            rows, labels, weights = check_chunk(self, X, y, sample_weight, first)
            if first:
                self.classes_ = _declared(classes)
                self._begin()
            else:
                self._check_unchanged(classes)
            before = self._stream
            self._learn(rows, self._codes(labels), weights)
            if isinstance(before, Running) and self.scaling is not None:
                self._warn_of_outgrown_columns(before)
        return self

    def _begin(self) -> None:
        check_count("n_hidden", self.n_hidden)
        check_cells("An OS-ELM's state", (self.n_hidden, self.n_hidden), "Lower n_hidden.")
        check_penalty(self.C)
        check_choice("activation", self.activation, ACTIVATIONS)
        check_choice("scaling", self.scaling, SCALINGS)
        for name in ("initial_size", "chunk_size"):
            if (size := getattr(self, name)) is not None:
                check_count(name, size)
        check_choice("recursion", self.recursion, RECURSIONS)
        initial_size = self.initial_size or self.n_hidden + EXTRA_ROWS
        if self.scaling is None and self.recursion == "qr":
            initial_size = 1  # there is no scaling to learn and no inverse to take
        identity = Scaler.identity(self.n_features_in_)
        layer = HiddenLayer.draw(identity, self.n_hidden, self.activation, self.random_state)
        self._stream = Waiting(
            layer, self.scaling, self.recursion, float(self.C), initial_size, self.chunk_size
        )
        self._settings = {name: getattr(self, name) for name in SETTINGS}

    def _learn(self, rows: Rows, codes: np.ndarray, weights: np.ndarray) -> None:
        check_fit_memory(rows.shape, self.n_hidden, len(self.classes_))
        weighted = self._with_class_weights(codes, weights)  # the hook would need a layer
        if len(codes):
            chunk = Chunk(rows, self._targets(codes), weights, weighted)
            self._stream = self._stream.add(chunk)

    def _codes(self, labels: np.ndarray) -> np.ndarray:
        places = {label: code for code, label in enumerate(self.classes_.tolist())}
        try:
            return np.array([places[label] for label in labels.tolist()], dtype=int)
        except KeyError as label:
            raise ValueError(
                f"y holds the label {label}, but this stream's classes are {list(places)}. "
                "Name them all in `classes` at the first partial_fit."
            ) from None

    def _check_unchanged(self, classes: Iterable[Any] | None) -> None:
        began = self._settings | {"classes": self.classes_.tolist()}
        now = {name: getattr(self, name) for name in SETTINGS}
        if classes is not None:
            now["classes"] = _declared(classes).tolist()
        for name, value in now.items():
            if value != began[name]:
                raise ValueError(
                    f"This stream began with {name}={began[name]!r}, and cannot go on with "
                    f"{value!r}. To begin a new one, call fit or clone the model."
                )

    def _warn_of_outgrown_columns(self, before: Running) -> None:
        assert isinstance(self._stream, Running)
        if (new := self._stream.outgrown & ~before.outgrown).any():
            warnings.warn(
                f"The stream has moved over {FAR} times the range of its first rows away, in "
                f"{list_columns(column_names(self)[new].tolist())}. A stream cannot scale its "
                "earlier rows again, and out there it sees little detail. Raise initial_size, or "
                "scale X to about [-1, 1] yourself and pass scaling=None.",
                stacklevel=3,
            )


def _declared(classes: Iterable[Any] | None) -> np.ndarray:
    if isinstance(classes, str) or not isinstance(classes, Iterable):
        raise ValueError(
            "classes must be passed on the first call to partial_fit, as a list of every label "
            f"that the stream will hold; got {classes!r}."
        )
    labels = list(classes)
    check_labels(labels, "classes")
    distinct, _ = check_classes(np.array(labels), "classes")
    if distinct.dtype.kind == "f" and (fractions := distinct[distinct != distinct.round()]).size:
        raise ValueError(
            f"classes holds continuous values, such as {fractions[0]}, and not labels. If these "
            "are row weights, pass them as sample_weight=."
        )
    return distinct
