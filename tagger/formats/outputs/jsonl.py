"""The writer of JSON Lines, with an object for each sentence or for each record."""

import numpy as np

from tagger.document import Document, Positions
from tagger.formats.inputs.records import Records, distinct
from tagger.formats.json_lines import to_json
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Chosen, Escape, Escaped, Field, Pairs, render
from tagger.formats.outputs.writing import Setting
from tagger.formats.streams import malformed

_IN_STRINGS = Escape("".join(map(chr, range(32))) + '"\\', lambda text: to_json(text)[1:-1])


def write(tagged: Document, setting: Setting) -> bytes:
    """Write a line for each sentence, or for each record with all its sentences."""
    source, row = setting.passage.piece.source, _token(tagged, setting)
    after: list[Field] = ["]}"]
    if tagged.nbest is not None:
        lists = [  # Adding 0.0 turns -0.0 into 0.0.
            to_json([{"tags": one.tags, "log_prob": round(one.log_prob, 4) + 0.0} for one in best])
            for best in tagged.nbest
        ]
        after = ['],"nbest":', lists, "}"]
    if setting.records is None or setting.first_sentences is None:
        before: list[Field] = [f'{{"source":{to_json(source)},"tokens":[']
        return render(tagged.offsets, row, before, ",", [*after, "\n"])

    # The empty sentence that holds a record's place is not written.
    has_words = np.diff(tagged.offsets) > 0
    ends = writing.strings(after, len(has_words))
    for sentence in np.flatnonzero(~has_words).tolist():
        ends[sentence] = ""
    openings = _openings(setting.records, source)
    first, last = writing.at_ends(setting.first_sentences, openings, "]}\n", between=",")
    before = [first, Chosen(["", '{"tokens":['], has_words)]
    return render(tagged.offsets, row, before, ",", [ends, last])


def _token(tagged: Document, setting: Setting) -> list[Field]:
    """A token has "text", "start", "end" and "tag", and then any other columns."""
    row: list[Field] = ['{"text":"', Escaped(tagged.forms, _IN_STRINGS), '"']
    if setting.passage.source.format != "xml":  # Its spans count no markup, so they would mislead.
        assert tagged.starts is not None and tagged.ends is not None
        shift = _shift(tagged, setting)
        row += [',"start":', tagged.starts + shift, ',"end":', tagged.ends + shift]
    for name in dict.fromkeys(["tag", *setting.columns]):
        if name != "form":
            row += [f',"{name}":"', Escaped(writing.column(tagged, name), _IN_STRINGS), '"']
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, _IN_STRINGS, '"', middle='":', between=',"', empty="")
        row += [',"probability":', np.array(tagged.probabilities), ',"alternatives":{', others, "}"]
    return [*row, "}"]


def _shift(tagged: Document, setting: Setting) -> int | Positions:
    """Return what turns the words' spans into offsets in the file, or in each record's text."""
    starts, firsts = setting.tokenized.text_starts, setting.first_sentences
    if starts is None or firsts is None:
        return setting.passage.piece.offset
    return -starts.repeat(np.diff(tagged.offsets[firsts]))


def _openings(records: Records, source: str) -> list[str]:
    """Return each record's own keys, followed by the start of its list of sentences."""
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
