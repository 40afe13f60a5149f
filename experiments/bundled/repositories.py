"""Raw text from repositories on GitHub, each at one commit."""

import json
import re
import tarfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from corpora.registry import data_folder
from tagger.files import write_atomically
from tagger.languages.downloads import download

Files = Mapping[str, str]
"""The text of each file, by its path in the repository."""


@dataclass(frozen=True)
class Repository:
    name: str
    commit: str
    pattern: str
    """Matches the paths of the files to read."""
    read: Callable[[Files], Iterator[str]]

    def __call__(self) -> Iterator[str]:
        """Its passages. The commit's archive is downloaded, unless the data folder has it."""
        path = data_folder() / "texts" / f"{self.name.partition('/')[2]}-{self.commit}.tar.gz"
        if not path.is_file():
            url = f"https://github.com/{self.name}/archive/{self.commit}.tar.gz"
            contents = download(url, f"Get it another way, and save it as {path}.")
            with write_atomically(path) as stream:
                stream.write(contents)
        files = {}
        with tarfile.open(path) as archive:
            for member in archive:
                inner = member.name.partition("/")[2]  # below the archive's one folder
                is_wanted = member.isfile() and re.fullmatch(self.pattern, inner)
                if is_wanted and (file := archive.extractfile(member)):
                    files[inner] = file.read().decode("utf-8", "replace")
        return self.read(files)


def comments(files: Files) -> Iterator[str]:
    """GoEmotions masks some words, as in [NAME]. Those comments are no longer English."""
    return (text for text in _column(files, 0) if not re.search(r"\[[A-Z]+\]", text))


def unsplit_sentences(files: Files) -> Iterator[str]:
    """WikiSplit's are cut into words, with the Penn Treebank's quotation marks."""
    return (re.sub("``|''", '"', text) for text in _column(files, 0))


def gap_passages(files: Files) -> Iterator[str]:
    return (re.sub("``|''", '"', text) for text in _column(files, 1) if text != "Text")


def open_articles(files: Files) -> Iterator[str]:
    """The paragraphs of those of CRAFT's articles that are under CC BY."""
    for path, article in files.items():
        if path.endswith(".txt"):
            terms = files.get(path.removesuffix(".txt") + ".copyright", "")
            is_attribution = "Creative Commons Attribution" in terms
            if is_attribution and not re.search("non-?commercial", terms, re.IGNORECASE):
                yield from article.splitlines()


def turns(files: Files) -> Iterator[str]:
    for dialogues in map(json.loads, files.values()):
        yield from (turn["utterance"] for dialogue in dialogues for turn in dialogue["turns"])


def questions(files: Files) -> Iterator[str]:
    return (json.loads(line)["question"] for line in _lines(files))


def descriptions(files: Files) -> Iterator[str]:
    """Of a command, after ">", and of each example, after "-". Brackets mark an option's letter."""
    for line in _lines(files):
        if line.startswith(("> ", "- ")) and not line.startswith("> More information"):
            yield re.sub(r"[][`]", "", line[2:]).strip().removesuffix(":")


def _lines(files: Files) -> Iterator[str]:
    return (
        line.rstrip("\r") for text in files.values() for line in text.split("\n") if line.strip()
    )


def _column(files: Files, number: int) -> Iterator[str]:
    """These files quote nothing, so a quotation mark at the start of a field is text."""
    return (line.split("\t")[number] for line in _lines(files))
