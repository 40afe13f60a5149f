"""Reading CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator

from tagger.document import EMPTY, TAGSETS
from tagger.errors import InputError
from tagger.formats._scan import Conllu, scan_conllu
from tagger.formats.conllu import COLUMNS, MISC, NO_SPACE, column_of
from tagger.formats.streams import Piece
from tagger.sentences.excerpt import Excerpt, Heading, Multiword

_FILLED_SHARE = 0.5
_FILLED_SHARE_IF_ASKED = 0.05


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

        spaces = [NO_SPACE not in note for note in column_of(piece, found, MISC)]
        for first, stop, _, note in found.multiwords:
            spaces[first:stop] = [False] * (stop - first - 1) + [NO_SPACE not in note]
        records_text |= NO_SPACE in piece.text or any(heading.text for heading in headings)
        yield Excerpt(
            found.batch.words,
            found.batch.offsets,
            {name: column for name, column in columns.items() if name in names},
            headings,
            [Multiword(first, stop, form) for first, stop, form, _ in found.multiwords],
            spaces if records_text else None,
            found.lines.tolist(),
        )


def _values(piece: Piece, found: Conllu, name: str) -> list[str]:
    """A column, in which equal values are one string."""
    column = column_of(piece, found, COLUMNS[name])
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
