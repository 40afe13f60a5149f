"""Training and tagging as a scikit-learn estimator."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from tagger import evaluate, train
from tagger.errors import InputError
from tagger.files import PathLike
from tagger.integrations.columns import pair_up

TagLists = Sequence[Sequence[str]]
_PAIR = (tuple, list, np.ndarray)


class Predictions(list[list[str]]):
    """Each sentence's tags. NumPy sees each as one object, so that folds can be joined."""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.fromiter(self, object, len(self))


class TaggerEstimator(BaseEstimator):  # type: ignore[misc]
    """The parameters are the options of `tagger.train`, and the trained model is `model_`.

    A sample is a sentence: `X` holds lists of words and `y` lists of tags. Without `y`, `X` holds
    sentences of (word, tag) pairs.
    """

    def __init__(
        self,
        method: str = "hmm",
        *,
        order: int | None = None,
        smoothing: str | None = None,
        alpha: float | None = None,
        unknown: str | None = None,
        tagset: str | None = None,
        epochs: int | None = None,
        seed: int | None = None,
        encoder: PathLike | None = None,
        device: str | None = None,
    ) -> None:
        self.method = method
        self.order = order
        self.smoothing = smoothing
        self.alpha = alpha
        self.unknown = unknown
        self.tagset = tagset
        self.epochs = epochs
        self.seed = seed
        self.encoder = encoder
        self.device = device

    def fit(self, X: Sequence[Any], y: TagLists | None = None) -> Self:
        self.model_ = train(_tagged(X, y), **self.get_params())
        return self

    def predict(self, X: Sequence[Any]) -> list[list[str]]:
        """Return each sentence's tags. Any tags that the sentences already have are ignored."""
        check_is_fitted(self)
        return Predictions(self.model_.predict(map(_words_of, X)))

    def score(self, X: Sequence[Any], y: TagLists | None = None) -> float:
        """Return the share of tokens that get their gold tag."""
        check_is_fitted(self)
        return evaluate(self.model_, _tagged(X, y)).accuracy


def _tagged(X: Sequence[Any], y: TagLists | None) -> Iterable[Sequence[tuple[str, str]]]:
    if y is None:
        return X
    if len(X) != len(y):
        raise InputError(f"X has {len(X)} sentences and y has {len(y)}. Give each its tags.")
    return [pair_up(words, tags) for words, tags in zip(X, y, strict=True)]


def _words_of(sentence: Sequence[Any]) -> Sequence[str]:
    is_tagged = isinstance(sentence, Collection) and isinstance(next(iter(sentence), ""), _PAIR)
    return [pair[0] for pair in sentence] if is_tagged else sentence
