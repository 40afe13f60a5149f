"""What both parts read of a document."""

import re
from collections.abc import Container

from tagger.document import EMPTY, Document
from tagger.errors import InputError
from tagger.storage.part import require
from tagger.words.spelling import normalize, respell

TAG_COLUMNS = ("upos", "xpos")
"""Of those that a corpus has, the first is a word's tag, and the second its fine tag."""
_JOINERS = re.compile("([\u200c\u200d])")
_ADDRESS = re.compile(
    r"://|^www\.|^mailto:|\w@\w|^[@#]\w|\w\.[a-z]{2,}/|\w\.(?:com|org|net)$", re.I
)


def plain(word: str) -> str:
    """A word's plainest spelling."""
    return word if word.isascii() and word.isalnum() else respell(word)


def spelling(word: str) -> str:
    """The spelling that a lemma is made from: the normal one, with two exceptions.

    A sign stays as it is, since its lemma is often itself. Joiners stay, since they are part of
    the spelling in some scripts.
    """
    if not any(map(str.isalpha, word)):
        return word
    pieces = _JOINERS.split(word)
    pieces[::2] = map(normalize, pieces[::2])
    return "".join(pieces)


def is_wordlike(word: str) -> bool:
    """Whether it is letters, and so not an address or a code, in which each sign matters."""
    return word.replace("-", "").replace("'", "").isalpha()


def is_address(word: str) -> bool:
    """Whether it is a web or e-mail address, a handle or a hashtag."""
    return not word.isalnum() and _ADDRESS.search(word) is not None


def distinct_fine_tag(tag: str, fine: str) -> str:
    """A fine tag that repeats the tag counts as absent, since their keys would cancel in `mix`."""
    return EMPTY if fine == tag else fine


def labels_of(document: Document, names: list[str | None]) -> list[list[str]]:
    """The columns that a part was trained on. None stands for one that its corpus lacked."""
    if names[0] not in document.columns:
        raise InputError(f"the words have no {names[0]} tags. Tag them first.")
    blank = [EMPTY] * len(document.words)
    return [document.columns.get(name or "", blank) for name in names]


def tag_columns(shared: Container[str | None]) -> list[str | None]:
    """The columns of the tag and the fine tag, among those that all documents have."""
    return [*[name for name in TAG_COLUMNS if name in shared], None, None][:2]


def checked_columns(names: list[str | None]) -> list[str | None]:
    """What `tag_columns` returned, from a file."""
    require(names[0] and names == tag_columns(names), "the tag columns are unknown")
    return names
