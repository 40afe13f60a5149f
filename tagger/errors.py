"""The exceptions. Each message says where the fault is, what was found and what to do."""

from collections.abc import Sequence


def listed(items: Sequence[object], most: int, separator: str = ", ", last: str = " and") -> str:
    """Join the first `most` items for a message, and after `last` say how many more there are."""
    shown = separator.join(map(str, items[:most]))
    return f"{shown}{last} {len(items) - most:,} more" if len(items) > most else shown


class TaggerError(Exception):
    """The root of every error that the library raises on purpose."""


class InputError(TaggerError, ValueError):
    """Text, a corpus, an array or an option cannot be used as given."""


class OptionError(InputError):
    """Options contradict each other. The command line counts that as bad usage."""


class CorpusNotFoundError(InputError):
    """A corpus is not on this computer."""


class ModelError(TaggerError):
    """A model file is missing, damaged or too new, or the file is not a model."""


class NoPathError(InputError):
    """Every path through a sequence is impossible. Both numbers count from 0."""

    def __init__(self, sequence: int, position: int) -> None:
        super().__init__(sequence, position)
        self.sequence = sequence
        self.position = position

    def __str__(self) -> str:
        return (
            f"sequence {self.sequence} is impossible: no path gets past position {self.position}. "
            "Check the observation there, or smooth the model's zero probabilities."
        )
