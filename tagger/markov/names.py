"""The states or the symbols of a model: numbered from 0, and perhaps named."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from tagger.errors import InputError
from tagger.lattice.checks import Indices


class Names:
    """Turns what the user calls things into numbers, and back. `kind` is "state" or "symbol"."""

    def __init__(self, kind: str, size: int, names: Iterable[str] | None = None) -> None:
        self.kind, self.size = kind, size
        self.names = None if names is None else tuple(names)
        for name in self.names or ():
            if not isinstance(name, str):
                raise InputError(f"the {kind} name {name!r} is not a string. Give strings.")
        self._numbers = {name: number for number, name in enumerate(self.names or ())}
        if self.names is None:
            return
        if len(self.names) != size:
            raise InputError(f"{len(self.names)} names for {size} {kind}s. Give one for each.")
        if len(self._numbers) != size:
            repeated = Counter(self.names).most_common(1)[0][0]
            raise InputError(f"two {kind}s are named {repeated!r}. Give each its own name.")

    @classmethod
    def declared(cls, kind: str, given: int | Iterable[str]) -> Self:
        """Make them from a count, or from a list of names."""
        names = tuple(given) if isinstance(given, Iterable) else None
        size = given if names is None else len(names)
        if not isinstance(size, int | np.integer) or size < 1:
            raise InputError(f"{kind}s is {given!r}. Give their number or their names.")
        return cls(kind, int(size), names)

    @classmethod
    def found_in(cls, kind: str, values: Any) -> Self:
        """Make them from the names in `values`, sorted, or else from the highest number in it."""
        if len(values) and all(isinstance(value, str) for value in values):
            return cls.declared(kind, sorted(map(str, set(values))))
        return cls(kind, int(cls(kind, 2**31 - 1).encode(values).max(initial=0)) + 1)

    def encode(self, values: Any) -> Indices:
        """Return the number of each of `values`, which are all names or all numbers."""
        if self._numbers and len(values) and isinstance(next(iter(values)), str):
            try:
                return np.fromiter(map(self._numbers.__getitem__, values), np.int32, len(values))
            except (KeyError, TypeError):
                known = [isinstance(value, str) and value in self._numbers for value in values]
                raise self._unknown(values, known.index(False)) from None
        try:
            numbers = np.asarray(values)
        except ValueError:
            raise InputError(f"the rows differ in length. Give one {self.kind} a step.") from None
        if numbers.ndim != 1 and numbers.shape[1:] != (1,) and numbers.size:
            raise InputError(
                f"the {self.kind}s must be one flat sequence, not of shape {numbers.shape}. "
                "For several sequences, use a method whose name ends in _many."
            )
        numbers = numbers.ravel()
        if numbers.size and numbers.dtype.kind not in "iub":
            whole = [isinstance(value, int | np.integer) for value in values]
            if not all(whole):
                raise self._unknown(values, whole.index(False))
        if numbers.size and (numbers.min() < 0 or numbers.max() >= self.size):
            raise self._unknown(numbers, int(np.argmax((numbers < 0) | (numbers >= self.size))))
        return np.ascontiguousarray(numbers, np.int32)

    def decode(self, numbers: Indices) -> Sequence[str] | Indices:
        """Return a list of names or, if there are none, the numbers."""
        if self.names is None:
            return numbers
        return [self.names[number] for number in numbers.tolist()]

    def _unknown(self, values: Any, position: int) -> InputError:
        value = list(values)[position]
        choices = f"whole numbers from 0 to {self.size - 1}"
        if self.names:
            choices = ", ".join(map(repr, self.names[:8])) + (", ..." if self.size > 8 else "")
        shown = value.item() if isinstance(value, np.generic) else value
        return InputError(
            f"position {position} has the unknown {self.kind} {shown!r}. Use {choices}."
        )
