"""Time the neural method's commands on French, with every core. Let nothing else run meanwhile.

Run: python -m experiments.neural.timing [--million]
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

import corpora
from experiments.accuracy import publish_table
from experiments.benchmarks.commands import python_once
from experiments.benchmarks.timing import Usage
from experiments.neural.accuracy import FOLDER, read_split

FRENCH = "fr_sequoia"


def jobs(folder: Path, million: bool) -> Iterator[tuple[str, int, Usage]]:
    """Run each job, and yield its name, its number of words and its cost."""
    model, text, treebank = folder / "french.tagger", folder / "text.txt", corpora.fetch(FRENCH)
    train = read_split(FRENCH, "train")
    words = sum(map(len, train))
    training = "-m", "tagger", "train", "--method", "neural", "--dictionary", "fr", "-o", model
    yield "Train", words, python_once(*training, treebank)

    unseen = [*read_split(FRENCH, "dev"), *read_split(FRENCH, "test")]
    for sentences in unseen[:1], unseen, [*unseen, *train]:
        text.write_text("\n\n".join(one.text or "" for one in sentences), encoding="utf-8")
        usage = python_once("-m", "tagger", "tag", text, "-m", model, "--format", "conllu")
        yield "Tag text, writing CoNLL-U", sum(map(len, sentences)), usage

    if million:
        copies, large = 1_000_000 // words + 1, folder / "large.conllu"
        large.write_bytes((treebank / f"{FRENCH}-ud-train.conllu").read_bytes() * copies)
        yield "Train for one epoch", copies * words, python_once(*training, large, "--epochs", 1)


@click.command()
@click.option("--million", is_flag=True, help="Also train on a million words, for its memory.")
def main(million: bool) -> None:
    """Run it a second time if the first had to download the encoder."""
    os.environ.pop("OMP_NUM_THREADS", None)
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [job, f"{words:,}", f"{seconds:.1f}", f"{words / seconds:,.0f}", f"{megabytes:,.0f}"]
            for job, words, (seconds, megabytes) in jobs(Path(folder), million)
        ]
    header = ["Command, with its start", "Words", "Seconds", "Words a second", "Peak MB"]
    publish_table(FOLDER / "timing.md", header, rows)


if __name__ == "__main__":
    main()
