"""Reading the Penn Treebank's `.pos` files: `word/TAG`, with `[` and `]` round each chunk."""

import re
from collections.abc import Iterator

from tagger.document import Document
from tagger.formats.corpora import slash
from tagger.formats.corpora.brackets import unescape
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import numbered_lines
from tagger.sentences import PLAIN_TAGS, DocumentBuilder

RULE_OR_CHUNK = re.compile(r"={20,}|\[ \S+/\S+( \S+/\S+)* \]")


def read(file: CorpusFile) -> Iterator[Document]:
    """Yield the sentences. Of a tag such as `JJ|NN`, which leaves a choice, the first is kept."""
    builder = DocumentBuilder(file.name)
    words: list[str] = []
    tags: list[str] = []
    lines: list[int] = []
    gap, was_chunk = 0, False  # The gap counts blank lines, and a rule counts as two.
    for number, line in numbered_lines(file.unquoted_pieces()):
        if not line or line.startswith(("====", "*x*")):
            gap += 2 if line else 1
            continue
        items = [item for item in line.split() if item not in ("[", "]")]
        # One blank line also stands between two chunks, and before a closing quote on its own.
        is_joined = (was_chunk and line.startswith("[") and tags[-1] != ".") or items == ["''/''"]
        if gap > is_joined:
            builder.add(words, {PLAIN_TAGS: tags}, lines)
            words, tags, lines = [], [], []
            if builder.is_full:
                yield builder.take()
        more_words, more_tags = slash.words_and_tags(items, "/", file.name, number)
        words += map(unescape, more_words)
        tags += [tag.partition("|")[0] or tag for tag in more_tags]
        lines += [number] * len(items)
        gap, was_chunk = 0, line.endswith(" ]") and bool(tags)
    builder.add(words, {PLAIN_TAGS: tags}, lines)
    yield from builder.rest()
