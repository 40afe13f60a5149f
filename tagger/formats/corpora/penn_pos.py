"""The Penn Treebank's `.pos` files: `word/TAG` over many lines, with `[` and `]` round chunks."""

import re
from collections.abc import Iterable, Iterator

from tagger.formats.corpora import slash
from tagger.formats.corpora.brackets import unescape
from tagger.formats.streams import Piece, numbered_lines
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

SIGN = re.compile(r"={20,}|\[ \S+/\S+( \S+/\S+)* \]")
"""A rule between paragraphs, or a chunk."""


def read(pieces: Iterable[Piece], source: str) -> Iterator[Entry]:
    """Yield the sentences. Of a tag such as `JJ|NN`, which leaves a choice, the first is kept."""
    words: list[str] = []
    tags: list[str] = []
    heading, gap, was_chunk = Heading(), 0, False
    for number, line in numbered_lines(pieces):
        if not line or line.startswith(("====", "*x*")):
            gap += 2 if line else 1
            continue
        items = [item for item in line.split() if item not in ("[", "]")]
        # One blank line also stands between two chunks, and before a closing quote on its own.
        is_joined = (was_chunk and line.startswith("[") and tags[-1] != ".") or items == ["''/''"]
        if gap > is_joined:
            yield plain_entry(words, tags, heading)
            words, tags = [], []
        if not words:
            heading = Heading(source, number)
        more_words, more_tags = slash.parted(items, "/", source, number)
        words += map(unescape, more_words)
        tags += [tag.partition("|")[0] or tag for tag in more_tags]
        gap, was_chunk = 0, line.endswith(" ]") and bool(tags)
    yield plain_entry(words, tags, heading)
