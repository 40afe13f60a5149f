"""How much the bundled model loses when EWT is written as PDFs, old print and web pages write.

Run: python -m experiments.found_text
"""

import html
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import corpora
import tagger
from experiments.accuracy import OUT, publish_table
from tagger.document import Document
from tagger.sentences import Corpus, documents_of
from tagger.sentences.text import paragraph_starts

LIGATURES = {"ffi": "ﬃ", "ffl": "ﬄ", "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "st": "ﬆ"}
FULL_WIDTH = {code: code + 0xFEE0 for code in range(128) if chr(code).isalnum()}
EMPHASIS = ("*", "_", "**")


class Style(NamedTuple):
    """How each word is spelt, and the marks that go round it if it is a whole word of letters."""

    spell: Callable[[str], str] = str
    marks: Callable[[str], tuple[str, str]] = lambda word: ("", "")


def _ligatures(word: str) -> str:
    return re.sub("|".join(LIGATURES), lambda match: LIGATURES[match[0]], word)


def _entities(word: str) -> str:
    return html.escape(word).encode("ascii", "xmlcharrefreplace").decode()


def _hyphenated(word: str) -> str:
    return f"{word[:4]}-\n{word[4:]}" if len(word) >= 8 and word.isalpha() else word


STYLES = {
    "Clean": Style(),
    "Ligatures": Style(_ligatures),
    "Long s": Style(lambda word: re.sub(r"s(?=[a-z])", "ſ", word)),
    "Entities": Style(_entities),
    "Emphasis on every word": Style(marks=lambda word: (EMPHASIS[len(word) % 3],) * 2),
    "HTML tags round every word": Style(marks=lambda word: ("<i>", "</i>")),
    "Full-width letters and digits": Style(lambda word: word.translate(FULL_WIDTH)),
    "A line-end hyphen in every long word": Style(_hyphenated),
}


def restyled(gold: Iterable[Document], style: Style) -> tuple[str, dict[tuple[int, int], str]]:
    """The corpus as one text in this style, and the tag that belongs to each span of it."""
    parts: list[str] = []
    tags: dict[tuple[int, int], str] = {}
    length = 0
    for document in gold:
        text, position = document.text, 0
        assert text is not None and document.starts is not None and document.ends is not None
        gap = "\n\n" if 0 in paragraph_starts(document) else " "
        spans = zip(document.starts.tolist(), document.ends.tolist(), strict=True)
        for (start, end), tag in zip(spans, document.columns["xpos"], strict=True):
            if start < position:  # another word of the same multiword token
                continue
            word = text[start:end]
            is_whole = word.isalpha() and not re.search(
                r"\w|'|’", text[start - 1 : start] + text[end : end + 1]
            )
            opening, closing = style.marks(word) if is_whole else ("", "")
            before, spelt = gap + text[position:start] + opening, style.spell(word)
            tags[length + len(before), length + len(before + spelt)] = tag
            parts.append(before + spelt + closing)
            length, position, gap = length + len(parts[-1]), end, ""
    return "".join(parts), tags


def measure(model: tagger.Tagger, corpus: Corpus, style: Style) -> float:
    """The percentage of the corpus's words that are cut and tagged rightly from its raw text."""
    text, expected = restyled(documents_of(corpus), style)
    tokens = [token for sentence in model.tag_text(text, tagset="xpos") for token in sentence]
    right = sum(expected.get((token.start, token.end)) == token.tag for token in tokens)
    return 100 * right / len(expected)


def run(corpus: Corpus, out: Path = OUT) -> None:
    model = tagger.load()
    rows = [[name, f"{measure(model, corpus, style):.2f}"] for name, style in STYLES.items()]
    publish_table(out / "found_text.md", ["Text", "XPOS, %"], rows)


if __name__ == "__main__":
    run(tagger.read_corpus(corpora.fetch("en_ewt"), split="dev"))
