"""Cutting the lines of a table into cells, and reading the names in its heading."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tagger.formats import cells, markup
from tagger.formats.cells import Row
from tagger.formats.streams import Piece, numbered_lines, quoted

ANNOTATIONS = ("tag", "xpos", "upos", "feats", "lemma")
"""The columns that say something about a word. "tag" holds tags of a set that has no name."""
TITLE_ROWS = 5  # A heading is one of this many first rows.

# For each kind of column, these are its headings from the best to the worst.
_HEADINGS = {
    "form": "form|word form|wordform|word|words|token|tokens|surface|orth|w|wort|mot|palabra|text",
    "xpos": "xpos|xpostag",
    "upos": "upos|upostag",
    "tag": "pos|pos tag|postag|pos tags|part of speech|tag|tags|label|ptb|penn|stts|claws|claws5|"
    "claws7|wortart|词性|品詞|msd",
    "feats": "feats|features|ufeats|morph|morphology|msd",
    "lemma": "lemma|lemmas",
    "misc": "misc",
    "sentence": "sentence id|sent id|sentenceid|sentid|sentence number|sentence no|sentence num|"
    "sentence idx|sentence index|sent no|sent num|sent idx|sid|sentence|sent",
    "document": "document id|doc id|docid|document|doc|file|filename|source",
}
HEADINGS = {kind: names.split("|") for kind, names in _HEADINGS.items()}

_COMMENT = re.compile(r"# (\S+ = |.*\b[a-z]{3})")  # This is not the word # with its tags.
_QUOTED_TAB = re.compile(r'"(?<![^\t\n]")[^"\t\n]+\t[^"\n]*"(?<!\t")(?=\t)')
_PADDING = re.compile(r"(?m)^ +| +(?=\t)|(?<=\t) +")


def batches_of_rows(pieces: Iterable[Piece], source: str, separator: str) -> Iterator[list[Row]]:
    """Cut lines into cells at tabs, commas, semicolons or spaces, a piece at a time.

    A cell has no quotes or white space round it. A row may lack the empty cells at its end.
    """
    if separator in ",;":
        for batch in cells.batches(pieces, source, separator):
            every_cell = [cell for _, row in batch for cell in row]
            if every_cell != list(map(str.strip, every_cell)) or not all(row for _, row in batch):
                batch = [(number, list(map(str.strip, row)) or [""]) for number, row in batch]
            yield batch
        return
    for piece in map(_tidied, markup.with_whole_comments(pieces)):
        lines = numbered_lines([piece])
        if separator == "\t":
            yield [(number, line.split("\t")) for number, line in lines]
        else:
            yield [(number, _split_at_spaces(line)) for number, line in lines]


def _tidied(piece: Piece) -> Piece:
    """Remove quotes and the spaces beside tabs, and put each element of markup on one line."""
    text = markup.in_single_lines(cells.unquoted(piece).text)
    if cell := _QUOTED_TAB.search(text):
        reason = f"the quoted cell {quoted(cell[0])} holds a tab. Put a space in its place."
        raise piece._replace(text=text).fault(cell.start(), reason)
    if "\t" in text and (" \t" in text or "\t " in text or "\n " in text or text[0] == " "):
        text = _PADDING.sub("", text)
    return piece._replace(text=text)


def _split_at_spaces(line: str) -> list[str]:
    if line[:1] in "<#" and (markup.LINE.fullmatch(line) or _COMMENT.match(line)):
        return [line]
    return (cells.split(line, " ") if line[-1:] == '"' else line.split()) or [""]


def usual_width(rows: list[Row]) -> int:
    """Return how many cells most rows have. In a tie, the later rows win over a title."""
    return Counter(len(row) for _, row in reversed(rows)).most_common(1)[0][0]


def plain_names(row: list[str]) -> list[str]:
    """Return the cells of a heading in small letters and without punctuation."""
    return [" ".join(re.findall(r"[^\W_]+", cell.lower())) for cell in row]


def find_heading(rows: list[Row]) -> int | None:
    """Return the index of the first row that names a column of words and one of annotations."""
    for index, (_, row) in enumerate(rows[:TITLE_ROWS]):
        names = set(plain_names(row))
        kinds = {kind for kind, known in HEADINGS.items() if names.intersection(known)}
        if "form" in kinds and kinds.intersection(ANNOTATIONS) and not row[0].isdecimal():
            return index
    return None


def are_lemmas(pairs: Iterable[tuple[str, str]]) -> bool:
    """Whether the second cells of over a third of these pairs begin like the words before them."""
    alike = [
        cell[0].lower() == word[0].lower() and (cell == word or not cell.isupper())
        for word, cell in pairs
        if word[:1].isalpha() and cell not in ("", "_")
    ]
    return sum(alike) > len(alike) / 3


def are_features(column: Iterable[str]) -> bool:
    """Whether most of these cells are like `Case=Nom|Number=Sing`, apart from the empty ones."""
    filled = [cell for cell in column if cell.strip("_+") not in ("", "NA")]
    return sum("=" in cell[1:-1] for cell in filled) >= len(filled) / 2
