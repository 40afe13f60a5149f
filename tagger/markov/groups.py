"""Joining many sequences into a few groups, each of which one thread passes to a kernel at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tagger.errors import InputError, NoPathError
from tagger.lattice.checks import Offsets
from tagger.markov.emissions import Emissions
from tagger.markov.probabilities import require_count

Result = TypeVar("Result")


class Group(NamedTuple):
    """Consecutive sequences, joined and encoded."""

    first: int
    """How many sequences come before them."""
    offsets: Offsets
    encoded: Any

    def split(self, flat: Any) -> list[Any]:
        """Cut something that has an item for each position into a piece for each sequence."""
        return [flat[start:stop] for start, stop in pairwise(self.offsets.tolist())]


def length_of(sequence: Any, name: str = "the observations") -> int:
    """Return the length of a sequence, and raise an error for anything else."""
    if isinstance(sequence, Sized) and not isinstance(sequence, Mapping | set):
        with suppress(TypeError):  # An array with no axes has `__len__`, but calling it fails.
            return len(sequence)
    raise InputError(
        f"{name} must be a list, an array or a string, not {type(sequence).__name__}. "
        "Where several sequences are expected, put a single one in a list."
    )


def as_sequences(given: Iterable[Any]) -> tuple[list[Any], Offsets]:
    """Return the sequences as a list, and where each would begin if they were joined."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise InputError(f"a list of sequences is needed, not {type(given).__name__}.")
    matrix = np.asarray(given) if getattr(given, "ndim", None) == 2 else None
    if matrix is not None and (matrix.shape[1] == 1 or matrix.dtype.kind == "f"):
        raise InputError(
            f"an array of shape {matrix.shape} could be one sequence or many. "
            "Give [array] for one, or list(array) for a sequence in each row."
        )
    sequences = list(given)
    try:
        lengths = list(map(len, sequences))
    except TypeError:
        lengths = [length_of(item, f"sequence {number}") for number, item in enumerate(sequences)]
    return sequences, np.fromiter([0, *lengths], np.int64).cumsum()


def join(sequences: list[Any], encode: Callable[[Any], Result], first: int = 0) -> Result:
    """Encode sequences end to end. Only after a failure is each one tried, to say which failed."""
    filled = list(filter(len, sequences))
    try:
        if filled and all(hasattr(form, "__array__") for form in set(map(type, filled))):
            return encode(np.concatenate(filled) if len(filled) > 1 else np.asarray(filled[0]))
        return encode(list(chain.from_iterable(filled)))
    except (TypeError, ValueError) as error:
        failure = str(error)
    for number, sequence in enumerate(sequences, first):
        try:
            encode(sequence)
        except InputError as error:
            raise InputError(f"sequence {number}: {error}") from None
    raise InputError(f"the sequences differ in form ({failure}). Give all the same form.")


def groups_of(given: Iterable[Any], emissions: Emissions, cells: int) -> list[Group]:
    """Check sequences and group them, so that a group's positions times states is about `cells`."""
    sequences, offsets = as_sequences(given)
    numbers = offsets[:-1] * emissions.size // cells
    cuts = [*np.flatnonzero(np.diff(numbers, prepend=-1)).tolist(), len(sequences)]
    return [
        Group(
            first,
            offsets[first : stop + 1] - offsets[first],
            join(sequences[first:stop], emissions.encode, first),
        )
        for first, stop in pairwise(cuts)
    ]


def run(work: Callable[[Group], Result], groups: list[Group], threads: int) -> Iterator[Result]:
    """Yield the result for each group, in order. The kernels release the interpreter's lock."""
    require_count("threads", threads)

    def numbered(group: Group) -> Result:
        try:
            return work(group)
        except NoPathError as error:
            raise NoPathError(group.first + error.sequence, error.position) from None

    if threads == 1:
        yield from map(numbered, groups)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(numbered, groups)
