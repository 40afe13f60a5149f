"""Finding and getting NLTK's data, by whichever route this computer has."""

import logging
import os
import shutil
import subprocess
import tempfile
import urllib.request
import zipfile
from pathlib import Path

import nltk
from nltk.downloader import Downloader

from corpora.registry import NltkPackage, data_folder
from tagger import CorpusNotFoundError

PACKAGES = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages"
CONDA_PACKAGE = "nltk_data=2022.05.27"
PROBE_SECONDS = 5

log = logging.getLogger("corpora")


def find(package: NltkPackage) -> Path | None:
    """Return the package's folder or zip file, and make sure that this process's NLTK sees it."""
    root = data_folder() / "nltk_data"
    if root.is_dir() and str(root) not in nltk.data.path:
        nltk.data.path.append(str(root))
    return _find_in(nltk.data.path, package)


def download(packages: list[NltkPackage]) -> None:
    """Put packages where every program that uses NLTK finds them, if they are not there yet."""
    # `find` adds the data folder to this process's path only, so that folder does not count.
    root = str(data_folder() / "nltk_data")
    if root in nltk.data.path and root not in os.environ.get("NLTK_DATA", "").split(os.pathsep):
        nltk.data.path.remove(root)
    target = Path(Downloader().default_download_dir())

    def missing() -> list[NltkPackage]:
        return [package for package in packages if not _find_in(nltk.data.path, package)]

    _copy(missing(), Path(root), target)
    for package in missing():
        log.info("Downloading %s (%s MB; %s).", package.name, package.megabytes, package.licence)
    if missing() and _downloader_is_reachable():
        for package in missing():
            nltk.download(package.name, download_dir=str(target))
    if wanted := [package for package in missing() if package.in_conda]:
        _from_conda(wanted, target)
    if missing():
        steps = "".join(
            f"\n  {PACKAGES}/{package.folder}/{package.name}.zip into {target / package.folder}"
            for package in missing()
        )
        raise CorpusNotFoundError(
            f"neither NLTK's downloader nor conda could get everything. Download:{steps}"
        )


def _find_in(roots: list[str], package: NltkPackage) -> Path | None:
    names = (package.name, f"{package.name}.zip")
    places = (Path(root, package.folder, name) for root in roots for name in names)
    # A zip file that was cut short counts as missing, so that fetching again replaces it.
    return next((place for place in places if place.is_dir() or zipfile.is_zipfile(place)), None)


def _downloader_is_reachable() -> bool:
    """Ask first, since the downloader waits for minutes behind a firewall that drops packets."""
    request = urllib.request.Request(Downloader.DEFAULT_URL, method="HEAD")
    try:
        urllib.request.urlopen(request, timeout=PROBE_SECONDS).close()
    except OSError as error:
        log.info("NLTK's server cannot be reached (%s).", error)
        return False
    return True


def _from_conda(packages: list[NltkPackage], target: Path) -> None:
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if not program:
        log.info("None of micromamba, mamba and conda is on PATH.")
        return
    log.info(
        "Downloading conda-forge's nltk_data: about 500 MB, and 4 GB of disk for a few minutes. "
        "Only this is kept: %s.",
        ", ".join(package.name for package in packages),
    )
    target.mkdir(mode=0o755, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".conda-", dir=target) as scratch:
        prefix = Path(scratch, "environment")
        command = [program, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", CONDA_PACKAGE]
        # With its cache in the scratch folder, conda leaves nothing large behind.
        environment = {"CONDA_PKGS_DIRS": str(Path(scratch, "cache")), **os.environ}
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        if result.returncode:
            log.info("%s failed: %s", program, result.stderr.strip())
        else:
            _copy(packages, prefix / "lib" / "nltk_data", target)


def _copy(packages: list[NltkPackage], root: Path, target: Path) -> None:
    """Copy packages as zip files of our own. NLTK refuses conda's, which are hard-linked."""
    for package in packages:
        source = _find_in([str(root)], package)
        if not source:
            continue
        folder = target / package.folder
        for parent in (target, folder):
            parent.mkdir(mode=0o755, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            archive = Path(scratch, f"{package.name}.zip")
            if source.is_dir():
                shutil.make_archive(str(archive.with_suffix("")), "zip", source.parent, source.name)
            else:
                shutil.copyfile(source, archive)
            archive.chmod(0o644)
            archive.replace(folder / archive.name)
