"""What the writers share: their setting, and columns in the shapes that they need."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, compress, pairwise
from math import prod
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tagger.document import JOINER, Document, Positions, Tagging
from tagger.formats.inputs.records import Records
from tagger.formats.markup import HYPHENS, UNSPACED
from tagger.formats.outputs._rows import Escape, Escaped, Field, render

Value = TypeVar("Value")


_LINE_BREAK = r"\s*[\n\r]\s*"
_SILENT_BREAK = rf"(?<=[{HYPHENS}{UNSPACED}]){_LINE_BREAK}"  # slow to compile


class Setting(NamedTuple):
    """What a writer needs to know besides the tagged Document."""

    source: str = ""
    columns: Sequence[str] = ("form", "tag")
    offset: int | Positions | None = 0
    """What turns spans into offsets in the file or in each record's text. XML has none."""
    touches_next: bool = False
    """Whether the text goes on after the last word with no space."""
    units: Positions | None = None
    """(lines or records + 1,): the first sentence of each."""
    records: Records | None = None


def escape(special: str, rewrite: Callable[[str], str]) -> Escape:
    """An escape that also keeps a word on one line, and in one column."""
    return Escape(special + "\t\n\r", lru_cache(4096)(lambda text: rewrite(on_one_line(text))))


def on_one_line(word: str) -> str:
    """A line break in a word is a space, or nothing after a hyphen. A tab is a space."""
    if "\n" in word or "\r" in word:
        word = re.sub(_LINE_BREAK, " ", re.sub(_SILENT_BREAK, "", word))
    return word.replace("\t", " ")


def unbroken(tagged: Document) -> Document:
    """Take the white space out of each word that a hyphen breaks, as `com- mittee`."""
    assert tagged.starts is not None
    text = tagged.text or ""
    places = [found.start() for mark in HYPHENS for found in re.finditer(mark + r"\s", text)]
    if not places:
        return tagged
    words = list(tagged.words)
    for at in tagged.starts.searchsorted(places, "right").tolist():
        if at and len(words[at - 1]) > 1:
            words[at - 1] = re.sub(rf"([{HYPHENS}])\s+", r"\1", words[at - 1])
    return tagged.replace(words=words)


def column(tagged: Document, name: str) -> list[str]:
    """One of the columns that `--columns` can name."""
    if name == "form":
        return tagged.words
    return tagged.tags if name == "tag" else tagged.columns[name]


def separated(tagged: Document, names: Sequence[str], separator: str, how: Escape) -> list[Field]:
    """The fields of a row that has these columns."""
    fields: list[Field] = []
    for name in names:
        fields += [separator, Escaped(column(tagged, name), how)]
    return fields[1:]


def strings(fields: Sequence[Field], count: int) -> list[str]:
    """Join the fields of each of `count` rows."""
    return render(np.array([0, count], np.int64), [*fields, "\0"]).decode().split("\0")[:-1]


def chosen(options: Sequence[str], choices: NDArray[np.integer] | NDArray[np.bool]) -> list[str]:
    """`options[choice]` for each choice."""
    picked: list[str] = np.array(options, object)[choices.astype(np.intp)].tolist()
    return picked


def per_sentence(values: Sequence[str], units: Positions) -> list[str]:
    """Repeat each unit's value for each of its sentences."""
    return chosen(values, np.arange(len(values)).repeat(np.diff(units)))


def at_ends(units: Positions, first: list[str] | str, last: str, between: str) -> list[list[str]]:
    """What goes before each sentence and after it, so that `first` and `last` frame each unit."""
    before, after = np.full(units[-1], between, object), np.full(units[-1], "", object)
    before[units[:-1]], after[units[1:] - 1] = np.array(first, object), last
    return [before.tolist(), after.tolist()]


def probabilities(tagged: Document) -> NDArray[np.float64]:
    """(words,): the probability of each word's tag."""
    return np.array(tagged.probabilities, np.float64)


def flat_tags(taggings: list[Tagging]) -> list[str]:
    """The tags of these taggings, end to end."""
    return list(chain.from_iterable([tagging.tags for tagging in taggings]))


def with_empty_sentences(tagged: Document, units: Positions) -> tuple[Document, Positions]:
    """Give each unit that has no sentence an empty one, so that it keeps its place."""
    counts = np.diff(units)
    gaps = units[:-1][counts == 0]
    nbest = tagged.nbest
    if nbest is not None:
        nbest = list(nbest)
        for gap in gaps[::-1].tolist():
            nbest.insert(gap, [])
    offsets = np.insert(tagged.offsets, gaps, tagged.offsets[gaps])
    return tagged.replace(offsets=offsets, nbest=nbest), np.append(0, counts.clip(1).cumsum())


def by_token(tagged: Document, names: Sequence[str]) -> Document:
    """Make one row of words that share a token: `du`, `ADP+DET`. Only `names` and the tag stay."""
    if not len(tagged.ranges) or tagged.text is None:
        return tagged
    assert tagged.starts is not None and tagged.ends is not None
    if not (tagged.starts[1:] == tagged.starts[:-1]).any():
        return tagged
    is_kept = np.append(True, tagged.starts[1:] != tagged.starts[:-1])
    kept = np.append(np.flatnonzero(is_kept), len(is_kept))
    rows = np.flatnonzero(np.diff(kept) > 1)
    shared = list(zip(rows.tolist(), kept[rows].tolist(), kept[rows + 1].tolist(), strict=True))
    flags = is_kept.tolist()

    def joined(values: list[Value], join: Callable[[list[Value]], Value]) -> list[Value]:
        result = list(compress(values, flags))
        for row, first, stop in shared:
            result[row] = join(values[first:stop])
        return result

    words = list(compress(tagged.words, flags))
    starts, ends = tagged.starts[is_kept], tagged.ends[is_kept]
    for row, start, end in zip(rows, starts[rows].tolist(), ends[rows].tolist(), strict=True):
        words[row] = tagged.text[start:end]
    tagset = tagged.tagset or next(iter(tagged.tagsets))
    wanted = [name for name in tagged.columns if name == tagset or name in names]
    places = kept.searchsorted([mark.word for mark in tagged.marks]).tolist()
    return Document(
        words,
        kept.searchsorted(tagged.offsets),
        starts,
        ends,
        tagged.text,
        marks=[mark._replace(word=at) for mark, at in zip(tagged.marks, places, strict=True)],
        columns={name: joined(tagged.columns[name], JOINER.join) for name in wanted},
        tagset=tagset,
        probabilities=tagged.probabilities and joined(tagged.probabilities, prod),
        alternatives=tagged.alternatives and joined(tagged.alternatives, lambda _: ()),
        nbest=tagged.nbest and _nbest_by_token(tagged.nbest, tagged.offsets, kept),
    )


def _nbest_by_token(
    nbest: list[list[Tagging]], offsets: Positions, kept: Positions
) -> list[list[Tagging]]:
    result = []
    for best, (first, last) in zip(nbest, pairwise(kept.searchsorted(offsets)), strict=True):
        bounds = list(pairwise((kept[first : last + 1] - kept[first]).tolist()))
        result.append(
            [Tagging([JOINER.join(tags[a:b]) for a, b in bounds], score) for tags, score in best]
        )
    return result
