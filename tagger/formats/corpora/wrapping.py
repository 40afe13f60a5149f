"""Text of `word/TAG` whose lines are not its sentences."""

from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from tagger.formats.corpora.layout import STOPS
from tagger.formats.streams import malformed
from tagger.sentences.gathering import PLAIN_TAGS, Entry, plain_entry

_MARGINS = range(50, 201)  # characters
_NEARLY_ALL = 0.9
_FEW_STOPS = 10
_STOPS_IN_A_LINE = 3  # a tweet or a turn of speech may have several sentences
_REMEDY = "Put each sentence on one line of its own."


class Line(NamedTuple):
    """A line at the start of a file."""

    number: int
    text: str
    words: list[str]


def is_wrapped(lines: list[Line], source: str) -> bool:
    """Whether sentences run on to a blank line. Refuse a file in which nothing marks their ends."""
    filled = [line for line in lines if line.words]
    inner = [
        line.number
        for line in filled
        for word, after in pairwise(line.words)
        if word in STOPS and after[:1].isalpha() and not after[0].islower()
    ]
    margin = max((len(line.text) for line in filled if len(line.words) > 1), default=0)
    # A line is full if the first item of the next would not have fitted on it.
    full, cut, ended = [], [], []
    for line, after in pairwise(lines):
        if line.words and after.words:
            is_full = len(line.text) + 1 + len(after.text.split()[0]) > margin
            if STOPS.isdisjoint(line.words[-2:]):  # a quote may follow the stop
                cut.append(line.number)
                full.append(is_full)
            elif not is_full:
                ended.append(line.number)
    stops = sum(word in STOPS for line in filled for word in line.words)
    last = [len(line.text) for line, after in pairwise(lines) if line.words and not after.words]
    # Rows of one length are full too, but they have no stops, and no short line ends a block.
    is_ragged = sum(length < 0.8 * margin for length in last) > max(_FEW_STOPS, len(last) / 2)
    is_prose = is_ragged or stops > max(1, len(cut) / 20)
    if is_prose and margin in _MARGINS and sum(full) > max(1, _NEARLY_ALL * len(cut)):
        if len(inner) + len(ended) > (len(last) + 1) / 4 or not last:
            reason = "the lines are wrapped, and no blank line follows each sentence. "
            raise malformed(source, cut[0], reason + _REMEDY)
        return True
    if len(inner) > max(_FEW_STOPS, _STOPS_IN_A_LINE * len(filled)):
        reason = f"this line holds {inner.count(inner[0]) + 1:,} sentences. "
        raise malformed(source, inner[0], reason + _REMEDY)
    return False


def joined(lines: Iterable[Entry]) -> Iterator[Entry]:
    """A sentence for each run of lines that have words."""
    for _, run in groupby(lines, lambda line: not line.words):
        block = list(run)
        words = [word for line in block for word in line.words]
        tags = [tag for line in block for tag in line.columns[PLAIN_TAGS]]
        yield plain_entry(words, tags, block[0].heading)
