"""The writer of CoNLL-U. It makes a new file, or changes some columns of an input's own.

LABEL is a placeholder for a sentence's ID, which `ConlluStream` fills in because a worker cannot
know it. A *note* is an item of the MISC column, and a *field* is one part of a row for `render`.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from tagger.document import EMPTY, Document
from tagger.formats._scan import Conllu, scan_conllu, slices
from tagger.formats.conllu import COLUMNS, MISC, MODEL_LABELLED, NO_SPACE, cells_at
from tagger.formats.inputs.passages import Source
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import (
    LABEL,
    NEXT_LABEL,
    Chosen,
    EachWord,
    Escaped,
    Field,
    Pairs,
    fill_in,
    render,
)
from tagger.formats.outputs.writing import Setting, Stream
from tagger.formats.streams import Piece

_WHITE_SPACE = re.compile(r"\s{2,}|[ \t-\r]")
_SENTENCE_ID = rb"(?m)^# sent_id = \S+"
_OLD_NBEST = r"(?m)^# nbest_\d+ = .*\n"
_OLD_NOTES = r"(?m)([\t|])Probability=[\d.]+(?:\|Alternatives=[^|\n]*)?(?:\|Check=Yes)?(\||$)"


def _spaced_by(space: str, text: str) -> str:
    """Replace white space, but not a lone no-break space, and compose as the format demands."""
    return unicodedata.normalize("NFC", _WHITE_SPACE.sub(space, text.strip()))


_IN_TEXT = writing.escape(" \v\f", lambda text: _spaced_by(" ", text))
_IN_TAGS = writing.escape(" ", lambda tag: _spaced_by("_", tag))
_IN_MISC = writing.escape(" |", lambda tag: _spaced_by("_", tag).replace("|", r"\p"))


class ConlluStream(Stream):
    """It numbers new sentences, and keeps the IDs unique where files of CoNLL-U are joined."""

    def __init__(self, sources: Sequence[Source], columns: Sequence[str], name: str) -> None:
        super().__init__(sources, columns, name)
        prefix = name and f"{name}-"
        self._numbers = (f"{prefix}{number}".encode() for number in count(1))
        self._may_repeat = len(sources) > 1 and any(one.format == "conllu" for one in sources)
        self._copies: dict[bytes, int] = {}  # Each ID has the last number that was added to it.

    def add(self, source: Source, parts: Iterable[bytes]) -> Iterator[bytes]:
        for part in parts:
            if self._may_repeat:
                yield re.sub(_SENTENCE_ID, self._unique, b"".join(fill_in(part, self._numbers)))
            else:
                yield from fill_in(part, self._numbers)

    def _unique(self, match: re.Match[bytes]) -> bytes:
        """Add -2, -3 and so on to an ID that has come before."""
        line = given = match[0]
        while line in self._copies:
            self._copies[given] += 1
            line = b"%b-%d" % (given, self._copies[given])
        self._copies[line] = 1
        return line


def write(tagged: Document, setting: Setting) -> bytes:
    """Return a passage as CoNLL-U. A new sentence has a LABEL in the place of its ID."""
    if setting.tokenized.conllu:
        return _rewrite(setting.passage.piece, setting.tokenized.conllu, tagged, setting)
    if not len(tagged.forms):
        return b""
    tagged = setting.passage.with_structure(tagged)
    assert tagged.starts is not None and tagged.ends is not None
    numbers, touches = writing.places_in(tagged.offsets), writing.touches_next(tagged, setting)

    # A multiword token has a line of its own, which takes over its words' text and spacing.
    firsts, lasts = tagged.ranges[:, 0], tagged.ranges[:, 1] - 1
    spans = slices(
        tagged.text or setting.passage.piece.text, tagged.starts[firsts], tagged.ends[lasts]
    )
    tokens = ["".join(span.split()) for span in spans]
    cells: list[Field] = [numbers[firsts], "-", numbers[lasts], "\t", Escaped(tokens, _IN_TEXT)]
    cells += ["\t_" * 7, "\t", Chosen([EMPTY, NO_SPACE], touches[lasts]), "\n"]
    range_lines = writing.only_at(
        firsts.tolist(), writing.strings(cells, len(firsts)), len(numbers)
    )
    in_token = _is_in_range(tagged)
    inner = np.flatnonzero(in_token)
    written = tagged.forms.with_values(inner, [""] * len(inner))
    written = written.with_values(firsts, tokens)
    has_space = ~touches
    has_space[tagged.offsets[1:] - 1] = False
    text = EachWord([Escaped(written, _IN_TEXT), Chosen(["", " "], has_space)])

    filled = _filled(tagged, setting)
    row: list[Field] = [range_lines, numbers, "\t", Escaped(tagged.forms, _IN_TEXT)]
    for name in COLUMNS:
        row += ["\t", filled.get(name, EMPTY)]
    row += ["\t_\t_\t_\t", *_misc(Chosen([EMPTY, NO_SPACE], touches & ~in_token), tagged)]
    row += (
        [Chosen(["\n", "|Check=Yes\n"], setting.is_doubtful(tagged))]
        if setting.is_doubtful
        else ["\n"]
    )
    before: list[Field] = [NEXT_LABEL, _beginnings(tagged, setting)]
    before += [f"# sent_id = {LABEL}\n# text = ", text, "\n", *_own_comments(tagged)]
    return render(tagged.offsets, row, before, after=["\n"])


def _is_in_range(tagged: Document) -> NDArray[np.bool]:
    """Return whether each word is part of a multiword token."""
    steps = np.zeros(len(tagged.forms) + 1, np.int8)
    steps[tagged.ranges[:, 0]] += 1
    steps[tagged.ranges[:, 1]] -= 1
    return steps[:-1].cumsum(dtype=np.int8) > 0


def _beginnings(tagged: Document, setting: Setting) -> list[str]:
    """Return the comments of each sentence that begins a document, a record or a paragraph."""
    sentence_at = dict(zip(tagged.offsets[:-1].tolist(), count(), strict=False))
    comments = [""] * len(sentence_at)
    for word, kind, _ in tagged.marks:
        if kind == "paragraph" and word in sentence_at:
            comments[sentence_at[word]] = "# newpar\n"
    # Of the documents that begin at one word, the innermost gives the name.
    names = {word: name for word, kind, name in tagged.marks if kind == "document"}
    for word, name in names.items():
        if word in sentence_at:
            comments[sentence_at[word]] = _newdoc(name) + "\n" + comments[sentence_at[word]]
    records, firsts = setting.records, setting.first_sentences
    if records is None or firsts is None:
        return comments

    source = setting.passage.piece.source
    fields: list[Field] = [_newdoc(f"{source}:"), np.array(records.lines, np.int64), "\n"]
    for name, column in zip(records.other_names, records.columns(), strict=True):
        fields += [f"# meta::{_spaced_by('_', name)} = ", Escaped(column, _IN_TEXT), "\n"]
    headings = writing.strings([*fields, "# newpar\n"], len(records.lines))
    for heading, (first, stop) in zip(headings, pairwise(firsts.tolist()), strict=True):
        if first < stop:
            comments[first] = heading
    return comments


def _newdoc(name: str) -> str:
    return f"# newdoc id = {_spaced_by('_', name)}" if name else "# newdoc"


def _rewrite(piece: Piece, found: Conllu, tagged: Document, setting: Setting) -> bytes:
    """Copy the input, with new values in the setting's columns and without our earlier notes."""
    text = _without_old_notes(piece.text if found.is_tidy else _tidied(piece.text))
    if tagged.is_model_labelled:
        text = re.sub(rf"(?m)^# {MODEL_LABELLED} = .*\n", "", text)
    if text != piece.text:
        piece = piece._replace(text=text)
        found = scan_conllu(piece)
    columns, offsets = found.columns, tagged.offsets
    changes = {COLUMNS[name]: [field] for name, field in _filled(tagged, setting).items()}
    if tagged.probabilities is not None:
        notes = cells_at(piece, found, MISC)
        changes[MISC] = _misc(Chosen(notes, np.arange(len(notes))), tagged)
    if not changes:
        return text.encode()

    # The text is copied from the end of each word's last change up to the next word's first.
    indexes = sorted(changes)
    resumes = np.concatenate([[0], columns[:, indexes[-1] + 1] - 1])
    comments = slices(text, resumes[offsets[:-1]], found.bodies)
    resumes[offsets[:-1]] = found.bodies
    row: list[Field] = [slices(text, resumes[:-1], columns[:, indexes[0]]), *changes[indexes[0]]]
    for earlier, index in pairwise(indexes):
        is_next = index == earlier + 1
        row += ["\t" if is_next else slices(text, columns[:, earlier + 1] - 1, columns[:, index])]
        row += changes[index]
    written = render(offsets, row, before=[comments, *_own_comments(tagged)])
    return written + text[resumes[-1] :].encode()


def _tidied(text: str) -> str:
    """Remove carriage returns, white space at the ends of lines, and extra blank lines."""
    lines = [re.sub(r"^[\s\ufeff]+", "", line) for line in text.split("\n")]
    kept = "\n".join(line.rstrip("\r" if line.startswith("#") else None) for line in lines)
    kept = re.sub(r"\n{3,}", "\n\n", kept).strip("\n")
    return kept and kept + "\n\n"


def _without_old_notes(text: str) -> str:
    """Remove probabilities and n-best lists, because they speak of the old tags."""
    if "# nbest_" in text:
        text = re.sub(_OLD_NBEST, "", text)
    if "Probability=" not in text:
        return text
    return re.sub(_OLD_NOTES, lambda note: note[1] if note[2] else "\t_" * (note[1] == "\t"), text)


def _filled(tagged: Document, setting: Setting) -> dict[str, Field]:
    """Return the field of each column that is to be filled."""
    names = {writing.column_name(tagged, name) for name in setting.columns} - {"form"}
    return {
        name: Escaped(tagged.coded[name], _IN_TEXT if name == "lemma" else _IN_TAGS)
        for name in names
    }


def _misc(notes: Chosen, tagged: Document) -> list[Field]:
    """Return the fields of the last column: the given notes, and then any probabilities."""
    if tagged.alternatives is None:
        return [notes]
    notes = notes._replace(options=["" if note == EMPTY else note + "|" for note in notes.options])
    others = Pairs(tagged.alternatives, _IN_MISC, "|Alternatives=", ":", between=" ", empty="")
    return [notes, "Probability=", np.array(tagged.probabilities), others]


def _own_comments(tagged: Document) -> list[Field]:
    """Return the comments that speak of the new tags."""
    mark: list[Field] = [f"# {MODEL_LABELLED} = yes\n"] if tagged.is_model_labelled else []
    return [*mark, _nbest_comments(tagged)]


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
