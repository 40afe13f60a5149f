"""Choosing the columns of a gold corpus to score, and checking that a score means anything.

The *gold* values are the corpus's own, which the model's answers are compared with.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import sqrt
from os import PathLike

import numpy as np

from tagger.document import EMPTY, UNIVERSAL_TAGS, Document
from tagger.errors import InputError
from tagger.evaluation.scores.morphology import DIFFERENCES
from tagger.evaluation.scores.result import Evaluation, most_first
from tagger.models import Tagger
from tagger.sentences import PLAIN_TAGS, Sentences, documents_of

# A model trained on little data lacks some gold tags, but the tags that it gives are the corpus's
# own. Only if the tag sets differ do both sides have many tokens whose tags the other side lacks.
# In a few sentences that can still happen by chance, so there the limit is higher.
_MISMATCH_SHARE = 0.1
_FEW_TOKENS = 1000
_MISMATCH_SHARE_OF_FEW = 0.7

# By Heaps' law, the gap between unknown words in new text grows as the square root of the size of
# the training data. This is the multiple of that root that new text does not reach.
_LONGEST_GAP = 5


def read_gold(
    models: Sequence[Tagger], gold: Sentences, tagset: str | None, raw: bool = False
) -> tuple[str, Iterator[Document]]:
    """Return the tag set to score, and the corpus in Documents whose `tags` are the gold ones."""
    if isinstance(gold, str | PathLike):
        raise InputError(f"expected tagged sentences. Read them with read_corpus({gold!r}).")
    documents = documents_of(gold, needs_text=raw)
    first = next(documents, None)
    if first is None:
        raise InputError("the corpus has no tagged words, so there is nothing to score.")
    tagset = tagset or _shared_tagset(models, first)
    for model in models:
        model.tags(tagset)  # This refuses a tag set that the model lacks.
    return tagset, _with_tagset(chain([first], documents), tagset)


def shared_columns(model: Tagger, gold: Document) -> list[str]:
    """Return those of "feats" and "lemma" that the model and the corpus both have."""
    return [name for name in DIFFERENCES if name in model.columns and name in gold.coded]


def _with_tagset(documents: Iterable[Document], tagset: str) -> Iterator[Document]:
    """Make the gold tags each Document's `tags`, and refuse a corpus with them only in parts."""
    filled, number = set(), 1
    for document in documents:
        if PLAIN_TAGS not in document.coded:
            filled.add(tagset in document.coded)
        if len(filled) > 1:
            raise InputError(
                f"only one of the corpus's sentences 1 and {number} has {tagset.upper()} tags. "
                "Choose a --tagset that every sentence has, or score the parts separately."
            )
        number += len(document.offsets) - 1
        column = tagset if tagset in document.coded else next(iter(document.coded))
        if (is_blank := document.coded[column].equals("")).any():
            word = document.words[is_blank.argmax()]
            raise InputError(f"the word {word!r:.40} has no tag. Give it one, or {EMPTY!r}.")
        yield document.replace(tagset=column)


def _shared_tagset(models: Sequence[Tagger], gold: Document) -> str:
    """Return the first tag set that the models and the corpus all have, or else the models'."""
    offered = [name for name in models[0].tagsets if all(name in model.tagsets for model in models)]
    if not offered:
        names = " and ".join(model.tagsets[0].upper() for model in models)
        raise InputError(f"the models give {names} tags. Compare models of the same tag set.")
    if PLAIN_TAGS not in gold.columns:
        return next((name for name in offered if name in gold.columns), offered[0])
    tags = gold.columns[PLAIN_TAGS]
    return max(offered, key=lambda name: sum(map(set(models[0].tags(name)).__contains__, tags)))


def is_training_data(model: Tagger, result: Evaluation) -> bool:
    """Whether the model knows every word of a stretch that is too long for new text."""
    trained = sum(corpus["tokens"] for corpus in model.info["corpora"])
    unknown = np.flatnonzero(~result.known)
    longest = int(np.diff(unknown, prepend=-1, append=result.tokens).max()) - 1
    return longest >= min(trained, _LONGEST_GAP * sqrt(trained))


def check_tagset(model: Tagger, result: Evaluation) -> None:
    """Refuse a score that only shows the corpus's tag set to be another than the model's."""
    model_tags = set(model.tags(result.tagset))
    gold_counts, given_counts = result.confusion.sum(1), result.confusion.sum(0)
    only_gold = gold_counts * [tag not in model_tags for tag in result.tags]
    only_given = given_counts * (gold_counts == 0)
    share = _MISMATCH_SHARE_OF_FEW if result.tokens < _FEW_TOKENS else _MISMATCH_SHARE
    if min(only_gold.sum(), only_given.sum()) <= share * result.tokens:
        return

    corpus_tags = {result.tags[index] for index in np.flatnonzero(gold_counts)}
    corpus_examples, model_examples = (
        " ".join(result.tags[index] for index in most_first(counts, 5) if counts[index])
        for counts in (only_gold, only_given)
    )
    corpus_tagset = "UPOS" if corpus_tags <= UNIVERSAL_TAGS else "XPOS"
    others = [name for name in model.tagsets if name != result.tagset]
    raise InputError(
        f"the corpus's tag set ({corpus_tagset}: {corpus_examples} ...) is not the model's "
        f"({result.tagset.upper()}: {model_examples} ...). Use a model trained on the corpus's tags"
        + (f", or --tagset {others[0]} if the corpus has those." if others else ".")
    )
