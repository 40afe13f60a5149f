"""Choosing the sentences whose correction would teach a model the most, as in active learning.

This is uncertainty sampling. A sentence's value is the model's doubt about its words, divided by
the number of words that a person must read. A word that a chosen sentence already has adds nothing.
The constants were chosen on North Sami, Finnish and Hungarian.
"""

import heapq
from collections import Counter
from collections.abc import Iterable
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import Document

DOUBTFUL_BELOW = 0.9
"""A word is marked if the probability of its tag is less than this."""
EXTRA_WORDS = 2  # Each sentence counts as this much longer, or fragments would come first.
NEAR_REPEAT = 0.7  # A sentence is passed over if a chosen one has this share of its words.
_SPARE_CANDIDATES = 2000  # Pruning leaves this many sentences, and ten more for each one wanted.


class _CandidateSentence(NamedTuple):
    sentence: Document
    doubts: dict[str, float]
    """For each of its words in small letters, the squared probability that its tag is wrong.

    The square makes one real doubt count for more than many slight ones.
    """


def is_doubtful(tagged: Document) -> NDArray[np.bool_]:
    """Return whether a person should check each word of a Document that has probabilities."""
    return np.array(tagged.probabilities) < DOUBTFUL_BELOW


def worth_correcting(documents: Iterable[Document], count: int) -> list[Document]:
    """Return a Document for each of the `count` most useful sentences, with the best first.

    The documents must have been tagged with probabilities. There are fewer sentences only if the
    others are near repeats.
    """
    candidates, frequencies = _candidates(documents, 10 * count + _SPARE_CANDIDATES)
    # A word that is common in the text is worth more, since its correction mends every use of it.
    weights = {word: log2(2 + frequencies[word]) for one in candidates for word in one.doubts}

    def value(candidate: _CandidateSentence) -> float:
        total = sum(doubt * weights[word] for word, doubt in candidate.doubts.items())
        return total / (len(candidate.sentence.forms) + EXTRA_WORDS)

    # Values only fall as sentences are chosen, so only the best needs to be worked out again.
    queue = sorted((-value(candidate), at) for at, candidate in enumerate(candidates))
    chosen: list[Document] = []
    holders: dict[str, list[int]] = {}  # These are the chosen sentences that have each word.
    while queue and len(chosen) < count:
        _, at = heapq.heappop(queue)
        sentence, doubts = candidates[at]
        if queue and (entry := (-value(candidates[at]), at)) > queue[0]:
            heapq.heappush(queue, entry)
            continue
        shared = Counter(number for word in doubts for number in holders.get(word, ()))
        if max(shared.values(), default=0) < NEAR_REPEAT * len(doubts):
            for word in doubts:
                weights[word] = 0
                holders.setdefault(word, []).append(len(chosen))
            chosen.append(sentence)
    return chosen


def _candidates(
    documents: Iterable[Document], most: int
) -> tuple[list[_CandidateSentence], Counter[str]]:
    """Return the least sure sentences, each only once, and how often each doubtful word occurs."""
    kept: dict[tuple[str, ...], tuple[float, _CandidateSentence]] = {}
    frequencies: Counter[str] = Counter()
    least = -1.0
    for tagged in documents:
        doubts = (1 - np.array(tagged.probabilities, np.float64)) ** 2
        frequencies.update(map(str.lower, tagged.forms[np.flatnonzero(is_doubtful(tagged))]))
        lengths = np.diff(tagged.offsets)
        values = np.diff(np.append(0, doubts.cumsum())[tagged.offsets]) / (lengths + EXTRA_WORDS)
        for number in np.flatnonzero((values > least) & (lengths > 0)).tolist():
            first, stop = tagged.offsets[number : number + 2].tolist()
            words = tuple(map(str.lower, tagged.words[first:stop]))
            if words not in kept:
                by_word = dict(sorted(zip(words, doubts[first:stop].tolist(), strict=True)))
                kept[words] = values[number], _CandidateSentence(_sentence(tagged, number), by_word)
        if len(kept) > 2 * most:
            best = heapq.nlargest(most, kept.items(), key=lambda item: item[1][0])
            kept, least = dict(best), best[-1][1][0]
    return [candidate for _, candidate in kept.values()], frequencies


def _sentence(tagged: Document, number: int) -> Document:
    """Return one sentence, with no more of the text than its own."""
    first, stop = tagged.offsets[number : number + 2].tolist()
    sentence = tagged.replace(marks=(), nbest=None).take(np.arange(first, stop))
    sentence = sentence.replace(offsets=[0, stop - first])
    if sentence.text is None or sentence.starts is None or sentence.ends is None:
        return sentence
    start, end = int(sentence.starts[0]), int(sentence.ends[-1])
    text = sentence.text[start:end]
    return sentence.replace(text=text, starts=sentence.starts - start, ends=sentence.ends - start)
