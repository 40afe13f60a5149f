"""The tags that a user allows for some words, checked and turned into states."""

from collections.abc import Iterable, Mapping
from typing import Any

from tagger.errors import InputError
from tagger.labels import Allowed, Labels, Limits
from tagger.storage.part import are_states, require
from tagger.words.quotes import DIRECTIONS
from tagger.words.spelling import normalize, respell

Tags = str | Iterable[str]
"""One tag, or several."""
Restrictions = Iterable[Tags | None]
"""For each word of a sentence, the tags that it may take, or None for any."""


def by_word(lexicon: Mapping[str, Tags], labels: Labels, tagset: str | None) -> dict[str, Allowed]:
    """The states of each look-up spelling in a lexicon."""
    if not isinstance(lexicon, Mapping) or not all(isinstance(word, str) for word in lexicon):
        raise InputError(
            f"expected a dictionary from words to tags, not {lexicon!r:.40}. "
            "Read a file with tagger.read_lexicon."
        )
    return {
        spelling: labels.matching(tags, tagset, f"lexicon entry {word!r}")
        for word, tags in lexicon.items()
        for spelling in DIRECTIONS.get(word, [normalize(str(word))])
    }


def saved_lexicon(entries: Mapping[str, Any], labels: Labels) -> dict[str, Allowed]:
    """Check the lexicon in a model file."""
    for states in entries.values():
        require(states and are_states(states, len(labels)), "bad lexicon")
    return {word: tuple(states) for word, states in entries.items()}


def listed(word: str, lexicon: Mapping[str, Allowed]) -> Allowed | None:
    """Return the states that a lexicon allows a word, or None if it does not have the word."""
    if word.isascii() and word.isalnum():
        return lexicon.get(word)
    return lexicon.get(normalize(word)) or lexicon.get(respell(word)) or lexicon.get(word)


def by_position(
    allowed: Iterable[Restrictions | None] | None,
    offsets: list[int],
    labels: Labels,
    tagset: str | None,
) -> Limits | None:
    """Check the tags that are allowed in some sentences, and return each word's states."""
    if allowed is None:
        return None
    sentences = list(allowed)
    if len(sentences) != len(offsets) - 1:
        raise InputError(
            f"allowed has {len(sentences)} entries for {len(offsets) - 1} sentences. "
            "Give one for each, or None."
        )
    found: Limits = [None] * offsets[-1]
    for number, given in enumerate(sentences):
        if given is None:
            continue
        first, length = offsets[number], offsets[number + 1] - offsets[number]
        entries = list(given)
        if isinstance(given, str | Mapping) or len(entries) != length:
            raise InputError(
                f"sentence {number + 1} has {length} words, so allowed needs a list of as many "
                "entries. Give None for a word that may take any tag."
            )
        for index, tags in enumerate(entries):
            if tags is not None:
                place = f"sentence {number + 1}, word {index + 1}"
                found[first + index] = labels.matching(tags, tagset, place)
    return found if any(found) else None
