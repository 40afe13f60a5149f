"""How a job is timed, and what a row of the table holds."""

import gc
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

REPEATS = 3
ENOUGH_SECONDS = 3.0  # a job that has run this long is not repeated


class Row(NamedTuple):
    """One of our interfaces on one input, and others that do the same job."""

    job: str
    input: str
    ours: float | None
    others: Mapping[str, float | None] = {}
    """None is a peer that is not installed."""
    unit: str = "tokens/s"
    """A rate if it ends in "/s", and otherwise a cost."""

    def cells(self) -> list[str]:
        """The job, the input, our figure, the best other figure, and how far ahead we are."""
        cells = [self.job, self.input, self._show(self.ours)]
        measured = {name: value for name, value in self.others.items() if value is not None}
        if not measured or self.ours is None:
            return [*cells, ", ".join(f"{name}: missing" for name in self.others), ""]
        is_rate = self.unit.endswith("/s")
        name = (max if is_rate else min)(measured, key=measured.__getitem__)
        ratio = self.ours / measured[name] if is_rate else measured[name] / self.ours
        return [*cells, f"{name}: {self._show(measured[name])}", f"{ratio:.{1 + (ratio < 1)}f}×"]

    def _show(self, value: float | None) -> str:
        if value is None:
            return "missing"
        scale, prefix = (
            (1e6, "M") if value >= 999_500 else (1e3, "k") if value >= 999.5 else (1, "")
        )
        return f"{value / scale:.3g}{prefix} {self.unit}"


def seconds(job: Callable[[Any], object], prepare: Callable[[], Any] = lambda: None) -> float:
    """The best wall time of `job`. Each try gets a new, untimed `prepare()`: no cache is warm."""
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < ENOUGH_SECONDS:
        prepared = prepare()
        gc.collect()
        gc.freeze()  # the benchmark's own corpora should not slow anyone's garbage collection
        start = time.perf_counter()
        result = job(prepared)
        times.append(time.perf_counter() - start)
        del result
    return min(times)
