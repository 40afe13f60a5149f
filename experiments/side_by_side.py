"""A newly trained model and the bundled one on the same text, and why they differ.

Run: python -m experiments.side_by_side MODEL CORPUS FILE
"""

import shutil
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

import tagger
from tagger.cli.tables import echo_table, visible

LABELS = ("", "trained", "bundled")
MOST_SENTENCES = 12

CONVENTION = "convention"
UNSEEN_WORD = "unseen word"
UNSEEN_USE = "unseen use"
CONTEXT = "context"
CAUSES = {
    CONVENTION: "The two treebanks have different rules for this tag.",
    UNSEEN_WORD: "The trained model never saw the word, and guessed from its spelling.",
    UNSEEN_USE: "The trained model saw the word, but never with the bundled model's tag.",
    CONTEXT: "It saw the word with that tag too, and weighed the neighbours differently.",
}


class Word(NamedTuple):
    text: str
    trained: str
    bundled: str


def cause_of(word: Word, seen: Counter[str], tags: Sequence[str]) -> str:
    """Why the tags differ, given the tags that the word, and that any word, had in training."""
    is_mark = not any(map(str.isalnum, word.text))
    if is_mark or word.bundled not in tags or (word.trained, word.bundled) == ("TO", "IN"):
        return CONVENTION
    if not seen:
        return UNSEEN_WORD
    return CONTEXT if word.bundled in seen else UNSEEN_USE


def aligned(sentence: Iterable[Word], width: int) -> Iterator[str]:
    """Lines of words over their tags. The bundled model's tag is shown where it differs."""
    blank = [label.ljust(max(map(len, LABELS)) + 1) for label in LABELS]
    lines = blank
    for text, trained, bundled in sentence:
        cells = [visible(text), visible(trained), "" if bundled == trained else bundled]
        room = max(map(len, cells))
        if lines is not blank and len(lines[0]) + 1 + room > width:
            yield from map(str.rstrip, [*lines, ""])
            lines = blank
        lines = [f"{line} {cell:{room}}" for line, cell in zip(lines, cells, strict=True)]
    yield from map(str.rstrip, [*lines, ""])


def run(model: tagger.Tagger, corpus: Iterable[Sequence[tuple[str, str]]], text: str) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    bundled, tagset = tagger.load(), model.tagsets[0]
    tokens = model.tag_text(text)[:MOST_SENTENCES]
    theirs = bundled.predict([[token.text for token in sentence] for sentence in tokens], tagset)
    sentences = [
        [Word(token.text, token.tag, tag) for token, tag in zip(sentence, tags, strict=True)]
        for sentence, tags in zip(tokens, theirs, strict=True)
    ]
    for sentence in sentences:
        print(*aligned(sentence, width), sep="\n")

    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pairs in corpus:
        for word, tag in pairs:
            seen[word.lower()][tag] += 1
    words = [word for sentence in sentences for word in sentence]
    differences = [word for word in words if word.trained != word.bundled]
    summary = (
        f"They differ on {len(differences)} of {len(words)} words. The cause is mostly what each "
        f"has read: the trained {_describe(model)} of one corpus, and the bundled "
        f"{_describe(bundled)} of varied English, most of them model-labelled."
    )
    print(textwrap.fill(summary, width), end="\n\n")
    if differences:
        _explain(dict.fromkeys(differences), seen, model.tags())


def _explain(words: Iterable[Word], seen: dict[str, Counter[str]], tags: Sequence[str]) -> None:
    rows = []
    for word in words:
        counts = seen[word.text.lower()]
        usual = ", ".join(f"{tag} {count:,}" for tag, count in counts.most_common(3))
        rows.append([*word, usual or "never", cause_of(word, counts, tags)])
    echo_table(["Word", "Trained", "Bundled", "In training", "Due to"], rows, labels=5)
    for cause, meaning in CAUSES.items():
        if any(cause == row[-1] for row in rows):
            print(f"{cause}: {meaning}")


def _describe(model: tagger.Tagger) -> str:
    tokens = sum(corpus["tokens"] for corpus in model.info["corpora"])
    return f"{model.method.upper()} saw {tokens:,} words"


@click.command()
@click.argument("model")
@click.argument("corpus")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(model: str, corpus: str, file: Path) -> None:
    """Tag the start of FILE with MODEL, which was trained on CORPUS, and with the bundled model."""
    trained = tagger.load(model)
    sentences = tagger.open_corpus(corpus, split="train", tagset=trained.tagsets[0])
    run(trained, sentences, file.read_text(encoding="utf-8-sig"))


if __name__ == "__main__":
    main()
