"""Any command of the command line, with its values as Python's own."""

import hashlib
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from . import _core, _files
from ._numbers import text_of, whole
from ._result import Query, Result
from .certificates import Certificate
from .chain import Chain
from .errors import InputError, LimitError, UnknownName, notify
from .figures import Figure
from .tables import Table

_FILE_WRITERS = (["appendix"], ["convert"], ["completions"], ["backgammon", "train"])
_METHODS_FOR_OPTIONS = {
    "--get": "answer[name]",
    "--table": "answer.table(name)",
    "--format": "answer.report(format)",
    "-o": "answer.report(format)",
    "--output": "answer.report(format)",
    "--certificate": "answer.certificate()",
    "--lean": "answer.lean()",
    "--plot": "answer.figure()",
    "--export": "answer.chain().save(path)",
    "--max-time": "markovq.limits(time=...)",
    "--max-memory": "markovq.limits(memory=...)",
    "--threads": "markovq.limits(threads=...)",
}


def _digest(path: Path) -> str:
    return hashlib.sha256(_files.read(path)).hexdigest()


@dataclass(frozen=True)
class _Command:
    words: tuple[str, ...]
    digits: int | None
    # The digest of each file that it has read.
    files: dict[str, str]

    def open(self) -> _core.Work:
        for path, digest in self.files.items():
            if _digest(Path(path)) != digest:
                raise InputError(f"{path} has changed since this answer was made; run the command again")
        return _core.command(self.words, self.digits)

    def note_files(self, work: _core.Work) -> None:
        for path in work.files():
            if str(path) not in self.files and path.is_file():
                self.files[str(path)] = _digest(path)

    def build(self) -> _core.Model:
        return self.open().chain()


class Answer(Result):
    """What a command answers. `answer[name]` is a value, as `--get` names it, and is computed when it is first read.

    A pickle holds the values read so far. For others it needs the command's files, unchanged.
    """

    # It has an index, but is no sequence.
    __iter__ = None

    def __init__(self, words: Iterable[str], digits: int | None) -> None:
        super().__init__()
        self._command, self._told = _Command(tuple(words), digits, {}), set[str]()
        self._catch_up()

    def _open(self) -> _core.Work:
        return self._command.open()

    def _catch_up(self) -> None:
        """Some commands read files, and learn of notices, only as they work."""
        self._command.note_files(self._work())
        notices = [notice for notice in self._work().value(Query("notices")) if notice not in self._told]
        self._told.update(notices)
        notify(*notices)

    def _part(self, name: str, text: str = "") -> Any:
        is_new = Query(name, text=text) not in self._known
        part = self._get(name, text=text)
        if is_new:
            self._catch_up()
        return part

    def __getitem__(self, name: str) -> Any:
        name = str(name)
        if Query("value", text=name) not in self._known:
            try:
                self._work().value(Query("require", text=name))
            except InputError as error:
                raise UnknownName(*error.args) from None
        return self._part("value", name)

    @property
    def names(self) -> list[str]:
        """The names of its values, without their indices: `pi` stands for `pi[10]` too."""
        return list(self._part("names"))

    @property
    def status(self) -> str:
        """How the command's claims came out: `holds`, `refuted` or `undecided`. One that makes none holds."""
        return str(self._part("status"))

    def __bool__(self) -> bool:
        """Whether its claims hold."""
        return self.status == "holds"

    def values(self) -> dict[str, Any]:
        """The main values, by their names."""
        return dict(self._part("values"))

    def table(self, name: str) -> Table:
        """One of its tables, with all its rows."""
        return Table(name, *self._part("table", name))

    def report(self, format: str = "text") -> str:
        """The whole report as `text`, `json`, `csv`, `markdown` or `latex`."""
        return str(self._part("report", format))

    def figure(self) -> Figure:
        """The figure of `--plot`."""
        return Figure(self._part("figure"), self._files_read())

    def chain(self) -> Chain:
        """The chain that the command is about, such as that of a game, for further questions."""
        return Chain.__new__(Chain)._adopt(self._command, self._work().chain(), self._files_read())

    def certificate(self) -> Certificate:
        """A proof of the values that have been read by name, or if there are none, of the whole report."""
        named = [query for query in self._known if query.name == "value"]
        return self._certified(named or [Query("all of the report")])

    def __repr__(self) -> str:
        return self.report().rstrip()

    def _repr_markdown_(self) -> str | None:
        """Only text shortens long fractions and long tables, so it is shown where it has done that."""
        return None if "…" in self.report() else self.report("markdown")


class _Written(Answer):
    """Of a command that only writes files, or its help. It has no value, and its report is what it printed."""

    def __init__(self, words: list[str]) -> None:
        Result.__init__(self)
        command = [sys.executable, "-m", "markovq", *words]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, check=False)
        said = done.stderr.splitlines()
        notify(*(line.removeprefix("note: ") for line in said if line.startswith("note: ")))
        errors = [line.removeprefix("error: ") for line in said if line.startswith("error: ")]
        if errors or done.returncode not in (0, 1, 3):
            raise (LimitError if done.returncode == 3 else InputError)("; ".join(errors) or done.stderr)
        self._command = _Command(tuple(words), None, {})
        self._known[Query("names")] = ()
        self._known[Query("status")] = {0: "holds", 1: "refuted", 3: "undecided"}[done.returncode]
        self._known[Query("report", text="text")] = self._known[Query("report", text="markdown")] = done.stdout


def _word(value: object) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{name}={_word(part)}" for name, part in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return text_of(value) if isinstance(value, int | Fraction) else str(value)


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + name.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] * bool(value)
    return [f"{flag}={_word(item)}" for item in (value if isinstance(value, list | tuple | range) else [value])]


def _take_digits(words: list[str]) -> int | None:
    for place, word in enumerate(words):
        flag, _, value = word.partition("=")
        if flag in _METHODS_FOR_OPTIONS:
            raise InputError(f"leave out {flag}, and use {_METHODS_FOR_OPTIONS[flag]}")
        if flag == "--digits":
            del words[place]
            value = value or (words.pop(place) if place < len(words) else "")
            _take_digits(words)
            return whole(int(value) if value.isdecimal() else value, "the number of decimals")
    return None


def run(command: str | Iterable[object], /, *arguments: object, **options: object) -> Answer:
    """Runs the words that follow `markovq` on the command line. Further `arguments` are one word each.

    A keyword is an option: `squares=40` is `--squares 40`, `no_doubles=True` is `--no-doubles`, and `for_="n=1..9"` is
    `--for n=1..9`. A list repeats its option, and a dict is written `a=1,b=2`.

    >>> run("monopoly stationary", squares=40, dice="2d6")["jail"]
    Fraction(1, 20)
    """
    try:
        words = shlex.split(command) if isinstance(command, str) else [_word(word) for word in command]
    except ValueError as cause:
        raise InputError(f"the command cannot be split into words: {str(cause).lower()}") from None
    words += [_word(word) for word in arguments]
    words += [flag for name, value in options.items() for flag in _flags(name, value)]
    if any(words[: len(name)] == name for name in _FILE_WRITERS) or not {"--help", "-h"}.isdisjoint(words):
        return _Written(words)
    digits = _take_digits(words)
    return Answer(words, digits)


def monopoly(command: str, /, *arguments: object, **options: object) -> Answer:
    """`run`, for a command on Monopoly, as in `monopoly("stationary", squares=40, dice="2d6")`."""
    return run(f"monopoly {command}", *arguments, **options)


def ladders(command: str, /, *arguments: object, **options: object) -> Answer:
    """`run`, for a command on Chutes and Ladders, as in `ladders("length", coin="optimal")`."""
    return run(f"ladders {command}", *arguments, **options)


def backgammon(command: str, /, *arguments: object, **options: object) -> Answer:
    """`run`, for a command on backgammon."""
    return run(f"backgammon {command}", *arguments, **options)
