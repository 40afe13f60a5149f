"""What the accuracy experiments share: the Penn sample's splits, and writing results to out/."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import corpora
import tagger
from tagger.sentences import Corpus

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OUT = Path("out")
METHODS = ("hmm", "crf")


class Scores(NamedTuple):
    """Accuracy on all words, on those seen in training, and on the rest."""

    overall: float
    known: float | None
    unknown: float | None

    def cells(self) -> list[str]:
        return ["n/a" if share is None else f"{100 * share:.2f}" for share in self]


SCORE_HEADINGS = ("Overall %", "Known %", "Unknown %")


def penn_sample(split: str) -> Corpus:
    """One split of NLTK's Penn Treebank sample, which is downloaded if need be."""
    corpora.fetch("treebank")
    return tagger.read_corpus(f"treebank:{split}")


def measure(train: Corpus, test: Corpus, **options: Any) -> Scores:
    """Train the tags with these options, and score them."""
    result = tagger.evaluate(tagger.train(train, columns=(), **options), test)
    return Scores(result.accuracy, result.known_accuracy, result.unknown_accuracy)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """Aligned columns: `labels` of them to the left, and then numbers to the right."""
    columns = []
    for index, (heading, *cells) in enumerate(zip(header, *rows, strict=True)):
        width = max(3, *map(len, [heading, *cells]))
        justify, end = (str.ljust, "-") if index < labels else (str.rjust, ":")
        columns.append([justify(cell, width) for cell in [heading, end.rjust(width, "-"), *cells]])
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*columns, strict=True))


def publish(path: Path, text: str) -> None:
    """Print a result, and save it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    print(text)


def publish_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1
) -> None:
    publish(path, markdown_table(header, rows, labels))


def new_figure(width: float) -> "Figure":
    from matplotlib.figure import Figure  # slow to import, and not every experiment plots

    return Figure(figsize=(width, 4.2), dpi=130, layout="constrained")


def save_figure(figure: "Figure", path: Path) -> None:
    """Give every plot the same plain look, with a legend on its first panel."""
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.3)
    figure.axes[0].legend()
    figure.savefig(path)
    print(f"Wrote {path}")
