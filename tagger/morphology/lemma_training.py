"""From a corpus to a dictionary, edits, and the weights that choose among them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document
from tagger.morphology._lemmas import Ranker, folded
from tagger.morphology._weights import Weights
from tagger.morphology.bundles import tidy
from tagger.morphology.dictionary import Dictionary, Entry
from tagger.morphology.edits import Edits
from tagger.morphology.homographs import Homograph, Labelled, is_homograph
from tagger.morphology.words import distinct_fine_tag, spelling
from tagger.progress import progress

Use = tuple[str, str, str, str]
"""A word's spelling, tag, fine tag and FEATS."""

# Chosen on dev splits.
RATE = 0.12
DROPOUT = 0.2
BLIND_SHARE = 0.25
EPOCHS = 4
BYTES_PER_ENTRY, FEWEST_BYTES, MOST_BYTES = 32, 1 << 16, 1 << 22
ENTRIES_PER_EDIT = 50_000  # an edit must serve two lemmas, and one more for each of these
ENTRIES_PER_CHANGE = 6000  # the same for a change, which multiplies the candidates
SMALL = 8000  # entries; with fewer, one lemma is enough


class Corpus:
    """The words that have lemmas."""

    def __init__(self, documents: list[Document], columns: list[str | None]) -> None:
        self._documents = [(Labelled.of(each, columns), _own_lemmas(each)) for each in documents]
        written: Counter[tuple[str, ...]] = Counter()
        for labelled, lemmas in self._documents:
            written.update(zip(*labelled[:4], lemmas, strict=True))
        self._tidied = cache(tidy)
        self._uses: dict[tuple[str, ...], Use] = {}
        self._lemmas: dict[Use, Counter[str]] = defaultdict(Counter)
        for row, count in written.items():
            word, tag, fine, feats, lemma = map(str, row)
            if word and lemma.strip() not in ("", EMPTY):
                self._uses[row] = (
                    spelling(word),
                    tag,
                    distinct_fine_tag(tag, fine),
                    self._tidied(feats),
                )
                self._lemmas[self._uses[row]][lemma] += count

    def entries(self) -> list[Entry]:
        """Each use with its most frequent lemma."""
        return [
            Entry(*use, max(lemmas, key=lemmas.__getitem__)) for use, lemmas in self._lemmas.items()
        ]

    def homographs(self) -> dict[Use, Homograph]:
        """The uses whose lemma depends on their neighbours."""
        found: dict[Use, list[tuple[list[str], str]]] = {
            use: []
            for use, lemmas in self._lemmas.items()
            if len(lemmas) > 1 and is_homograph(lemmas)
        }
        wanted = {row: found[use] for row, use in self._uses.items() if use in found}
        for labelled, lemmas in self._documents if wanted else ():
            tidied = labelled._replace(feats=list(map(self._tidied, labelled.feats)))
            for at, row in enumerate(zip(*labelled[:4], lemmas, strict=True)):
                if row in wanted:
                    wanted[row].append((tidied.cues(at), str(lemmas[at])))
        homographs = {
            use: Homograph.of(self._lemmas[use].most_common(1)[0][0], uses)
            for use, uses in found.items()
        }
        return {use: homograph for use, homograph in homographs.items() if homograph.rules}


def _own_lemmas(document: Document) -> list[str]:
    """UD gives the first piece of a wrongly split word the lemma of the whole, and the rest none.

    Learning that would make `John` into `JohnSmith@example.org`.
    """
    words, lemmas = document.words, document.columns["lemma"].copy()
    for at in [at for at, lemma in enumerate(lemmas[1:]) if lemma == EMPTY]:
        if lemmas[at].lower().startswith((words[at] + words[at + 1]).lower()):
            lemmas[at] = EMPTY
    return lemmas


def lexicon_entries(lexicon: Iterable[tuple[str, str, str]]) -> list[Entry]:
    """Entries of which only the word, the tag and the lemma are known."""
    return [
        Entry(spelling(word), tag, "", "", lemma)
        for word, tag, lemma in sorted(set(map(tuple, lexicon)))
        if word and lemma.strip()
    ]


def edits_of(entries: list[Entry]) -> Edits:
    examples = {(folded(entry.word), entry.tag, folded(entry.lemma)) for entry in entries}
    fewest = 1 if len(entries) < SMALL else 2 + len(entries) // ENTRIES_PER_EDIT
    return Edits.of(examples, fewest, fewest + 1 + len(entries) // ENTRIES_PER_CHANGE)


def learn(entries: list[Entry], dictionary: Dictionary, edits: Edits) -> NDArray[np.int8]:
    """The weights that choose a lemma for what the dictionary lacks."""
    size = min(max(BYTES_PER_ENTRY * len(entries), FEWEST_BYTES), MOST_BYTES)
    weights = Weights(np.zeros(size, np.int8), 1)
    weights.start_learning(DROPOUT)
    ranker = Ranker(weights, dictionary, edits)
    random = np.random.default_rng(0)
    for epoch in progress(range(EPOCHS), "lemmas", " epochs"):
        weights.rate = RATE * (1 - epoch / EPOCHS)
        shuffled = [entries[place] for place in random.permutation(len(entries)).tolist()]
        ranker.learn(shuffled, (random.random(len(entries)) < BLIND_SHARE).tolist())
    return np.asarray(weights.array)
