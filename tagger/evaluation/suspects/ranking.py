"""Ranking the gold tags that are likely to be wrong, by models that did not train on them."""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
from scipy import special

from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.evaluation.folds import fold, tagged_sentences, whole_corpus
from tagger.evaluation.suspects.evidence import GoldTags, TagPredictor, WordIndices
from tagger.evaluation.suspects.phrases import PhraseTags, neighbours
from tagger.evaluation.suspects.review import Conflict, Suspect
from tagger.models.training import train
from tagger.progress import progress
from tagger.sentences import PLAIN_TAGS, Sentences
from tagger.sentences.building import names_of_sentences

FOLDS = 10
EPOCHS = 4  # More passes of the CRF, or an HMM beside it, find hardly any more errors.
# These do not make a CRF tag better, but with them about 1% more of the wrong tags are found.
WIDE_TEMPLATES = (
    "group@-1 group@0 group@+1",
    "group@-2 group@-1 group@0",
    "group@0 group@+1 group@+2",
    "word@verb-before group@0",
    "word@0 group@verb-after",
    "group@verb-before group@0 group@verb-after",
    "group@-1 word@0 group@verb-after",
    "word@-1 group@0 group@verb-after",
)
BATCH_CELLS = 200_000  # A batch has at most this many words times tags, which bounds memory.
# These two were chosen on the train splits of French and Turkish, with planted errors.
PRIOR_DISCOUNT = 0.5  # A rare tag is unlikely even where it is right, so half of that is ignored.
CLASSIFIER_WEIGHTS = (1, 3)  # These weigh the two classifiers that `_doubts` describes.

TagGuesses = list[tuple[int, str, float]]
"""Each has a word's index, a tag, and its probability."""


class _Doubt(NamedTuple):
    """A word whose gold tag may be wrong. `strength` grows as that tag's probability falls."""

    strength: float
    word: int
    tagset: str
    predicted: str
    probability: float


def suspects(
    corpus: Sentences, top: int | None = 20, *, tagset: str | None = None, phrases: bool = False
) -> list[Suspect]:
    """Return the `top` words whose tags are most in doubt, most suspect first. None lists all.

    Every tag column is checked, unless `tagset` names one. `phrases` lists only the words whose
    phrase, which is the word with its two neighbours, is labelled in another way elsewhere.
    """
    if not (top is None or (isinstance(top, Integral) and top >= 1)):
        raise InputError(f"top is {top!r}. Give a whole number from 1, or None for all.")
    whole = whole_corpus(corpus)
    tagsets = _tagsets_to_check(whole, tagset)
    predictions = _held_out_predictions(whole, tagsets)
    repeats = {name: PhraseTags(whole, name) for name in tagsets}
    doubts = [
        doubt
        for name in tagsets
        for doubt in _doubts(whole, name, predictions[name], repeats[name])
        if not phrases or repeats[name].conflicting(doubt.word) is not None
    ]
    strongest: dict[int, _Doubt] = {}  # A word is listed once, even if both its tags are in doubt.
    for doubt in sorted(doubts, key=lambda doubt: -doubt.strength):
        strongest.setdefault(doubt.word, doubt)
    places = _Places(whole, corpus)
    return [places.suspect(doubt, repeats[doubt.tagset]) for doubt in [*strongest.values()][:top]]


def _tagsets_to_check(whole: Document, tagset: str | None) -> list[str]:
    if (size := len(tagged_sentences(whole))) < 2:
        raise InputError(
            f"sentences check each other, so the corpus needs at least two with tags, not {size}."
        )
    tagsets = [name for name in (*TAGSETS, PLAIN_TAGS) if name in whole.coded]
    if tagset is None or tagsets == [PLAIN_TAGS]:
        return tagsets
    if tagset not in tagsets:
        raise InputError(f"the corpus has no {tagset!r} tags. Choose {' or '.join(tagsets)}.")
    return [tagset]


def _held_out_predictions(whole: Document, tagsets: Sequence[str]) -> dict[str, TagGuesses]:
    """Tag each fold with a model of the others. A fold is every tenth sentence."""
    lengths, sentences = np.diff(whole.offsets), tagged_sentences(whole)
    folds = np.full(len(lengths), -1)
    folds[sentences] = np.arange(len(sentences)) % FOLDS
    predictions: dict[str, TagGuesses] = {name: [] for name in tagsets}
    for number in progress(np.unique(folds[sentences]), "Training", " models"):
        training = fold(whole, sentences[folds[sentences] != number], tagsets)
        model = train(
            training, method="crf", epochs=EPOCHS, columns=(), more_templates=WIDE_TEMPLATES
        )
        held_out = whole.take_sentences(np.flatnonzero(folds == number))
        words = np.flatnonzero((folds == number).repeat(lengths)).tolist()
        for name in tagsets:
            tagged = model.tag_batch(
                Document(held_out.forms, held_out.offsets),
                tagset=name if len(tagsets) > 1 else None,
                probabilities=True,
            )
            assert tagged.probabilities and tagged.alternatives
            predictions[name] += zip(words, tagged.tags, tagged.probabilities, strict=True)
            for word, others in zip(words, tagged.alternatives, strict=True):
                predictions[name] += [(word, *other) for other in others]
    return predictions


def _doubts(
    whole: Document, tagset: str, predictions: TagGuesses, phrases: PhraseTags
) -> Iterator[_Doubt]:
    """Yield the words for which a classifier prefers another tag, or whose phrase has another.

    One classifier sees only the text. If the corpus has other columns, a second sees those too.
    The second is not enough, since it would believe an error that was copied into those columns.
    """
    tags = GoldTags(whole.coded[tagset].tolist())
    predictors = [tags.by_model(predictions), *_text_predictors(whole, tagset, tags, phrases)]
    sizes = [len(predictors)]  # Each classifier uses this many of the predictors.
    if others := [column for name, column in whole.coded.items() if name != tagset]:
        predictors += map(tags.by_key, others)
        sizes.append(len(predictors))

    # The batches are interleaved, so that the first is a fair sample to fit the weights on.
    tagged = np.flatnonzero(tags.gold != tags.numbers.get(EMPTY))
    count = 1 + len(tagged) * len(tags.tags) // BATCH_CELLS
    weights: list[np.ndarray] = []
    for words in (tagged[first::count] for first in range(count)):
        features = np.log(np.stack([predict(words) for predict in predictors], axis=-1))
        weights = weights or [tags.fit_weights(features[..., :size], words) for size in sizes]
        scores = np.array([features[..., : len(each)] @ each for each in weights])
        scores[..., [tag == EMPTY for tag in tags.tags]] = -np.inf
        yield from _combined(tags, tagset, words, special.log_softmax(scores, axis=2), phrases)


def _combined(
    tags: GoldTags, tagset: str, words: WordIndices, log_probs: np.ndarray, phrases: PhraseTags
) -> Iterator[_Doubt]:
    """Average the classifiers' answers. `log_probs` is (classifiers, words, tags)."""
    rows, gold = np.arange(len(words)), tags.gold[words]
    weights = CLASSIFIER_WEIGHTS[: len(log_probs)]
    gold_scores = np.average(log_probs[:, rows, gold], axis=0, weights=weights)
    strengths = PRIOR_DISCOUNT * np.log(tags.shares[gold]) - gold_scores
    is_disputed = (log_probs.argmax(2) != gold).any(0)
    others = np.exp(log_probs).mean(0)
    others[rows, gold] = -1
    for row, (word, tag) in enumerate(zip(words.tolist(), others.argmax(1), strict=True)):
        if is_disputed[row] or phrases.conflicting(word) is not None:
            yield _Doubt(strengths[row], word, tagset, tags.tags[tag], float(others[row, tag]))


def _text_predictors(
    whole: Document, tagset: str, tags: GoldTags, phrases: PhraseTags
) -> list[TagPredictor]:
    """Predict tags from counts, which see what the CRF cannot: gold neighbours and rare stems."""
    words = [word.lower() for word in whole.words]
    before, after = neighbours(whole, whole.coded[tagset].tolist())
    by_key = tags.by_key
    same_word = by_key(words)
    return [
        tags.prior,
        same_word,
        by_key(zip(before, words, strict=True), same_word),
        by_key(zip(words, after, strict=True), same_word),
        by_key(phrases.keys, same_word),
        by_key(zip(before, words, after, strict=True), same_word),
        by_key(zip(before, after, strict=True)),
        by_key(zip(neighbours(whole, before)[0], before, strict=True)),
        by_key(zip(after, neighbours(whole, after)[1], strict=True)),
        by_key(
            (word.istitle(), word.isalpha(), not tag)
            for word, tag in zip(whole.words, before, strict=True)
        ),
        by_key((word[:5] for word in words), by_key(word[:3] for word in words)),
        by_key((word[-4:] for word in words), by_key(word[-2:] for word in words)),
    ]


class _Places:
    """Says where the words of a corpus are, in the terms of its user."""

    def __init__(self, whole: Document, corpus: Sentences) -> None:
        self._whole, self._files = whole, names_of_sentences(whole, "file")
        # A list of the user's may hold empty sentences, which count in its numbering.
        lengths = map(len, corpus) if isinstance(corpus, Sequence) else np.diff(whole.offsets)
        self._numbers = [number for number, length in enumerate(lengths, 1) if length]

    def suspect(self, doubt: _Doubt, phrases: PhraseTags) -> Suspect:
        whole, tags = self._whole, self._whole.coded[doubt.tagset]
        conflict = None
        if (other := phrases.conflicting(doubt.word)) is not None:
            phrase = phrases.shared_phrase(doubt.word, other)
            conflict = Conflict(phrase, tags[other], phrases.times(other), *self._place(other))
        sentence, position, file, line = self._place(doubt.word)
        end = whole.offsets[whole.offsets.searchsorted(doubt.word, "right")]
        return Suspect(
            sentence=sentence,
            position=position,
            word=whole.words[doubt.word],
            gold=tags[doubt.word],
            predicted=doubt.predicted,
            probability=doubt.probability,
            tagset=doubt.tagset,
            file=file,
            line=line,
            words=whole.words[doubt.word - position + 1 : end],
            conflict=conflict,
        )

    def _place(self, word: int) -> tuple[int, int, str | None, int | None]:
        """Return the number of a word's sentence, its position there, its file and its line."""
        offsets, lines = self._whole.offsets, self._whole.lines
        index = int(offsets.searchsorted(word, "right")) - 1
        line = 0 if lines is None else int(lines[word])
        position = word - int(offsets[index]) + 1
        return self._numbers[index], position, self._files[index] or None, line or None
