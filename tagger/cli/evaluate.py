"""`tagger evaluate`: score a model against a tagged corpus."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tagger
from tagger.cli.options import (
    beam_option,
    corpus_options,
    language_option,
    lexicon_option,
    model_option,
    restricted,
    tagset_option,
)
from tagger.cli.scores import (
    corpus_facts,
    echo_comparison,
    echo_details,
    echo_headline,
    json_option,
    made_by,
    note,
    note_corpus,
    note_gaps,
    report_option,
)
from tagger.cli.tables import visible

if TYPE_CHECKING:
    from tagger.sentences import CorpusStream

ROLES = ("Model", "Baseline")


@click.command(
    epilog="""\b
Examples:
  tagger evaluate treebank:test -m wsj.tagger --report report/
  tagger evaluate UD_French-Sequoia/ -m crf.tagger --against hmm.tagger
  tagger evaluate UD_English-EWT/ --raw --json
"""
)
@click.argument("source", metavar="CORPUS", type=click.Path(readable=False))
@model_option
@language_option
@json_option
@report_option
@click.option(
    "--raw", is_flag=True, help="Start from the corpus's text, and score words and sentences too."
)
@click.option(
    "--against",
    metavar="MODEL",
    type=click.Path(readable=False),
    help="Compare with this baseline, and test the difference.",
)
@tagset_option
@corpus_options
@click.option("--probabilities", is_flag=True, help="Score their calibration, as --report does.")
@beam_option
@lexicon_option
def evaluate(
    source: str,
    model_path: str | None,
    language: str | None,
    as_json: bool,
    report: str | None,
    raw: bool,
    against: str | None,
    tagset: str | None,
    reading: dict[str, Any],
    probabilities: bool,
    beam: int | None,
    lexicon: str | None,
) -> None:
    """Score a model against CORPUS: a file, a folder, or a name such as treebank:test.

    Of a folder with train, dev and test files, the test file is used. The tag set is the first
    that the model and the corpus share. FEATS and lemmas are scored if both have them.
    """
    from tagger.evaluation import Comparison  # NumPy would slow --help.
    from tagger.evaluation.scores.gold import read_gold
    from tagger.evaluation.scores.scoring import evaluate_all

    corpus = tagger.open_corpus(source, tagset=tagset, split="test", **reading)
    models = [tagger.load(model_path, language=language)]
    models += [] if against is None else [tagger.load(against)]
    which = "" if model_path or language else ", with the bundled English model"
    note(f"Evaluating on {corpus.name}{which}")
    tagset, gold = read_gold(models, corpus, tagset, raw)
    if lexicon:
        models[0] = restricted(models[0], lexicon, tagset, reading["encoding"])
    probabilities |= report is not None and not raw
    results = evaluate_all(models, gold, tagset, beam, probabilities, raw)
    result, comparison = results[0], None if against is None else Comparison(*results)
    if result.on_training_data:
        _refuse_training_folder(source, corpus, models[0])

    if as_json:
        scores = {"corpus": corpus.name, **result.to_json()}
        click.echo(json.dumps(scores | ({"against": comparison.to_json()} if comparison else {})))
    else:
        echo_details(result)
        if comparison:
            echo_comparison(comparison)

    note_corpus(corpus)
    note_gaps(result)
    _warn_of_training_data(results)
    if report is not None:
        facts = corpus_facts(corpus) | _model_facts(models, model_path, language, against)
        facts |= {"Tokens": "from raw text" if raw else "gold"}
        facts |= {"Lexicon": Path(lexicon).name} if lexicon else {}
        facts |= {"Beam": str(beam)} if beam else {}
        note(f"Wrote {tagger.write_report(comparison or result, report, facts=facts | made_by())}")
    if not as_json:
        echo_headline(result)


def _refuse_training_folder(source: str, corpus: "CorpusStream", model: "tagger.Tagger") -> None:
    """Refuse a folder without splits that the model was trained on, which is surely a mistake."""
    folder = Path(source).resolve()
    if not folder.is_dir() or corpus.name != source or corpus.summary().files < 2:
        return
    names = {folder.name, *(path.name for path in folder.rglob("*"))}
    for trained in model.info["corpora"]:
        if names.intersection(trained["name"].split(", ")):
            raise tagger.InputError(
                f"{source}: no file's name here tells test data from training data, and the model "
                f"was trained on {visible(trained['name'])}. Name the file to score, "
                "or put `train` and `test` in the files' names."
            )


def _warn_of_training_data(results: list["tagger.Evaluation"]) -> None:
    for role, result in zip(ROLES, results, strict=False):
        if result.on_training_data:
            note(
                f"Warning: the {role.lower()} knows every word of a long stretch of this corpus, "
                "so this seems to be its training data, and its scores too high. "
                "Score it on other sentences, or use `tagger crossval`."
            )


def _model_facts(
    models: list["tagger.Tagger"], path: str | None, language: str | None, baseline: str | None
) -> dict[str, str]:
    """Describe the model and any baseline for a report."""
    standard = f"model for the language {language}" if language else "bundled English model"
    facts = {}
    for role, model, name in zip(ROLES, models, [path or standard, baseline or ""], strict=False):
        tokens = sum(corpus["tokens"] for corpus in model.info["corpora"])
        facts[role] = f"{Path(name).name} ({model.method.upper()}, trained on {tokens:,} tokens)"
    return facts
