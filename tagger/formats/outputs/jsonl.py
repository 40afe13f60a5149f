"""JSON Lines: an object for each sentence, with offsets into the source file's text."""

from functools import lru_cache

import numpy as np

from tagger.document import Document
from tagger.formats.inputs.records import Records, distinct
from tagger.formats.json_lines import to_json
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Escape, Escaped, Field, Pairs, render
from tagger.formats.outputs.writing import Setting
from tagger.formats.streams import malformed

_SPECIAL = "".join(map(chr, range(32))) + '"\\'
_IN_STRINGS = Escape(_SPECIAL, lru_cache(256)(lambda text: to_json(text)[1:-1]))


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
