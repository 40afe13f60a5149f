"""Pictures of a model at work: the trellis of a sentence, and the transition matrix."""

from pathlib import Path

from matplotlib.figure import Figure

from tagger.errors import InputError
from tagger.evaluation.report.heat_map import matrix_figure, picture_bytes
from tagger.files import PathLike, write_atomically
from tagger.hmm.workings import transition_matrix
from tagger.models import Tagger
from tagger.models.explanation import Explanation

FORMATS = ("png", "svg", "pdf")
MOST_WORDS = 200
MOST_TAGS = 50
_WINNER, _OTHER = "#b3401b", "#9aa5b1"


def draw_trellis(
    explanation: Explanation, path: PathLike, tagset: str | None = None, top: int = 6
) -> None:
    """Draw each word's `top` candidates, with a line from each to its best predecessor."""
    kind, steps = _kind(path), explanation.steps
    if len(steps) > MOST_WORDS:
        raise InputError(f"a picture holds {MOST_WORDS} words, not {len(steps)}. Draw fewer.")
    shown = [step.likeliest(top) for step in steps]
    rows = max(map(len, shown), default=1)
    figure = Figure(figsize=(max(1.6 * len(steps), 6.5), 0.85 * rows + 1.1), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(-0.5, len(steps) - 0.5), ylim=(rows - 0.5, -1.1))
    axes.axis("off")
    centred = {"ha": "center", "va": "center", "parse_math": False}
    for column, step in enumerate(steps):
        heading = step.word if step.known else f"{step.word}\n(unknown)"
        axes.text(column, -0.8, heading, None, fontsize=12, weight="bold", **centred)
        for row, index in enumerate(shown[column]):
            candidate = step.candidates[index]
            colour, width = (_WINNER, 2.2) if candidate.chosen else (_OTHER, 0.8)
            if candidate.source is not None and candidate.source in shown[column - 1]:
                source = shown[column - 1].index(candidate.source)
                axes.plot([column - 0.72, column - 0.28], [source, row], color=colour, lw=width)
            label = f"{candidate.label(tagset)}\n{candidate.score:.1f} | {candidate.best:.1f}"
            box = {"boxstyle": "round,pad=0.4", "fc": "white", "ec": colour, "lw": width}
            label += f"\n{candidate.probability:.1%}"
            axes.text(column, row, label, None, fontsize=9, bbox=box, **centred)
    figure.supxlabel("Each box: tag, own score | best path's score, probability", fontsize=9)
    with write_atomically(path) as stream:
        stream.write(picture_bytes(figure, kind))


def draw_transitions(model: Tagger, path: PathLike) -> None:
    """Draw an HMM's P(next tag | tag), for its commonest tags and the sentence boundary."""
    kind = _kind(path)
    matrix, rows, columns = transition_matrix(model)
    tags = len(rows) - 1
    shown = [*range(min(tags, MOST_TAGS)), tags]
    figure = matrix_figure(
        100 * matrix[shown][:, shown],
        [rows[state] for state in shown],
        [columns[state] for state in shown],
        limits=(1, 100),
        write="{:.0f}".format,
        title="Transitions" + f" of the {MOST_TAGS} commonest tags" * (tags > MOST_TAGS),
        row_title="Tag",
        column_title="Next tag",
        legend="P(next tag | tag), %",
    )
    with write_atomically(path) as stream:
        stream.write(picture_bytes(figure, kind))


def _kind(path: PathLike) -> str:
    kind = Path(path).suffix[1:].lower()
    if kind not in FORMATS:
        raise InputError(
            f"{path}: cannot draw this kind of file. End its name in .png, .svg or .pdf."
        )
    return kind
