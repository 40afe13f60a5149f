"""Writing CoNLL-U: new, or an input's own with other tags."""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from tagger.document import EMPTY, Document
from tagger.formats._scan import Conllu, scan_conllu, slices
from tagger.formats.conllu import COLUMNS, MISC, NO_SPACE, column_of
from tagger.formats.markup import GLUE
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import NEXT_NUMBER, NUMBER, Escaped, Field, Pairs, render
from tagger.formats.outputs.writing import Setting
from tagger.formats.streams import Piece

_SENTENCE_ID = re.compile(rb"(?m)^# sent_id = \S+")
_OLD_NBEST = re.compile(r"(?m)^# nbest_\d+ = .*\n")
_OLD_NOTES = re.compile(r"(?m)([\t|])Probability=[\d.]+(?:\|Alternatives=[^|\n]*)?(\||$)")


def _single_spaced(text: str) -> str:
    return " ".join(writing.on_one_line(text).split())


def _without_spaces(tag: str) -> str:
    return "_".join(tag.split())


_IN_TEXT = writing.escape(" \v\f", _single_spaced)
_IN_TAGS = writing.escape(" ", _without_spaces)
_IN_MISC = writing.escape(" |", lambda tag: _without_spaces(tag).replace("|", r"\p"))


def write(tagged: Document, setting: Setting) -> bytes:
    """New CoNLL-U, to be finished by `number_sentences`."""
    if not tagged.words:
        return b""
    assert tagged.starts is not None and tagged.ends is not None
    offsets, forms = tagged.offsets, tagged.words
    numbers = np.arange(len(forms)) - offsets[:-1].repeat(np.diff(offsets)) + 1
    touches = np.append(tagged.ends[:-1] >= tagged.starts[1:], setting.touches_next)
    if tagged.text is None:  # tokens were given, and their spacing is not known
        touches[:] = False
        touches[[mark.word - 1 for mark in tagged.marks if mark.word and mark.text in GLUE]] = True
    touches[[mark.word - 1 for mark in tagged.marks if mark.word and mark.kind == "paragraph"]] = 0

    # A multiword token has a line of its own, which takes over its words' text and spacing.
    range_lines, written = [""] * len(forms), list(forms)
    notes = writing.chosen([EMPTY, NO_SPACE], touches)
    firsts, lasts = tagged.ranges[:, 0], tagged.ranges[:, 1] - 1
    ids = numbers[firsts].tolist()
    tokens = slices(tagged.text or "", tagged.starts[firsts], tagged.ends[lasts])
    for (first, stop), number, token in zip(tagged.ranges.tolist(), ids, tokens, strict=True):
        size, form = stop - first, "".join(token.split())
        cells = f"{number}-{number + size - 1}\t{form}\t_\t_\t_\t_\t_\t_\t_"
        range_lines[first] = f"{cells}\t{notes[stop - 1]}\n"
        written[first:stop] = [form] + [""] * (size - 1)
        notes[first:stop] = [EMPTY] * size
    touches[offsets[1:] - 1] = True
    spaces = writing.chosen([" ", ""], touches)
    texts = (
        render(offsets, [Escaped(written, _IN_TEXT), spaces], after=["\n"])
        .decode()
        .split("\n")[:-1]
    )

    row: list[Field] = [range_lines, numbers, "\t", Escaped(forms, _IN_TEXT)]
    for name in COLUMNS:
        row += ["\t", _field(tagged, name)] if name in _filled(tagged, setting) else ["\t_"]
    row += ["\t_\t_\t_\t", *_misc(notes, tagged), "\n"]
    before: list[Field] = [NEXT_NUMBER, _beginnings(tagged, setting)]
    before += [f"# sent_id = {NUMBER}\n# text = ", texts, "\n", _nbest_comments(tagged)]
    result = render(offsets, row, before, after=["\n"])
    # The format demands composed characters. Finding out is quicker on the input than on all.
    given = (tagged.text or "".join(forms)) + setting.source
    if unicodedata.is_normalized("NFC", given) and not setting.records:
        return result
    return unicodedata.normalize("NFC", result.decode()).encode()


def rewrite(piece: Piece, found: Conllu, tagged: Document, setting: Setting) -> bytes:
    """The same CoNLL-U with new values in the setting's columns, and none of our old notes."""
    text = _without_old_notes(piece.text if found.is_tidy else _tidied(piece.text))
    if text != piece.text:
        piece = piece._replace(text=text)
        found = scan_conllu(piece)
    columns, offsets = found.columns, found.batch.offsets
    changes: dict[int, list[Field]] = {
        COLUMNS[name]: [_field(tagged, name)] for name in _filled(tagged, setting)
    }
    if tagged.probabilities is not None:
        changes[MISC] = _misc(column_of(piece, found, MISC), tagged)
    if not changes:
        return text.encode()

    # The text is copied from where it resumes after one change up to the next.
    indexes = sorted(changes)
    resumes = np.concatenate([[0], columns[:, indexes[-1] + 1] - 1])
    heads = slices(text, resumes[offsets[:-1]], found.bodies)
    resumes[offsets[:-1]] = found.bodies
    row: list[Field] = [slices(text, resumes[:-1], columns[:, indexes[0]]), *changes[indexes[0]]]
    for earlier, index in pairwise(indexes):
        is_next = index == earlier + 1
        row += ["\t" if is_next else slices(text, columns[:, earlier + 1] - 1, columns[:, index])]
        row += changes[index]
    written = render(offsets, row, before=[heads, _nbest_comments(tagged)])
    return written + text[resumes[-1] :].encode()


def with_unique_ids(written: bytes, seen: set[bytes]) -> bytes:
    """Add -2, -3 and so on to each sentence ID that is in `seen`, and add the IDs to that."""

    def unique(match: re.Match[bytes]) -> bytes:
        line, copy = match[0], 1
        while line in seen:
            copy += 1
            line = b"%b-%d" % (match[0], copy)
        seen.add(line)
        return line

    return _SENTENCE_ID.sub(unique, written)


def _filled(tagged: Document, setting: Setting) -> list[str]:
    tagset = tagged.tagset or next(iter(tagged.tagsets))
    return [tagset if name == "tag" else name for name in setting.columns if name != "form"]


def _field(tagged: Document, name: str) -> Field:
    return Escaped(tagged.columns[name], _IN_TEXT if name == "lemma" else _IN_TAGS)


def _beginnings(tagged: Document, setting: Setting) -> list[str]:
    """The comments of each sentence that begins a document, a record or a paragraph."""
    sentence_at = {word: index for index, word in enumerate(tagged.offsets[:-1].tolist())}
    comments = [""] * len(sentence_at)
    for word, kind, _ in tagged.marks:
        if kind == "paragraph" and word in sentence_at:
            comments[sentence_at[word]] = "# newpar\n"
    # Of the documents that begin at one word, the innermost gives the name.
    names = {word: name for word, kind, name in tagged.marks if kind == "document"}
    for word, name in names.items():
        if word in sentence_at:
            comments[sentence_at[word]] = _newdoc(name) + "\n" + comments[sentence_at[word]]
    if setting.records is None or setting.units is None:
        return comments

    records = setting.records
    fields: list[Field] = [_newdoc(setting.source + ":"), np.array(records.lines, np.int64), "\n"]
    for name, column in zip(records.other_names, records.columns(), strict=True):
        fields += [f"# meta::{_without_spaces(name)} = ", Escaped(column, _IN_TEXT), "\n"]
    headings = writing.strings([*fields, "# newpar\n"], len(records.lines))
    firsts = setting.units.tolist()
    for heading, first, stop in zip(headings, firsts, firsts[1:], strict=False):
        if first < stop:
            comments[first] = heading
    return comments


def _newdoc(name: str) -> str:
    return f"# newdoc id = {_without_spaces(name)}" if name else "# newdoc"


def _tidied(text: str) -> str:
    lines = [re.sub(r"^[\s\ufeff]+", "", line) for line in text.split("\n")]
    kept = "\n".join(line.rstrip("\r" if line.startswith("#") else None) for line in lines)
    kept = re.sub(r"\n{3,}", "\n\n", kept).strip("\n")
    return kept and kept + "\n\n"


def _without_old_notes(text: str) -> str:
    """Probabilities and n-best lists speak of the old tags."""
    if "# nbest_" in text:
        text = _OLD_NBEST.sub("", text)
    if "Probability=" not in text:
        return text
    return _OLD_NOTES.sub(lambda note: note[1] if note[2] else "\t_" * (note[1] == "\t"), text)


def _misc(notes: list[str], tagged: Document) -> list[Field]:
    if tagged.alternatives is None:
        return [notes]
    others = Pairs(tagged.alternatives, _IN_MISC, "|Alternatives=", ":", between=" ", empty="")
    notes = ["" if note == EMPTY else note + "|" for note in notes]
    return [notes, "Probability=", writing.probabilities(tagged), others]


def _nbest_comments(tagged: Document) -> Field:
    if tagged.nbest is None:
        return ""
    return [
        "".join(
            f"# nbest_{rank} = {score:z.4f} {' '.join(map(_IN_TAGS.rewrite, tags))}\n"
            for rank, (tags, score) in enumerate(best, 1)
        )
        for best in tagged.nbest
    ]
