"""The general commands beside Storm and FLINT. Prints Markdown tables.

general.py [FOLDER]   FOLDER may hold more chains as NAME.drn.gz, each with its target labelled `goal`
"""

import gzip
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import chains
from measure import Run, cost, ours, peer, peer_within, require_same, row

STORM_SECONDS = 20


def share(chain: chains.Weights, file: Path) -> Run:
    chains.write_drn(chain, file)
    return ours("stationary", file, "--get", "pi[probe]")


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def against_both(file: Path) -> None:
    heading("stationary share", "markovq", "FLINT", "Storm", "ratio")
    large = chains.corners(4096, 3)
    for name, chain in [
        ("corners 2048, 3d6", chains.corners(2048, 3)),
        ("corners 4096, 3d6", large),
        ("grid 48 × 48", chains.grid(48)),
        ("random 2000", chains.chords(2000)),
    ]:
        # Timed back to back, since the machine's speed drifts.
        again = share(chains.shuffled(chain), file) if chain is large else None
        run, flint = share(chain, file), peer("flint", file)
        # Storm counts only if it is the faster peer.
        storm = peer_within(flint.seconds, "storm", file, 'LRA=? ["probe"]')
        peers = [flint, storm] if storm else [flint]
        for other in peers:
            require_same(name, run.lines, other.lines)
        ratio = min(other.seconds for other in peers) / run.seconds
        row(name, cost(run), cost(flint), cost(storm) if storm else "slower", f"{ratio:.0f}")
        if again:
            require_same("the shuffled board", run.lines, again.lines)
            row("the same, shuffled", cost(again), "", "", "")


def against_storm(folder: Path, file: Path) -> None:
    heading("reach", "markovq", "Storm", "ratio")
    for packed in sorted(folder.glob("*.drn.gz")):
        text = gzip.decompress(packed.read_bytes()).decode()
        file.write_text(text)
        reward = text.split("@reward_models\n")[1].split("\n")[0].strip()
        run = ours("reach", file, "--target", "goal", "--get", "max-reward" if reward else "max-probability")
        question = f'R{{"{reward}"}}' if reward else "P"
        storm = peer_within(STORM_SECONDS, "storm", file, f'{question}=? [F "goal"]')
        name = packed.name.removesuffix(".drn.gz")
        if storm is None:
            row(name, cost(run), f"over {STORM_SECONDS} s", "")
        else:
            require_same(name, run.lines, [max(storm.lines, key=Fraction)])
            row(name, cost(run), cost(storm), f"{storm.seconds / run.seconds:.1f}")


def alone(file: Path) -> None:
    heading("stationary share", "markovq", "digits of a denominator", "all numerators")
    for name, chain in [
        ("grid 64 × 64", chains.grid(64)),
        ("grid 128 × 128", chains.grid(128)),
        ("random 5000", chains.chords(5000)),
        ("random 10000", chains.chords(10000)),
        ("corners 32768, 1d6", chains.corners(32768, 1)),
        ("corners 65536, 1d6", chains.corners(65536, 1)),
        ("line 10^5", chains.line(10**5)),
        ("line 10^6", chains.line(10**6)),
    ]:
        run = share(chain, file)
        digits = len(run.lines[0].split("/")[1])
        # A byte holds 2.41 decimal digits.
        row(name, cost(run), digits, f"{len(chain) * digits / 2.41e6:.0f} MB")


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)
    with tempfile.TemporaryDirectory() as scratch:
        against_both(Path(scratch, "chain.drn"))
        for argument in sys.argv[1:]:
            against_storm(Path(argument), Path(scratch, "chain.drn"))
        alone(Path(scratch, "chain.drn"))
