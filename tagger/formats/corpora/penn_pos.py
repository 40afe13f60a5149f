"""Reading the Penn Treebank's `.pos` files: `word/TAG`, with `[` and `]` round each chunk."""

import re
from collections.abc import Iterator

from tagger.columns import Memo
from tagger.document import Document
from tagger.formats.corpora import slash
from tagger.formats.corpora.brackets import unescape
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import numbered_lines
from tagger.sentences import PLAIN_TAGS, DocumentBuilder

RULE_OR_CHUNK = re.compile(r"={20,}|\[ \S+/\S+( \S+/\S+)* \]")


def read(file: CorpusFile) -> Iterator[Document]:
    """Yield the sentences. Of a tag such as `JJ|NN`, which leaves a choice, the first is kept."""
    word_of, tag_of = Memo(unescape), Memo(lambda tag: tag.partition("|")[0] or tag)
    for document in slash.with_items_cut(_sentences(file), "/", file.name):
        tags = tag_of.column(document.coded[PLAIN_TAGS])
        yield document.replace(words=word_of.column(document.forms), columns={PLAIN_TAGS: tags})


def _sentences(file: CorpusFile) -> Iterator[Document]:
    """Yield Documents that have whole `word/TAG` items in the place of their words."""
    builder = DocumentBuilder(file.name)
    held: list[str] = []
    lines: list[int] = []
    gap, was_chunk = 0, False  # The gap counts blank lines, and a rule counts as two.
    for number, line in numbered_lines(file.unquoted_pieces()):
        if not line or line.startswith(("====", "*x*")):
            gap += 2 if line else 1
            continue
        items = [item for item in line.split() if item not in ("[", "]")]
        # One blank line also stands between two chunks, and before a closing quote on its own.
        is_joined = was_chunk and line.startswith("[") and not held[-1].endswith("/.")
        if gap > (is_joined or items == ["''/''"]):
            builder.add(held, {}, lines)
            held, lines = [], []
            if builder.is_full:
                yield builder.take()
        held += items
        lines += [number] * len(items)
        gap, was_chunk = 0, line.endswith(" ]") and bool(held)
    builder.add(held, {}, lines)
    yield from builder.rest()
