"""The reader of CoNLL-U that is to be tagged."""

from collections.abc import Iterator

from tagger.formats._scan import scan_conllu
from tagger.formats.inputs.passages import Passage, Source, Tokenized
from tagger.formats.inputs.prose import line_numbers, structure
from tagger.formats.streams import whole_blocks
from tagger.text import Tokenizer

__all__ = ["line_numbers", "passages", "structure", "tokenize"]


def passages(source: Source, tokenizer: Tokenizer) -> Iterator[Passage]:
    return (Passage(source, piece) for piece in whole_blocks(source.chunks(), source.name))


def tokenize(passage: Passage, tokenizer: Tokenizer) -> Tokenized:
    found = scan_conllu(passage.piece)
    return Tokenized(found.batch, conllu=found)
