"""The reader of CoNLL-U that is to be tagged."""

from collections.abc import Iterator

from tagger.columns import column_of_spans
from tagger.document import Document, Mark, Positions
from tagger.formats._scan import scan_conllu
from tagger.formats.conllu import COLUMNS, MISC, NO_SPACE, cells_at
from tagger.formats.inputs.given import with_gaps
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.streams import whole_blocks
from tagger.text import Tokenizer


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    return (Passage(source, piece) for piece in whole_blocks(source.chunks(), source.name))


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    found = scan_conllu(passage.piece)
    document, text, places = found.document, passage.piece.text, found.columns
    if passage.source.needs_values:
        cells = {
            name: column_of_spans(text, places[:, at].copy(), places[:, at + 1] - 1)
            for name, at in COLUMNS.items()
        }
        document = document.replace(columns={name: with_gaps(cells[name]) for name in cells})
    return Tokenized(document, conllu=found)


def structure(passage: Passage, document: Document) -> list[Mark]:
    """Return the marks of where paragraphs begin, which `as_running_text` has already made."""
    return list(document.marks)


def line_numbers(passage: Passage, tokenized: Tokenized) -> Positions:
    assert tokenized.conllu is not None
    return tokenized.conllu.lines


def as_running_text(passage: Passage, tokenized: Tokenized, document: Document) -> Document:
    """Give the words of CoNLL-U their text, their multiword tokens and their paragraphs."""
    from tagger.sentences.text import Multiword, with_text  # It is slow to import.

    found = tokenized.conllu
    assert found is not None
    spaces = [NO_SPACE not in note for note in cells_at(passage.piece, found, MISC)]
    for _, stop, _, note in found.multiwords:
        spaces[stop - 1] = NO_SPACE not in note
    marks = [
        Mark(int(document.offsets[sentence]), "paragraph")
        for sentence, _, comment in found.comments
        if comment.lstrip().startswith(("newpar", "newdoc"))
    ]
    tokens = [Multiword(*multiword[:3]) for multiword in found.multiwords]
    return with_text(document.replace(marks=marks), tokens, spaces)
