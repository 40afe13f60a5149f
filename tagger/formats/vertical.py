"""Vertical text: a token on each line, and markup on lines of its own, as Corpus Workbench has."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from tagger.document import Document, Mark, Tagging
from tagger.formats import markup, writing
from tagger.formats._rows import Escape, Escaped, Field, Pairs, Repeated, render
from tagger.formats._scan import split_vertical
from tagger.formats.markup import BLOCK, CLOSING, LOOSE, OPENING, SENTENCE, Tag
from tagger.formats.records import Records
from tagger.formats.streams import Piece
from tagger.formats.writing import Setting

TEXT_END = "</text>\n"

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_IN_TSV = writing.escape("", str)
_IN_VRT = writing.escape("&<>", lambda text: text.translate(_ENTITIES))
_IN_ATTRIBUTES = writing.escape('&<>"', lambda text: text.translate(_ENTITIES | {34: "&quot;"}))
_MAY_BE_MARKUP = re.compile(r"(?m)^[ \ufeff]*(<[^\t\n]*>)[ \t\r]*$")
_ONE_TAG = re.compile(r"<[!?].*>|<.*?>(?= *(?:<|$))")


def is_last_line(line: str) -> bool:
    """Whether a sentence surely ends at this line."""
    return line.isspace() or (line[:2] == "</" and bool(markup.names_in(line) & markup.BLOCKS))


def has_markup(text: str) -> bool:
    """Whether any line is markup, so that `&amp;` in a word is `&`."""
    return any(_markup_lines(text))


def read(piece: Piece, unescapes: bool) -> Document:
    """The words in the first column, with the lines of markup as marks."""
    tags: list[Tag] = []
    in_sentence = False
    for line in _markup_lines(piece.text):
        for text in _ONE_TAG.findall(line[1]):
            names, is_end = markup.names_in(text), text[1] == "/"
            is_inline = in_sentence or names <= markup.INLINE or text[-2] == "/"
            kind = BLOCK if names & markup.BLOCKS or not is_inline else LOOSE
            if names & markup.SENTENCES:
                in_sentence = not is_end
                kind = SENTENCE if in_sentence and names == {"s"} else BLOCK
            tags.append(Tag(line.start(), text, kind, line=0))
    document = split_vertical(piece.text)
    if tags:
        document = markup.marked(_without_lines(document, [tag.position for tag in tags]), tags)
    if unescapes and "&" in piece.text:
        document = document._replace(words=list(map(markup.unescape, document.words)))
    return document


def write_tsv(tagged: Document, setting: Setting) -> bytes:
    """The columns; then probability and alternatives; then tag and score of each n-best path.

    Nothing is quoted: no field holds a tab or a line break, so `cut` and `split` are enough.
    """
    row = _row(tagged, setting.columns, _IN_TSV)
    lengths, nbest = np.diff(tagged.offsets), tagged.nbest or []
    for rank in range(max(map(len, nbest), default=0)):
        # A sentence with fewer taggings has fewer columns, whatever shares its batch.
        taggings = [
            best[rank] if rank < len(best) else Tagging([""] * length, np.nan)
            for best, length in zip(nbest, lengths.tolist(), strict=True)
        ]
        scores = [f"\t{one.log_prob:z.4f}" if any(one.tags) else "" for one in taggings]
        tabs = [score[:1] for score in scores]
        row += [Repeated(tabs), writing.flat_tags(taggings), Repeated(scores)]
    return _write(tagged, row, "", "\n")


def write_vrt(tagged: Document, setting: Setting) -> bytes:
    """The same columns with `&`, `<` and `>` escaped, and `<s>` round each sentence."""
    row = _row(tagged, setting.columns, _IN_VRT)
    if setting.records is None or setting.units is None:
        return _write(tagged, row, "<s>\n", "</s>\n")
    before, after = writing.at_ends(setting.units, _text_tags(setting.records), TEXT_END, "")
    has_words = np.diff(tagged.offsets) > 0
    opening, closing = (writing.chosen(["", tag], has_words) for tag in ("<s>\n", "</s>\n"))
    return render(tagged.offsets, [*row, "\n"], [before, opening], after=[closing, after])


def text_start(source: str) -> str:
    """The tag that opens the text of a file."""
    return f'<text id="{_IN_ATTRIBUTES.rewrite(source)}">\n'


def _markup_lines(text: str) -> Iterator[re.Match[str]]:
    lines = _MAY_BE_MARKUP.finditer(text) if "<" in text else ()
    return (line for line in lines if markup.LINE.fullmatch(line[1]))


def _without_lines(document: Document, positions: list[int]) -> Document:
    assert document.starts is not None and document.ends is not None
    is_word = np.ones(len(document.words), bool)
    is_word[document.starts.searchsorted(positions)] = False
    kept = np.flatnonzero(is_word)
    words = writing.chosen(document.words, kept)
    offsets = np.unique(kept.searchsorted(document.offsets))
    return Document(words, offsets, document.starts[kept], document.ends[kept])


def _row(tagged: Document, columns: Sequence[str], escape: Escape) -> list[Field]:
    row = writing.separated(tagged, columns, "\t", escape)
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, escape, opening="", middle=":", between=" ", empty="_")
        row += ["\t", writing.probabilities(tagged), "\t", others]
    return row


def _write(tagged: Document, row: list[Field], opening: str, closing: str) -> bytes:
    """Write the sentences between `opening` and `closing`, and the markup where it belongs."""
    offsets = tagged.offsets
    lines_at: dict[int, list[Mark]] = {}
    for mark in tagged.marks:
        if mark.kind in markup.KINDS:
            lines_at.setdefault(mark.word, []).append(mark)
    if not lines_at:
        return render(offsets, [*row, "\n"], [opening], after=[closing])

    # What stands before each word, and after the last.
    gaps = [""] * (len(tagged.words) + 1)
    is_framed = False  # whether the sentence that is open began with our `opening`
    breaks = set(offsets.tolist())
    for word in sorted(breaks.union(lines_at)):
        marks = lines_at.get(word, [])
        lines, kinds = [mark.text + "\n" for mark in marks], [mark.kind for mark in marks]
        if word in breaks:
            inside_before = len(kinds) - kinds[::-1].index(CLOSING) if CLOSING in kinds else 0
            inside_after = kinds.index(OPENING) if OPENING in kinds else len(kinds)
            ending = closing * is_framed
            is_framed = word < len(tagged.words) and SENTENCE not in kinds
            lines.insert(max(inside_before, inside_after), opening * is_framed)
            lines.insert(inside_before, ending)
        gaps[word] = "".join(lines)
    return render(offsets, [gaps[:-1], *row, "\n"]) + gaps[-1].encode()


def _text_tags(records: Records) -> list[str]:
    """A tag for each record, with its other fields as attributes."""
    fields: list[Field] = ["<text"]
    taken: set[str] = set()
    for name, column in zip(records.other_names, records.columns(), strict=True):
        attribute = re.sub(r"\W|^(?=\d|$)", "_", name)
        while attribute in taken:
            attribute += "_"
        taken.add(attribute)
        fields += [f' {attribute}="', Escaped(column, _IN_ATTRIBUTES), '"']
    return writing.strings([*fields, ">\n"], len(records.texts))
