"""Where a model's dictionary comes from: simplemma's open dictionaries, or the user's files."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from tagger.document import EMPTY
from tagger.errors import InputError
from tagger.files import PathLike
from tagger.languages import catalogue
from tagger.words.dictionary import Dictionary

DictionarySource = PathLike | Dictionary
"""A language's code, a word list's file, or a dictionary that has been built already."""

# Each language's code in Universal Dependencies, and in simplemma. Listing them here spares the
# import of simplemma, and a test checks the list.
_SAME_CODES = (
    "ar ast bg ca cs cy da de el en enm eo es et fa fi fr ga gd gl grc gv hbs he hi hu hy id is "
    "it ka la lb lt lv mk ml ms nb nl nn pl pt ro ru se sk sl sq sv sw tl tr uk"
)
SIMPLEMMA_CODES = {code: code for code in _SAME_CODES.split()}
SIMPLEMMA_CODES |= {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb", "sme": "se"}

# simplemma lists the licences of its sources as a whole, and restricts only these two languages.
LICENCE = "ODbL, CC BY-SA and other open licences"
_NON_COMMERCIAL = ("grc", "la")


def licence_of(code: str) -> str:
    """The licence of a language's open dictionary."""
    return f"{LICENCE}, with parts under CC BY-NC-SA" if code in _NON_COMMERCIAL else LICENCE


def is_recommended(language: str) -> bool:
    """Whether a language's models use its open dictionary by default. The English ones do not."""
    return language in SIMPLEMMA_CODES and language != "en"


def suggestion(corpus_names: Iterable[str]) -> str | None:
    """A line that points out the dictionary of a treebank's language, going by its file's name."""
    for name in corpus_names:
        found = re.search(r"\b([a-z]{2,3})_[a-z0-9]+(?=-ud-|\.conllu)", name)
        is_treebank = found and (f"{found[0]}-ud-" in name or found[0] in catalogue.treebanks())
        if found and is_treebank and is_recommended(found[1]):
            code = "nn" if found[0].startswith("no_nynorsk") else found[1]
            return (
                "This language has an open dictionary, which improves lemmas and tags. "
                f"To use it, add --dictionary {code}."
            )
    return None


def read_dictionaries(
    sources: DictionarySource | Iterable[DictionarySource] | None, encoding: str = "utf-8"
) -> Dictionary:
    """Join any number of dictionaries. Where they differ, a later one's entry comes first."""
    if isinstance(sources, str | os.PathLike | Dictionary):
        sources = [sources]
    return sum((_dictionary(source, encoding) for source in sources or ()), Dictionary())


def _dictionary(source: DictionarySource, encoding: str) -> Dictionary:
    if isinstance(source, Dictionary):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"expected a language's code or a file as a dictionary, not {source!r:.40}."
        )
    path = Path(source)
    if source in SIMPLEMMA_CODES and not path.is_file():
        return open_dictionary(str(source))
    if not path.exists():
        raise InputError(
            f"{source}: there is no such word list, and no open dictionary has this code. "
            f"Give a file, or one of {' '.join(sorted(SIMPLEMMA_CODES))}."
        )
    dictionary = Dictionary.of(_file_entries(path, encoding), path.name)
    if not dictionary:
        raise InputError(f"{source} has no entries. Give a word list with a form on each line.")
    return dictionary


def open_dictionary(code: str) -> Dictionary:
    """Build a language's dictionary from the one that simplemma ships."""
    import simplemma
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    # With no cache, simplemma's own copy is freed as soon as ours is built.
    lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(SIMPLEMMA_CODES[code])
    entries = _with_other_spellings(lemmas, code) if code in _RESPELLINGS else lemmas.items()
    name = f"simplemma {simplemma.__version__} ({SIMPLEMMA_CODES[code]})"
    return Dictionary.of(entries, name, licence_of(code))


def _with_other_spellings(lemmas: Mapping[str, str], code: str) -> Iterator[tuple[str, str]]:
    for form, lemma in lemmas.items():
        yield form, lemma
        other_form, other_lemma = _RESPELLINGS[code](form, lemma)
        if other_form != form and other_form not in lemmas:
            yield other_form, other_lemma


def _with_grave_accent(form: str, lemma: str) -> tuple[str, str]:
    """Inside a Greek sentence, an acute accent on a word's last syllable is written as a grave."""
    grave = _LAST_ACUTE.sub("\u0300", unicodedata.normalize("NFD", form))
    return unicodedata.normalize("NFC", grave), lemma


def _with_u_for_v(form: str, lemma: str) -> tuple[str, str]:
    """Many editions of Latin, and the treebank ITTB, have no letter v."""
    return form.replace("v", "u"), lemma.replace("v", "u")


_LAST_ACUTE = re.compile("\u0301(?=[^αεηιουω]*$)")
_RESPELLINGS = {"grc": _with_grave_accent, "la": _with_u_for_v}


def _file_entries(path: Path, encoding: str) -> Iterator[tuple[str, str, str]]:
    """Each row's form and lemma, and whatever tags it has as one string."""
    from tagger.formats.corpora.word_lists import read_word_list

    for batch in read_word_list(path, encoding):
        others = dict(batch.columns)
        forms = others.pop("form")
        lemmas = others.pop("lemma", [EMPTY] * len(forms))
        tag_columns = [others[name] for name in sorted(others)]
        for form, lemma, *tags in zip(forms, lemmas, *tag_columns, strict=True):
            yield form, lemma * (lemma != EMPTY), " ".join(tag for tag in tags if tag != EMPTY)
