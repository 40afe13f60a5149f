"""The writer of JSON Lines, with an object for each sentence or for each record.

A *record* is a row or a JSON line of the input, in which one field holds the text.
"""

from typing import Any

import numpy as np

from tagger.document import Document, Positions, Tagging
from tagger.formats.inputs.records import RecordBatch, distinct
from tagger.formats.inputs.word_objects import sentences_of
from tagger.formats.json_lines import to_json
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Chosen, Escape, Escaped, Field, Pairs, render
from tagger.formats.outputs.writing import Setting
from tagger.formats.streams import malformed

_IN_STRINGS = Escape("".join(map(chr, range(32))) + '"\\', lambda text: to_json(text)[1:-1])


def write(tagged: Document, setting: Setting) -> bytes:
    """Write a line for each sentence, or for each record with all its sentences."""
    if setting.passage.given and setting.passage.source.format == "jsonl":
        return _rewrite(setting.passage.given.original, tagged, setting)
    source, row = setting.passage.piece.source, _token(tagged, setting)
    after: list[Field] = ["]}"]
    if tagged.nbest is not None:
        after = ['],"nbest":', [to_json(_nbest(best)) for best in tagged.nbest], "}"]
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
    """Return the fields of a token's object: "text", "start", "end", "tag" and other columns."""
    row: list[Field] = ['{"text":"', Escaped(tagged.forms, _IN_STRINGS), '"']
    # Words from XML or from a table of tokens have spans that are not offsets in the file.
    if setting.passage.source.format != "xml" and not setting.passage.given:
        assert tagged.starts is not None and tagged.ends is not None
        shift = _shift(tagged, setting)
        row += [',"start":', tagged.starts + shift, ',"end":', tagged.ends + shift]
    for name in dict.fromkeys(["tag", *setting.columns]):
        if name != "form":
            row += [f',"{name}":"', Escaped(writing.column(tagged, name), _IN_STRINGS), '"']
    if setting.multiwords:
        lists = (f',"words":{to_json(words)}' for words in setting.multiwords.values())
        row.append(writing.only_at(setting.multiwords, lists, len(tagged.forms)))
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, _IN_STRINGS, '"', middle='":', between=',"', empty="")
        row += [',"probability":', np.array(tagged.probabilities), ',"alternatives":{', others, "}"]
    return [*row, "}"]


def _nbest(best: list[Tagging]) -> list[dict[str, Any]]:
    # Adding 0.0 turns -0.0 into 0.0.
    return [{"tags": one.tags, "log_prob": round(one.log_prob, 4) + 0.0} for one in best]


def _rewrite(rows: list[dict[str, Any]], tagged: Document, setting: Setting) -> bytes:
    """Give the input's own objects back, with new values and without our earlier probabilities."""
    sentences = [sentence for row in rows for sentence in sentences_of(row)]
    tokens = [token for sentence in sentences for token in sentence["tokens"]]
    changes: dict[str, list[Any]] = {
        name: writing.column(tagged, name).tolist() for name in setting.columns if name != "form"
    }
    if tagged.probabilities is not None and tagged.alternatives is not None:
        changes["probability"] = [round(value, 4) for value in tagged.probabilities]
        changes["alternatives"] = [
            {tag: round(value, 4) for tag, value in others} for others in tagged.alternatives
        ]
    for token in tokens:
        token.pop("probability", None)
        token.pop("alternatives", None)
        token.pop("words", None)
    for name, values in changes.items():
        for token, value in zip(tokens, values, strict=True):
            token[name] = value
    for at, words in setting.multiwords.items():
        tokens[at]["words"] = words
    for at, sentence in enumerate(sentences):
        sentence.pop("nbest", None)
        if tagged.nbest is not None:
            sentence["nbest"] = _nbest(tagged.nbest[at])
    return "".join([to_json(row) + "\n" for row in rows]).encode(errors="backslashreplace")


def _shift(tagged: Document, setting: Setting) -> int | Positions:
    """Return what turns the words' spans into offsets in the file, or in each record's text."""
    starts, firsts = setting.tokenized.text_starts, setting.first_sentences
    if starts is None or firsts is None:
        return setting.passage.piece.offset
    return -starts.repeat(np.diff(tagged.offsets[firsts]))


def _openings(records: RecordBatch, source: str) -> list[str]:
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
