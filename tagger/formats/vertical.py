"""Vertical text: a token on each line, and markup on lines of its own, as Corpus Workbench has."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tagger.document import Document, Tagging
from tagger.formats import cells, markup, writing
from tagger.formats._rows import Escape, Escaped, Field, Pairs, Repeated, render
from tagger.formats._scan import split_vertical
from tagger.formats.markup import BLOCK, CLOSING, LOOSE, OPENING, SENTENCE, Tag
from tagger.formats.records import Records, distinct
from tagger.formats.streams import Piece
from tagger.formats.writing import Setting

TEXT_END = "</text>\n"

_Found = tuple[str, str | None, bool]
"""A tag, its kind if that is known, and whether it is a sentence's."""

_SAMPLE = 4000  # characters
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_IN_TSV = writing.escape("", str)
_IN_VRT = writing.escape("&<>", lambda text: text.translate(_ENTITIES))
_IN_ATTRIBUTES = writing.escape('&<>"', lambda text: text.translate(_ENTITIES | {34: "&quot;"}))
_MAY_BE_MARKUP = re.compile(
    rf"(?m)^[ \ufeff]*(?=<)((?!<!--)<[^\t\n]*>|{markup.SPREAD}|<!--[^\t\n]*>)[ \t\r]*$"
)
_QUOTED_WORD = re.compile(r'"(?<![^\n ]")[^\t\n]+"')
_ONE_TAG = re.compile(r"<[!?].*>|<.*?>(?= *(?:<|$))")


def is_last_line(line: str) -> bool:
    """Whether a sentence surely ends at this line."""
    return line.isspace() or (line[:2] == "</" and bool(markup.names_in(line) & markup.BLOCKS))


def has_markup(text: str) -> bool:
    """Whether any line is markup, so that `&amp;` in a word is `&`."""
    return any(_markup_lines(text))


def refuse_row_numbers(piece: Piece) -> None:
    """Raise if the first column plainly counts the rows, perhaps below a heading."""
    lines = piece.text[:_SAMPLE].split("\n")
    rows = [line.split("\t") for line in lines if "\t" in line and line[0] not in "<#"]
    if rows and not rows[0][0].isdecimal():
        del rows[0]
    if len({row[1] for row in rows}) < 2 or not all(row[0][:1].isdecimal() for row in rows):
        return
    numbers = [row[0] for row in rows]
    if any(pair in pairwise(numbers) for pair in [("0", "1"), ("1", "2")]):
        raise piece.fault(
            piece.text.index("\t".join(rows[0])),
            "the first column is row numbers, and the words must come first. Remove it, as "
            "cut -f2- does, or if this is CoNLL-U, use --input conllu.",
        )


def read(piece: Piece, unescapes: bool) -> Document:
    """The words in the first column, with the lines of markup as marks."""
    tags: list[Tag] = []
    in_sentence = False
    lines = list(_markup_lines(piece.text))
    for line, found in lines:
        for text, kind, is_sentence in found:
            if is_sentence:
                in_sentence = text[1] != "/"
            tags.append(Tag(line.start(), text, kind or (LOOSE if in_sentence else BLOCK), 0))
    document = split_vertical(piece.text)
    if tags:
        document = markup.marked(_without(document, [line.span() for line, _ in lines]), tags)
    if _QUOTED_WORD.search(piece.text):
        document = document.replace(words=list(map(_unquoted, document.words)))
    if unescapes and "&" in piece.text:
        document = document.replace(words=list(map(markup.unescape, document.words)))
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


def _markup_lines(text: str) -> Iterator[tuple[re.Match[str], list[_Found]]]:
    lines = _MAY_BE_MARKUP.finditer(text) if "<" in text else ()
    return ((line, found) for line in lines if (found := _tags_in(line[1])))


@lru_cache(1024)
def _tags_in(line: str) -> list[_Found]:
    """The tags of a line, if it is markup."""
    if not line.isprintable() and re.fullmatch(markup.SPREAD, line):
        line = markup.on_one_line(line)
    if not markup.LINE.fullmatch(line):
        return []
    texts = [line] if line.count("<") == 1 else _ONE_TAG.findall(line)
    return [(text, *_meaning(text.partition(" ")[0], text[-2] == "/")) for text in texts]


@lru_cache(1024)
def _meaning(start: str, is_empty: bool) -> tuple[str | None, bool]:
    """`start` is a tag without its attributes, which seldom repeat."""
    names, kind = markup.names_in(start), None
    if names & markup.BLOCKS:
        kind = SENTENCE if names == {"s"} and start[1] != "/" else BLOCK
    elif names <= markup.INLINE or is_empty:
        kind = LOOSE
    return kind, bool(names & markup.SENTENCES)


def _unquoted(word: str) -> str:
    """A word without the quotes that a spreadsheet put round it."""
    return cells.split(word, "\t")[0] if len(word) > 2 and word[0] == '"' else word


def _without(document: Document, spans: list[tuple[int, int]]) -> Document:
    assert document.starts is not None and document.ends is not None
    edges = np.array(spans).ravel()
    kept = np.flatnonzero(edges.searchsorted(document.starts, "right") % 2 == 0)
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
    marks = [mark for mark in tagged.marks if mark.kind in markup.KINDS]
    if not marks:
        return render(tagged.offsets, [*row, "\n"], [opening], after=[closing])

    # What stands before each word, and after the last, in three parts. At the edge of a sentence
    # they are in the sentence before, between the two, and in the one after.
    size = len(tagged.words) + 1
    before, between, after = [""] * size, [""] * size, [""] * size
    is_framed = np.ones(size, bool)  # whether a sentence from here lacks an <s> of its own
    for word, kind, text in marks:
        if kind == CLOSING:
            before[word] += f"{between[word]}{after[word]}{text}\n"
            between[word] = after[word] = ""
        elif kind == OPENING or after[word]:
            after[word] += text + "\n"
        else:
            between[word] += text + "\n"
            if kind == SENTENCE:
                is_framed[word] = False
    firsts, stops = tagged.offsets[:-1], tagged.offsets[1:]
    ours = is_framed[firsts]
    for first, stop in zip(firsts[ours].tolist(), stops[ours].tolist(), strict=True):
        between[first] += opening
        before[stop] += closing
    last = before.pop() + between.pop() + after.pop()
    return render(tagged.offsets, [before, between, after, *row, "\n"]) + last.encode()


def _text_tags(records: Records) -> list[str]:
    """A tag for each record, with its other fields as attributes."""
    fields: list[Field] = ["<text"]
    attributes = distinct(re.sub(r"\W|^(?=\d|$)", "_", name) for name in records.other_names)
    for attribute, column in zip(attributes, records.columns(), strict=True):
        fields += [f' {attribute}="', Escaped(column, _IN_ATTRIBUTES), '"']
    return writing.strings([*fields, ">\n"], len(records.texts))
