"""The writer of `word/TAG`, with a sentence on each line."""

from itertools import pairwise

import numpy as np

from tagger.columns import Column, column_of
from tagger.document import Document
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Escaped, Field, render
from tagger.formats.outputs.writing import Setting

# A space or a slash would move the end of a word or a tag, so a look-alike takes its place.
_IN_WORDS = writing.escape(" ", lambda word: word.replace(" ", "\u00a0"))
_IN_TAGS = writing.escape(" /", lambda tag: tag.replace(" ", "\u00a0").replace("/", "\u2215"))


def write(tagged: Document, setting: Setting) -> bytes:
    """Write `word/TAG` or `word/TAG/probability`. All the sentences of a record share a line."""
    columns = {name: writing.column(tagged, name) for name in setting.columns}
    if tagged.nbest is not None:
        return _write_nbest(tagged, columns)
    row = _row(columns)
    if tagged.probabilities is not None:
        row += ["/", np.array(tagged.probabilities)]
    firsts = setting.first_sentences
    offsets = tagged.offsets if firsts is None else tagged.offsets[firsts]
    return render(offsets, row, between=" ", after=["\n"])


def _write_nbest(tagged: Document, columns: dict[str, Column]) -> bytes:
    """Write a line for each tagging, and a blank line after each sentence's last."""
    assert tagged.nbest is not None
    positions: list[int] = []
    notes: list[str] = []
    endings = []
    for (start, end), best in zip(pairwise(tagged.offsets.tolist()), tagged.nbest, strict=True):
        positions += [*range(start, end)] * len(best)
        if tagged.probabilities is not None:  # They belong to the tags of the best tagging.
            notes += [f"/{probability:.4f}" for probability in tagged.probabilities[start:end]]
            notes += [""] * (len(positions) - len(notes))
        for rank, one in enumerate(best, 1):
            endings.append(f"\t{rank}\t{one.log_prob:z.4f}\n" + "\n" * (rank == len(best)))
    taggings = [tagging.tags for best in tagged.nbest for tagging in best]
    offsets = np.cumsum([0, *map(len, taggings)], dtype=np.int64)
    ranked = column_of([tag for tags in taggings for tag in tags], tagged.forms.table)
    places = np.array(positions, np.int64)
    columns = {
        name: ranked if column is tagged.tag_column else column[places]
        for name, column in columns.items()
    }
    return render(offsets, [*_row(columns), notes or ""], between=" ", after=[endings])


def _row(columns: dict[str, Column]) -> list[Field]:
    row: list[Field] = []
    for name, column in columns.items():
        row += ["/", Escaped(column, _IN_WORDS if name == "form" else _IN_TAGS)]
    return row[1:]
