"""Finding the gaps in the columns of a corpus, and choosing the columns to read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from tagger.columns import Column, Memo
from tagger.document import EMPTY, JOINER, TAGSETS, UNIVERSAL_TAGS, Document
from tagger.errors import InputError
from tagger.formats.corpora.checks import FAMILIAR_TAGS, STOPS
from tagger.formats.corpora.multiwords import WORDS, with_tokens_split
from tagger.formats.corpora.rows import ANNOTATIONS
from tagger.formats.corpora.source import CorpusFile
from tagger.sentences import PLAIN_TAGS

MISSING = frozenset({"NA", "<NA>", "NaN", "#N/A", "<unknown>", "@card@", "@ord@"})
"""What R, pandas, Excel and TreeTagger write where they have no value."""

_TAG_COLUMNS = (*TAGSETS, PLAIN_TAGS)
_SAMPLE_TAGS = 5000
_LEAST_SHARE = 0.25  # A tag column is read if it has this share of the fullest one's tags.


def settled(
    documents: Iterable[Document], file: CorpusFile, tagset: str | None, is_conllu: bool
) -> Iterator[Document]:
    """Yield a file's Documents with EMPTY in each gap, and with only the columns that are read.

    The tag columns are chosen by the first few thousand tags. FEATS and lemmas are read from there
    too, or else from the first Document that has any.
    """
    rest = iter(documents)
    head, values = _first_values(rest)
    if not head:
        return
    cleaners = {}
    for name, counts in values.items():
        missing = _missing_values(name, counts, is_conllu)
        cleaners[name] = _cleaner(missing)
        values[name] = Counter({value: counts[value] for value in counts.keys() - missing})
    chosen = _chosen_columns(values, any(one.text for one in head), tagset, file)
    if not chosen:
        problem = "the tag column is empty, so there is nothing to learn or score."
        remedy = "To fill it, use `tagger tag`." if is_conllu else "Name another with --layout."
        raise file.unclear(problem, remedy)

    for document in chain(head, rest):
        cleaned = {name: _with_gaps(document, name, cleaners[name]) for name in document.coded}
        for name in ("feats", "lemma"):
            if name in cleaned and name not in chosen and not cleaned[name].equals(EMPTY).all():
                chosen[name] = name
        gaps = [EMPTY] * len(document.forms)
        document = document.replace(
            columns={name: cleaned.get(origin, gaps) for name, origin in chosen.items()}
        )
        yield document if is_conllu else with_tokens_split(document, cleaned.get(WORDS))


def _first_values(documents: Iterator[Document]) -> tuple[list[Document], dict[str, Counter[str]]]:
    """Take Documents until they hold enough tags to go by, and count each column's values."""
    head = []
    values: dict[str, Counter[str]] = {name: Counter() for name in (*ANNOTATIONS, WORDS)}
    for document in documents:
        head.append(document)
        for name, column in document.coded.items():
            values[name].update(map(str.strip, column))
            del values[name][""], values[name][EMPTY]
        if any(values[name].total() >= _SAMPLE_TAGS for name in _TAG_COLUMNS):
            break
    return head, values


def _missing_values(name: str, counts: Counter[str], is_conllu: bool) -> frozenset[str]:
    """Return the cells that are gaps in a column, given the counts of its first values."""
    if name not in _TAG_COLUMNS:
        return frozenset() if is_conllu else MISSING
    missing = MISSING | {"nan"}  # Python writes this too, but it may be a lemma.
    # NA is a real tag in some tag sets, but not among Penn or universal tags.
    familiar = sum(counts[tag] for tag in FAMILIAR_TAGS)
    return missing - {"NA"} if 2 * familiar < counts.total() - counts["NA"] else missing


def _with_gaps(document: Document, name: str, cleaner: Memo) -> Column:
    """Return a column with EMPTY in its gaps. Whether `NA` is one may depend on its word."""
    given, forms, offsets = document.coded[name], document.forms, document.offsets
    column: Column = cleaner.column(given)
    if name == "lemma" and column is not given:  # The word `NA` has the lemma `NA`.
        return Column(np.where(given.codes == forms.codes, given.codes, column.codes), column.table)
    if name in _TAG_COLUMNS and (is_na := column.equals("NA")).any():
        # In any tag set, a sentence is untagged if even its final stop has NA.
        is_untagged = np.logical_and.reduceat(is_na, offsets[:-1])
        is_untagged &= [word in STOPS for word in forms[offsets[1:] - 1]]
        gaps = np.flatnonzero(is_untagged.repeat(np.diff(offsets)))
        return column.with_values(gaps, [EMPTY] * len(gaps))
    return column


def _cleaner(missing: frozenset[str]) -> Memo:
    def cleaned(cell: str) -> str | None:
        value = EMPTY if cell in missing else cell.strip() or EMPTY
        return None if value == cell else value

    return Memo(cleaned)


def _chosen_columns(
    values: dict[str, Counter[str]], has_text: bool, tagset: str | None, file: CorpusFile
) -> dict[str, str]:
    """Return the columns to read, each with the name that it has in the file's Documents."""
    morphology = {name: name for name in ("feats", "lemma") if values[name]}
    origins = {name: name for name in _TAG_COLUMNS if values[name]}
    if PLAIN_TAGS in origins and (len(origins) > 1 or morphology or has_text):
        # Where a corpus has more than plain tags, the parts that learn from it need their name.
        plain = values[origins.pop(PLAIN_TAGS)]
        name = _tagset_of(plain)
        if name not in origins:
            origins[name if origins else tagset or name] = PLAIN_TAGS
        elif values[name] != plain:
            file.left_out.append(PLAIN_TAGS)
    if morphology and not origins:  # A corpus of lemmas alone has a tag column that is all gaps.
        return {tagset or "upos": "upos", **morphology}
    sizes = {name: values[origins[name]].total() for name in _TAG_COLUMNS if name in origins}
    return {name: origins[name] for name in _filled_enough(sizes, tagset, file)} | morphology


def _tagset_of(tags: Counter[str]) -> str:
    """Tags are UPOS if nearly all are universal, since a person may have mistyped a few."""
    universal = sum(tags[tag] for tag in tags if UNIVERSAL_TAGS.issuperset(tag.split(JOINER)))
    return "upos" if universal > 0.9 * tags.total() else "xpos"


def _filled_enough(sizes: dict[str, int], tagset: str | None, file: CorpusFile) -> list[str]:
    """Choose among tag columns that have these numbers of tags. One stray tag fills no column."""
    most = max(sizes.values(), default=0)
    names = [name for name, size in sizes.items() if size >= max(_LEAST_SHARE * most, min(2, most))]
    if sizes.get(tagset or "", 0) >= max(1, min(2, most)):
        names = [str(tagset)]
    elif tagset and names and names != [PLAIN_TAGS]:
        raise InputError(
            f"{file.name}: the {tagset.upper()} column is empty. "
            f"Use --tagset {names[0]}, with a model that has {names[0].upper()}."
        )
    file.left_out += [name for name in sizes if name not in names]
    return names
