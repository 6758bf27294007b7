"""Backgammon with contact, beside GNU Backgammon. Prints Markdown tables. With --all it solves three checkers too."""

import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import BINARIES, cost, heading, ours, process, row

GNUBG = "/usr/games/gnubg"
MAKEHYPER = "/usr/games/makehyper"
OPENING = "4HPwATDgc/ABMA"
POSITIONS = {"the opening": OPENING, "a middle game": "uDuGAxCzbcBgCA"}
GAMES_JUDGED = 40


def gnubg(*commands: str) -> tuple[float, str]:
    with tempfile.NamedTemporaryFile("w") as file:
        print("set threads 1", "set confirm new off", *commands, sep="\n", file=file, flush=True)
        # It prints a rollout's result only on a terminal, which script gives it.
        command = ["script", "-qc", f"{GNUBG} -t -q -r -c {file.name}", "/dev/null"]
        began = time.perf_counter()
        said = subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)
        return time.perf_counter() - began, said


def values(*arguments: object, names: str) -> list[str]:
    words = [*map(str, arguments), *(f"--get={name}" for name in names.split())]
    done = subprocess.run([BINARIES / "markovq", "backgammon", *words], capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def self_play(ply: int, dice: random.Random) -> list[str]:
    """One game's moves as a .mat file has them, for as long as there is contact."""
    position, moves = OPENING, list[str]()
    while "has contact" in " ".join(facts(position).split()):
        roll = f"{dice.randint(1, 6)}{dice.randint(1, 6)}"
        if moves or roll[0] != roll[1]:
            best, position = values("play", position, "--roll", roll, "--ply", ply, names="best after")
            moves.append(f"{roll}: {best.replace('cannot move', '')}")
    return [
        f"{turn // 2 + 1:3}) {'  '.join(f'{move:36}' for move in moves[turn : turn + 2])}"
        for turn in range(0, len(moves), 2)
    ]


def facts(position: str) -> str:
    return subprocess.check_output([BINARIES / "markovq", "backgammon", "facts", position], text=True)


def strength(folder: Path) -> None:
    heading("search", "plays with a choice", "equity lost in each")
    for ply in (0, 2):
        dice, plays, loss, file = random.Random(ply), 0, 0.0, folder / "game.mat"
        for _ in range(GAMES_JUDGED):
            file.write_text(
                "\n".join([" 0 point match", "", " Game 1", f" {'one : 0':31}two : 0", *self_play(ply, dice), ""])
            )
            _, said = gnubg(
                "set analysis cube off",
                "set analysis luck off",
                "set analysis chequerplay evaluation plies 2",
                "set analysis chequerplay evaluation cubeful off",
                f"import mat {file}",
                "analyse game",
                "show statistics game",
            )
            plays += sum(map(int, re.findall(r"Unforced moves +(\d+) +(\d+)", said)[0]))
            loss -= sum(map(float, re.findall(r"Error total.*?([-+]\d\.\d+) \(.*?\) +([-+]\d\.\d+)", said)[0]))
        row(f"{ply}-ply", plays, f"{loss / plays:.4f}")


def their_rollout(position: str, games: int, is_reduced: bool) -> tuple[float, float]:
    """The games a second without the program's start, and the standard error of one game."""
    settings = [f"trials {games}", "cubeful off", "truncation enable off", "quasirandom off", "limit enable off"]
    settings += ["chequerplay plies 0", "chequerplay cubeful off", f"varredn {'on' if is_reduced else 'off'}"]
    start = ["set player 0 human", "new game", "set turn 1", f"set board {position}"]
    start += [f"set rollout {setting}" for setting in settings]
    seconds, said = gnubg(*start, "rollout")
    error = float(re.findall(r"CL +([-+]?\d\.\d+)\]", said)[-1])
    return games / (seconds - gnubg(*start)[0]), error * games**0.5


def rollouts() -> None:
    heading(
        "position",
        "variance reduction",
        "games a second",
        "error of one game",
        "GNU Backgammon's",
        "ratio of games",
        "ratio of time to the same error",
    )
    for name, position in POSITIONS.items():
        plain, reduced = their_rollout(position, 2592, False), their_rollout(position, 432, True)
        for lookahead, games, (speed, error) in [(0, 20000, plain), (None, 8000, reduced), (1, 1000, reduced)]:
            options = [] if lookahead is None else ["--lookahead", lookahead]
            run = ours(
                "backgammon", "rollout", position, "--games", games, *options, "--threads", 1, "--get", "cubeless-error"
            )
            our_speed, our_error = games / run.seconds, float(run.lines[0]) * games**0.5
            kind = {0: "none", None: "the default", 1: "every turn"}[lookahead]
            ratios = our_speed / speed, our_speed / speed * (error / our_error) ** 2
            row(
                name,
                kind,
                f"{our_speed:.0f}",
                f"{our_error:.2f}",
                f"{speed:.0f}, {error:.2f}",
                *(f"{ratio:.1f}" for ratio in ratios),
            )


def hypergammon(folder: Path, is_all: bool) -> None:
    heading("checkers", "markovq", "on one thread", "makehyper", "ratio")
    hyper = ["backgammon", "hyper", "--digits", "9", "--get", "opening", "--checkers"]
    both, one = ours(*hyper, 2), ours(*hyper, 2, "--threads", 1)
    peer = process(
        ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", MAKEHYPER, "-c", "2", "-n", "-f", str(folder / "hyper.bd")]
    )
    row(2, cost(both), cost(one), cost(peer), f"{peer.seconds / both.seconds:.0f}")
    if is_all:
        three = ours(*hyper, 3)
        row(f"3, giving {three.lines[0]}", cost(three), "", "", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        hypergammon(Path(scratch), "--all" in sys.argv)
        rollouts()
        strength(Path(scratch))
