"""Attributes that are worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    """Like `functools.cached_property`, but without the lock that it has in Python 3.11.

    A process that forks while another thread holds that lock would wait for it for ever. Without
    the lock, two threads may both work the value out, which does no harm to a read-only model.
    """

    def __init__(self, function: Callable[[Any], Value]) -> None:
        self._function, self.__doc__ = function, function.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value: Value = vars(instance).setdefault(self._function.__name__, self._function(instance))
        return value
