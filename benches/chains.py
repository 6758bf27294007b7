"""The benchmark's chains, as integer weights, and their DRN files."""

import itertools
from collections import Counter
from fractions import Fraction
from pathlib import Path

# For each state, the weight of each successor.
Weights = list[Counter[int]]


def ways_to_roll(dice: int) -> Counter[int]:
    return Counter(map(sum, itertools.product(range(1, 7), repeat=dice)))


def corners(squares: int, dice: int) -> Weights:
    """Monopoly's corner model with six-sided dice."""
    jump = {3 * squares // 4: squares // 4}
    rolls = ways_to_roll(dice)
    chain: Weights = []
    for square in range(squares):
        chain.append(Counter())
        for roll, ways in rolls.items():
            landing = (square + roll) % squares
            chain[-1][jump.get(landing, landing)] += ways
    return chain


def write_drn(chain: Weights, path: Path) -> None:
    """State 0 is initial, and state 1 is labelled `probe`."""
    size = len(chain)
    lines = ["@type: DTMC", "@value_type: rational", "@parameters", "", "@reward_models", ""]
    lines += ["@nr_states", str(size), "@nr_choices", str(size), "@model"]
    labels = {0: " init", 1: " probe"}
    for state, moves in enumerate(chain):
        lines += [f"state {state}{labels.get(state, '')}", "\taction 0"]
        lines += [f"\t\t{to} : {Fraction(weight, moves.total())}" for to, weight in sorted(moves.items())]
    path.write_text("\n".join(lines) + "\n")
