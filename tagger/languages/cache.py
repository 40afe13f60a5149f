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
from typing import Any

from tagger import models
from tagger.errors import CorpusNotFoundError, InputError, ModelError
from tagger.files import PathLike, write_atomically
from tagger.languages.catalogue import BUNDLED_TREEBANK, Treebank, look_up, treebanks
from tagger.models.methods import METHODS
from tagger.storage.container import FORMAT
from tagger.version import __version__

DEFAULT_METHOD = "crf"

# Notices are warnings, since Python shows those on standard error when logging is not set up.
log = logging.getLogger("tagger.languages")


def cache_folder() -> Path:
    """TAGGER_CACHE, or else the user's cache folder on this system."""
    if moved := os.environ.get("TAGGER_CACHE"):
        return Path(moved).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("treebank-tagger", appauthor=False)


def model_path(treebank: Treebank, method: str = DEFAULT_METHOD) -> Path:
    """Where a model is kept. The path names all that decides the model, so none is ever stale."""
    return _folder_of(treebank) / f"{method}-{__version__}-format{FORMAT}.tagger"


def treebank_of(code: str, method: str | None = None) -> Treebank | None:
    """The treebank that a language's model is trained on, or None for the bundled model."""
    treebank = look_up(code)
    if treebank is None and method not in (None, DEFAULT_METHOD):
        return treebanks()[BUNDLED_TREEBANK]
    return treebank


def model_of(
    code: str, method: str | None = None, source: PathLike | None = None, **options: Any
) -> models.Tagger:
    """Return a language's model, and train it first if it is not in the cache.

    `source` is a copy of the treebank, to use in place of a download. `options` go to training, and
    must be ones that do not decide the model, such as the device.
    """
    treebank, method = treebank_of(code, method), method or DEFAULT_METHOD
    if treebank is None:
        return models.load()
    if method not in METHODS:
        raise InputError(f"method is {method!r}. Choose {' or '.join(map(repr, METHODS))}.")
    path = model_path(treebank, method)
    with suppress(ModelError):
        return models.load(path)
    if method == "neural":  # Say that torch is missing before any download.
        from tagger.neural.scorer import require_extra

        require_extra()
    with _only_writer(treebank):
        with suppress(ModelError):  # Another process may have made it in the meantime.
            return models.load(path)
        if path.exists():
            log.warning("%s is damaged, and will be made again.", path)
        _announce(treebank)
        _gather(treebank, source)
        log.warning("Training on its %s words. This is done once.", f"{treebank.train_words:,}")
        _train(treebank, method, options).save(path)
        log.warning("Saved the model as %s", path)
        return models.load(path)


def _folder_of(treebank: Treebank) -> Path:
    return cache_folder() / f"{treebank.name}-{treebank.commit[:10]}"


@contextmanager
def _only_writer(treebank: Treebank) -> Iterator[None]:
    """Lock a treebank's folder, so that several processes do not each train the same model."""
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


def _announce(treebank: Treebank) -> None:
    """Name what the model will be made from, with the licences, before any of it is fetched."""
    from tagger.languages import dictionaries

    def terms(licence: str) -> str:
        return f"{licence} (no commercial use)" if "-NC" in licence else licence

    log.warning(
        "Preparing %s from the treebank %s, under the licence %s.",
        treebank.language_name,
        treebank.repository,
        terms(treebank.licence),
    )
    if dictionaries.is_recommended(treebank.language):
        log.warning(
            "The model will also hold simplemma's %s dictionary, under %s.",
            treebank.language_name,
            terms(dictionaries.licence_of(treebank.language)),
        )


def _gather(treebank: Treebank, source: PathLike | None) -> None:
    """Put the training and dev files in the cache, unless they are there and whole."""
    folder = _folder_of(treebank)
    missing = [
        file
        for file in treebank.split("train") + treebank.split("dev")
        if not (folder / file).is_file()
        or not treebank.has_file(file, (folder / file).read_bytes())
    ]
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
    """Read a file from the user's copy of a treebank, and check that it is the pinned one."""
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
    # On Windows, git or an editor may have added a byte order mark or changed the line ends.
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    if not treebank.has_file(path.name, data):
        raise InputError(
            f"{path} has the wrong checksum: it is damaged, or from another release. Check out "
            f"commit {treebank.commit}, or train on this copy with "
            f"`tagger train {path.parent} --method crf -o MODEL` and tag with `-m MODEL`."
        )
    return data


def _train(treebank: Treebank, method: str, options: dict[str, Any]) -> models.Tagger:
    """Learn from the training files and the language's dictionary. The dev file is held out."""
    # A cached model needs none of these, and starts sooner without them.
    from tagger.formats.corpora.corpus import open_corpus
    from tagger.languages.dictionaries import is_recommended, open_dictionary
    from tagger.models.training import train

    corpora = {}
    for file in treebank.split("train") + treebank.split("dev"):
        corpora[file] = open_corpus(_folder_of(treebank) / file)
        corpora[file].name = f"{file} at commit {treebank.commit[:10]}"
        corpora[file].licence = treebank.licence
    training = [corpora[file] for file in treebank.split("train")]
    dev = next((corpora[file] for file in treebank.split("dev")), None)
    dictionary = open_dictionary(treebank.language) if is_recommended(treebank.language) else None
    return train(*training, method=method, dictionary=dictionary, dev=dev, **options)
