"""What the writers share: their setting, their escapes, and columns in the shapes they need.

An *escape* rewrites the strings that a format cannot hold as they are. A *field* is one part of a
row for `render`. A *record* is a row or a JSON line of the input, and `firsts` has the first
sentence of each. A "glue" mark says that no space comes before a word.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.columns import Column
from tagger.document import TAGSETS, Document, Positions
from tagger.formats._scan import slices
from tagger.formats.cells import Dialect
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.inputs.records import RecordBatch
from tagger.formats.markup import HYPHENS, UNSPACED
from tagger.formats.outputs._rows import Chosen, Escape, Escaped, Field, render

_LINE_BREAK = r"\s*[\n\r]\s*"
_BREAK_INSIDE_WORD = rf"(?<=[{HYPHENS}{UNSPACED}]){_LINE_BREAK}"


Doubts = Callable[[Document], NDArray[np.bool]]
"""A function that says whether each word of a tagged Document should be checked."""


class Setting(NamedTuple):
    """What a writer needs to know besides the tagged Document."""

    columns: Sequence[str]
    passage: Passage
    tokenized: Tokenized
    dialect: Dialect = Dialect()
    multiwords: Mapping[int, list[str]] = {}
    """The words of each row that has several."""
    has_misc: bool = False
    """Whether a table says how its tokens are spaced, and what their words are."""
    is_doubtful: Doubts | None = None

    @property
    def records(self) -> RecordBatch | None:
        return self.passage.records

    @property
    def first_sentences(self) -> Positions | None:
        return self.tokenized.first_sentences


class Stream:
    """One output file. A format that numbers or frames its passages has a subclass."""

    def __init__(self, sources: Sequence[Source], columns: Sequence[str], name: str) -> None:
        self.sources, self.columns, self.name = sources, columns, name

    def add(self, source: Source, parts: Iterable[Any]) -> Iterator[bytes]:
        """Yield the bytes of one input, given what the writer made of each of its passages."""
        yield from parts

    @classmethod
    def notice(cls, written: "dict[Path, Stream]") -> str:
        """Return what the user should be told once these files have been written."""
        return ""


def escape(special: str, rewrite: Callable[[str], str]) -> Escape:
    """Return an escape that also keeps a word on one line, and in one column."""
    return Escape(special + "\t\n\r", lambda text: rewrite(on_one_line(text)))


def on_one_line(word: str) -> str:
    """Turn a tab into a space, and a line break into a space or, after a hyphen, into nothing."""
    if "\n" in word or "\r" in word:
        word = re.sub(_LINE_BREAK, " ", re.sub(_BREAK_INSIDE_WORD, "", word))
    return word.replace("\t", " ")


def without_spaces_at_hyphens(tagged: Document) -> Document:
    """Take the white space out of each word that a hyphen breaks, such as `com- mittee`."""
    assert tagged.starts is not None
    text = tagged.text or ""
    places = [found.start() for mark in HYPHENS for found in re.finditer(mark + r"\s", text)]
    words = tagged.starts.searchsorted(places, "right") - 1
    words = words[words >= 0]
    joined = [re.sub(rf"([{HYPHENS}])\s+", r"\1", word) for word in tagged.forms[words]]
    return tagged.replace(words=tagged.forms.with_values(words, joined))


def column_name(tagged: Document, name: str) -> str:
    """Turn "tag" into the name of the tag set that it stands for."""
    if name != "tag":
        return name
    return tagged.tagset or next(filter(tagged.coded.__contains__, TAGSETS))


def column(tagged: Document, name: str) -> Column:
    """Return one of the columns that `--columns` can name."""
    return tagged.forms if name == "form" else tagged.coded[column_name(tagged, name)]


def separated(tagged: Document, names: Sequence[str], separator: str, how: Escape) -> list[Field]:
    """Return the fields of a row that has these columns."""
    fields: list[Field] = []
    for name in names:
        fields += [separator, Escaped(column(tagged, name), how)]
    return fields[1:]


def strings(fields: Sequence[Field], count: int) -> list[str]:
    """Join the fields of each of `count` rows."""
    return render(np.array([0, count], np.int64), [*fields, "\0"]).decode().split("\0")[:-1]


def places_in(offsets: Positions) -> Positions:
    """Return each item's place in its group, from 1. `offsets` has the start of each group."""
    return np.arange(1, offsets[-1] + 1) - offsets[:-1].repeat(np.diff(offsets))


def touches_next(tagged: Document, setting: Setting) -> NDArray[np.bool]:
    """Return whether no space follows each word. The Document must have its structure marked."""
    assert tagged.starts is not None and tagged.ends is not None
    touches = np.append(tagged.ends[:-1] >= tagged.starts[1:], setting.passage.touches_next)
    if tagged.text is None:  # Tokens were given, so only markup can show that two touch.
        touches[:-1] = tagged.starts[:-1] == tagged.starts[1:]  # These are words of one token.
        touches[-1:] = False
    touches[[mark.word - 1 for mark in tagged.marks if mark.word and mark.kind == "glue"]] = 1
    touches[[mark.word - 1 for mark in tagged.marks if mark.word and mark.kind == "paragraph"]] = 0
    return touches[: len(tagged.forms)]


def at_ends(firsts: Positions, first: list[str] | str, last: str, between: str) -> list[list[str]]:
    """Return what goes before and after each sentence, if `first` and `last` frame each record."""
    before, after = np.full(firsts[-1], between, object), np.full(firsts[-1], "", object)
    before[firsts[:-1]], after[firsts[1:] - 1] = np.array(first, object), last
    return [before.tolist(), after.tolist()]


def with_empty_sentences(tagged: Document, firsts: Positions) -> tuple[Document, Positions]:
    """Give an empty sentence to each line or record that has none, so that it keeps its place."""
    counts = np.diff(firsts)
    gaps = firsts[:-1][counts == 0]
    nbest = tagged.nbest
    if nbest is not None:
        nbest = list(nbest)
        for gap in gaps[::-1].tolist():
            nbest.insert(gap, [])
    offsets = np.insert(tagged.offsets, gaps, tagged.offsets[gaps])
    return tagged.replace(offsets=offsets, nbest=nbest), np.append(0, counts.clip(1).cumsum())


def by_token(
    tagged: Document, names: Sequence[str], text: str
) -> tuple[Document, dict[int, list[str]]]:
    """Merge the words that share a span, as in `du/ADP+DET`, and return each such row's words.

    Only `names` and the tag stay. The spans are in `text` if the Document has no text of its own.
    """
    if not len(tagged.ranges) or tagged.starts is None or tagged.ends is None:
        return tagged, {}
    if not (is_shared := tagged.starts[1:] == tagged.starts[:-1]).any():
        return tagged, {}
    edges = np.flatnonzero(np.diff(is_shared, prepend=False, append=False))
    firsts, stops = edges[::2], edges[1::2] + 1
    tokens = slices(tagged.text or text, tagged.starts[firsts], tagged.ends[firsts])
    wanted = {column_name(tagged, name) for name in ("tag", *names)} - {"form"}
    kept = tagged.replace(columns={name: tagged.coded[name] for name in wanted})
    merged, words = kept.merge(np.column_stack([firsts, stops]), tokens), tagged.words
    assert merged.starts is not None
    rows = merged.starts.searchsorted(tagged.starts[firsts]).tolist()
    groups = zip(rows, firsts.tolist(), stops.tolist(), strict=True)
    return merged, {row: words[first:stop] for row, first, stop in groups}


def only_at(positions: Iterable[int], values: Iterable[str], size: int) -> Chosen:
    """Return a field that has these values at these positions, and is empty elsewhere."""
    options, choices = ["", *values], np.zeros(size, np.int32)
    choices[list(positions)] = np.arange(1, len(options))
    return Chosen(options, choices)
