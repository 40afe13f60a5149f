"""`tagger.train`, which takes a language's code wherever it takes a dictionary or a model."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

from tagger.files import PathLike
from tagger.hmm.counts import Counts
from tagger.languages import cache, catalogue
from tagger.languages.dictionaries import DictionarySource, read_dictionaries
from tagger.models import Tagger, training
from tagger.training_data import Sentences


def train(
    sentences: Sentences | Counts,
    *more: Sentences | Counts,
    method: str | None = None,
    tagset: str | None = None,
    columns: Collection[str] | None = None,
    dictionary: DictionarySource | Iterable[DictionarySource] | None = None,
    init: Tagger | PathLike | None = None,
    dev: Sentences | None = None,
    report: Callable[[int, float], None] | None = None,
    **options: Any,
) -> Tagger:
    """Train a tagger on one or more corpora, each an iterable of sentences of (word, tag).

    Args:
        method: "hmm" by default, or the method of `init`.
        tagset: The one tag set to learn. By default, all that the corpus has are learned.
        columns: What to learn besides tags, of "text" (a tokenizer), "feats" and "lemma".
        dictionary: A language's code, a word list's file, or a list of these. The model keeps it.
        init: A model to continue from, its file, or a language's code.
        dev: Held-out sentences, which calibrate the probabilities.
        report: Is called with each pass's number and its accuracy on `dev`.
        options: The method's own, such as the HMM's `order` or the CRF's `epochs`.

    None always means the default.
    """
    if isinstance(init, str) and catalogue.is_code(init) and not Path(init).is_file():
        init = cache.model_of(init, method)
    return training.train(
        sentences,
        *more,
        method=method,
        tagset=tagset,
        columns=columns,
        dictionary=read_dictionaries(dictionary),
        init=init,
        dev=dev,
        report=report,
        **options,
    )
