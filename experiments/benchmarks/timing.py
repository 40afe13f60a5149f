"""How a job is timed, and what a row of a table holds."""

import gc
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

REPEATS = 3
ENOUGH_SECONDS = 1  # a job that has run this long is not repeated


@dataclass
class Settings:
    """The options of the run."""

    scale: float = 1.0
    """The share of each input that is used."""
    against: Path | None = None
    """A checkout of another version."""


settings = Settings()


class AtLeast(NamedTuple):
    """A target: this many times as fast as the best of the others, or as the one that is named."""

    ratio: float
    other: str | None = None


class AtMost(NamedTuple):
    """A target: no more than this, in the row's unit."""

    amount: float


class Row(NamedTuple):
    """One of our interfaces on one input, and others that do the same job."""

    job: str
    input: str
    ours: float | None
    others: Mapping[str, float | None] = {}
    """None is a peer that is not installed."""
    unit: str = "tokens/s"
    """A rate if it ends in "/s", and otherwise a cost."""
    target: AtLeast | AtMost | None = None
    headline: bool = False
    """Whether it is one of the few rows that a user chooses by."""

    def cells(self) -> list[str]:
        """The job, the input, our figure, the best other figure, and how far ahead we are."""
        cells = [self.job, self.input, show(self.ours, self.unit)]
        best = self._best_other()
        if best is None or self.ours is None:
            missing = [name for name, value in self.others.items() if value is None]
            return [*cells, ", ".join(f"{name}: missing" for name in missing), ""]
        return [*cells, f"{best}: {show(self.others[best], self.unit)}", _times(self._ratio(best))]

    def verdict(self) -> list[str]:
        """The job, the input, the target, what was measured, and whether that meets it."""
        assert self.target is not None
        if isinstance(self.target, AtMost):
            wanted = f"at most {show(self.target.amount, self.unit)}"
            found = show(self.ours, self.unit)
            is_met = None if self.ours is None else self.ours <= self.target.amount
        else:
            other = self.target.other or self._best_other() or ", ".join(self.others)
            wanted, ratio = f"{self.target.ratio:g}× {other}", self._ratio(other)
            found, is_met = _times(ratio), None if ratio is None else ratio >= self.target.ratio
        return [self.job, self.input, wanted, found, {True: "yes", False: "NO", None: ""}[is_met]]

    def _best_other(self) -> str | None:
        ratios = {name: ratio for name in self.others if (ratio := self._ratio(name)) is not None}
        return min(ratios, key=ratios.__getitem__, default=None)

    def _ratio(self, other: str) -> float | None:
        theirs = self.others.get(other)
        if self.ours is None or theirs is None:
            return None
        return self.ours / theirs if self.unit.endswith("/s") else theirs / self.ours


class Usage(NamedTuple):
    """What a command cost, start-up included."""

    seconds: float
    megabytes: float
    """At the peak, in its largest process."""


@dataclass(frozen=True)
class Growth:
    """One command on more and more of an input."""

    HEADINGS = ("Job", "Input", "A sentence", "10k", "A tenth", "All", "Peak: a tenth", "Peak: all")

    job: str
    input: str
    tenth: Usage
    whole: Usage
    sentence: Usage | None = None
    small: Usage | None = None

    def cells(self) -> list[str]:
        usages = self.sentence, self.small, self.tenth, self.whole
        times = [show(usage.seconds, "s") if usage else "" for usage in usages]
        peaks = [show(usage.megabytes, "MB") for usage in (self.tenth, self.whole)]
        return [self.job, self.input, *times, *peaks]


def show(value: float | None, unit: str) -> str:
    """Three figures, with k or M on a rate."""
    if value is None:
        return "missing"
    if value < 999.5:
        return f"{value:.3g} {unit}"
    if not unit.endswith("/s"):
        return f"{value:,.0f} {unit}"
    scale, prefix = (1e6, "M") if value >= 999_500 else (1e3, "k")
    return f"{value / scale:.3g}{prefix} {unit}"


def _times(ratio: float | None) -> str:
    return "missing" if ratio is None else f"{ratio:.{(ratio < 100) + (ratio < 2)}f}×"


def scaled(amount: float, least: int = 1) -> int:
    """The size of an input at the scale of this run."""
    return max(least, round(amount * settings.scale))


def wants_another_try(times: list[float]) -> bool:
    return len(times) < (REPEATS if settings.scale == 1 else 1) and sum(times) < ENOUGH_SECONDS


def seconds(job: Callable[[Any], object], prepare: Callable[[], Any] = lambda: None) -> float:
    """The best wall time of `job`. Each try gets a new, untimed `prepare()`: no cache is warm."""
    times: list[float] = []
    while wants_another_try(times):
        prepared = prepare()
        gc.collect()
        gc.freeze()  # the benchmark's own corpora should not slow anyone's garbage collection
        start = time.perf_counter()
        result = job(prepared)
        times.append(time.perf_counter() - start)
        del result
    return min(times)
