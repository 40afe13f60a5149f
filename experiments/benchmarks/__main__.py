"""Time the parts that are asked for, or all of them, and write docs/benchmarks.md."""

import os
import pickle
import platform
import re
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
    "knowledge": "Dictionaries, lexicons and `--init`",
    "neural": "The neural method",
    "tagging": "Tagging from Python",
    "training": "Reading, training and evaluating",
    "integrations": "Inside other libraries",
    "hmm_library": "The general HMM",
}
PAGE = Path(__file__).parents[2] / "docs" / "benchmarks.md"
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
    from experiments.accuracy import OUT, publish

    settings.scale, settings.against = scale, against
    results: dict[str, list[Row | Growth]] = {part: [] for part in parts or PARTS}
    failed = [part for part, rows in results.items() if not _run(part, rows)]
    publish(OUT / "benchmarks.md", tables(results))
    if scale == 1:
        _update_page({part: rows for part, rows in results.items() if part not in failed}, OUT)
    if failed:
        raise click.ClickException(f"these parts did not finish: {', '.join(failed)}.")


def _update_page(results: dict[str, list[Row | Growth]], folder: Path) -> None:
    """Save these parts' rows, and write the page once every part has been run."""
    saved = folder / "benchmarks.pickle"
    results = (pickle.loads(saved.read_bytes()) if saved.exists() else {}) | results
    saved.write_bytes(pickle.dumps(results))
    if results.keys() >= PARTS.keys():
        PAGE.write_text(page({part: results[part] for part in PARTS}), encoding="utf-8")


def page(results: dict[str, list[Row | Growth]]) -> str:
    """Return the text of docs/benchmarks.md."""
    introduction = f"""# Benchmarks

<!-- `make bench` writes this page. Its last sections are experiments/benchmarks/method.md. -->

Every interface is timed beside its peers on one machine, which has {os.cpu_count()} cores of
{_processor()}, with {platform.system()} and Python {platform.python_version()}.
A ratio above 1 means that ours is faster. Ratios vary by about a tenth from run to run, and more
for small inputs. The [method](#method) follows the tables.
"""
    method = Path(__file__).with_name("method.md").read_text(encoding="utf-8")
    return "\n".join([introduction, tables(results), method])


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return named[1] if named else platform.processor()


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
    """The headline rows, then each part's other rows, how commands grow, and the targets."""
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
    aimed = (
        row for rows in results.values() for row in rows if isinstance(row, Row) and row.target
    )
    sections["Targets"] = [row.verdict() for row in aimed]
    headings = {"Targets": TARGET_HEADINGS, "From one sentence to all of an input": Growth.HEADINGS}
    return "\n".join(
        f"## {title}\n\n" + markdown_table(headings.get(title, ROW_HEADINGS), cells, labels=2)
        for title, cells in sections.items()
        if cells
    )


if __name__ == "__main__":
    main()
