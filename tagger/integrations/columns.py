"""Sentences that come as two columns, one of words and one of tags."""

from collections.abc import Sequence

from tagger.errors import InputError


def pair_up(words: Sequence[str], tags: Sequence[str]) -> list[tuple[str, str]]:
    """Join one sentence's words and tags."""
    if isinstance(words, str) or isinstance(tags, str) or len(words) != len(tags):
        raise InputError(
            f"the sentence {words!r:.60} has the tags {tags!r:.60}. "
            "Give a list of words, and a list with one tag for each."
        )
    return list(zip(words, tags, strict=True))
