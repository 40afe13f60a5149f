"""The writers of TSV and VRT, which have a token on each line and markup on lines of its own.

VRT is the input of Corpus Workbench, and CQPweb is a web interface to that. A *record* is a row or
a JSON line of the input, and becomes one `<text>`.
"""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from tagger.document import Document, Tagging
from tagger.formats import markup
from tagger.formats._scan import cells_after, slices
from tagger.formats.inputs.records import RecordBatch, distinct
from tagger.formats.inputs.vertical import kept_columns
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import (
    Chosen,
    Escape,
    Escaped,
    Field,
    Pairs,
    Repeated,
    Slices,
    render,
)
from tagger.formats.outputs.writing import Setting
from tagger.formats.xml.tags import PARTS, Tags, nest

TEXT_ID = re.compile(r"[A-Za-z0-9_]{1,255}")
"""CQPweb accepts only such an ID for a `<text>`."""
ORIGINAL_ID = "original_id"
"""Any other ID is kept in this attribute."""
FILE_ID = "\x01"
"""`cwb.py` puts the file's ID in the place of this character, which VRT cannot otherwise hold."""
# XML has no way to write these characters.
_FORBIDDEN = "".join(chr(code) for code in range(1, 32) if chr(code) not in "\t\n\r")
_ENTITIES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;"} | dict.fromkeys(_FORBIDDEN + "\ufffe\uffff", "\ufffd")
)
_WITH_QUOTES = _ENTITIES | {ord('"'): "&quot;"}
_IN_TSV = writing.escape("", str)
_IN_VRT = writing.escape(_FORBIDDEN + "&<>", lambda text: text.translate(_ENTITIES))
IN_ATTRIBUTES = writing.escape(_FORBIDDEN + '&<>"', lambda text: text.translate(_WITH_QUOTES))


def write_tsv(tagged: Document, setting: Setting) -> bytes:
    """Write the columns, then any probability and alternatives, then each n-best tag and score.

    Nothing is quoted: no field holds a tab or a line break, so `cut` and `split` are enough.
    """
    row = _row(tagged, setting.columns, _IN_TSV)
    lengths, nbest = np.diff(tagged.offsets), tagged.nbest or []
    for rank in range(max(map(len, nbest), default=0)):
        # A sentence with fewer taggings gets fewer columns, so that batching changes no output.
        taggings = [
            best[rank] if rank < len(best) else Tagging([""] * length, np.nan)
            for best, length in zip(nbest, lengths.tolist(), strict=True)
        ]
        scores = [f"\t{one.log_prob:z.4f}" if any(one.tags) else "" for one in taggings]
        tabs = [score[:1] for score in scores]
        row += [Repeated(tabs), [tag for one in taggings for tag in one.tags], Repeated(scores)]
    return _write(tagged, setting, row + _further(tagged, setting), has_elements=False)


def write_vrt(tagged: Document, setting: Setting) -> bytes:
    """Write the same columns with `&`, `<` and `>` escaped, and `<s>` round each sentence."""
    row = _row(tagged, setting.columns, _IN_VRT)
    if setting.records is None or setting.first_sentences is None:
        return _write(tagged, setting, row + _further(tagged, setting), has_elements=True)
    before, after = writing.at_ends(
        setting.first_sentences, _text_tags(setting.records), "</text>\n", ""
    )
    has_words = np.diff(tagged.offsets) > 0
    opening, closing = (Chosen(["", tag], has_words) for tag in ("<s>\n", "</s>\n"))
    return render(tagged.offsets, [*row, "\n"], [before, opening], after=[closing, after])


def _row(tagged: Document, columns: Sequence[str], escape: Escape) -> list[Field]:
    row = writing.separated(tagged, columns, "\t", escape)
    if tagged.alternatives is not None:
        others = Pairs(tagged.alternatives, escape, opening="", middle=":", between=" ", empty="_")
        row += ["\t", np.array(tagged.probabilities), "\t", others]
    return row


def _further(tagged: Document, setting: Setting) -> list[Field]:
    """Return the columns of a vertical input that were not read, which follow ours."""
    passage, text = setting.passage, setting.passage.piece.text
    if passage.source.format != "vertical" or "\t" not in text or tagged.ends is None:
        return []
    spans = cells_after(text, tagged.ends, 1 + len(kept_columns(passage.source)))
    if passage.source.output_format == "tsv":
        return [Slices(spans, text)]
    rests = slices(text, *spans.T)
    plain = list(map(markup.unescape, rests)) if passage.markup.is_escaped else rests
    return [Escaped(plain, Escape(_FORBIDDEN + "&<>", lambda rest: rest.translate(_ENTITIES)))]


def _write(tagged: Document, setting: Setting, row: list[Field], has_elements: bool) -> bytes:
    """Write the markup where it belongs, and each sentence in `<s>` or before a blank line."""
    # A sentence that crosses an element is cut into several `<s>`, each with TEI's `part`.
    openings = [f"<s{part}>\n" * has_elements for part in PARTS]
    closing = "</s>\n" if has_elements else "\n"
    if setting.passage.markup is None or not setting.passage.markup.tags.texts:
        return render(tagged.offsets, [*row, "\n"], [openings[0]], after=[closing])
    assert tagged.starts is not None and tagged.ends is not None
    tags: Tags = setting.passage.markup.tags
    nesting = nest(tags, (tagged.starts, tagged.ends), tagged.offsets, () if has_elements else None)

    # The lines before each word, and after the last, are in three groups. At the edge of a sentence
    # they belong to the sentence that ends, to neither, and to the sentence that begins.
    ending, between, beginning = ([""] * (len(tagged.forms) + 1) for _ in range(3))
    # A side is 1 for a start tag and -1 for an end tag that go inside an `<s>`, and otherwise 0.
    sides = (tags.steps * nesting.is_inside).tolist()
    lines = map(markup.on_one_line, tags.texts)
    for word, side, line in zip(nesting.places.tolist(), sides, lines, strict=True):
        if side < 0:
            ending[word] += f"{between[word]}{beginning[word]}{line}\n"
            between[word] = beginning[word] = ""
        elif side or beginning[word]:
            beginning[word] += line + "\n"
        else:
            between[word] += line + "\n"
    for first, stop, part in np.transpose([nesting.firsts, nesting.stops, nesting.parts]).tolist():
        between[first] += openings[part]
        ending[stop] += closing
    last = ending.pop() + between.pop() + beginning.pop()
    before = [""] * len(tagged.forms)
    for word in np.concatenate([nesting.places, nesting.firsts, nesting.stops]).tolist():
        if word < len(before):
            before[word] = ending[word] + between[word] + beginning[word]
    return render(tagged.offsets, [before, *row, "\n"]) + last.encode()


def _text_tags(records: RecordBatch) -> list[str]:
    """Return a tag for each record, with an ID that CQPweb accepts and with its other fields."""
    _, *names = distinct([ORIGINAL_ID, *map(ascii_name, records.other_names)])
    columns = dict(zip(names, records.columns(), strict=True))
    ids = list(columns.pop("id", [""] * len(records.texts)))
    for index, own in enumerate(ids):
        if not TEXT_ID.fullmatch(own):
            original = own and f'" {ORIGINAL_ID}="{IN_ATTRIBUTES.rewrite(own)}'
            ids[index] = f"{FILE_ID}_{records.lines[index]}{original}"
    fields: list[Field] = ['<text id="', ids, '"']
    for attribute, column in columns.items():
        fields += [f' {attribute}="', Escaped(column, IN_ATTRIBUTES), '"']
    return writing.strings([*fields, ">\n"], len(ids))


def ascii_name(name: str) -> str:
    """Return a name that both XML and Corpus Workbench accept for an element or an attribute.

    Accents are dropped, and a letter of another script is spelled as its code point.
    """
    letters = (one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    spelled = "".join(
        f"u{ord(one):04x}" if one.isalpha() and not one.isascii() else one for one in letters
    )
    return re.sub(r"^(?![A-Za-z_])", "_", re.sub(r"[^A-Za-z0-9_]", "_", spelled))
