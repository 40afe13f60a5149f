"""Drawing a matrix as a heat map, and in particular the errors of a confusion matrix."""

import io
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator
from numpy.typing import NDArray

from tagger.evaluation.scores.result import Evaluation, most_first

MOST_TAGS = 50  # With more, the labels and counts are too small to read.
LONGEST_LABEL = 24

_CELL_INCHES = 0.22
_LETTER_INCHES = 0.075
_HEAT = LinearSegmentedColormap.from_list("heat", ["#fde8d7", "#ee7d4a", "#8f1d14"])
_GREY = ListedColormap(["#dfe5ec"])


def draw_heat_map(result: Evaluation) -> bytes:
    """Return a PNG of the errors. The diagonal is left grey."""
    shown = np.sort(most_first(result.errors_per_tag, MOST_TAGS))
    tags = [result.tags[index] for index in shown]
    diagonal = np.eye(len(shown), dtype=bool)
    errors = np.where(diagonal, 0, result.confusion[np.ix_(shown, shown)])
    title = f"{result.tokens - result.correct:,} errors in {result.tokens:,} tokens"
    if len(shown) < len(result.tags):
        title += (
            f"\nThe {len(shown)} most confused of {len(result.tags):,} tags, "
            f"with {errors.sum():,} of the errors"
        )
    figure = matrix_figure(
        errors,
        tags,
        tags,
        limits=(1, max(errors.max(), 10)),
        write=lambda count: f"{count:.0f}" if count < 1000 else f"{count / 1000:.0f}k",
        title=title,
        row_title="Gold tag",
        column_title="Predicted tag",
        legend="Errors",
        grey=diagonal,
    )
    return picture_bytes(figure, "png")


def matrix_figure(
    values: NDArray[Any],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    limits: tuple[float, float],
    write: Callable[[float], str],
    title: str,
    row_title: str,
    column_title: str,
    legend: str,
    grey: NDArray[np.bool_] | None = None,
) -> Figure:
    """Colour a matrix on a log scale between `limits`. Smaller values are left blank.

    `write` formats a value for a cell or for the legend. A cell has room for three characters.
    """
    rows, columns = list(map(_shorten, rows)), list(map(_shorten, columns))
    across, down = (max(len(labels), 16) * _CELL_INCHES for labels in (columns, rows))
    margin = 0.6 + _LETTER_INCHES * max(map(len, [*rows, *columns]))
    width, height = margin + across + 1.1, margin + down + 0.8
    figure = Figure(figsize=(width, height), dpi=120)
    axes = figure.add_axes((margin / width, margin / height, across / width, down / height))
    bar = figure.add_axes(((margin + across + 0.2) / width, margin / height, 0.15 / width, 0.35))

    scale, blank = LogNorm(*limits), values < limits[0]
    if grey is not None:
        axes.pcolormesh(np.ma.array(values, mask=~grey), cmap=_GREY)
    mesh = axes.pcolormesh(np.ma.array(values, mask=blank), cmap=_HEAT, norm=scale)
    axes.pcolormesh(values, facecolors="none", edgecolors="#eceff3", linewidth=0.5)
    for row, column in np.argwhere(~blank):
        value = values[row, column]
        axes.text(
            column + 0.5,
            row + 0.5,
            write(value),
            color=text_colour(_HEAT(scale(value))),
            fontsize=6.5,
            ha="center",
            va="center_baseline",
        )

    # Tags such as PRP$ are text, not mathematics.
    style: dict[str, Any] = {"size": 8, "family": "monospace", "parse_math": False}
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=90, **style)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows, **style)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    axes.set(xlabel=column_title, ylabel=row_title)
    axes.set_title(title, loc="left", parse_math=False)
    figure.colorbar(mesh, bar, label=legend, ticks=LogLocator(subs=(1, 3)))
    bar.yaxis.set_major_formatter(lambda value, _: write(value))
    bar.minorticks_off()
    return figure


def text_colour(background: Sequence[float]) -> str:
    """Return black or white, whichever has more contrast. Its WCAG ratio is always over 4.5."""
    luminance = np.dot(
        ((np.array(background[:3]) + 0.055) / 1.055) ** 2.4, [0.2126, 0.7152, 0.0722]
    )
    return "black" if (luminance + 0.05) / 0.05 > 1.05 / (luminance + 0.05) else "white"


def picture_bytes(figure: Figure, kind: str) -> bytes:
    """Return the contents of a file of this kind, such as "png" or "svg"."""
    picture = io.BytesIO()
    with warnings.catch_warnings():
        # A tag in a script that the font lacks is drawn as boxes.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(picture, format=kind)
    return picture.getvalue()


def _shorten(label: str) -> str:
    # No font has control characters, and SVG may not hold them.
    label = "".join(character if character.isprintable() else "\ufffd" for character in label)
    return label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"
