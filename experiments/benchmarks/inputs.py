"""The texts and models that the benchmarks use."""

import functools
import re
from collections.abc import Sequence
from itertools import accumulate, takewhile
from pathlib import Path

import corpora
import tagger
from experiments.accuracy import OUT, penn_sample
from experiments.benchmarks.timing import scaled
from experiments.peers import Words, words_of
from tagger.models.loading import BUNDLED
from tagger.sentences import Corpus, Sentence

WORK = (OUT / "benchmarks").resolve()
SMALL = 10_000  # tokens

# Each corpus that is trained on: its title, and the tags that a peer learns from it.
CORPORA = {
    "treebank": ("Penn train", None),
    "en_ewt": ("EWT train", "xpos"),
    "fr_sequoia": ("French train", "upos"),
    "tr_imst": ("Turkish train", "upos"),
    "vi_vtb": ("Vietnamese train", "upos"),
    "af_afribooms": ("Afrikaans train", "xpos"),
    "cs_cltt": ("Czech train", "xpos"),
}


def size(sentences: Sequence[Sequence[object]]) -> int:
    return sum(map(len, sentences))


def first(sentences: Words, tokens: int) -> Words:
    """The opening sentences, with about that many tokens."""
    ends = takewhile(lambda end: end <= tokens, accumulate(map(len, sentences)))
    return sentences[: max(1, len(list(ends)))]


def written(name: str, text: str) -> Path:
    path = WORK / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


@functools.cache
def conllu(name: str, split: str = "train", share: float = 1) -> Path:
    """A file with the first sentences of a treebank's split. A `share` above 1 repeats them."""
    text = (corpora.fetch(name) / f"{name}-ud-{split}.conllu").read_text(encoding="utf-8")
    sentences = text.strip().split("\n\n")
    count = scaled(len(sentences) * share, least=40)
    chosen = (sentences[index % len(sentences)] + "\n\n" for index in range(count))
    return written(f"{name}-{split}-{share}.conllu", "".join(chosen))


@functools.cache
def training(name: str) -> Corpus:
    """The train split of one of CORPORA, as plain pairs of word and tag."""
    if name == "treebank":
        corpus = penn_sample("train")
        return Corpus(corpus[: scaled(len(corpus), least=40)])
    corpus = tagger.read_corpus(conllu(name), tagset=CORPORA[name][1])
    return Corpus(Sentence(list(sentence)) for sentence in corpus)


@functools.cache
def unseen(name: str) -> list[str]:
    """The text of each sentence in a treebank's dev and test splits."""
    files = (conllu(name, split).read_text(encoding="utf-8") for split in ("dev", "test"))
    return re.findall("^# text = (.*)", "".join(files), re.MULTILINE)


@functools.cache
def brown() -> Words:
    from nltk.corpus import brown as corpus

    corpora.fetch("brown")
    files = corpus.fileids()
    return [list(words) for words in corpus.sents(files[: scaled(len(files))])]


@functools.cache
def czech() -> Words:
    return words_of(tagger.read_corpus(conllu("cs_cltt", "test")))


@functools.cache
def gutenberg() -> str:
    """All 18 books of NLTK's selection: the most running text at hand."""
    from nltk.corpus import gutenberg as books

    corpora.fetch("gutenberg")
    text = "\n\n".join(books.raw(name) for name in books.fileids())
    # XML cannot hold the control character that ends some of the files.
    return text[: scaled(len(text))].replace("\r", "").replace("\x1a", "")


@functools.cache
def model_file(method: str, corpus: str = "treebank") -> Path:
    """A model of tags alone, trained by "hmm" or "crf", or the "bundled" one."""
    if method == "bundled":
        return BUNDLED
    path = WORK / f"{corpus}-{method}.tagger"
    tagger.train(training(corpus), method=method).save(path)
    return path


@functools.cache
def full_model_file(name: str) -> Path:
    """The CRF with all the other parts that a treebank's train split can teach."""
    path = WORK / f"{name}-full.tagger"
    tagger.train(tagger.open_corpus(conllu(name)), method="crf").save(path)
    return path


def count_words(path: Path, text: str) -> int:
    """As the model in this file cuts the text. Every system's rate is worked out from this."""
    return len(tagger.load(path).tokenizer.split(text).forms)


@functools.cache
def gutenberg_pieces() -> list[str]:
    """The books in pieces of about 40,000 characters, which end where sentences do."""
    books = gutenberg()
    chunks = (books[start : start + 40_000] for start in range(0, len(books), 40_000))
    return list(tagger.load().tokenizer.pieces(chunks))
