"""Filling in the tags that a corpus lacks, with a model's best path through those that it has."""

from collections.abc import Mapping, Sequence
from functools import cache

from tagger import lattice
from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.labels import Allowed, name_tags
from tagger.models.methods import METHODS, Scorer
from tagger.sentences import PLAIN_TAGS
from tagger.training_data import TrainingData, as_scored, labels_of


def has_gaps(document: Document) -> bool:
    return any(EMPTY in document.columns.get(name, ()) for name in (PLAIN_TAGS, *TAGSETS))


def self_filled(documents: list[Document], tagset: str | None) -> list[Document]:
    """Published treebanks leave some words without a tag. An HMM of the rest supplies those."""
    if not any(map(has_gaps, documents)):
        return documents
    [scorer] = METHODS["hmm"].scorer().train(TrainingData(map(as_scored, documents), tagset))
    results = []
    for document in documents:
        if plain := document.columns.get(PLAIN_TAGS):
            tags = filled(scorer, document, {scorer.labels.tagsets[0]: plain}).tags
            results.append(document.replace(columns={PLAIN_TAGS: tags}))
        else:
            results.append(filled(scorer, document, document.tagsets))
    return results


def in_terms_of(scorer: Scorer, documents: list[Document], tagset: str | None) -> list[Document]:
    """Give a corpus just the tag sets of a scorer, which supplies any that the corpus lacks."""
    each = [labels_of(document) for document in documents]
    named = name_tags({label for labels in each for label in labels}, tagset)
    offered = {
        name: [named[label][name] for labels in each for label in labels]
        for name in next(iter(named.values()))
    }
    shared = [name for name, tags in offered.items() if scorer.labels.cover(tags, name)]
    if not shared:
        (name, tags), own = next(iter(offered.items())), scorer.labels
        raise InputError(
            f"the corpus has {name} tags such as {' '.join(sorted(set(tags))[:6])}, but the model "
            f"to continue from has {own.tagsets[0]} tags such as {' '.join(own.column(None)[:6])}. "
            "Use a corpus with the model's tags, or train from scratch."
        )
    return [
        filled(scorer, document, {name: [named[one][name] for one in labels] for name in shared})
        for document, labels in zip(documents, each, strict=True)
    ]


def filled(scorer: Scorer, document: Document, given: Mapping[str, Sequence[str]]) -> Document:
    """The document with all of the scorer's tag sets. Tags in `given` stay, unless EMPTY."""
    labels = scorer.labels
    blank = [EMPTY] * len(document.words)
    rows = list(zip(*(given.get(name, blank) for name in labels.tagsets), strict=True))

    @cache
    def agreeing(row: tuple[str, ...]) -> Allowed:
        """The states without gaps that agree with a row. Some words never have a tag, though."""
        if labels.keeps_empty_xpos and "xpos" in given and row in labels.rows() and row[0] != EMPTY:
            return (labels.rows().index(row),)
        states = {
            state: tags
            for state, tags in enumerate(labels.rows())
            if all(tag in (EMPTY, own) for tag, own in zip(row, tags, strict=True))
        }
        needed = 1 if labels.keeps_empty_xpos else len(row)  # how many columns must have a tag
        whole = tuple(state for state, tags in states.items() if EMPTY not in tags[:needed])
        return whole or tuple(states)

    limits = [agreeing(row) or None for row in rows]
    trellis = lattice.limited(scorer.trellis(as_scored(document), limits), limits)
    path = lattice.viterbi(scorer.transitions, trellis).states
    columns = {
        name: document.columns[name] for name in ("feats", "lemma") if name in document.columns
    }
    for name, guesses in labels.columns.items():
        pairs = zip(given.get(name, blank), path.tolist(), strict=True)
        columns[name] = [guesses[state] if tag == EMPTY else tag for tag, state in pairs]
    return document.replace(columns=columns)
