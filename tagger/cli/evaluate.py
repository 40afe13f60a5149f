"""`tagger evaluate`: score a model against a tagged corpus."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

import tagger
from tagger.cli.options import (
    beam_option,
    encoding_option,
    lexicon_option,
    model_option,
    restricted,
    tagset_option,
)
from tagger.cli.tables import echo_table

if TYPE_CHECKING:
    from tagger.evaluation import Comparison, Evaluation
    from tagger.evaluation.gold import GoldSentence
    from tagger.evaluation.raw import RawEvaluation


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
@click.option("--json", "as_json", is_flag=True, help="Print the scores as JSON.")
@click.option(
    "--report",
    metavar="DIR",
    type=click.Path(readable=False),
    help="Also write a web page, a heat map and CSV tables to this folder.",
)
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
@encoding_option
@click.option("--probabilities", is_flag=True, help="Score their calibration, as --report does.")
@beam_option
@lexicon_option
def evaluate(
    source: str,
    model_path: str | None,
    as_json: bool,
    report: str | None,
    raw: bool,
    against: str | None,
    tagset: str | None,
    encoding: str,
    probabilities: bool,
    beam: int | None,
    lexicon: str | None,
) -> None:
    """Score a model against CORPUS: a file, a folder, or a name such as treebank:test.

    Of a folder with train, dev and test files, the test file is used. The tag set is the first
    that the model and the corpus share.
    """
    from tagger.evaluation import Comparison  # NumPy would slow --help
    from tagger.evaluation.gold import settle_tagset
    from tagger.evaluation.scoring import evaluate_all

    if raw and (probabilities or beam):
        raise click.UsageError("--raw cannot be combined with --probabilities or --beam.")
    models = [tagger.load(model_path), *([] if against is None else [tagger.load(against)])]
    corpus = tagger.open_corpus(source, tagset=tagset, encoding=encoding, split="test")
    click.echo(f"Evaluating on {corpus.name}", err=True)
    tagset, gold = settle_tagset(models, corpus, tagset)
    if lexicon:
        models[0] = restricted(models[0], lexicon, tagset, encoding)

    matches = None
    if raw:
        matches, results = _evaluate_raw(models, gold, tagset)
    else:
        results = evaluate_all(models, gold, tagset, beam, probabilities or report is not None)
    comparison = None if against is None else Comparison(*results)

    if as_json:
        extras = {"raw": matches, "against": comparison}
        scores = {"corpus": corpus.name, **results[0].to_json()}
        click.echo(json.dumps(scores | {key: x.to_json() for key, x in extras.items() if x}))
    else:
        _echo_scores(results[0])
        if matches:
            _echo_matches(matches)
        if comparison:
            _echo_comparison(comparison)
    if report is not None:
        names = [_describe(*pair) for pair in zip(models, (model_path, against), strict=False)]
        facts = _facts(corpus.name, names, matches)
        facts |= {"Lexicon": Path(lexicon).name} if lexicon else {}
        facts |= {"Beam": str(beam)} if beam else {}
        page = tagger.write_report(comparison or results[0], report, facts=facts)
        click.echo(f"Wrote {page}", err=True)


def _evaluate_raw(
    models: list["tagger.Tagger"], gold: Iterable["GoldSentence"], tagset: str
) -> tuple["RawEvaluation", list["Evaluation"]]:
    from tagger.evaluation.raw import evaluate_raw
    from tagger.evaluation.scoring import evaluate_tags

    sentences = list(gold)
    matches = [evaluate_raw(model, sentences, tagset) for model in models]
    return matches[0], [
        evaluate_tags(model, sentences, found.predicted, tagset)
        for model, found in zip(models, matches, strict=True)
    ]


def _describe(model: "tagger.Tagger", path: str | None) -> str:
    name = "bundled English model" if path is None else Path(path).name
    tokens = sum(corpus["tokens"] for corpus in model.info["corpora"])
    return f"{name} ({model.info['method'].upper()}, trained on {tokens:,} tokens)"


def _facts(corpus: str, models: list[str], matches: "RawEvaluation | None") -> dict[str, str]:
    """What a report says of its origin. It is for sending, so it leaves out the user's folders."""
    name = ", ".join(Path(part).resolve().name for part in corpus.split(", "))
    splits = re.findall(r"(?<![a-z])(?:train|dev|test)(?![a-z])", name.lower())
    return {
        "Corpus": name,
        "Split": splits[-1] if splits else "whole corpus",
        **dict(zip(("Model", "Baseline"), models, strict=False)),
        "Tokens": f"from raw text (word F1 {matches.words.f1:.2%})" if matches else "gold",
        "Made by": f"tagger {tagger.__version__}",
    }


def _echo_scores(result: "Evaluation") -> None:
    """The summary comes last, so that it stays on the screen."""
    echo_table(
        ["Tag", "Precision", "Recall", "F1", "Tokens"],
        ([tag, *score] for tag, score in result.per_tag.items()),
    )
    if confusions := result.top_confusions():
        echo_table(["Gold", "Predicted", "Errors"], confusions, labels=2)
    low, high = result.interval
    echo_table(
        [result.tagset.upper(), "Accuracy", "Out of", "95% interval"],
        [
            ["Overall", result.accuracy, result.tokens, f"{low:.2%} to {high:.2%}"],
            ["Known words", result.known_accuracy, result.known_tokens, ""],
            ["Unknown words", result.unknown_accuracy, result.unknown_tokens, ""],
            ["Whole sentences", result.sentence_accuracy, result.sentences, ""],
        ],
    )
    if result.calibration:
        click.echo(f"Expected calibration error: {result.calibration.error:.2%}\n")


def _echo_matches(matches: "RawEvaluation") -> None:
    kinds = {"Words": matches.words, "Sentences": matches.sentences, "Tags": matches.tags}
    echo_table(
        ["From raw text", "Precision", "Recall", "F1"],
        ([name, found.precision, found.recall, found.f1] for name, found in kinds.items()),
    )


def _echo_comparison(comparison: "Comparison") -> None:
    kinds = {"Fixed": comparison.top_fixed(5), "Introduced": comparison.top_introduced(5)}
    for name, confusions in kinds.items():
        if confusions:
            echo_table(["Gold", "Mistaken for", name], confusions, labels=2)
    low, high = comparison.interval
    click.echo(
        f"Baseline accuracy: {comparison.baseline.accuracy:.2%}\n"
        f"Difference: {100 * comparison.difference:+.2f} points "
        f"(95% interval {100 * low:+.2f} to {100 * high:+.2f}), "
        f"p = {comparison.p_value:.4f} by a paired permutation test\n"
        f"Errors fixed: {comparison.fixed:,}, introduced: {comparison.introduced:,}"
    )
