"""Time the parts that are asked for, or all of them, and print the tables of docs/benchmarks.md."""

import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

import click

from experiments.benchmarks.timing import Growth, Row, settings

# The part `name` is the function `rows` in name.py.
PARTS = {
    "shell": "The command",
    "languages": "Other languages, FEATS and lemmas",
    "tagging": "Tagging from Python",
    "training": "Reading, training and evaluating",
    "integrations": "Inside other libraries",
    "hmm_library": "The general HMM",
}
ROW_HEADINGS = ["Job", "Input", "Ours", "Compared with", "Ratio"]
TARGET_HEADINGS = ["Job", "Input", "Target", "Measured", "Met"]


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--scale",
    type=click.FloatRange(0, 1, min_open=True),
    default=1.0,
    help="Use this share of each input, once: a trial of the benchmarks, and no measurement.",
)
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    metavar="CHECKOUT",
    help="Also time `tagger tag` of another version, which is built in place there.",
)
def main(parts: tuple[str, ...], scale: float, against: Path | None) -> None:
    """Run the benchmarks, on one thread. Let nothing else run meanwhile."""
    for library in ("OMP", "OPENBLAS", "MKL", "BLIS", "RAYON"):  # before any of them loads
        os.environ[f"{library}_NUM_THREADS"] = "1"
    from experiments.accuracy import OUT, publish, publish_table

    settings.scale, settings.against = scale, against
    results: dict[str, list[Row | Growth]] = {part: [] for part in parts or PARTS}
    failed = [part for part, rows in results.items() if not _run(part, rows)]
    publish(OUT / "benchmarks.md", tables(results))
    aimed = (
        row for rows in results.values() for row in rows if isinstance(row, Row) and row.target
    )
    publish_table(OUT / "targets.md", TARGET_HEADINGS, map(Row.verdict, aimed), labels=3)
    if failed:
        raise click.ClickException(f"these parts did not finish: {', '.join(failed)}.")


def _run(part: str, rows: list[Row | Growth]) -> bool:
    """Add a part's rows. If it fails, the minutes that the others took are not lost."""
    start = time.monotonic()
    try:
        for row in import_module(f"experiments.benchmarks.{part}").rows():
            print(
                f"{part} {time.monotonic() - start:3.0f} s",
                *row.cells(),
                sep=" | ",
                file=sys.stderr,
            )
            rows.append(row)
    except Exception:
        traceback.print_exc()
        return False
    return True


def tables(results: dict[str, list[Row | Growth]]) -> str:
    """The headline rows, then each part's other rows, and then how commands grow."""
    from experiments.accuracy import markdown_table

    headlines: list[list[str]] = []
    growth: list[list[str]] = []
    sections = {"The rows to choose by": headlines}
    for part, rows in results.items():
        others = sections[PARTS[part]] = []
        for row in rows:
            place = growth if isinstance(row, Growth) else headlines if row.headline else others
            place.append(row.cells())
    sections["From one sentence to all of an input"] = growth
    return "\n".join(
        f"## {title}\n\n"
        + markdown_table(Growth.HEADINGS if cells is growth else ROW_HEADINGS, cells, labels=2)
        for title, cells in sections.items()
        if cells
    )


if __name__ == "__main__":
    main()
