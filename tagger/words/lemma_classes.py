"""What the corpus shows of a word's tags through other words with the same dictionary lemma.

A corpus may lack `chanterai`, and still show by `chantait` and `chanté` that it is a verb. So each
word votes for its commonest tag, and a lemma's class is the two tags with the most votes.

A known word's own vote is left out of the class that it sees. Otherwise the class would give the
gold tag away in training, and the model would trust it too much for new words.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from tagger.hashing import KeyTable
from tagger.storage.part import Part

_RANKS = 3  # The best two tags without one word's vote are among the best three with it.


class LemmaClasses(NamedTuple):
    """A class is (1 + first tag) + 2¹⁶ × (1 + second tag), where a missing tag's term is 0."""

    keys: NDArray[np.uint64]
    """(lemmas,): the keys of the lemmas of the known words."""
    of_lemmas: NDArray[np.uint32]
    """(lemmas,): the class for a word that is not known."""
    of_words: NDArray[np.uint32]
    """(known words,): the class that each has from the other words."""

    @classmethod
    def of(cls, lemma_keys: NDArray[np.uint64], tags: NDArray[np.integer]) -> Self:
        """Count votes, given each known word's lemma key (or 0) and its commonest tag's number."""
        keys, lemmas = np.unique(lemma_keys, return_inverse=True)
        pairs, votes = np.unique(lemmas << 16 | tags + 1, return_counts=True)
        order = np.lexsort((-votes, pairs >> 16))
        pairs, votes = pairs[order], votes[order]
        ranks = np.arange(len(pairs)) - np.searchsorted(pairs >> 16, pairs >> 16)
        is_kept = (ranks < _RANKS) & (keys[pairs >> 16] != 0)
        top_tags, top_votes = np.zeros((2, len(keys), _RANKS), np.int64)
        cells = pairs[is_kept] >> 16, ranks[is_kept]
        top_tags[cells], top_votes[cells] = pairs[is_kept] & 0xFFFF, votes[is_kept]

        is_own = top_tags[lemmas] == tags[:, None] + 1
        of_words = _classes(top_tags[lemmas], top_votes[lemmas] - is_own)
        return cls(keys, _classes(top_tags, top_votes), of_words)

    def of_new_words(self, lemma_keys: NDArray[np.uint64]) -> NDArray[np.uint32]:
        """The classes of words that are not known, from the keys of their lemmas."""
        places = KeyTable(self.keys).find_all(lemma_keys)  # A new lemma gets -1: the appended 0.
        return np.asarray(np.append(self.of_lemmas, 0)[places], np.uint32)

    def saved(self) -> Part:
        return Part({}, {f"lemma_class_{name}": array for name, array in self._asdict().items()})

    @classmethod
    def load(cls, part: Part, words: int) -> Self:
        keys = part.array("lemma_class_keys", np.uint64, None)
        return cls(
            keys,
            part.array("lemma_class_of_lemmas", np.uint32, len(keys)),
            part.array("lemma_class_of_words", np.uint32, words),
        )


def _classes(tags: NDArray[np.int64], votes: NDArray[np.int64]) -> NDArray[np.uint32]:
    """Of tags with equal votes the lower number comes first, whichever vote was left out."""
    order = np.lexsort((tags, -votes))
    first, second, _ = np.take_along_axis(tags * (votes > 0), order, axis=1).T
    return np.asarray(first | second << 16, np.uint32)
