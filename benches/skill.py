"""The ladder of skill levels: each against the level five below it, and level 0 against random moves."""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

HOSTED = Path(__file__).parent / "hosted"
PAIRS = [("skill=0", "random"), *((f"skill={level}", f"skill={level - 5}") for level in (5, 10, 15, 20))]


def hosted(name: str, *arguments: str | Path) -> list[str]:
    return [name, "--rules", shlex.join([sys.executable, *map(str, arguments)])]


GAMES = {
    "strands": ["strands"],
    "fill": ["fill", "--size", "25", "--symmetric"],
    "rectangle": ["rectangle", "--size", "16", "--rule", "robots=2", "--rule", "rounds=60"],
    "ultimate": hosted("ultimate_tic_tac_toe", "-m", "kibitzer.openspiel", "ultimate_tic_tac_toe"),
    "connect_four": hosted("connect_four", "-m", "kibitzer.openspiel", "connect_four"),
    "kalah": hosted("kalah", HOSTED / "games/kalah.py"),
}


def cell(game: str, pair: tuple[str, str], games: int, time_ms: int) -> str:
    engines = ["-e", pair[0], "-e", pair[1], "--each", f"time={time_ms}"]
    command = [os.environ.get("KIBITZER_BIN", "kibitzer"), "match", *GAMES[game], *engines, "-n", str(games), "--json"]
    score = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)["engines"][0]["score"]
    return f"{score['value']:.0%} ({100 * score['low']:.0f} to {100 * score['high']:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="*", help=f"some of {', '.join(GAMES)}; by default all")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--time-ms", type=int, default=50)
    args = parser.parse_args()
    print("| game |", " | ".join(" against ".join(pair) for pair in PAIRS), "|")
    for game in args.game or GAMES:
        print(f"| {game} |", " | ".join(cell(game, pair, args.games, args.time_ms) for pair in PAIRS), "|", flush=True)


if __name__ == "__main__":
    main()
