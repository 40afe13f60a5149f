"""Filling the gaps in a corpus's tags, so that training can learn from all its words.

A model's best path through the tags that are given supplies the rest. The model is the one that
training continues from, or else an HMM of the given tags.
"""

from functools import cache

from tagger import lattice
from tagger.columns import Column, column_of
from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.labels import Allowed, Labels, name_tags
from tagger.models import given
from tagger.models.methods import METHODS, Scorer
from tagger.sentences import PLAIN_TAGS
from tagger.training_data import TrainingData, as_scored
from tagger.words.dictionary import Dictionary

GUESSED = 0.5  # A guessed tag's probability, by which the CRF weights it. Chosen on dev splits.

TagsBySet = dict[str, Column]
"""A document's tags, by tag set."""


def has_gaps(document: Document) -> bool:
    """Whether any word lacks a tag."""
    columns = _tag_columns(document)
    return not columns or any(column.equals(EMPTY).any() for column in columns)


def self_filled(
    documents: list[Document], tagset: str | None, dictionary: Dictionary | None = None
) -> list[Document]:
    """Fill the gaps of a corpus with an HMM that is trained on the corpus itself."""
    if not any(map(has_gaps, documents)):
        return documents
    tagged = [document for document in documents if _has_tags(document)]
    # This HMM learns the gap as one more tag, and `_filled` then rules that tag out. It is of
    # order 1, because a run of gaps would be slow at order 2 with a large tag set.
    data = TrainingData(map(as_scored, tagged), tagset, (), dictionary or Dictionary())
    [scorer] = METHODS["hmm"].scorer().train(data, order=1)  # type: ignore[call-arg]
    results = []
    for document in documents:
        plain = document.coded.get(PLAIN_TAGS)
        if plain is None:
            results.append(_filled(scorer, document, _named_tags(document, scorer.labels, None)))
        else:
            name = scorer.labels.tagsets[0]
            filled = _filled(scorer, document, {name: plain})
            results.append(
                filled.replace(columns={**document.coded, PLAIN_TAGS: filled.coded[name]})
            )
    return results


def in_terms_of(scorer: Scorer, documents: list[Document], tagset: str | None) -> list[Document]:
    """Give a corpus exactly the tag sets of a scorer, which predicts any tags that it lacks."""
    own = scorer.labels
    each = [_named_tags(document, own, tagset) for document in documents]
    offered = {name: [tag for tags in each for tag in tags.get(name, ())] for name in TAGSETS}
    offered = {name: tags for name, tags in offered.items() if set(tags) - {EMPTY}}
    shared = [name for name, tags in offered.items() if own.cover(tags, name)]
    if offered and not shared:
        name, tags = next(iter(offered.items()))
        raise InputError(
            f"the corpus has {name} tags such as {' '.join(sorted(set(tags))[:6])}, but the model "
            f"to continue from has {own.tagsets[0]} tags such as {' '.join(own.column(None)[:6])}. "
            "Use a corpus with the model's tags, or train from scratch."
        )
    return [
        _filled(scorer, document, {name: tags[name] for name in shared if name in tags})
        for document, tags in zip(documents, each, strict=True)
    ]


def _tag_columns(document: Document) -> list[Column]:
    return [document.coded[name] for name in (PLAIN_TAGS, *TAGSETS) if name in document.coded]


def _has_tags(document: Document) -> bool:
    return not all(column.equals(EMPTY).all() for column in _tag_columns(document))


def _named_tags(document: Document, own: Labels, tagset: str | None) -> TagsBySet:
    """Return the tags by tag set. Plain tags go to the set that has them, or that they resemble."""
    if PLAIN_TAGS in document.coded and _has_tags(document):
        plain = document.coded[PLAIN_TAGS]
        [likeliest] = name_tags(set(plain), None)[plain[0]]
        names = [tagset] if tagset else [likeliest, *TAGSETS]
        return {next((name for name in names if own.cover(plain.tolist(), name)), names[0]): plain}
    return {n: document.coded[n] for n in TAGSETS if n in document.coded and tagset in (None, n)}


def _filled(scorer: Scorer, document: Document, tags: TagsBySet) -> Document:
    """Return the document with the scorer's tag sets in place of its own. Given `tags` stay."""
    labels, table = scorer.labels, document.forms.table
    blank = column_of([EMPTY] * len(document.forms), table)
    rows = list(zip(*(tags.get(name, blank) for name in labels.tagsets), strict=True))
    keeps_empty_xpos = labels.keeps_empty_xpos and "xpos" in tags
    limits = list(map(cache(lambda row: _allowed(labels, row, keeps_empty_xpos)), rows))
    # Where nothing is given, the scorer's own few candidates are better than all the states.
    hints = [
        limit if set(row) != {EMPTY} else None for limit, row in zip(limits, rows, strict=True)
    ]
    trellis = lattice.limited(scorer.trellis(as_scored(document), hints), limits)
    guesses = labels.coded(lattice.viterbi(scorer.transitions, trellis).states, table)
    others = {n: one for n, one in document.coded.items() if n not in (PLAIN_TAGS, *TAGSETS)}
    filled = {name: given.filled(tags.get(name), guess) for name, guess in guesses.items()}
    probabilities = [1.0 if hint is not None else GUESSED for hint in hints]
    return document.replace(columns=filled | others, probabilities=probabilities)


def _allowed(labels: Labels, row: tuple[str, ...], keeps_empty_xpos: bool) -> Allowed | None:
    """Return the states that may fill a word's row of tags, or None for any.

    Every word needs a UPOS. An XPOS stays empty only if the word's UPOS never has one, or if the
    treebank leaves it empty by convention.
    """
    rows = labels.rows()
    if keeps_empty_xpos and row in rows and row[0] != EMPTY:
        return (rows.index(row),)
    needed = labels.column("upos" if "upos" in labels.tagsets else None)
    usable = [state for state, tag in enumerate(needed) if tag != EMPTY]
    agreeing = [
        state
        for state in usable
        if all(tag in (EMPTY, own) for tag, own in zip(row, rows[state], strict=True))
    ]
    whole = [state for state in agreeing if labels.keeps_empty_xpos or EMPTY not in rows[state]]
    return tuple(whole or agreeing or usable) or None
