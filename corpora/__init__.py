"""The outside data that the tests and experiments use: where it is, and how to get it.

Set TAGGER_DATA to use a folder other than corpora/downloads.
"""

from collections.abc import Iterable
from pathlib import Path

from corpora import pinned
from corpora.registry import DATA_SETS, NltkPackage, look_up
from tagger import CorpusNotFoundError

__all__ = ["DATA_SETS", "SAMPLES", "fetch", "fetch_all", "locate"]

SAMPLES = Path(__file__).parent / "samples"


def locate(name: str) -> Path:
    """Return a data set's folder or file. NLTK's data can then be read by its name."""
    data = look_up(name)
    if isinstance(data, NltkPackage):
        from corpora import nltk_packages  # NLTK is slow to import

        path = nltk_packages.find(data)
    else:
        path = data.path if all(file.is_file() for file in data.files) else None
    if path is None:
        raise CorpusNotFoundError(
            f"{name} is not on this computer. Get it with `python -m corpora {name}`, "
            "or set TAGGER_DATA to a folder that has it."
        )
    return path


def fetch(name: str) -> Path:
    """Like `locate`, but download the data set if it is missing."""
    fetch_all([name])
    return locate(name)


def fetch_all(names: Iterable[str]) -> None:
    """Download what is missing. One failure does not stop the rest; all are reported together."""
    data_sets = [look_up(name) for name in names]
    failures = []
    if packages := [data for data in data_sets if isinstance(data, NltkPackage)]:
        from corpora import nltk_packages

        try:
            nltk_packages.download(packages)
        except CorpusNotFoundError as error:
            failures.append(str(error))
    for data in data_sets:
        if not isinstance(data, NltkPackage) and not all(map(Path.is_file, data.files)):
            try:
                pinned.download(data)
            except CorpusNotFoundError as error:
                failures.append(str(error))
    if failures:
        raise CorpusNotFoundError("\n".join(failures))
