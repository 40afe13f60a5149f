"""The writer of XML, which copies the input and adds `<s>` and `<w lemma pos msd>` in place.

The names are TEI's: `<s>` is a sentence, `<w>` is a word, and `msd` holds its FEATS. Here a *tag*
is a piece of markup, and its *partner* is the matching start or end tag. A sentence or a token that
crosses another element is written in *parts*, so that the XML stays well formed.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger.document import JOINER, Document, Positions
from tagger.errors import OptionError
from tagger.formats._scan import slices
from tagger.formats.inputs.passages import Source
from tagger.formats.markup import ATTRIBUTE
from tagger.formats.outputs import writing
from tagger.formats.outputs._rows import Escaped, Field
from tagger.formats.outputs.vertical import IN_ATTRIBUTES
from tagger.formats.outputs.writing import Setting, Stream
from tagger.formats.xml.passage import XmlPassage
from tagger.formats.xml.tags import PARTS, nest, part_attributes

_ATTRIBUTES = {"lemma": "lemma", "tag": "pos", "upos": "pos", "xpos": "pos", "feats": "msd"}
_OUTER = ("l",)  # TEI allows no line of verse inside an `<s>` or a `<w>`.


class _WordElements(NamedTuple):
    """The `<w>` elements of a passage. A token that crosses an element has several."""

    tokens: Positions
    """The token that each is a part of."""
    spans: tuple[Positions, Positions]
    """Where each begins and ends in the running text."""
    starts: Positions
    """Where each begins in the XML."""
    ends: Positions
    own_tags: Positions
    """The start tag of each that the input already has, or -1."""


class XmlStream(Stream):
    """A file of XML holds one document."""

    def __init__(self, sources: Sequence[Source], columns: Sequence[str], name: str) -> None:
        if len(sources) > 1:
            raise OptionError("--format xml writes a file for each input. Add --output-dir DIR.")
        if sum(_ATTRIBUTES.get(column) == "pos" for column in columns) > 1:
            raise OptionError("a <w> has one pos. Put only one of tag, upos and xpos in --columns.")
        super().__init__(sources, columns, name)


def write(tagged: Document, setting: Setting) -> bytes:
    passage: XmlPassage = setting.passage.markup
    if not len(tagged.forms):
        return passage.xml.encode()
    words = _words(tagged, passage)
    word_tags, replaced = _start_tags(tagged, setting, words)
    starts, ends, parts = _sentences(words, words.tokens.searchsorted(tagged.offsets), passage)
    prefix, is_new = passage.prefix, words.own_tags < 0
    sentence_tags = np.array([f"<{prefix}s{part}>" for part in PARTS], object)[parts]

    # Where several tags go in one place, they come in this order.
    places = np.concatenate([words.ends[is_new], ends, starts, words.starts])
    added = np.empty(len(places), object)
    counts = np.cumsum([is_new.sum(), len(ends), len(starts)])
    groups = f"</{prefix}w>", f"</{prefix}s>", sentence_tags, word_tags
    for target, tags in zip(np.split(added, counts), groups, strict=True):
        target[:] = tags
    resumes = places.copy()
    resumes[counts[-1] :] += replaced
    order = places.argsort(kind="stable")
    pieces = [""] * (2 * len(order) + 1)
    pieces[::2] = slices(
        passage.xml, np.append(0, resumes[order]), np.append(places[order], len(passage.xml))
    )
    pieces[1::2] = added[order].tolist()
    return "".join(pieces).encode()


def _words(tagged: Document, passage: XmlPassage) -> _WordElements:
    """Give each token a `<w>` that takes in whole elements, or else one for each of its parts."""
    assert tagged.starts is not None and tagged.ends is not None
    tags, starts, ends = passage.tags, tagged.starts, tagged.ends
    own = passage.token_elements()

    # A token is cut at each tag whose element also holds other tokens.
    inner, tokens = _inner_tags(passage, starts, ends)
    reached = tags.positions[tags.partners[inner]]
    stays_near = (np.append(0, ends)[tokens] <= reached) & (reached <= ends[tokens])
    crosses = ~stays_near | (tags.partners[inner] < 0) | tags.named(_OUTER)[inner]
    cuts = np.unique(tags.positions[inner[crosses | np.isin(inner, own)]])
    if len(cuts):
        starts = np.sort(np.append(starts, passage.next_characters(cuts)))
        ends = np.sort(np.append(ends, cuts))

    # A `<w>` widens to hold both tags of each element that begins or ends inside it.
    xml_starts, xml_ends = passage.xml_spans(starts, ends)
    inner, words = _inner_tags(passage, starts, ends)
    np.minimum.at(xml_starts, words, tags.offsets[tags.partners[inner]])
    np.maximum.at(xml_ends, words, tags.end_offsets(tags.partners[inner]))

    # Where the input has its own `<w>` or `<pc>`, that element is the token's.
    words = starts.searchsorted(tags.positions[own])
    has_word = words < ends.searchsorted(tags.positions[tags.partners[own]], "right")
    own, words, own_tags = own[has_word], words[has_word], np.full(len(starts), -1)
    own_tags[words] = own
    xml_starts[words], xml_ends[words] = tags.offsets[own], tags.end_offsets(tags.partners[own])
    tokens = tagged.starts.searchsorted(starts, "right") - 1
    return _WordElements(tokens, (starts, ends), xml_starts, xml_ends, own_tags)


def _inner_tags(
    passage: XmlPassage, starts: Positions, ends: Positions
) -> tuple[Positions, Positions]:
    """Return the start and end tags that lie inside some spans, and the span of each."""
    tags = passage.tags
    spans = starts.searchsorted(tags.positions) - 1
    inner = np.flatnonzero((tags.steps != 0) & (spans >= 0) & (tags.positions < ends[spans]))
    return inner, spans[inner]


def _sentences(
    words: _WordElements, offsets: Positions, passage: XmlPassage
) -> tuple[Positions, Positions, Positions]:
    """Return where each new `<s>` begins and ends in the XML, and its index into PARTS."""
    tags = passage.tags
    nesting = nest(tags, words.spans, offsets, _OUTER)
    inside = np.flatnonzero(nesting.is_inside & (tags.steps > 0))
    closing = tags.partners[inside]
    starts, ends = words.starts.copy(), words.ends.copy()
    np.minimum.at(starts, nesting.places[inside], tags.offsets[inside])
    np.maximum.at(ends, nesting.places[closing] - 1, tags.end_offsets(closing))
    return starts[nesting.firsts], ends[nesting.stops - 1], nesting.parts


def _start_tags(
    tagged: Document, setting: Setting, words: _WordElements
) -> tuple[NDArray[np.object_], Positions]:
    """Return the start tag of each `<w>`, and the length of the old tag that it replaces."""
    passage: XmlPassage = setting.passage.markup
    columns = {_ATTRIBUTES[name]: name for name in setting.columns if name != "form"}
    opening = f"<{passage.prefix}w"
    fields: list[Field] = [opening]
    for attribute, name in columns.items():
        fields += [f' {attribute}="', Escaped(writing.column(tagged, name), IN_ATTRIBUTES), '"']
    written = tuple(columns)
    if tagged.probabilities is not None:
        fields += [' cert="', np.array(tagged.probabilities), '"']
        written += ("cert",)
    tags = np.array(writing.strings([*fields, ">"], len(tagged.forms)), object)[words.tokens]

    parts, is_own = part_attributes(words.tokens), words.own_tags >= 0
    old_tags = [passage.tags.texts[tag] for tag in words.own_tags[is_own].tolist()]
    pairs = zip(old_tags, tags[is_own].tolist(), strict=True)
    tags[is_own] = [_without(old, written) + new[len(opening) :] for old, new in pairs]
    replaced = np.zeros(len(tags), np.int64)
    replaced[is_own] = list(map(len, old_tags))

    # The words of a multiword token are kept, so that a model can learn from the output.
    for word in np.flatnonzero(np.isin(words.tokens, list(setting.multiwords))).tolist():
        norm = IN_ATTRIBUTES.rewrite(JOINER.join(setting.multiwords[words.tokens[word]]))
        if not re.search(r"\snorm\s*=", tags[word]):
            tags[word] = _with_first(f' norm="{norm}"', tags[word])
    for word in np.flatnonzero((parts > 0) & ~is_own).tolist():
        tags[word] = _with_first(PARTS[parts[word]], tags[word])
    return tags, replaced


def _with_first(attribute: str, tag: str) -> str:
    """Put an attribute before the others, where it will stay if the file is tagged again."""
    name = re.split(r"[\s>]", tag, maxsplit=1)[0]
    return name + attribute + tag.removeprefix(name)


@lru_cache(4096)
def _without(tag: str, names: tuple[str, ...]) -> str:
    """Return a start tag without some attributes, and without its closing bracket."""
    return ATTRIBUTE.sub(lambda found: "" if found[1] in names else found[0], tag[:-1])
