"""Reading CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterator

from tagger.columns import Column, Memo, column_of_spans
from tagger.document import Document, Mark
from tagger.formats import cells
from tagger.formats._scan import Conllu, scan_conllu
from tagger.formats.conllu import COLUMNS, MISC, MODEL_LABELLED, NO_SPACE
from tagger.formats.corpora.source import CorpusFile
from tagger.formats.streams import Piece, whole_blocks
from tagger.sentences.sentence import documents_of, sentences_of
from tagger.sentences.text import Multiword, with_text

_Comment = tuple[int, int, str]  # This is the index of the next sentence, the line and the text.


def read(file: CorpusFile) -> Iterator[Document]:
    """Yield the syntactic words. Ranges are multiword tokens, and empty nodes are passed over."""
    has_space = Memo(lambda note: NO_SPACE not in note)
    records_text = False
    waiting: list[_Comment] = []  # A sentence's comments may begin in an earlier piece.
    for piece in map(cells.unquoted, whole_blocks(file.chunks, file.name)):
        found = scan_conllu(piece)
        offsets = found.document.offsets.tolist()
        comments = waiting + found.comments
        waiting = [(0, line, text) for at, line, text in comments if at == len(offsets) - 1]
        if len(offsets) == 1:
            continue
        marks, texts = _read_comments(comments[: len(comments) - len(waiting)], offsets, file.name)
        columns = {name: _column(piece, found, index) for name, index in COLUMNS.items()}
        document = Document(
            found.document.forms, offsets, columns=columns, lines=found.lines, marks=marks
        )
        multiwords = [Multiword(first, stop, form) for first, stop, form, _ in found.multiwords]
        records_text |= NO_SPACE in piece.text or any(texts)
        if records_text:
            spaces = has_space.values(_column(piece, found, MISC))
            for _, stop, _, note in found.multiwords:
                spaces[stop - 1] = NO_SPACE not in note
            document = with_text(document, multiwords, spaces, texts)
        elif multiwords:
            document = with_text(document, multiwords)
        if any(MODEL_LABELLED in text for _, _, text in comments):
            yield from _by_origin(document, comments)
        else:
            yield document


def _by_origin(document: Document, comments: list[_Comment]) -> Iterator[Document]:
    """Yield model-labelled sentences and the others in Documents of their own."""
    marked = {at for at, _, text in comments if text.split() == [MODEL_LABELLED, "=", "yes"]}
    if marked.issuperset(range(len(document.offsets) - 1)):
        yield document.replace(is_model_labelled=True)
        return
    sentences = list(sentences_of([document]))
    for number, sentence in enumerate(sentences):
        sentence.is_model_labelled = number in marked
    yield from documents_of(sentences)


def _column(piece: Piece, found: Conllu, index: int) -> Column:
    starts, ends = found.columns[:, index].copy(), found.columns[:, index + 1] - 1
    return column_of_spans(piece.text, starts, ends)


def _read_comments(
    comments: list[_Comment], offsets: list[int], source: str
) -> tuple[list[Mark], list[str | None]]:
    """Return the marks for documents and paragraphs, and the text of each sentence."""
    marks = [Mark(0, "file", source)]
    texts: list[str | None] = [None] * (len(offsets) - 1)
    for sentence, line, comment in comments:
        key, _, value = comment.partition("=")
        key, paragraph = key.strip(), Mark(offsets[sentence], "paragraph")
        if key == "text":
            texts[sentence] = value.strip()
        elif key in ("newdoc", "newdoc id", "newdoc_id"):
            name = value.strip() or f"{source}:{line}"
            marks += [Mark(offsets[sentence], "document", name), paragraph]
        elif key in ("newpar", "newpar id", "newpar_id") and marks[-1] != paragraph:
            marks.append(paragraph)
    return marks, texts
