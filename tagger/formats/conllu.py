"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tagger.document import EMPTY, TAGSETS, Document
from tagger.errors import InputError
from tagger.formats import annotations
from tagger.formats._rows import Field, Pairs, render
from tagger.formats._scan import Conllu, find_contractions, scan_conllu, slices
from tagger.formats.streams import Piece
from tagger.sentences.excerpt import Excerpt, Heading, Multiword

_COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5}
_MISC = 9
_NO_SPACE = "SpaceAfter=No"
_FILLED_SHARE = 0.5
_FILLED_SHARE_IF_ASKED = 0.05
_SENTENCE_NUMBER = "\0"  # which no input holds
_IN_MISC = str.maketrans({"|": r"\p"})
_OWN_NOTES = ("Probability=", "Alternatives=")


def read(pieces: Iterable[Piece], tagset: str | None) -> Iterator[Excerpt]:
    """Yield the syntactic words, with the columns that are filled."""
    names: list[str] = []
    records_text = False
    heading = Heading()  # of the next sentence, whose comments may begin in an earlier piece
    for piece in pieces:
        found = scan_conllu(piece)
        headings, heading = _headings(piece, found, heading)
        if not headings:
            continue
        names = names or _filled_tagsets(piece, found, tagset)
        columns = {name: _values(piece, found, name) for name in (*names, "feats", "lemma")}
        if EMPTY in columns.get("upos", ()):
            position = found.columns[columns["upos"].index(EMPTY), 0]
            raise piece.fault(position, "this word has no UPOS. Fill it in, or use --tagset xpos.")
        for name in ("feats", "lemma"):
            if name not in names and set(columns[name]) != {EMPTY}:
                names.append(name)

        spaces = [_NO_SPACE not in note for note in _column(piece, found, _MISC)]
        for first, stop, _, note in found.multiwords:
            spaces[first:stop] = [False] * (stop - first - 1) + [_NO_SPACE not in note]
        records_text |= _NO_SPACE in piece.text or any(heading.text for heading in headings)
        yield Excerpt(
            found.batch.words,
            found.batch.offsets,
            {name: column for name, column in columns.items() if name in names},
            headings,
            [Multiword(first, stop, form) for first, stop, form, _ in found.multiwords],
            spaces if records_text else None,
            found.lines.tolist(),
        )


def write(piece: Piece, batch: Document, tagged: Document) -> bytes:
    """New CoNLL-U, to be finished by `number_sentences`."""
    ranges, notes, spaces = find_contractions(batch)
    texts = render(batch.offsets, [batch.words, spaces], after=["\n"]).decode().split("\n")[:-1]
    firsts = np.repeat(batch.offsets[:-1], np.diff(batch.offsets))
    row: list[Field] = [ranges, np.arange(len(firsts)) - firsts + 1, "\t", batch.words, "\t_\t"]
    row += [tagged.tagsets.get("upos", EMPTY), "\t", tagged.tagsets.get("xpos", EMPTY)]
    row += ["\t_\t_\t_\t_\t", *_misc(notes, tagged), "\n"]
    before = [f"# sent_id = {_SENTENCE_NUMBER}\n# text = ", texts, "\n", _nbest_comments(tagged)]
    return render(batch.offsets, row, before, after=["\n"])


def number_sentences(written: bytes, first: int) -> tuple[bytes, int]:
    """Fill in the sentence IDs, which workers cannot know. Also return the next number."""
    parts = written.split(_SENTENCE_NUMBER.encode())
    numbered = [b"%d%b" % pair for pair in enumerate(parts[1:], first)]
    return b"".join([parts[0], *numbered]), first + len(numbered)


def rewrite(piece: Piece, found: Conllu, tagged: Document) -> bytes:
    """The same CoNLL-U with new tags in the columns of `tagged.tagsets`."""
    if not found.is_tidy:
        piece = piece._replace(text=_tidied(piece.text))
        found = scan_conllu(piece)
    text, columns, offsets = piece.text, found.columns, found.batch.offsets
    names = [name for name in _COLUMNS if name in tagged.tagsets]
    changed: list[Field] = [tagged.tagsets[names[0]]]
    if len(names) > 1:
        changed += ["\t", tagged.tagsets[names[1]]]
    # The text is copied from where it resumes after one word's changes up to the next word's.
    resumes = columns[:, _COLUMNS[names[-1]] + 1] - 1
    if tagged.probabilities is not None:
        notes = [_without_own_notes(note) for note in _column(piece, found, _MISC)]
        changed += [slices(text, resumes, columns[:, _MISC]), *_misc(notes, tagged)]
        resumes = columns[:, _MISC + 1] - 1
    resumes = np.concatenate([[0], resumes])
    heads = slices(text, resumes[offsets[:-1]], found.bodies)
    resumes[offsets[:-1]] = found.bodies
    leads = slices(text, resumes[:-1], columns[:, _COLUMNS[names[0]]])
    written = render(offsets, [leads, *changed], before=[heads, _nbest_comments(tagged)])
    return written + text[resumes[-1] :].encode()


def _column(piece: Piece, found: Conllu, index: int) -> list[str]:
    return slices(piece.text, found.columns[:, index], found.columns[:, index + 1] - 1)


def _values(piece: Piece, found: Conllu, name: str) -> list[str]:
    """A column, in which equal values are one string."""
    column = _column(piece, found, _COLUMNS[name])
    shared = {value: value.strip() or EMPTY for value in set(column)}
    return list(map(shared.__getitem__, column))


def _headings(piece: Piece, found: Conllu, carried: Heading) -> tuple[list[Heading], Heading]:
    """What the comments say of each sentence, and of the one that follows the piece."""
    _, _, document, starts_paragraph, text = carried
    comments, headings = found.comments[::-1], []
    for index, first_line in enumerate([*found.lines[found.batch.offsets[:-1]].tolist(), None]):
        while comments and comments[-1][0] == index:
            _, line, comment = comments.pop()
            key, _, value = comment.partition("=")
            key = key.strip()
            if key == "text":
                text = value.strip()
            elif key in ("newdoc", "newdoc id", "newdoc_id"):
                document, starts_paragraph = value.strip() or f"{piece.source}:{line}", True
            elif key in ("newpar", "newpar id", "newpar_id"):
                starts_paragraph = True
        headings.append(Heading(piece.source, first_line, document, starts_paragraph, text))
        starts_paragraph, text = False, None
    return headings[:-1], headings[-1]


def _filled_tagsets(piece: Piece, found: Conllu, tagset: str | None) -> list[str]:
    """The tag columns to read, judged by the start of the file. One stray tag fills none."""
    words = len(found.columns)
    counts = {name: words - _values(piece, found, name).count(EMPTY) for name in TAGSETS}
    shares = {name: count / words * (count >= min(2, words)) for name, count in counts.items()}
    filled = [name for name in TAGSETS if shares[name] >= _FILLED_SHARE]
    if tagset and shares[tagset] >= _FILLED_SHARE_IF_ASKED:
        return [tagset]
    if filled and not tagset:
        return filled
    if filled:
        raise InputError(
            f"{piece.source}: the {str(tagset).upper()} column is empty. "
            f"Use --tagset {filled[0]}, with a model that has {filled[0].upper()}."
        )
    raise InputError(
        f"{piece.source}: the UPOS and XPOS columns are empty, so there is nothing to learn or "
        "to score. To fill them, use `tagger tag`."
    )


def _tidied(text: str) -> str:
    lines = [re.sub(r"^[\s\ufeff]+", "", line) for line in text.split("\n")]
    kept = "\n".join(line.rstrip("\r" if line.startswith("#") else None) for line in lines)
    kept = re.sub(r"\n{3,}", "\n\n", kept).strip("\n")
    return kept and kept + "\n\n"


def _without_own_notes(note: str) -> str:
    if "Probability=" not in note:
        return note
    return "|".join(part for part in note.split("|") if not part.startswith(_OWN_NOTES)) or EMPTY


def _misc(notes: list[str], tagged: Document) -> list[Field]:
    if tagged.alternatives is None:
        return [notes]
    others = Pairs(tagged.alternatives, _IN_MISC, "|Alternatives=", ":", between=" ", empty="")
    notes = ["" if note == EMPTY else note + "|" for note in notes]
    return [notes, "Probability=", annotations.probabilities(tagged), others]


def _nbest_comments(tagged: Document) -> Field:
    if tagged.nbest is None:
        return ""
    return [
        "".join(
            f"# nbest_{rank} = {tagging.log_prob:z.4f} {' '.join(tagging.tags)}\n"
            for rank, tagging in enumerate(best, 1)
        )
        for best in tagged.nbest
    ]
