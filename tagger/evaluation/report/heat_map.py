"""The confusion matrix as a picture in which the errors stand out."""

import io
import warnings

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from tagger.evaluation.result import Evaluation, most_first

MOST_TAGS = 50  # with more, the labels and counts are too small to read
LONGEST_LABEL = 24

_CELL_INCHES = 0.22
_LETTER_INCHES = 0.075
_ERRORS = LinearSegmentedColormap.from_list("errors", ["#fde8d7", "#ee7d4a", "#8f1d14"])
_CORRECT = ListedColormap(["#dfe5ec"])


def draw_heat_map(result: Evaluation) -> bytes:
    """Return a PNG. Errors are coloured on a log scale, and the diagonal is left grey."""
    shown = np.sort(most_first(result.errors_per_tag, MOST_TAGS))
    labels = [_shorten(result.tags[index]) for index in shown]
    counts = result.confusion[np.ix_(shown, shown)]
    diagonal = np.eye(len(shown), dtype=bool)
    errors = np.where(diagonal, 0, counts)

    side = max(len(shown), 16) * _CELL_INCHES
    margin = 0.6 + _LETTER_INCHES * max(map(len, labels))
    width, height = margin + side + 1.1, margin + side + 0.8
    figure = Figure(figsize=(width, height), dpi=120)
    axes = figure.add_axes((margin / width, margin / height, side / width, side / height))
    bar = figure.add_axes(((margin + side + 0.2) / width, margin / height, 0.15 / width, 0.35))

    scale = LogNorm(1, max(errors.max(), 10))
    axes.pcolormesh(np.ma.array(counts, mask=~diagonal), cmap=_CORRECT)
    mesh = axes.pcolormesh(np.ma.masked_equal(errors, 0), cmap=_ERRORS, norm=scale)
    axes.pcolormesh(errors, facecolors="none", edgecolors="#eceff3", linewidth=0.5)
    for row, column in np.argwhere(errors):
        count = errors[row, column]
        axes.text(
            column + 0.5,
            row + 0.5,
            str(count) if count < 1000 else f"{count / 1000:.0f}k",
            color="white" if scale(count) > 0.6 else "#3b1a10",
            fontsize=6.5,
            ha="center",
            va="center_baseline",
        )

    # Tags such as PRP$ are text, not mathematics.
    middles = np.arange(len(shown)) + 0.5
    axes.set_xticks(middles, labels, size=8, family="monospace", parse_math=False, rotation=90)
    axes.set_yticks(middles, labels, size=8, family="monospace", parse_math=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.invert_yaxis()
    axes.set(xlabel="Predicted tag", ylabel="Gold tag")
    title = f"{result.tokens - result.correct:,} errors in {result.tokens:,} tokens"
    if len(shown) < len(result.tags):
        title += (
            f"\nThe {len(shown)} most confused of {len(result.tags):,} tags, "
            f"with {errors.sum():,} of the errors"
        )
    axes.set_title(title, loc="left")
    figure.colorbar(mesh, bar, label="Errors", ticks=LogLocator(subs=(1, 3)), format="{x:,.0f}")
    bar.minorticks_off()

    picture = io.BytesIO()
    with warnings.catch_warnings():
        # A tag in a script that the font lacks is drawn as boxes; the page and CSV show it.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(picture, format="png")
    return picture.getvalue()


def _shorten(tag: str) -> str:
    return tag if len(tag) <= LONGEST_LABEL else f"{tag[: LONGEST_LABEL - 1]}…"
