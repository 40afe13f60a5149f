"""What is done to the columns of every corpus, whatever its format: finding its gaps, choosing the
columns to read, and cutting the rows that hold several words.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from tagger.columns import Memo
from tagger.document import EMPTY, TAGSETS, UNIVERSAL_TAGS, Document
from tagger.errors import InputError
from tagger.formats.corpora.checks import FAMILIAR_TAGS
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

    The tag columns are chosen by the first few thousand tags. FEATS and lemmas are read from the
    first Document that has any.
    """
    rest, head = iter(documents), []
    tags: dict[str, Counter[str]] = {name: Counter() for name in _TAG_COLUMNS}
    while max(map(Counter.total, tags.values())) < _SAMPLE_TAGS and (one := next(rest, None)):
        head.append(one)
        for name in tags.keys() & one.coded.keys():
            tags[name].update(tag for tag in one.coded[name] if tag.strip() not in ("", EMPTY))
    if not head:
        return

    missing = {name: frozenset() if is_conllu else MISSING for name in ("feats", "lemma")}
    for name, counts in tags.items():
        # NA is a real tag in some tag sets, but not among Penn or universal tags.
        is_familiar = (
            2 * sum(map(counts.__getitem__, FAMILIAR_TAGS)) >= counts.total() - counts["NA"]
        )
        missing[name] = MISSING if is_familiar else MISSING - {"NA"}
        tags[name] = Counter({tag: counts[tag] for tag in counts.keys() - missing[name]})
    cleaners = {name: _cleaner(marks) for name, marks in missing.items()}
    chosen = _chosen_tags(tags, tagset, file)

    for document in chain(head, rest):
        cleaned = {name: cleaners[name].column(column) for name, column in document.coded.items()}
        for name in ("feats", "lemma"):
            if name in cleaned and name not in chosen and not cleaned[name].equals(EMPTY).all():
                chosen[name] = name
        if not chosen:
            continue
        gaps = [EMPTY] * len(document.forms)
        # A corpus of lemmas alone still has a tag column, which is all gaps.
        names = chosen if chosen.keys() & _TAG_COLUMNS else {"upos": "upos", **chosen}
        document = document.replace(
            columns={name: cleaned.get(origin, gaps) for name, origin in names.items()}
        )
        yield document
    if not chosen:
        problem = "the tag column is empty, so there is nothing to learn or score."
        remedy = "To fill it, use `tagger tag`." if is_conllu else "Name another with --layout."
        raise file.unclear(problem, remedy)


def _cleaner(missing: frozenset[str]) -> Memo:
    def cleaned(cell: str) -> str | None:
        value = EMPTY if cell in missing else cell.strip() or EMPTY
        return None if value == cell else value

    return Memo(cleaned)


def _chosen_tags(
    tags: dict[str, Counter[str]], tagset: str | None, file: CorpusFile
) -> dict[str, str]:
    """Return the tag columns to read, each with the name that it has in the file's Documents."""
    origins = {name: name for name, counts in tags.items() if counts}
    if PLAIN_TAGS in origins and len(origins) > 1:
        # Beside a named tag set, the plain tags are the other set, or else a copy of that one.
        del origins[PLAIN_TAGS]
        universal = sum(tags[PLAIN_TAGS][tag] for tag in UNIVERSAL_TAGS)
        name = "upos" if universal > 0.9 * tags[PLAIN_TAGS].total() else "xpos"
        if name not in origins:
            origins[name] = PLAIN_TAGS
        elif tags[name] != tags[PLAIN_TAGS]:
            file.left_out.append(PLAIN_TAGS)
    sizes = {name: tags[origins[name]].total() for name in _TAG_COLUMNS if name in origins}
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
    return {name: origins[name] for name in names}
