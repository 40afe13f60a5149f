"""Scoring a model from raw text, so that the tokenizer's mistakes count too.

The *gold* words are the corpus's, and the *found* words are the tokenizer's. Two that are aligned
with each other are *partners*. A gold word without a partner is *missed*.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

import numpy as np

from tagger.document import Document, Positions
from tagger.evaluation.scores.alignment import UNPAIRED, PlacedWord, align, place
from tagger.evaluation.scores.mistakes import Agreement, Matches, Mistakes
from tagger.evaluation.scores.result import MISSED, Evaluation, RawEvaluation
from tagger.evaluation.scores.tally import Tally
from tagger.models import Tagger
from tagger.sentences.text import paragraph_starts, with_text

BREAK, NO_BREAK = "sentence break", "no break"
_start = attrgetter("start")


class RawTextRun:
    """Scores a model on a corpus's text, which it takes one Document at a time.

    The model sees one running text, so its sentences may cross the end of a Document. Each Document
    therefore waits until the model has tagged as far as its end.
    """

    def __init__(self, model: Tagger, tagset: str, columns: Sequence[str]) -> None:
        self._model, self._tagset, self._columns = model, tagset, columns
        self._tally = Tally(model, tagset, columns)
        self._cuts = _SegmentationTally()
        self._waiting: deque[tuple[Document, list[PlacedWord], int]] = deque()
        self._uncut_text = ""
        self._gold_end = self._found_end = 0
        self._found: list[PlacedWord] = []
        self._labels: dict[str, list[str]] = {name: [] for name in (tagset, *columns)}

    def add(self, gold: Document) -> None:
        if gold.text is None:
            gold = with_text(gold)
        words, self._gold_end = place(gold, self._gold_end)
        self._waiting.append((gold, words, self._gold_end))
        gap = "\n\n" if 0 in paragraph_starts(gold) else ""
        text = f"{self._uncut_text}{gap}{gold.text}"
        *settled, self._uncut_text = self._model.tokenizer.pieces([text])
        self._read(settled)

    def result(self) -> Evaluation:
        self._read([self._uncut_text])
        result, cuts = self._tally.result(), self._cuts

        def matches(name: str, scores: Agreement | Evaluation) -> Matches:
            found = cuts.found_words - self._tally.found_but_unscored(name)
            return Matches(scores.tokens, found, scores.correct)

        raw = RawEvaluation(
            words=Matches(self._tally.size, cuts.found_words, cuts.right_words),
            sentences=Matches(
                len(cuts.right_sentences), cuts.found_sentences, sum(cuts.right_sentences)
            ),
            tags=matches(self._tagset, result),
            feats=result.feats and matches("feats", result.feats),
            lemmas=result.lemmas and matches("lemma", result.lemmas),
            wrong_words=cuts.wrong_words,
            wrong_breaks=cuts.wrong_breaks,
            right_sentences=np.array(cuts.right_sentences),
        )
        return replace(result, raw=raw)

    def _read(self, pieces: list[str]) -> None:
        for piece in pieces:
            document = self._model.tokenizer.split(piece)
            tagged = self._model.tag_batch(document, tagset=self._tagset, columns=self._columns)
            words, self._found_end = place(document, self._found_end)
            self._found += words
            for name, labels in self._labels.items():
                labels += tagged.columns[name]
        while self._waiting and self._waiting[0][-1] <= self._found_end:
            self._score(*self._waiting.popleft())

    def _score(self, gold: Document, expected: list[PlacedWord], end: int) -> None:
        taken = bisect_left(self._found, end, key=_start)
        found = self._found[:taken]
        partners = align(expected, found)
        self._cuts.add_words(expected, found, partners, self._tally.size)
        self._cuts.add_sentences(expected, gold.offsets, found, self._tally.size)
        predicted = {
            name: [MISSED if partner == UNPAIRED else labels[partner] for partner in partners]
            for name, labels in self._labels.items()
        }
        self._tally.add(gold, predicted)
        del self._found[:taken]
        for labels in self._labels.values():
            del labels[:taken]


class _SegmentationTally:
    """Counts the words and the sentences that the tokenizer finds, and keeps the wrong ones."""

    def __init__(self) -> None:
        self.found_words = self.right_words = self.found_sentences = 0
        self.right_sentences: list[bool] = []
        self.wrong_words, self.wrong_breaks = Mistakes(), Mistakes()

    def add_words(
        self, gold: list[PlacedWord], found: list[PlacedWord], partners: list[int], offset: int
    ) -> None:
        """Count some words. `offset` is how many gold words came before these."""
        self.found_words += len(found)
        self.right_words += len(partners) - partners.count(UNPAIRED)
        # Between two pairs of partners lie the words that are cut differently.
        paired = [pair for pair in enumerate(partners) if pair[1] != UNPAIRED]
        for before, after in pairwise([(-1, -1), *paired, (len(gold), len(found))]):
            first, last = before[0] + 1, after[0]
            if first < last:
                cuts = _shown(gold[first:last]), _shown(found[before[1] + 1 : after[1]])
                self.wrong_words.add(*cuts, offset + first, offset + last)

    def add_sentences(
        self, gold: list[PlacedWord], bounds: Positions, found: list[PlacedWord], offset: int
    ) -> None:
        """Count some sentences. `bounds` are the gold offsets; the model's last may end later."""
        expected = [(gold[first].start, gold[first].sentence_end) for first in bounds[:-1]]
        given = {
            word.start: word.sentence_end for word in found if word.start == word.sentence_start
        }
        self.found_sentences += len(given)
        self.right_sentences += [given.get(start) == end for start, end in expected]
        starts = {start for start, _ in expected}
        for start in sorted(starts ^ given.keys()):
            word = offset + bisect_left(gold, start, hi=len(gold) - 1, key=_start)
            kinds = (BREAK, NO_BREAK) if start in starts else (NO_BREAK, BREAK)
            self.wrong_breaks.add(*kinds, max(word - 1, 0), word + 1)


def _shown(words: list[PlacedWord]) -> str:
    return " | ".join(word.form for word in words)
