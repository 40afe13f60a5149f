"""Write docs/reference/commands.md from the commands' own help, so that the two cannot differ."""

import inspect
import re
from pathlib import Path

import click

from tagger.cli import COMMANDS, main

PAGE = Path(__file__).parents[1] / "docs" / "reference" / "commands.md"

INTRODUCTION = """# Commands

<!-- `python -m experiments.commands_page` writes this page from the commands' own help. -->

`tagger COMMAND --help` prints the same text, and `python -m tagger` is the same as `tagger`.
Without `-m MODEL`, a command uses the bundled English model, which is also named `bundled`. A
CORPUS is a file, a folder, or an NLTK name such as `treebank:train`.

Results go to standard output, in UTF-8 whatever the locale. Messages and progress bars go to
standard error. Colour and progress bars appear only on a terminal.

| Exit status | Meaning |
|---|---|
| 0 | Success |
| 1 | Bad input, with a line that gives the place and the remedy |
| 2 | Bad usage |
| 130, 141, 143 | Ctrl-C, a closed pipe, or `kill`. Nothing is printed. |

| Command | Does |
|---|---|
"""

COMPLETION = """## Shell completion

| Shell | Add to its start-up file |
|---|---|
| bash | `eval "$(_TAGGER_COMPLETE=bash_source tagger)"` |
| zsh | `eval "$(_TAGGER_COMPLETE=zsh_source tagger)"` |
| fish | `_TAGGER_COMPLETE=fish_source tagger \\| source` |
"""


def page() -> str:
    """Return the text of the page."""
    summaries = "".join(f"| [`{name}`](#{name}) | {text} |\n" for name, text in COMMANDS.items())
    return "\n".join([INTRODUCTION + summaries, *map(_section, COMMANDS), COMPLETION])


def _section(name: str) -> str:
    command = main.get_command(click.Context(main), name)
    assert command is not None
    context = click.Context(command, info_name=name)
    usage = " ".join(["tagger", name, *command.collect_usage_pieces(context)])
    examples = re.findall(r"(?m)^  (.*)", command.epilog or "")
    options = [one for one in command.params if isinstance(one, click.Option)]
    records = filter(None, (option.get_help_record(context) for option in options))
    rows = [f"| `{_cell(names)}` | {_cell(_as_markdown(text))} |" for names, text in records]
    description = _as_markdown(inspect.cleandoc(command.help or "").replace("\b\n", ""))
    parts = [
        [f"## {name}"],
        [f"`{usage}`"],
        [description],
        ["```sh", *examples, "```"],
        ["| Option | Effect |", "|---|---|", *rows],
    ]
    return "\n\n".join("\n".join(lines) for lines in parts) + "\n"


def _as_markdown(text: str) -> str:
    """Show options and markup as code, unless they are in code already."""
    code = r"`[^`]*`|(?<![\w-])--?[a-z][a-z-]*|</?\w[^<>]*>"
    return re.sub(code, lambda match: f"`{match[0].strip('`')}`", text)


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
