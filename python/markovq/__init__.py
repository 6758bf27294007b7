"""Exact answers about finite Markov chains, with certificates that anyone can check.

>>> import markovq
>>> chain = markovq.Chain([[0, 1], ["1/3", "2/3"]], states=["a", "b"])
>>> chain.stationary()["a"]
Fraction(1, 4)
"""

from . import _core
from ._limits import limits
from ._options import ReadOptions
from .answers import Class, Classes, Property, Reach
from .certificates import Certificate, LeanFile, check
from .chain import Chain, load
from .commands import Answer, backgammon, ladders, monopoly, run
from .distributions import Distribution, Stationary
from .errors import (
    Error,
    FileError,
    InputError,
    InternalError,
    LimitError,
    Notice,
    OutOfMemory,
    Rejected,
    UndecidedError,
    UnknownName,
)
from .figures import Figure
from .formulas import Formula, Recurrence
from .guesses import Guess, MultivariateGuess, guess
from .states import Valuation
from .sweeps import table
from .tables import Table
from .theorems import Passage, Theorem, prove
from .values import Enclosure, Estimate, RationalFunction, Value, decimal, latex

__version__: str = _core.VERSION

__all__ = [
    "Answer",
    "Certificate",
    "Chain",
    "Class",
    "Classes",
    "Distribution",
    "Enclosure",
    "Error",
    "Estimate",
    "Figure",
    "FileError",
    "Formula",
    "Guess",
    "InputError",
    "InternalError",
    "LeanFile",
    "LimitError",
    "MultivariateGuess",
    "Notice",
    "OutOfMemory",
    "Passage",
    "Property",
    "RationalFunction",
    "Reach",
    "ReadOptions",
    "Recurrence",
    "Rejected",
    "Stationary",
    "Table",
    "Theorem",
    "UndecidedError",
    "UnknownName",
    "Valuation",
    "Value",
    "backgammon",
    "check",
    "decimal",
    "guess",
    "ladders",
    "latex",
    "limits",
    "load",
    "monopoly",
    "prove",
    "run",
    "table",
]
