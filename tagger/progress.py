"""Progress bars, which appear on standard error after half a second, if that is a terminal."""

import sys
from collections.abc import Iterable
from typing import TypeVar, cast

Item = TypeVar("Item")


def is_watched() -> bool:
    """Whether standard error is a terminal."""
    return bool(sys.stderr and sys.stderr.isatty())


def progress(items: Iterable[Item], label: str, unit: str = "it") -> Iterable[Item]:
    """Return `items`, drawing a bar as they are consumed."""
    if not is_watched():
        return items
    from tqdm import tqdm  # It is slow to import.

    return cast("Iterable[Item]", tqdm(items, desc=label, unit=unit, delay=0.5, leave=False))
