"""The values that are not fractions, and how any value is written."""

import math
import numbers
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from . import _core
from ._numbers import exact, ratio, text_of, whole
from .errors import InputError, UndecidedError, visible

# A fraction of more digits than this is shown as a decimal, and a longer text is cut.
_MOST_DIGITS_SHOWN = 40
_MOST_TEXT_SHOWN = 400
_MOST_DECIMALS = 10_000_000

_LATEX_OF_SIGNS = {
    **{sign: "\\" + sign for sign in "{}#$%&_"},
    "\\": r"\backslash ",
    "^": r"\wedge ",
    "~": r"\sim ",
    "<": "<",
    ">": ">",
    "|": "|",
}


@dataclass(frozen=True)
class Enclosure:
    """A number that is proved to lie within 10^`exponent` of `centre`."""

    centre: Fraction
    exponent: int

    def bounds(self, digits: int | None = None) -> tuple[Fraction, Fraction]:
        """Fractions below and above the number, which are no nearer to the centre than 10^-`digits`."""
        exponent = self.exponent if digits is None else max(self.exponent, -digits)
        if exponent < -_MOST_DECIMALS:
            raise InputError("the radius has too many digits to write out; give digits=...")
        radius = Fraction(10) ** exponent
        return self.centre - radius, self.centre + radius

    def __float__(self) -> float:
        return float(self.centre)

    def __str__(self) -> str:
        places = max(0, min(-self.exponent, _MOST_DIGITS_SHOWN // 2))
        # The rounding of the centre adds less than a unit of its last place.
        return f"{decimal(self.centre, places)} ± 2e{max(self.exponent, -places)}"

    def _repr_latex_(self) -> str:
        return f"${math_mode(self)}$"


@dataclass(frozen=True)
class Estimate:
    """A number of which nothing is proved: from a neural network, from random games, or a limit by extrapolation.

    Of a limit, `digits` of the decimals of `value` have settled, though there may be no limit at all. It may point to
    a simple `fraction`, to a `quadratic` irrational such as `(1+sqrt(5))/2`, or to a `transcendental` number such as
    `pi^2/6`. The value is infinite if the terms grow at a steady rate.
    """

    value: Fraction | float
    digits: int = 0
    fraction: Fraction | None = None
    quadratic: str | None = None
    transcendental: str | None = None

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        return f"about {decimal(self, max(self.digits, 6))}"

    def _math(self) -> str:
        return str(self).replace("about", r"\approx").replace("inf", r"\infty")


class Typeset:
    """What shows in brief: as its text on a screen, and as its LaTeX in a notebook."""

    def __repr__(self) -> str:
        return brief(self)

    def _repr_latex_(self) -> str:
        return f"${brief_latex(self)}$"


Terms = tuple[tuple[tuple[int, ...], int], ...]


@dataclass(frozen=True, repr=False)
class RationalFunction(Typeset):
    """A ratio of polynomials in lowest terms. A term is the exponents of the `variables`, and its coefficient."""

    numerator: Terms
    denominator: Terms
    variables: tuple[str, ...]

    def __call__(self, *point: object, **named: object) -> Fraction:
        """Its value at a point, given in the order of `variables` or by their names.

        That is the chain's own value only where every move has a positive probability.
        """
        if len(point) > len(self.variables) or set(named) != set(self.variables[len(point) :]):
            raise InputError(f"give one value for each of {', '.join(self.variables)}")
        values = [exact(x, "the point") for x in (*point, *map(named.get, self.variables[len(point) :]))]
        numerator, denominator = (
            sum((factor * math.prod(map(pow, values, powers)) for powers, factor in terms), Fraction(0))
            for terms in (self.numerator, self.denominator)
        )
        if denominator == 0:
            raise InputError(f"the function has a pole at {', '.join(map(brief, values))}")
        return Fraction(numerator / denominator)

    def to_sympy(self, *symbols: Any) -> Any:
        """The same function in SymPy, which must be installed. Give your own `symbols` if they have assumptions."""
        import sympy

        symbols = (*symbols, *map(sympy.Symbol, self.variables[len(symbols) :]))
        numerator, denominator = (sympy.Poly(dict(terms), *symbols) for terms in (self.numerator, self.denominator))
        return numerator.as_expr() / denominator.as_expr()

    _sympy_ = to_sympy

    def _math(self) -> str:
        return _core.function(self)[1]

    def __str__(self) -> str:
        return _core.function(self)[0]

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Version 1 had one variable, and the coefficients from the constant up."""
        if "variable" in fields:
            numerator, denominator = (
                tuple(((power,), factor) for power, factor in enumerate(fields[part]) if factor)
                for part in ("top", "bottom")
            )
            fields = {"numerator": numerator, "denominator": denominator, "variables": (fields["variable"],)}
        vars(self).update(fields)


Value = Fraction | float | Enclosure | RationalFunction
"""An exact number, an infinity, an enclosure or a function of the parameters. No other float is ever returned."""


def plain(value: Any) -> Any:
    """An exact number of any library as Python's own, and anything else as it is."""
    if type(value) in (bool, int) or (number := ratio(value)) is None:
        return value
    return int(number) if isinstance(value, numbers.Integral) else number


def decimal(number: object, digits: int) -> str:
    """The number rounded to `digits` decimals, with ties to even. An enclosure must settle the rounding."""
    digits = whole(digits, "the number of decimals", most=_MOST_DECIMALS)
    if isinstance(number, Estimate):
        # As a fraction, so that a float is not taken for a rounded input.
        number = number.value if number.value in (math.inf, -math.inf) else Fraction(number.value)
    if isinstance(number, Enclosure):
        for places in (digits + 30, 2 * digits + 1000):
            low, high = (decimal(bound, digits) for bound in number.bounds(places))
            if low == high:
                return low
        raise UndecidedError(f"the enclosure does not settle {digits} decimals; ask for it with more digits")
    if isinstance(number, float) and math.isinf(number):
        return str(number)
    return str(_core.decimal(exact(number, "the number"), digits))


def latex_text(text: str) -> str:
    """For math mode. MathJax and TeX differ on escapes within \\text, so the signs stand outside it."""
    parts, words = [], ""
    for letter in " ".join(visible(text).split()):
        if letter in _LATEX_OF_SIGNS:
            parts += [rf"\text{{{words}}}" * bool(words), f"{{{_LATEX_OF_SIGNS[letter]}}}"]
            words = ""
        else:
            words += letter
    return "".join(parts) + rf"\text{{{words}}}" * bool(words)


def latex(value: object) -> str:
    """A whole value, for LaTeX's math mode. Anything that is no number or formula is set as text.

    It compiles with amsmath. A character that pdfTeX cannot set appears as its code point.
    """
    return _core.portable_latex(math_mode(value))


def math_mode(value: object) -> str:
    """The same with every character as it is, which MathJax needs."""
    match value := plain(value):
        case bool() | str():
            pass
        case int() | Fraction():
            numerator, denominator = text_of(abs(value.numerator)), text_of(value.denominator)
            return "-" * (value < 0) + (numerator if denominator == "1" else rf"\frac{{{numerator}}}{{{denominator}}}")
        case float() if math.isinf(value):
            return "-" * (value < 0) + r"\infty"
        case Enclosure():
            centre, exponent = str(value).split(" ± 2e")
            return rf"{centre} \pm 2 \cdot 10^{{{exponent}}}"
        case _ if callable(method := getattr(value, "_math", None) or getattr(value, "latex", None)):
            return str(method())
    return latex_text(str(value))


def _is_long(number: int | Fraction) -> bool:
    return bool(max(abs(number.numerator), number.denominator) >= 10**_MOST_DIGITS_SHOWN)


def approximately(number: int | Fraction) -> str:
    """Ten significant digits, at any size. It is only for show."""
    if number == 0:
        return "0"
    exponent = math.floor(math.log10(abs(number.numerator)) - math.log10(number.denominator))
    if -5 <= exponent < 9:
        return decimal(number, 9 - exponent)
    return f"{decimal(number / Fraction(10) ** exponent, 9)}e{exponent}"


def brief(value: object) -> str:
    """For a screen."""
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return f"≈ {approximately(value)}" if _is_long(value) else str(value)
    text = visible(str(value))
    return text if len(text) <= _MOST_TEXT_SHOWN else f"{text[: _MOST_TEXT_SHOWN // 2]}…"


def brief_latex(value: object) -> str:
    if isinstance(value, int | Fraction) and _is_long(value):
        mantissa, _, exponent = approximately(value).partition("e")
        return rf"\approx {mantissa}" + rf" \cdot 10^{{{exponent}}}" * bool(exponent)
    text = brief(value)
    return latex_text(text) if text.endswith("…") else math_mode(value)
