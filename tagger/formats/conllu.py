"""The columns of CoNLL-U, for its readers and its writer."""

from tagger.formats._scan import Conllu, slices
from tagger.formats.streams import Piece

COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5}
MISC = 9
NO_SPACE = "SpaceAfter=No"
MODEL_LABELLED = "model_labelled"
"""The key of the comment that marks a sentence as a neural model's work. Its value is "yes"."""


def cells_at(piece: Piece, found: Conllu, index: int) -> list[str]:
    """Return each word's cell in the column that has this index."""
    return slices(piece.text, found.columns[:, index], found.columns[:, index + 1] - 1)
