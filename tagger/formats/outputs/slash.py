"""A sentence on each line, as `word/TAG`."""

from itertools import pairwise

import numpy as np

from tagger.document import Document
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Escaped, Field, render
from tagger.formats.outputs.writing import Setting

# Look-alikes stand in for the characters that would move the ends of a word or a tag.
_IN_WORDS = writing.escape(" ", lambda word: word.replace(" ", "\u00a0"))
_IN_TAGS = writing.escape(" /", lambda tag: tag.replace(" ", "\u00a0").replace("/", "\u2215"))


def write(tagged: Document, setting: Setting) -> bytes:
    """`word/TAG`, or `word/TAG/probability`. N-best output has a line for each tagging."""
    columns = {name: writing.column(tagged, name) for name in setting.columns}
    if tagged.nbest is None:
        row = _row(columns)
        if tagged.probabilities is not None:
            row += ["/", writing.probabilities(tagged)]
        offsets = tagged.offsets if setting.units is None else tagged.offsets[setting.units]
        return render(offsets, row, between=" ", after=["\n"])

    positions: list[int] = []
    notes: list[str] = []
    endings = []
    for (start, end), best in zip(pairwise(tagged.offsets.tolist()), tagged.nbest, strict=True):
        positions += [*range(start, end)] * len(best)
        if tagged.probabilities is not None:  # they belong to the best tagging's tags
            notes += [f"/{probability:.4f}" for probability in tagged.probabilities[start:end]]
            notes += [""] * (len(positions) - len(notes))
        for rank, one in enumerate(best, 1):
            endings.append(f"\t{rank}\t{one.log_prob:z.4f}\n" + "\n" * (rank == len(best)))
    taggings = [tagging for best in tagged.nbest for tagging in best]
    offsets = np.cumsum([0, *(len(tagging.tags) for tagging in taggings)], dtype=np.int64)
    for name, column in columns.items():
        is_ranked = column is tagged.tags
        columns[name] = (
            writing.flat_tags(taggings) if is_ranked else [column[at] for at in positions]
        )
    return render(offsets, [*_row(columns), notes or ""], between=" ", after=[endings])


def _row(columns: dict[str, list[str]]) -> list[Field]:
    row: list[Field] = []
    for name, column in columns.items():
        row += ["/", Escaped(column, _IN_WORDS if name == "form" else _IN_TAGS)]
    return row[1:]
