"""Score a model from raw text, so that the tokenizer's mistakes count too.

The method is that of the CoNLL 2018 shared task. Words and sentences are stretches of the text
without its white space, and one is right if the gold standard has the same stretch.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from tagger.evaluation.gold import GoldSentence, settle_tagset, split_pairs
from tagger.models import Tagger
from tagger.text import normalize

MAX_MULTIWORD = 6  # words in one token, such as French "du" for "de le"

_QUOTES = {"``": '"', "''": '"', "`": "'"}
_OPENS = re.compile(r"``?|[(\[{$£€#¿¡]")
_CLOSES = re.compile(r"[.,;:!?%)\]}]+|''?|n't|'(s|m|d|ll|re|ve)", re.IGNORECASE)


class Matches(NamedTuple):
    """How many things the gold standard has, how many the model found, and how many agree."""

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.gold + self.predicted) if self.correct else 0.0

    def to_json(self) -> dict[str, float]:
        return {**self._asdict(), "precision": self.precision, "recall": self.recall, "f1": self.f1}


class RawEvaluation(NamedTuple):
    """The result of `evaluate_raw`. A tag is correct only if its word is."""

    words: Matches
    sentences: Matches
    tags: Matches
    predicted: list[str | None]
    """For each gold word, the tag of the model's word in its place, or None if there is none."""

    def to_json(self) -> dict[str, dict[str, float]]:
        return {name: getattr(self, name).to_json() for name in ("words", "sentences", "tags")}


class _Word(NamedTuple):
    """A word and its place. The words of a multiword token all have the token's place."""

    start: int
    end: int
    form: str
    tag: str
    is_spelt_out: bool = True


def evaluate_raw(
    model: Tagger, gold: Iterable[GoldSentence], tagset: str | None = None
) -> RawEvaluation:
    """Rebuild the text of the gold sentences, tag it, and score words, sentences and tags.

    Each paragraph and document starts after a blank line. A sentence that did not record its text
    gets one made from its words.
    """
    tagset, checked = settle_tagset([model], gold, tagset)
    sentences = list(checked)
    batch, tags = split_pairs(sentences, tagset)

    text: list[str] = []
    expected: list[list[_Word]] = []
    position, last_document = 0, None
    for sentence, (first, last) in zip(sentences, pairwise(batch.offsets), strict=True):
        forms, written = batch.words[first:last], getattr(sentence, "text", None)
        if not written:
            forms, written = list(map(_as_written, forms)), _detokenize(forms)
        document = getattr(sentence, "document", None)
        is_new = getattr(sentence, "starts_paragraph", False) or document != last_document
        text += ["\n\n" if is_new else " ", written]
        expected.append(_locate(written, forms, tags[first:last], position))
        position, last_document = position + len(_squeeze(written)), document
    return _score(expected, _place(model, "".join(text), tagset))


def _squeeze(text: str) -> str:
    """Leave out white space, and the invisible characters that a tokenizer may drop."""
    return "".join(filter(str.isprintable, text)).replace(" ", "")


def _as_written(form: str) -> str:
    """Undo the Penn Treebank's spelling of quotes and brackets."""
    return _QUOTES.get(form) or normalize(form)


def _detokenize(forms: Sequence[str]) -> str:
    """Space the words as a writer of English would."""
    parts: list[str] = []
    previous, in_quotes = "(", False
    for form in map(normalize, forms):
        if form == '"':
            form, in_quotes = "''" if in_quotes else "``", not in_quotes
        # The Penn Treebank repeats the stop of an abbreviation that ends a sentence.
        repeats = form == "." and previous.endswith(".")
        touches = _OPENS.fullmatch(previous) or (_CLOSES.fullmatch(form) and not repeats)
        parts += ["" if touches else " ", _as_written(form)]
        previous = form
    return "".join(parts)


def _locate(text: str, forms: Sequence[str], tags: Sequence[str], offset: int) -> list[_Word]:
    """Find a sentence's words in its text, which starts at `offset`."""
    words: list[_Word] = []
    squeezed = _squeeze(text)
    for (first, start), (last, end) in pairwise(_align(text, [_squeeze(form) for form in forms])):
        is_spelt_out = last == first + 1 and squeezed[start:end] == _squeeze(forms[first])
        words += [
            _Word(offset + start, offset + end, forms[index], tags[index], is_spelt_out)
            for index in range(first, last)
        ]
    return words


def _align(text: str, forms: list[str]) -> list[tuple[int, int]]:
    """The (word, character) at which each token starts, and then the end of both.

    Words that do not spell the text belong to a multiword token, which takes up a run of letters.
    This searches breadth first for the reading with the fewest of those.
    """
    squeezed = _squeeze(text)
    runs = [_squeeze(run) for run in re.findall(r"\w+|\S", text)]
    run_ends = dict(pairwise(accumulate(map(len, filter(None, runs)), initial=0)))
    goal = (len(forms), len(squeezed))
    came_from = {(0, 0): (0, 0)}
    frontier = [(0, 0)]
    while frontier and goal not in came_from:
        for word, start in frontier:  # which grows, for as long as words match
            if word < len(forms) and squeezed.startswith(forms[word], start):
                step = (word + 1, start + len(forms[word]))
                if step not in came_from:
                    came_from[step] = (word, start)
                    frontier.append(step)
        guesses = {
            (last, run_ends[start]): (word, start)
            for word, start in frontier
            if start in run_ends and goal not in came_from
            for last in range(word + 1, min(word + MAX_MULTIWORD, len(forms)) + 1)
        }
        frontier = [step for step in guesses if step not in came_from]
        came_from = guesses | came_from
    if goal not in came_from:
        return [(0, 0), goal]
    path = [goal]
    while path[-1] != (0, 0):
        path.append(came_from[path[-1]])
    return path[::-1]


def _place(model: Tagger, text: str, tagset: str) -> list[list[_Word]]:
    """The model's sentences, placed like the gold ones."""
    sentences: list[list[_Word]] = []
    end = 0
    for tokens in model.tag_text(text, tagset=tagset):
        sentences.append([])
        for token in tokens:
            start, end = end, end + len(_squeeze(token.text))
            sentences[-1].append(_Word(start, end, token.text, token.tag))
    return sentences


def _score(expected: list[list[_Word]], found: list[list[_Word]]) -> RawEvaluation:
    gold, predicted = ([word for words in side for word in words] for side in (expected, found))
    spans = [{(words[0].start, words[-1].end) for words in side} for side in (expected, found)]
    partners = [word for region in _regions(gold, predicted) for word in _partners(*region)]
    tags = [word.tag if word else None for word in partners]
    correct = sum(word.tag == tag for word, tag in zip(gold, tags, strict=True))
    return RawEvaluation(
        words=Matches(len(gold), len(predicted), len(gold) - tags.count(None)),
        sentences=Matches(len(expected), len(found), len(spans[0] & spans[1])),
        tags=Matches(len(gold), len(predicted), correct),
        predicted=tags,
    )


def _regions(gold: list[_Word], predicted: list[_Word]) -> list[tuple[list[_Word], list[_Word]]]:
    """Cut both sides wherever both have a boundary."""
    shared = {word.end for word in gold} & {word.end for word in predicted}
    regions: dict[int, tuple[list[_Word], list[_Word]]] = {}
    for side, words in enumerate((gold, predicted)):
        start = 0
        for word in words:
            start = word.start if word.start in shared else start
            regions.setdefault(start, ([], []))[side].append(word)
    return list(regions.values())


def _partners(gold: list[_Word], predicted: list[_Word]) -> list[_Word | None]:
    """Each gold word's match: by place or, around a multiword token, by a longest subsequence."""
    if all(word.is_spelt_out for word in gold):
        return [predicted[0]] if len(gold) == len(predicted) == 1 else [None] * len(gold)
    best: list[dict[int, _Word]] = [{} for _ in range(len(predicted) + 1)]
    for number, word in enumerate(gold):
        above, best = best, [{}]
        for index, other in enumerate(predicted):
            if word.form.lower() == other.form.lower():
                best.append({**above[index], number: other})
            else:
                best.append(max(best[index], above[index + 1], key=len))
    return [best[-1].get(number) for number in range(len(gold))]
