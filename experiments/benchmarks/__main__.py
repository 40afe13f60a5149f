"""Time the parts that are asked for, or all of them, and print one table."""

import os
import sys
from collections.abc import Iterator
from importlib import import_module

import click

PARTS = ("tagging", "shell", "training", "integrations", "hmm_library")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(parts: tuple[str, ...]) -> None:
    """Run the benchmarks, on one thread. Let nothing else run meanwhile."""
    for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON"):  # before any of them loads
        os.environ[f"{library}_NUM_THREADS"] = "1"
    from experiments.accuracy import OUT, publish_table

    def cells() -> Iterator[list[str]]:
        for part in parts or PARTS:
            for row in import_module(f"experiments.benchmarks.{part}").rows():
                print(*row.cells(), sep=" | ", file=sys.stderr)
                yield row.cells()

    publish_table(
        OUT / "benchmarks.md", ["Job", "Input", "Ours", "Compared with", "Ratio"], cells()
    )


if __name__ == "__main__":
    main()
