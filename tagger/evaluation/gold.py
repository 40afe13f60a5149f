"""Gold sentences: their words and tags, and whether those tags are the model's kind."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from os import PathLike

import numpy as np

from tagger.document import UNIVERSAL_TAGS, Document
from tagger.errors import InputError
from tagger.evaluation.result import Evaluation, most_first
from tagger.models import Tagger

GoldSentence = Sequence[tuple[str, str]]

_SAMPLE_SENTENCES = 100

# A model trained on little data lacks some gold tags, but the tags that it gives are the corpus's
# own. Only another tag set makes strangers of many tokens on both sides. In a few sentences, that
# can still happen by chance.
_MISMATCH_SHARE = 0.1
_FEW_TOKENS = 1000
_MISMATCH_SHARE_OF_FEW = 0.7


def settle_tagset(
    models: Sequence[Tagger], gold: Iterable[GoldSentence], tagset: str | None
) -> tuple[str, Iterator[GoldSentence]]:
    """Look at the start of a corpus. Return the tag set to score, and its sentences with words."""
    if isinstance(gold, str | PathLike):
        raise InputError(f"expected tagged sentences. Read them with read_corpus({gold!r}).")
    sentences = filter(None, gold)
    start = list(islice(sentences, _SAMPLE_SENTENCES))
    if not start:
        raise InputError("the corpus has no tagged words, so there is nothing to score.")
    tagset = tagset or _shared_tagset(models, start)
    return tagset, _consistent(chain(start, sentences), tagset)


def _consistent(sentences: Iterable[GoldSentence], tagset: str) -> Iterator[GoldSentence]:
    """Refuse CoNLL-U that fills a column only in places, or its other column would stand in."""
    filled = set()
    for number, sentence in enumerate(sentences, 1):
        if columns := getattr(sentence, "tagsets", None):
            filled.add(tagset in columns)
            if len(filled) > 1:
                raise InputError(
                    f"only one of the corpus's sentences 1 and {number} has {tagset.upper()} tags. "
                    "Choose a --tagset that every sentence has, or score the parts separately."
                )
        yield sentence


def split_pairs(sentences: list[GoldSentence], tagset: str | None) -> tuple[Document, list[str]]:
    """Return the words, and the tags of this CoNLL-U column or else those of the pairs."""
    pairs = list(chain.from_iterable(sentences))
    kinds = set(map(type, pairs))
    if not all(issubclass(kind, tuple | list) for kind in kinds) or set(map(len, pairs)) != {2}:
        found = next(item for item in pairs if not isinstance(item, tuple | list) or len(item) != 2)
        raise InputError(
            f"a gold sentence has {found!r:.60} where a (word, tag) pair should be. "
            'Pass a list of sentences, as in [[("Time", "NN"), ("flies", "VBZ")]].'
        )
    offsets = np.cumsum([0, *map(len, sentences)], dtype=np.int64)
    tags: list[str] = []
    for sentence in sentences:
        tags += getattr(sentence, "tagsets", {}).get(tagset) or map(itemgetter(1), sentence)
    return Document(list(map(itemgetter(0), pairs)), offsets), tags


def _shared_tagset(models: Sequence[Tagger], sentences: list[GoldSentence]) -> str:
    """The first tag set that the models and the corpus all have, or else the models' first."""
    offered = [name for name in models[0].tagsets if all(name in model.tagsets for model in models)]
    if not offered:
        names = " and ".join(model.tagsets[0].upper() for model in models)
        raise InputError(f"the models give {names} tags. Compare models of the same tag set.")
    if len(offered) == 1:
        return offered[0]
    if columns := getattr(sentences[0], "tagsets", None):
        return next(name for name in offered if name in columns)
    tags = split_pairs(sentences, None)[1]
    return max(offered, key=lambda name: sum(map(set(models[0].tags(name)).__contains__, tags)))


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
