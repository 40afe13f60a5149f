"""Prepare a treebank for training: one Document of running text, which is then cut into folds.

A *fold* is a run of sentences that is held out in its turn. A *token* is one word, or several that
are written as one. An *unspaced* script is one that is written without spaces between words.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from tagger.document import EMPTY, Document, Positions
from tagger.hashing import KeyTable
from tagger.text.conventions import read_lists
from tagger.text.learned.atoms import Atoms
from tagger.text.rules import Segmentation

FOLDS = 8
UNSPACED_SHARE = 0.1  # In an unspaced script, at least this share of tokens touches the one before.


def token_bounds(document: Document) -> Positions:
    """Return (tokens + 1,): the first word of each token, and then the number of words."""
    begins = np.ones(len(document.forms) + 1, bool)
    for first, stop in document.ranges.tolist():
        begins[first + 1 : stop] = False
    return np.flatnonzero(begins)


def token_spans(document: Document) -> Positions:
    """Return (tokens, 2): the span of each token in the text."""
    assert document.starts is not None and document.ends is not None
    bounds = token_bounds(document)
    return np.column_stack([document.starts[bounds[:-1]], document.ends[bounds[1:] - 1]])


def multiwords_of(document: Document) -> list[tuple[str, tuple[str, ...]]]:
    """Return the written form and the words of each multiword token."""
    text, starts, ends, words = document.text, document.starts, document.ends, document.words
    assert text is not None and starts is not None and ends is not None
    ranges = document.ranges.tolist()
    return [(text[starts[a] : ends[b - 1]], tuple(words[a:b])) for a, b in ranges]


def running_text(documents: Sequence[Document]) -> Document:
    """Join documents that have their text, with a blank line between them and one column, "tag".

    A space goes between sentences whose letters touch. Some treebanks of unspaced scripts record
    none there, although a space is what ends their sentences.
    """
    characters = np.cumsum([0, *(len(part.text or "") + 2 for part in documents)])
    words = np.cumsum([0, *(len(part.forms) for part in documents)])
    text = "".join(f"{part.text}\n\n" for part in documents)
    parts = list(zip(documents, characters, words, strict=False))
    spans = np.hstack([np.array([part.starts, part.ends]) + shift for part, shift, _ in parts])
    offsets = np.hstack([0, *(part.offsets[1:] + shift for part, _, shift in parts)])
    ranges = np.vstack([part.ranges + shift for part, _, shift in parts])

    firsts = offsets[1:-1]
    touching = spans[0, firsts[spans[0, firsts] == spans[1, firsts - 1]]].tolist()
    gaps = [at for at in touching if ("a" + text[at - 1 : at + 1]).isidentifier()]
    text = " ".join(text[start:end] for start, end in pairwise([0, *gaps, None]))
    starts, ends = spans + np.searchsorted(gaps, spans[0], "right")
    forms = chain.from_iterable(part.forms for part in documents)
    tags = chain.from_iterable(map(_coarse_tags, documents))
    return Document(forms, offsets, starts, ends, text, ranges=ranges, columns={"tag": tags})


def _coarse_tags(document: Document) -> Sequence[str]:
    column = document.coded.get("upos") or next(iter(document.coded.values()), None)
    return column.tolist() if column else [EMPTY] * len(document.forms)


def with_unspaced_scripts(gold: Document, known: KeyTable | None) -> tuple[Document, KeyTable]:
    """Find the scripts that are written without spaces, unless they are already `known`.

    In any other script, tokens that are cut from one run of letters become a multiword token.
    """
    text, spans, bounds = gold.text or "", token_spans(gold), token_bounds(gold)
    rows = Atoms(text, Segmentation(spans, np.zeros(len(spans), np.uint8)), KeyTable()).table
    firsts = rows["start"].searchsorted(spans[:, 0])
    scripts = rows["script"][firsts]
    touches = np.array([text[start].isalpha() for start in spans[:, 0].tolist()])
    touches &= (scripts == rows["script"][firsts - 1]) & ~np.isin(bounds[:-1], gold.offsets)
    touches &= (rows["space"][firsts] == 0) & (rows["unspaced"][firsts] == 0)
    candidates = np.unique(scripts[touches])
    unspaced = [each for each in candidates if touches[scripts == each].mean() > UNSPACED_SHARE]
    unspaced = unspaced if known is None else known.keys().tolist()
    bounds = bounds[~np.append(touches & ~np.isin(scripts, unspaced), False)]
    ranges = np.column_stack([bounds[:-1], bounds[1:]])[np.diff(bounds) > 1]
    return gold.replace(ranges=ranges), KeyTable(unspaced)


def folds_of(gold: Document) -> Iterator[Document]:
    """Yield runs of sentences. Neighbours share their rare words, so they stay together."""
    bounds = np.unique(np.linspace(0, len(gold.offsets) - 1, FOLDS + 1).astype(np.int64))
    for first, limit in pairwise(bounds):
        fold = gold.take_sentences(np.arange(first, limit))
        assert fold.text is not None and fold.starts is not None and fold.ends is not None
        start, text = fold.starts[0], fold.text[fold.starts[0] : fold.ends[-1]]
        yield fold.replace(text=text, starts=fold.starts - start, ends=fold.ends - start)


def missing_contractions(gold: Document, knows: Callable[[str], bool]) -> list[Document]:
    """Return a sentence of the contractions that the treebank lacks, from groups that it uses.

    closed_classes.toml lists the groups. A form that the model already `knows` is left out.
    """
    seen = {f"{form}={'+'.join(words)}".lower() for form, words in multiwords_of(gold)}
    tags = dict(zip(gold.words, gold.coded["tag"], strict=True))
    known = {*map(str.lower, tags), *(entry.partition("=")[0] for entry in seen)}
    groups = map(str.split, read_lists("closed_classes")["contractions"])
    entries = [entry.split("=") for group in groups if seen & {*group} for entry in group]
    missing = {
        form: words.split("+") for form, words in entries if not (form in known or knows(form))
    }
    if not missing:
        return []
    ends = np.cumsum([len(form) + 1 for form in missing]) - 1
    tokens = Document(missing, [0, len(ends)], ends - [*map(len, missing)], ends, " ".join(missing))
    words = tokens.splice(range(len(missing)), list(missing.values()))
    return [words.with_columns({"tag": [tags.get(word, EMPTY) for word in words.words]})]
