"""From a text's sources to labelled sentences, in shards, so that a stopped run resumes."""

import itertools
import random
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence

import corpora
import tagger
from experiments.bundled.sentences import Folder, Sentence
from experiments.bundled.texts import Text
from tagger.progress import progress
from tagger.text import Tokenizer
from tagger.words.spelling import normalize

SHARD = 4000  # sentences
LONGEST = 60  # words; longer "sentences" are mostly lists and tables
LONGEST_BYTES = 400
SHORTEST_QUOTATION = 6  # words; shorter sentences recur by chance

Words = Sequence[str]


def raw_sentences(
    text: Text, tokenizer: Tokenizer, barred: Collection[str], most: int | None
) -> list[Words]:
    """A text's distinct sentences, shuffled. `most` limits the passages read from each source."""
    passages = (itertools.islice(source.passages(), most) for source in text.sources)
    document = tokenizer.split("\n\n".join(dict.fromkeys(itertools.chain.from_iterable(passages))))
    words = list(map(normalize, document.words))
    spans = itertools.pairwise(document.offsets.tolist())
    distinct = dict.fromkeys(tuple(words[first:stop]) for first, stop in spans)
    sentences: list[Words] = [x for x in distinct if _is_prose(x) and _letters(x) not in barred]
    random.Random(0).shuffle(sentences)
    if text.words is None:
        return sentences
    totals = itertools.accumulate(map(len, sentences))
    return sentences[: sum(total <= text.words for total in totals)]


def label(
    name: str,
    sentences: list[Words],
    teacher: Callable[[Sequence[Words]], list[Sentence]],
    folder: Folder,
) -> None:
    """Label the shards that an earlier run did not, and put them all in the folder as one text."""
    shards, labelled = Folder(folder.path / f"{name}.shards"), []
    for first in progress(range(0, len(sentences), SHARD), name, " shards"):
        shard = f"{first}-of-{len(sentences)}"
        if not shards.has(shard):
            shards.write(shard, teacher(sentences[first : first + SHARD]))
        labelled += shards.read(shard)
    folder.write(name, labelled)
    shutil.rmtree(shards.path, ignore_errors=True)


def barred_sentences() -> set[str]:
    """Those of corpora that the model must not learn from. WordNet quotes Brown, for one."""
    corpora.fetch_all(["brown", "treebank", "en_ewt", "en_gum"])
    splits = [("en_ewt", "dev"), ("en_ewt", "test"), ("en_gum", "dev")]
    sources = [tagger.open_corpus("brown"), tagger.open_corpus("treebank")]
    sources += [tagger.open_corpus(corpora.locate(name), split=split) for name, split in splits]
    return {
        _letters(word for word, _ in sentence)
        for source in sources
        for sentence in source
        if len(sentence) >= SHORTEST_QUOTATION
    }


def _is_prose(words: Words) -> bool:
    joined = "".join(words)
    is_short = len(words) <= LONGEST and len(joined.encode()) <= LONGEST_BYTES
    return is_short and not re.search(r"[\s\ufffd]", joined)


def _letters(words: Iterable[str]) -> str:
    return re.sub(r"\W", "", "".join(words).lower())
