"""A corpus with a token on each line, in columns."""

import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile

from tagger.document import EMPTY
from tagger.formats import cells, markup
from tagger.formats.cells import Row
from tagger.formats.corpora import breaks
from tagger.formats.corpora.layout import DOCUMENT_START, NO_TAG, Layout, is_comment, markup_of
from tagger.formats.streams import Piece, malformed, numbered_lines, quoted
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import PLAIN_TAGS, Entry

_REMARK = re.compile(r"# (\S+ = |.*\b[a-z]{3})")  # and not the word # with its tags
# A lone quote at either end would be a word, a tag or a lemma.
_QUOTED_TAB = re.compile(r'"(?<![^\t\n]")[^"\t\n]+\t[^"\n]*"(?<!\t")(?=\t)')
_IDENTIFIER = re.compile(r"""\bid=["']([^"']+)""")


def rows(pieces: Iterable[Piece], source: str, separator: str) -> Iterator[Row]:
    """Cut lines into cells at tabs, commas, semicolons, spaces (" "), or the last / or _."""
    if separator in ",;":
        for number, row in chain.from_iterable(cells.batches(pieces, source, separator)):
            yield number, list(map(str.strip, row))
        return
    for number, line in numbered_lines(map(_tidied, markup.with_whole_comments(pieces))):
        if separator == "\t":
            yield number, line.split("\t")
        elif line[:1] in "<#" and (markup.LINE.fullmatch(line) or _REMARK.match(line)):
            yield number, [line]
        elif separator != " ":
            yield number, line.strip().rsplit(separator, 1)
        else:
            yield number, cells.split(line, " ") if line[-1:] == '"' else line.split()


def read(table: Iterable[Row], source: str, layout: Layout, separator: str) -> Iterator[Entry]:
    """Yield the sentences."""
    word, tag, names, width = layout.word, layout.tag, layout.heading, layout.width
    # Only tabs are never in a word. With other separators, more cells mean that one was cut.
    fewest = width if separator == " " else max(word, tag) + 1
    most = sys.maxsize if separator == "\t" else width
    if layout.position is not None:
        table = _without_ranges(table, tag, layout.position)
    starts_sentence = breaks.sentence_starts(layout)
    held: list[list[str]] = []
    lines: list[int] = []
    heading = Heading(source)
    for number, row in dropwhile(lambda numbered: numbered[0] < layout.first_line, table):
        fits = fewest <= len(row) <= most
        if fits and row[word] and row[tag] and row != names and row[0] != DOCUMENT_START:
            if starts_sentence and len(row) < width:
                row.extend([""] * (width - len(row)))
            if starts_sentence and starts_sentence(held, row) and held:
                yield _entry(held, lines, heading, layout)
                held, lines, heading = [], [], Heading(source, document=heading.document)
            held.append(row)
            lines.append(number)
            continue

        is_blank = not any(row) and len(row) <= most
        element = "" if is_blank else markup_of(row)
        if element and not markup.names_in(element) & markup.BLOCKS:
            continue
        if not (is_blank or element or _is_passed_over(row, layout, is_inside=bool(held))):
            raise malformed(source, number, _misfit(row, layout, separator, fits))
        if held:
            yield _entry(held, lines, heading, layout)
            held, lines, heading = [], [], Heading(source, document=heading.document)
        if not is_blank:
            heading = _after(row[0], number, heading)
    if held:
        yield _entry(held, lines, heading, layout)


def _without_ranges(table: Iterable[Row], tag: int, position: int) -> Iterator[Row]:
    """Pass over the untagged rows of multiword tokens, whose words follow them."""
    for row in table:
        is_tagged = len(row[1]) > tag and row[1][tag] not in NO_TAG
        if is_tagged or not breaks.NO_WORD.fullmatch(_cell(row[1], position)):
            yield row


def _tidied(piece: Piece) -> Piece:
    """Without quotes, without spaces beside tabs, and with markup in single lines."""
    text = markup.in_single_lines(cells.unquoted(piece).text)
    if cell := _QUOTED_TAB.search(text):
        reason = f"the quoted cell {quoted(cell[0])} holds a tab. Put a space in its place."
        raise piece._replace(text=text).fault(cell.start(), reason)
    if " " in text and "\t" in text:
        text = re.sub(r"(?m)^ +| +(?=\t)|(?<=\t) +", "", text)
    return piece._replace(text=text)


def _is_passed_over(row: list[str], layout: Layout, is_inside: bool) -> bool:
    """Whether a row that is no token, and not blank or markup, is still no fault."""
    is_empty_record = layout.has_guards and not (_cell(row, layout.word) or _cell(row, layout.tag))
    is_remark = not is_inside and is_comment(row)
    return (
        row == layout.heading or row[0].startswith(DOCUMENT_START) or is_empty_record or is_remark
    )


def _after(mark: str, line: int, heading: Heading) -> Heading:
    """The heading of the sentence that follows an element, or the like."""
    names = markup.names_in(mark) if mark.startswith("<") else set()
    if mark.startswith(DOCUMENT_START) or names & markup.DOCUMENTS:
        name = _IDENTIFIER.search(mark)
        heading = heading._replace(document=name[1] if name else f"{heading.file}:{line}")
    return heading._replace(starts_paragraph=True) if names - markup.SENTENCES else heading


def _cell(row: list[str], index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""


def _entry(held: list[list[str]], lines: list[int], heading: Heading, layout: Layout) -> Entry:
    words = [row[layout.word] for row in held]
    columns = {PLAIN_TAGS: [row[layout.tag] for row in held]}
    if layout.lemma is not None:
        columns["lemma"] = [_cell(row, layout.lemma) or EMPTY for row in held]
    if layout.has_markup or layout.has_guards:
        undo = markup.unescape if layout.has_markup else cells.without_guard
        words = list(map(undo, words))
        columns = {name: list(map(undo, column)) for name, column in columns.items()}
    document = _cell(held[0], layout.document) or heading.document
    heading = Heading(heading.file, lines[0], document, heading.starts_paragraph)
    return Entry(words, columns, heading, lines=lines)


def _misfit(row: list[str], layout: Layout, separator: str, fits: bool) -> str:
    if fits:
        fault = (
            "tag. Fill it in, or write _"
            if row[layout.word]
            else "word. Fill it in, or remove the row"
        )
        return f"{quoted(separator.join(row))} has no {fault}."
    wanted = f"{layout.width} columns, like the rest, with a word and a tag"
    if separator == "\t":
        wanted = "a word, a tab and a tag"
    remedy = " Put quotes round a word that holds the separator." * (separator in ",;")
    return f"{quoted(separator.join(row))} should be {wanted}.{remedy}"
