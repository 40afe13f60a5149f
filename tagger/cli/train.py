"""`tagger train`: make a model from tagged corpora."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tagger
from tagger.cli.options import corpus_options
from tagger.cli.scores import note
from tagger.cli.training import training_options
from tagger.errors import listed

if TYPE_CHECKING:
    from tagger.sentences import CorpusStream

EXTRA_NAMES = {"feats": "FEATS", "lemma": "lemmas"}


@click.command(
    epilog="""\b
Examples:
  tagger train treebank:train -o wsj.tagger
  tagger train UD_French-Sequoia/ --method crf --dictionary fr -o french.tagger
  tagger train corrected.conllu --init bundled -o adapted.tagger
"""
)
@click.argument(
    "sources", metavar="CORPUS...", nargs=-1, required=True, type=click.Path(readable=False)
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(readable=False),
    metavar="MODEL",
    help="The file to write.",
)
@training_options
@click.option(
    "--dev",
    metavar="CORPUS",
    type=click.Path(readable=False),
    help="Held-out sentences, to report accuracy on and to calibrate probabilities.",
)
@click.option(
    "--init",
    metavar="MODEL|CODE",
    type=click.Path(readable=False),
    help="Continue from this model, or from a language's. `bundled` is the bundled English model.",
)
@click.option(
    "--columns",
    metavar="LIST",
    help="What to learn besides tags: some of text,feats,lemma, or none. "
    "[default: all that the corpus holds]",
)
@corpus_options
def train(
    sources: tuple[str, ...],
    output: str,
    dev: str | None,
    init: str | None,
    columns: str | None,
    reading: dict[str, Any],
    **options: Any,
) -> None:
    """Train on each CORPUS: a file, a folder, or a name such as treebank:train.

    Of a folder with train, dev and test files, the train file is used, and for --dev the dev file.
    """
    from tagger.languages.dictionaries import read_dictionaries, suggestion  # It needs NumPy.

    _check_output(Path(output))
    reading["tagset"] = options["tagset"]
    corpora = [tagger.open_corpus(source, split="train", **reading) for source in sources]
    for corpus in corpora:
        click.echo(f"Training on {corpus.name}", err=True)
    if dev is not None:
        options["dev"] = tagger.open_corpus(dev, split="dev", **reading)
        if options["dev"].name in [corpus.name for corpus in corpora]:
            raise click.UsageError(f"--dev {dev} is the training data. Hold out other sentences.")
        click.echo(f"Holding out {options['dev'].name}", err=True)
    if init is not None:
        options["init"] = init
    elif not options["dictionary"] and (hint := suggestion(corpus.name for corpus in corpora)):
        note(hint)
    options["dictionary"] = read_dictionaries(options["dictionary"], reading["encoding"])

    if columns is not None:
        options["columns"] = [name.strip() for name in columns.split(",") if name != "none"]

    def report(epoch: int, accuracy: float) -> None:
        click.echo(f"Pass {epoch}: {accuracy:.2%} dev accuracy", err=True)

    model = tagger.train(*corpora, report=report, **options)
    model.save(output)
    for corpus in corpora:
        _describe(corpus)
    if "upos" in model.tagsets:
        _note_odd_tags(model.tags("upos"))
    tokens = sum(corpus.summary().tokens for corpus in corpora)
    tags = " and ".join(f"{len(model.tags(name))} {name.upper()}" for name in model.tagsets)
    learned = [model.method.upper(), f"{tokens:,} tokens", f"{tags} tags"]
    learned += [EXTRA_NAMES[name] for name in model.columns if name in EXTRA_NAMES]
    click.echo(f"Wrote {output}: {', '.join(learned)}", err=True)


def _describe(corpus: "CorpusStream") -> None:
    summary = corpus.summary()
    note(f"Read {corpus.name}: {summary}")
    note(summary.describe_columns())
    if summary.model_labelled:
        note(
            f"{summary.model_labelled:,} sentences are marked as model-labelled, so they teach "
            "only tags and FEATS. Delete the comment of any that you have corrected."
        )


def _note_odd_tags(tags: Collection[str]) -> None:
    """Warn of UPOS tags that are not universal, since a typing error would become a new tag."""
    from tagger.document import EMPTY, JOINER, UNIVERSAL_TAGS  # NumPy would slow --help.

    if odd := sorted(set(JOINER.join(tags).split(JOINER)) - UNIVERSAL_TAGS - {EMPTY}):
        shown = listed(odd, 10, separator=" ")
        note(f"Warning: the model has UPOS tags that are not universal. Are they mistyped? {shown}")


def _check_output(output: Path) -> None:
    """Refuse a bad output path before training begins, and never write a model over a corpus."""
    from tagger.storage.container import is_model

    if output.is_dir() or str(output) == "-" or any(map(Path.is_file, output.parents)):
        raise tagger.InputError(f"{output} cannot hold a model. Name a file, in a folder.")
    if output.is_file() and output.stat().st_size and not is_model(output):
        raise tagger.InputError(
            f"{output} exists and is not a model, so it was left alone. Choose another name."
        )
