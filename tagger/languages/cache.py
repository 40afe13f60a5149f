"""The folder of prepared languages: checked treebank files, and the models trained on them.

A file appears under its name only when it is whole, so reading needs no lock, and an interrupted
run leaves only work that the next one can use.
"""

import codecs
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tagger import models
from tagger.errors import CorpusNotFoundError, InputError, ModelError
from tagger.files import PathLike, write_atomically
from tagger.languages.catalogue import Treebank, look_up, treebanks
from tagger.storage.container import FORMAT
from tagger.version import __version__

# Notices are warnings, since Python shows those on standard error when logging is not set up.
log = logging.getLogger("tagger.languages")


def cache_folder() -> Path:
    """TAGGER_CACHE, or else the user's cache folder on this system."""
    if moved := os.environ.get("TAGGER_CACHE"):
        return Path(moved).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("treebank-tagger", appauthor=False)


def model_path(treebank: Treebank) -> Path:
    """Where its model is kept. The path names all that decides the model, so none is stale."""
    return _folder_of(treebank) / f"{__version__}-format{FORMAT}.tagger"


def model_of(code: str, source: PathLike | None = None) -> models.Tagger:
    """Return a language's model. If it must be trained, `source` stands in for the download."""
    treebank = look_up(code)
    if treebank is None:
        return models.load()
    path = model_path(treebank)
    with suppress(ModelError):
        return models.load(path)
    with _only_writer(treebank):
        with suppress(ModelError):  # another process may have made it in the meantime
            return models.load(path)
        if path.exists():
            log.warning("%s is damaged, and will be made again.", path)
        _gather(treebank, source)
        log.warning("Training on its %s words. This is done once.", f"{treebank.train_words:,}")
        _train(treebank).save(path)
        log.warning("Saved the model as %s", path)
        return models.load(path)


def _folder_of(treebank: Treebank) -> Path:
    return cache_folder() / f"{treebank.name}-{treebank.commit[:10]}"


@contextmanager
def _only_writer(treebank: Treebank) -> Iterator[None]:
    """Keep a pool of workers from each training the same model. The lock ends with its process."""
    import filelock

    folder = _folder_of(treebank)
    lock = filelock.FileLock(folder / "lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except filelock.Timeout:
        log.warning("Waiting for another process that is preparing %s.", treebank.name)
        lock.acquire()
    except OSError as error:
        raise InputError(
            f"cannot write to {folder} ({error.strerror}). Set TAGGER_CACHE to another folder."
        ) from error
    try:
        yield
    finally:
        lock.release()


def _gather(treebank: Treebank, source: PathLike | None) -> None:
    """Put the training and dev files in the cache, unless they are there and whole."""
    folder = _folder_of(treebank)
    missing = [
        file
        for file in treebank.split("train") + treebank.split("dev")
        if not (folder / file).is_file()
        or not treebank.has_file(file, (folder / file).read_bytes())
    ]
    log.warning(
        "Preparing %s from the treebank %s, under the licence %s%s.",
        treebank.language_name,
        treebank.repository,
        treebank.licence,
        " (no commercial use)" if "-NC" in treebank.licence else "",
    )
    for file in missing:
        data = _fetched(treebank, file) if source is None else _copied(treebank, Path(source, file))
        with write_atomically(folder / file) as stream:
            stream.write(data)


def _fetched(treebank: Treebank, file: str) -> bytes:
    from tagger.languages.downloads import treebank_file  # requests is slow to import

    remedy = (
        f"Try again, or copy {treebank.repository} at commit {treebank.commit} to this computer "
        f"and run `tagger languages get {treebank.code} --from FOLDER`."
    )
    return treebank_file(treebank, file, remedy)


def _copied(treebank: Treebank, path: Path) -> bytes:
    if not path.is_file():
        names = {other.name for other in path.parent.glob("*.conllu")}
        codes = [other.code for other in treebanks().values() if names.intersection(other.files)]
        remedy = "`tagger languages` lists the codes of other treebanks"
        if codes and codes != [treebank.code]:
            remedy = f"for the treebank in this folder, give the code {codes[0]}"
        raise CorpusNotFoundError(
            f"{path}: there is no such file. The code {treebank.code} needs a copy of "
            f"{treebank.repository}; {remedy}."
        )
    # On Windows, git and editors change a file in these two ways.
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    if not treebank.has_file(path.name, data):
        raise InputError(
            f"{path} has the wrong checksum: it is damaged, or from another release. Check out "
            f"commit {treebank.commit}, or train on this copy with "
            f"`tagger train {path.parent} --method crf -o MODEL` and tag with `-m MODEL`."
        )
    return data


def _train(treebank: Treebank) -> models.Tagger:
    """The CRF of the training files. The dev file only calibrates its probabilities."""
    from tagger.formats.corpora.corpus import open_corpus  # a cached model needs neither
    from tagger.models.training import train

    corpora = {}
    for file in treebank.split("train") + treebank.split("dev"):
        corpora[file] = open_corpus(_folder_of(treebank) / file)
        corpora[file].name = f"{file} at commit {treebank.commit[:10]}"
        corpora[file].licence = treebank.licence
    training = [corpora[file] for file in treebank.split("train")]
    dev = next((corpora[file] for file in treebank.split("dev")), None)
    return train(*training, method="crf", dev=dev)
