"""Tune the teacher, have it label raw text, and train the bundled model on the result."""

from pathlib import Path

import click

import corpora
import tagger
from experiments.bundled import labelling, student, texts
from tagger.models.loading import BUNDLED


@click.command()
@click.option(
    "--work",
    type=click.Path(path_type=Path),
    default="out/bundled",
    show_default=True,
    help="Keeps the teacher and its labels, so that a stopped run resumes.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=BUNDLED)
def main(work: Path, output: Path) -> None:
    """Rebuild the bundled English model."""
    corpora.fetch_all(["en_ewt", *(source.package for source in texts.SOURCES)])
    gold, dev = (tagger.read_corpus(corpora.locate("en_ewt"), split=s) for s in ("train", "dev"))
    if pending := [source for source in texts.SOURCES if not labelling.is_done(source, work)]:
        from experiments.bundled import teacher  # only this step needs torch

        folder = work / "teacher"
        if not (folder / "model.safetensors").exists():
            work.mkdir(parents=True, exist_ok=True)
            words, labels = zip(*student.as_labelled(gold), strict=True)
            teacher.tune(words, labels, folder)
        tokenizer, label = tagger.train(gold).tokenizer, teacher.Teacher(folder).label
        for source in pending:
            labelling.label(source, tokenizer, label, work)
    student.train(gold, dev, work).save(output)
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()
