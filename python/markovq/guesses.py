"""Formulas, recurrences and limits from the terms of a sequence."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from . import _core
from ._matrices import listed
from ._numbers import all_exact, entry, exact, text_of, whole
from ._result import Query, Summarised
from .errors import InputError
from .formulas import Formula, Recurrence
from .values import Estimate, RationalFunction, Value

_NAME = r"(?<![\w.])[^\W\d]\w*"


class Guess(Summarised):
    """The simplest formula or recurrence that gives every term, if any was found. It is evidence, and no proof.

    Its certificate proves that the formula and the recurrence fit the terms, and nothing beyond them.
    """

    def __init__(self, pairs: list[tuple[Fraction, Fraction]], variable: str, spare: int) -> None:
        super().__init__()
        self._pairs, self._variable, self._spare = sorted(pairs), variable, spare
        self._summary()

    def _open(self) -> _core.Work:
        return _core.guess(self._pairs, self._variable, self._spare)

    def _main(self) -> list[Query]:
        return [Query("formula"), Query("recurrence")]

    @property
    def formula(self) -> Formula | None:
        """The formula, if one fits."""
        text = self._get("formula")
        return None if text is None else Formula(text, (self._variable,))

    @property
    def recurrence(self) -> Recurrence | None:
        """A linear recurrence that holds for every term, or for those from its `start`, if there is one."""
        if (found := self._get("recurrence")) is None:
            return None
        (text, coefficients, latex), step = found, self._pairs[-1][0] - self._pairs[-2][0]
        return Recurrence(text, coefficients, self._variable, step, latex, self._late_start())

    @property
    def holds_from(self) -> Fraction | None:
        """The index from which one rule gives the terms. Any before it are exceptions. It is None if nothing fits."""
        index: Fraction | None = self._get("holds_from")
        return index

    def _late_start(self) -> Fraction | None:
        return None if self.holds_from == self._pairs[0][0] else self.holds_from

    @property
    def spare(self) -> int | None:
        """How many terms confirm the guess and did not go into it. It is None if nothing fits."""
        spare: int | None = self._get("spare")
        return spare

    @property
    def misfits(self) -> list[Fraction]:
        """Where nothing fits, the indices of the terms without which a recurrence would."""
        return list(self._get("misfits"))

    @property
    def limit(self) -> Fraction | float | Estimate | None:
        """The limit of the guess where that follows by a rule, or else an `Estimate`. It is None if none was found."""
        found = self._get("limit")
        return Estimate(*found) if isinstance(found, tuple) else found

    def term(self, index: object) -> Fraction:
        """The term at `index`, as the guess has it. If nothing fits, this raises `UndecidedError`."""
        term: Fraction = self._get("term", number=exact(index, "the index"))
        return term

    def _summary(self) -> tuple[str, dict[str, Any]]:
        if self.spare is None:
            return f"Nothing fits these {len(self._pairs)} terms", {
                "misfits": ", ".join(map(str, self.misfits)) or "none"
            }
        found = {"formula": self.formula} if self.formula else {"recurrence": self.recurrence}
        return f"A guess from {self._variable} = {self._pairs[0][0]} to {self._pairs[-1][0]}, and no proof", {
            **found,
            **({} if self._late_start() is None else {"the rule holds from": self.holds_from}),
            "spare": self.spare,
        }


class MultivariateGuess(Summarised):
    """A formula that gives every term, where those have several indices or are functions. It is no proof."""

    def __init__(self, pairs: list[tuple[list[Fraction], str]], variables: list[str], spare: int) -> None:
        super().__init__()
        parameters = dict.fromkeys(name for _, term in pairs for name in re.findall(_NAME, term))
        self._pairs, self._names, self._spare = pairs, (variables, sorted(parameters)), spare
        self._summary()

    def _open(self) -> _core.Work:
        return _core.guess_several(self._pairs, self._names, self._spare)

    def _main(self) -> list[Query]:
        return [Query("formula")]

    @property
    def formula(self) -> Formula | None:
        """The formula, if one fits."""
        text = self._get("formula")
        return None if text is None else Formula(text, (*self._names[0], *self._names[1]))

    @property
    def spare(self) -> int | None:
        """How many terms confirm the guess and did not go into it. It is None if nothing fits."""
        spare: int | None = self._get("spare")
        return spare

    def term(self, *indices: object) -> Value:
        """The term at a value of each index, as the guess has it. If nothing fits, this raises `UndecidedError`."""
        term: Value = self._get("term", text=",".join(text_of(exact(index, "the index")) for index in indices))
        return term

    def _summary(self) -> tuple[str, dict[str, Any]]:
        if self.spare is None:
            return f"Nothing fits these {len(self._pairs)} terms", {}
        return f"A guess from {len(self._pairs)} terms, and no proof", {"formula": self.formula, "spare": self.spare}


def _symbolic(term: object) -> str | None:
    """The text of a term that has a symbol in it."""
    text = str(term) if isinstance(term, RationalFunction) else entry(term)
    return text if isinstance(text, str) and re.search(_NAME, text) else None


def guess(
    terms: Iterable[Any] | Mapping[Any, Any],
    *,
    first: object = None,
    variable: str | Sequence[str] | None = None,
    spare: int = 3,
) -> Guess | MultivariateGuess:
    """Guesses from a list of terms, whose indices start at `first` or else at 1, or from a dict by their indices.

    Several indices come as tuples, and `variable` names them; they are otherwise n, k, m and j. A term may be a
    rational function of symbols. Either gives a `MultivariateGuess`.

    At least `spare` terms must confirm a guess, beyond those that determine it.

    >>> guess([1, 2, 5, 14, 42, 132, 429, 1430, 4862, 16796], first=1).term(20)
    Fraction(6564120420, 1)
    """
    if isinstance(terms, Mapping) or hasattr(terms, "iloc"):
        if first is not None:
            raise InputError("these terms have their own indices; leave out first=...")
        by_index: Any = terms
        indices, values = [index for index, _ in by_index.items()], [term for _, term in by_index.items()]
    else:
        values, start = listed(terms, "the sequence"), exact(1 if first is None else first, "the index")
        indices = [start + place for place in range(len(values))]
    points = [list(index) if isinstance(index, tuple) else [index] for index in indices]
    usual = list("nkmj"[: max(map(len, points), default=1)])
    names, texts = [variable] if isinstance(variable, str) else list(variable or usual), list(map(_symbolic, values))
    if len(names) == len(usual) == 1 and not any(texts):
        pairs = zip(all_exact([index for (index,) in points], "the index"), all_exact(values, "the term"), strict=True)
        return Guess(list(pairs), names[0], whole(spare, "spare"))
    written = [text or text_of(exact(value, "the term")) for text, value in zip(texts, values, strict=True)]
    located = zip((list(all_exact(point, "the index")) for point in points), written, strict=True)
    return MultivariateGuess(list(located), names, whole(spare, "spare"))
