"""The bear-off tables beside GNU Backgammon's. Prints Markdown tables, and stops if they disagree."""

import csv
import struct
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Run, cost, ours, process, row

MAKEBEAROFF = "/usr/games/makebearoff"
ROCKWELL_KAZAROSS = "/usr/share/gnubg/met/Rockwell-Kazaross.xml"
TOLERANCE = 2.5e-4
CUBES = ["cubeless", "owned", "centred", "opponent-owns"]


def make(file: Path, *options: str) -> Run:
    return process(["sh", "-c", 'exec "$@" 2>/dev/null', "sh", MAKEBEAROFF, "--no-header", "-f", str(file), *options])


def records(file: Path) -> Iterator[dict[str, str]]:
    with file.open() as lines:
        yield from csv.DictReader(lines)


def one_sided_gap(exact: Path, rounded: Path) -> float:
    """The plain file has, for each position, the chances of 0 to 31 rolls in 65535ths."""
    chances = struct.iter_unpack("<32H", rounded.read_bytes())
    means: list[float] = [sum(rolls * chance for rolls, chance in enumerate(own)) / 65535 for own in chances]
    return max(abs(float(own["mean-decimal"]) - mean) for own, mean in zip(records(exact), means, strict=True))


def two_sided_gap(exact: Path, rounded: Path) -> float:
    """It has four equities for each pair, from -1 to 1 in 65535 steps, and rows for an empty side."""
    pairs = enumerate(struct.iter_unpack("<4H", rounded.read_bytes()))
    races: list[tuple[int, ...]] = [equities for place, equities in pairs if place >= 924 and place % 924 > 0]
    return max(
        abs(float(own[f"{cube}-decimal"]) - (equity / 32767.5 - 1))
        for own, equities in zip(records(exact), races, strict=True)
        for cube, equity in zip(CUBES, equities, strict=True)
    )


def main(exact: Path, rounded: Path) -> None:
    row("table", "markovq", "also written as CSV", "makebearoff", "ratio", "greatest difference")
    row(*["---"] * 6)
    for name, options, value, theirs, plain, gap_of in [
        ("one-sided, 15 checkers", [], "sum", ["-o", "6"], ["-c", "-g"], one_sided_gap),
        ("two-sided, 6 checkers", ["--two-sided"], "sum[owned]", ["-t", "6x6"], [], two_sided_gap),
    ]:
        built, peer = ours("backgammon", "database", *options, "--get", value), make(rounded, *theirs)
        written = ours("backgammon", "database", *options, "-o", exact)
        if plain:
            make(rounded, *theirs, *plain)
        gap = gap_of(exact, rounded)
        row(name, cost(built), cost(written), cost(peer), f"{peer.seconds / built.seconds:.0f}", f"{gap:.2e}")
        if gap > TOLERANCE:
            sys.exit(f"{name}: the tables differ")
    print()
    row("Janowski's formula against Rockwell-Kazaross", "greatest error before the Crawford game")
    row("---", "---")
    for length in (9, 15):
        options = ["--met", ROCKWELL_KAZAROSS, "--length", str(length), "--digits", "5"]
        row(f"up to {length}-away", *ours("backgammon", "match", *options, "--get", "max-error[janowski]").lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "exact.csv"), Path(folder, "rounded.bd"))
