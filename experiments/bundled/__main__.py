"""Tune the teacher, have it label raw text, and train the bundled model on the result."""

from pathlib import Path

import click

import corpora
import tagger
from experiments.bundled import labelling, student
from experiments.bundled.sentences import Folder, Sentence, sentences_of
from experiments.bundled.texts import TEXTS
from tagger.models.calibration import HeldOut
from tagger.models.loading import BUNDLED
from tagger.sentences import documents_of

SOURCES = "\n".join(
    f"  {name if source is text.sources[0] else '':12}{source.credit()}"
    for name, text in TEXTS.items()
    for source in text.sources
)


@click.command(epilog=f"\b\nThe texts, and their sources:\n{SOURCES}")
@click.option(
    "--labelled",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of texts that are labelled already. The teacher labels only the others.",
)
@click.option("--without", type=click.Choice(list(TEXTS)), multiple=True, help="Leave a text out.")
@click.option(
    "--size",
    type=click.IntRange(min=1),
    metavar="N",
    help="A trial: tune the teacher on N sentences, and have it label N of each text.",
)
@click.option(
    "--work",
    type=click.Path(file_okay=False, path_type=Path),
    default="out/bundled",
    show_default=True,
    help="Keeps the teacher and its labels, so that a stopped run resumes.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model file. By default the bundled one, or for a trial one in its work folder.",
)
def main(
    labelled: Path | None,
    without: tuple[str, ...],
    size: int | None,
    work: Path,
    output: Path | None,
) -> None:
    """Rebuild the bundled English model."""
    names = [name for name in TEXTS if name not in without]
    if not names:
        raise click.UsageError("every text is left out. Keep at least one.")
    if size:  # a trial's teacher and labels must never pass for the real ones
        work /= f"trial-{size}"
    output = output or (work / BUNDLED.name if size or without else BUNDLED)
    for name in names:
        click.echo("\n".join(source.credit() for source in TEXTS[name].sources))
    try:
        _build(names, Folder(labelled) if labelled else None, size, work).save(output)
    except tagger.TaggerError as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"Wrote {output}")


def _build(names: list[str], given: Folder | None, size: int | None, work: Path) -> tagger.Tagger:
    corpora.fetch_all(["en_ewt", "wordnet"])
    train, dev = (tagger.read_corpus(corpora.locate("en_ewt"), split=s) for s in ("train", "dev"))
    treebank, own = list(documents_of(train)), Folder(work / "labelled")
    folders = {name: given if given and given.has(name) else own for name in names}
    if pending := [name for name, folder in folders.items() if not folder.has(name)]:
        tokenizer, barred = tagger.train(train, columns=()).tokenizer, labelling.barred_sentences()
        # Every download comes before the teacher's hours, so that a failed one costs little.
        raw = {x: labelling.raw_sentences(TEXTS[x], tokenizer, barred, size) for x in pending}
        _label({x: raw[x][:size] for x in raw}, list(sentences_of(treebank))[:size], own, work)
    texts = {name: folder.read(name)[:size] for name, folder in folders.items()}
    return HeldOut(dev, None).calibrated(student.train(treebank, texts))


def _label(
    raw: dict[str, list[labelling.Words]], gold: list[Sentence], folder: Folder, work: Path
) -> None:
    from experiments.bundled import teacher  # only this step needs torch

    if not (work / "teacher" / "model.safetensors").exists():
        work.mkdir(parents=True, exist_ok=True)
        teacher.tune(gold, work / "teacher")
    label = teacher.Teacher(work / "teacher").label
    for name, sentences in raw.items():
        labelling.label(name, sentences, label, folder)


if __name__ == "__main__":
    main()
