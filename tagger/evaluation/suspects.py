"""The gold tags that are most likely to be wrong, judged by models that did not train on them."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
from scipy import special

from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.evaluation.evidence import CELLS, Indices, Labels, Witness
from tagger.evaluation.folds import Pool
from tagger.evaluation.gold import GoldSentence
from tagger.evaluation.phrases import Phrases
from tagger.evaluation.review import Suspect
from tagger.models.training import train
from tagger.progress import progress
from tagger.sentences import PLAIN_TAGS

FOLDS = 10
EPOCHS = 4  # of the CRF. More passes, or an HMM beside it, find hardly any more errors.
# Chosen on the train splits of French and Turkish, with planted errors.
RARITY = 0.5  # a rare tag is unlikely even where it is right, so this much of that is forgiven
SAYS = (1, 3)  # of the two juries

Chances = list[tuple[int, str, float]]
"""A word's index, a tag, and its probability."""


class _Doubt(NamedTuple):
    strength: float
    word: int
    tagset: str
    predicted: str
    probability: float


def suspects(
    corpus: Iterable[GoldSentence],
    top: int | None = 20,
    *,
    tagset: str | None = None,
    phrases: bool = False,
) -> list[Suspect]:
    """The `top` words whose tags are most in doubt, most suspect first. None lists all that are.

    Every tag column is checked, unless `tagset` names one. `phrases` lists only the words whose
    phrase is labelled in another way elsewhere.
    """
    if not (top is None or (isinstance(top, Integral) and top >= 1)):
        raise InputError(f"top is {top!r}. Give a whole number from 1, or None for all.")
    pool = Pool(corpus)
    if len(pool) < 2:
        raise InputError(
            "a sentence is judged by the others, so the corpus needs at least two, "
            f"not {len(pool)}."
        )
    tagsets = [name for name in (*TAGSETS, PLAIN_TAGS) if name in pool.columns]
    if tagset is not None and tagsets != [PLAIN_TAGS]:
        if tagset not in tagsets:
            raise InputError(f"the corpus has no {tagset!r} tags. Choose {' or '.join(tagsets)}.")
        tagsets = [tagset]

    chances = _held_out_chances(pool, tagsets)
    repeats = {name: Phrases(pool, name) for name in tagsets}
    doubts = [
        doubt
        for name in tagsets
        for doubt in _doubts(pool, name, chances[name], repeats[name])
        if not phrases or repeats[name].rival(doubt.word) is not None
    ]
    strongest: dict[int, _Doubt] = {}  # a word is listed once, though both its tags are in doubt
    for doubt in sorted(doubts, key=lambda doubt: -doubt.strength):
        strongest.setdefault(doubt.word, doubt)
    return [_suspect(pool, doubt, repeats[doubt.tagset]) for doubt in [*strongest.values()][:top]]


def _held_out_chances(pool: Pool, tagsets: Sequence[str]) -> dict[str, Chances]:
    """By tag set. A fold is every tenth sentence, so most of its words are known."""
    folds = np.arange(len(pool)) % FOLDS
    chances: dict[str, Chances] = {name: [] for name in tagsets}
    for fold in progress(np.unique(folds), "Training", " models"):
        training, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        model = train(pool.part(training, tagsets), method="crf", epochs=EPOCHS, columns=())
        (part,) = pool.part(held_out).excerpts()
        words = np.flatnonzero(pool.words_in(held_out)).tolist()
        for name in tagsets:
            tagged = model.tag_batch(
                Document(part.words, part.offsets),
                tagset=name if len(tagsets) > 1 else None,
                probabilities=True,
            )
            assert tagged.probabilities and tagged.alternatives
            chances[name] += zip(words, tagged.tags, tagged.probabilities, strict=True)
            for word, others in zip(words, tagged.alternatives, strict=True):
                chances[name] += [(word, *other) for other in others]
    return chances


def _doubts(pool: Pool, tagset: str, chances: Chances, phrases: Phrases) -> Iterator[_Doubt]:
    """The words for which a jury prefers another tag, or whose phrase has another elsewhere.

    One jury hears only of the text. If the corpus has other columns, a second hears of those too.
    It cannot stand alone, since an error that was copied into those columns would convince it.
    """
    labels = Labels(pool.columns[tagset])
    witnesses = [labels.of_model(chances), *_text_witnesses(pool, tagset, labels, phrases)]
    juries = [len(witnesses)]  # each hears this many of the witnesses
    if others := [column for name, column in pool.columns.items() if name != tagset]:
        witnesses += map(labels.of_alike, others)
        juries.append(len(witnesses))

    # Interleaved, so that the first batch is a fair sample to fit the weights on.
    judged = np.flatnonzero(labels.gold != labels.numbers.get(EMPTY))
    count = 1 + len(judged) * len(labels.tags) // CELLS
    weights: list[np.ndarray] = []
    for words in (judged[first::count] for first in range(count)):
        testimony = labels.testimony(witnesses, words)
        weights = weights or [labels.weights(testimony[..., :heard], words) for heard in juries]
        scores = np.array([testimony[..., : len(each)] @ each for each in weights])
        scores[..., [tag == EMPTY for tag in labels.tags]] = -np.inf
        yield from _weighed(labels, tagset, words, special.log_softmax(scores, axis=2), phrases)


def _weighed(
    labels: Labels, tagset: str, words: Indices, verdicts: np.ndarray, phrases: Phrases
) -> Iterator[_Doubt]:
    """`verdicts` is (juries, words, tags): log probabilities."""
    rows, gold = np.arange(len(words)), labels.gold[words]
    says = SAYS[: len(verdicts)]
    trust = np.average(verdicts[:, rows, gold], axis=0, weights=says)
    strengths = RARITY * np.log(labels.shares[gold]) - trust
    overruled = (verdicts.argmax(2) != gold).any(0)
    chances = np.exp(verdicts).mean(0)
    chances[rows, gold] = -1
    for row, (word, tag) in enumerate(zip(words.tolist(), chances.argmax(1), strict=True)):
        if overruled[row] or phrases.rival(word) is not None:
            yield _Doubt(strengths[row], word, tagset, labels.tags[tag], float(chances[row, tag]))


def _text_witnesses(pool: Pool, tagset: str, labels: Labels, phrases: Phrases) -> list[Witness]:
    """Counts add to the CRF what it cannot see: the neighbours' gold tags, and rare stems."""
    words = [word.lower() for word in pool.words]
    before, after = pool.neighbours(pool.columns[tagset])
    alike = labels.of_alike
    same_word = alike(words)
    return [
        labels.overall,
        same_word,
        alike(zip(before, words, strict=True), same_word),
        alike(zip(words, after, strict=True), same_word),
        alike(phrases.keys, same_word),
        alike(zip(before, after, strict=True)),
        alike(
            (word.istitle(), word.isalpha(), not tag)
            for word, tag in zip(pool.words, before, strict=True)
        ),
        alike((word[:5] for word in words), alike(word[:3] for word in words)),
        alike((word[-4:] for word in words), alike(word[-2:] for word in words)),
    ]


def _suspect(pool: Pool, doubt: _Doubt, phrases: Phrases) -> Suspect:
    place = pool.place(doubt.word)
    return Suspect(
        **place._asdict(),
        word=pool.words[doubt.word],
        gold=pool.columns[doubt.tagset][doubt.word],
        predicted=doubt.predicted,
        probability=doubt.probability,
        tagset=doubt.tagset,
        words=pool.sentence_of(doubt.word),
        conflict=phrases.conflict(doubt.word),
    )
