"""The tags that a user allows for some words, checked and turned into states."""

from collections.abc import Iterable, Mapping

from tagger.errors import InputError
from tagger.labels import Labels, Limits

AllowedTags = str | Iterable[str]
"""One tag, or several."""
Restrictions = Iterable[AllowedTags | None]
"""For each word of a sentence, the tags that it may take, or None for any."""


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
                try:
                    found[first + index] = labels.matching(tags, tagset)
                except InputError as error:
                    raise InputError(f"sentence {number + 1}, word {index + 1}: {error}") from None
    return found if any(found) else None
