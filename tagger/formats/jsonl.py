"""JSON Lines: an object for each sentence, with offsets into the source file's text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from tagger.document import Document
from tagger.formats import writing
from tagger.formats._rows import Escape, Escaped, Field, Pairs, render
from tagger.formats.records import Records, distinct, parse_line, to_json
from tagger.formats.streams import Piece, malformed, numbered_lines
from tagger.formats.writing import Setting
from tagger.sentences.excerpt import Heading
from tagger.sentences.gathering import Entry, plain_entry

_SPECIAL = "".join(map(chr, range(32))) + '"\\'
_IN_STRINGS = Escape(_SPECIAL, lru_cache(256)(lambda text: to_json(text)[1:-1]))


def read(pieces: Iterable[Piece], source: str) -> Iterator[Entry]:
    """Yield the sentence of each line, or of a record all its sentences."""
    for number, line in numbered_lines(pieces):
        if not line:
            continue
        record = parse_line(line, source, number)
        try:
            sentences = [record] if "tokens" in record else record["sentences"]
            found = [_words_and_tags(sentence["tokens"]) for sentence in sentences]
            document = record["source"] if isinstance(record.get("source"), str) else None
        except (AttributeError, KeyError, TypeError, ValueError):
            reason = 'each line should be like {"tokens": [{"text": "Go", "tag": "VB"}]}.'
            raise malformed(source, number, reason) from None
        for words, tags in found:
            yield plain_entry(words, tags, Heading(source, number, document))


def write(tagged: Document, setting: Setting) -> bytes:
    """A line for each sentence, or for each record with all its sentences."""
    row = _token(tagged, setting)
    after: list[Field] = ["]}"]
    if tagged.nbest is not None:
        lists = [
            to_json([{"tags": one.tags, "log_prob": round(one.log_prob, 4) + 0.0} for one in best])
            for best in tagged.nbest
        ]
        after = ['],"nbest":', lists, "}"]
    if setting.records is None or setting.units is None:
        before: list[Field] = [f'{{"source":{to_json(setting.source)},"tokens":[']
        return render(tagged.offsets, row, before, ",", [*after, "\n"])

    # The empty sentence that holds a record's place is not written.
    has_words = np.diff(tagged.offsets) > 0
    ends = writing.strings(after, len(has_words))
    for sentence in np.flatnonzero(~has_words).tolist():
        ends[sentence] = ""
    openings = _openings(setting.records, setting.source)
    first, last = writing.at_ends(setting.units, openings, "]}\n", between=",")
    before = [first, writing.chosen(["", '{"tokens":['], has_words)]
    return render(tagged.offsets, row, before, ",", [ends, last])


def _words_and_tags(tokens: list[dict[str, str]]) -> tuple[list[str], list[str]]:
    words, tags = [token["text"] for token in tokens], [token["tag"] for token in tokens]
    if not all(value.encode().strip() for value in words + tags):
        raise ValueError
    return words, tags


def _token(tagged: Document, setting: Setting) -> list[Field]:
    """It has "text", "start", "end" and "tag", and any other columns. Offsets count characters."""
    row: list[Field] = ['{"text":"', Escaped(tagged.words, _IN_STRINGS), '"']
    if setting.offset is not None:
        assert tagged.starts is not None and tagged.ends is not None
        row[-1:] = ['","start":', tagged.starts + setting.offset]
        row += [',"end":', tagged.ends + setting.offset]
    for name in dict.fromkeys(["tag", *setting.columns]):
        if name != "form":
            row += [f',"{name}":"', Escaped(writing.column(tagged, name), _IN_STRINGS), '"']
    if tagged.alternatives is None:
        return [*row[:-1], '"}']
    others = Pairs(tagged.alternatives, _IN_STRINGS, '"', middle='":', between=',"', empty="")
    return [
        *row,
        ',"probability":',
        writing.probabilities(tagged),
        ',"alternatives":{',
        others,
        "}}",
    ]


def _openings(records: Records, source: str) -> list[str]:
    """Each record's own keys, and then the start of its sentences."""
    if "sentences" in records.names:
        reason = 'these records have a field "sentences", which tagging would add. Rename it.'
        raise malformed(source, records.lines[0] if records.lines else 1, reason)
    if records.objects is not None:
        pairs = zip(records.objects, records.rows, strict=True)
        return [line[:-1].lstrip() + "," * bool(row) + '"sentences":[' for line, row in pairs]
    fields: list[Field] = ["{"]
    for index, name in enumerate(distinct(records.names)):
        column = [row[index] for row in records.rows]
        fields += [f'{to_json(name)}:"', Escaped(column, _IN_STRINGS), '",']
    return writing.strings([*fields, '"sentences":['], len(records.rows))
