"""Digits, punctuation, emoji and addresses, for a model whose treebank has none.

The Czech CAC writes # for every number, and the Latin PROIEL has no punctuation. Training cannot
teach what a treebank lacks, but Universal Dependencies gives these tokens the same tags in every
language. So a new token of such a kind gets that tag, and is its own lemma. Most treebanks also
lack emoji, which are SYM, and web addresses, handles and hashtags, which are most often PROPN.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import Any, NamedTuple

import numpy as np

from tagger.document import EMPTY, Document
from tagger.labels import Labels
from tagger.storage.part import are_states, require
from tagger.words.spelling import normalize

KINDS = ("NUM", "PUNCT", "SYM", "PROPN")
"""Each kind of token is named by its UPOS tag."""
EXAMPLES = {"NUM": "0", "PUNCT": "."}
"""A token of each kind whose tag a model gets even if its treebank never uses that tag."""
FEWEST_WORDS = 1000  # A smaller corpus may lack a kind by chance.
# A treebank still lacks a kind if it has no more than this count, or this share, of stray tokens.
STRAYS = 4
STRAY_SHARE = 0.0001

_NUMBER = re.compile(r"[-+−]?\d+(?:[-–.,:/ ]\d+)*\.?")
_EMOJI = re.compile("[\u2600-\u2767\U0001f000-\U0001faff]")
_ADDRESS = re.compile(r"[a-z]+://\S|www\.\w|[\w.+-]+@[\w-]+\.\w|[@#][^\W\d]\w")
_SYMBOLS = frozenset("#%&*@§‰")  # Unicode counts these as punctuation, but UD does not.


class MissingKind(NamedTuple):
    """What a model gives to the tokens of a kind that its treebank lacks."""

    state: int
    feats: str
    learned: Sequence[str]
    """The tokens of this kind that are left to the model: common ones, and those of another tag."""


MissingKinds = Mapping[str, MissingKind]
"""The kinds that a treebank lacks, by their UPOS tags."""


def kind_of(word: str) -> str | None:
    """Return the one of `KINDS` that a token belongs to, or None for an ordinary word."""
    if word.isalpha() or not word:
        return None
    if _ADDRESS.match(word):
        return "PROPN"
    if word[0].isalpha():
        return None
    if _EMOJI.match(word):
        return "SYM"
    if _NUMBER.fullmatch(word):
        return "NUM"
    is_punctuation = all(mark == "`" or unicodedata.category(mark)[0] == "P" for mark in word)
    return "PUNCT" if is_punctuation and _SYMBOLS.isdisjoint(word) else None


def look_up(word: str, kinds: MissingKinds) -> MissingKind | None:
    """Return what a word gets for its kind, or None if it is left to the model."""
    kind = None if word.isalpha() else kinds.get(kind_of(word) or "")
    return kind if kind and normalize(word) not in kind.learned else None


def examples(documents: Sequence[Document]) -> Iterator[Document]:
    """Yield a sentence of one token for each kind whose tag the corpus never uses.

    Trained on these as well, a scorer has a state for the tag.
    """
    if sum(len(document.forms) for document in documents) < FEWEST_WORDS:
        return
    if not all("upos" in document.coded for document in documents):
        return
    for tag, token in EXAMPLES.items():
        if any(document.coded["upos"].equals(tag).any() for document in documents):
            continue
        counts = Counter(word for document in documents for word in document.words)
        if tag in _lacking(counts):
            values = {"upos": tag, "xpos": tag, "feats": EMPTY, "lemma": token}
            columns = {name: [values[name]] for name in documents[0].coded if name in values}
            is_marked = all(document.is_model_labelled for document in documents)
            yield Document([token], [0, 1], columns=columns, is_model_labelled=is_marked)


def learn(
    word_counts: Mapping[str, int], labels: Labels, documents: Sequence[Document]
) -> MissingKinds:
    """Find the kinds that a corpus lacks, and choose the state and the FEATS of each."""
    tags = labels.columns.get("upos", [])
    if not tags or sum(word_counts.values()) < FEWEST_WORDS:
        return {}
    lacking = _lacking(word_counts)
    # Marks that stand for numbers, as # does, teach a model that any rare mark may be a number.
    wanted = [tag for tag in KINDS if tag in lacking or (tag == "PUNCT" and "NUM" in lacking)]
    return {tag: _typical(tag, labels, word_counts, documents) for tag in wanted if tag in tags}


def continued(kinds: MissingKinds, words: Iterable[str]) -> MissingKinds:
    """Add the normalized words of a further training corpus to each kind's `learned` tokens."""
    found = {word: kind_of(word) for word in words} if kinds else {}
    return {
        tag: kind._replace(learned=sorted({*kind.learned, *(w for w in found if found[w] == tag)}))
        for tag, kind in kinds.items()
    }


def checked(fields: Mapping[str, Any], labels: Labels) -> MissingKinds:
    """Check the kinds in a model file."""
    kinds = {tag: MissingKind(*kind) for tag, kind in fields.items()}
    for state, feats, learned in kinds.values():
        are_strings = type(learned) is list and all(type(one) is str for one in [feats, *learned])
        require(are_states([state], len(labels)) and are_strings, "a bad kind of token")
    return kinds


def _lacking(word_counts: Mapping[str, int]) -> list[str]:
    counts: Counter[str | None] = Counter()
    for word in [word for word in word_counts if not word.isalpha()]:
        counts[kind_of(word)] += word_counts[word]
    most = max(STRAYS, STRAY_SHARE * sum(word_counts.values()))
    return [tag for tag in KINDS if counts[tag] <= most]


def _typical(
    tag: str, labels: Labels, word_counts: Mapping[str, int], documents: Sequence[Document]
) -> MissingKind:
    """Return the commonest state of the words with this tag, and the features they all share.

    Except for addresses, the closest guide is words without letters, such as a # for a number.
    """
    strays = [word for word in filterfalse(str.isalpha, word_counts) if kind_of(word) == tag]
    learned = {word for word in strays if word_counts[word] > STRAYS}
    rows = []
    for document in [document for document in documents if "upos" in document.coded]:
        has_tag = document.coded["upos"].equals(tag)
        columns = {**document.coded, "form": document.forms}
        for at in np.flatnonzero(has_tag).tolist():
            rows.append({name: values[at] for name, values in columns.items()})
        if strays:
            learned.update(document.forms[np.flatnonzero(~has_tag)].tolist())
    of_kind = sorted({normalize(word) for word in learned if kind_of(word) == tag})
    if tag != "PROPN":
        rows = [row for row in rows if not any(map(str.isalpha, row["form"]))] or rows
    if not rows:
        return MissingKind(labels.columns["upos"].index(tag), EMPTY, of_kind)
    states = Counter(tuple(row[name] for name in labels.tagsets) for row in rows)
    [(usual, _)] = states.most_common(1)
    bundles = [row.get("feats", EMPTY).split("|") for row in rows]
    shared = [feature for feature in bundles[0] if all(feature in other for other in bundles)]
    return MissingKind(labels.rows().index(usual), "|".join(shared) or EMPTY, of_kind)
