"""A corpus as its users see it: lists of (word, tag)."""

from collections.abc import Iterable, Mapping, Sequence


class Sentence(list[tuple[str, str]]):
    """A corpus sentence: a list of (word, tag), with whatever else its file recorded."""

    tagsets: Mapping[str, Sequence[str]] = {}
    """From CoNLL-U, the filled tag columns that were asked for. The pairs hold the first."""
    text: str | None = None
    """The sentence as it was written."""
    document: str | None = None
    """The same name for all sentences of one document."""
    starts_paragraph: bool = False


class Corpus(list[Sentence]):
    """Tagged sentences, and where they came from."""

    def __init__(
        self, sentences: Iterable[Sentence] = (), name: str = "", licence: str | None = None
    ) -> None:
        super().__init__(sentences)
        self.name = name
        self.licence = licence
