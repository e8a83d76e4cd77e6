"""Times questions about positions, through the installed package and its command.

python benches/positions.py BOXOBAN_FILE XSOKOBAN_FILE SOLUTIONS_TSV

The table of solutions has the columns of ../shared/expected/solutions.tsv.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path

import sokosolve

OFFSETS = {"l": (-1, 0), "u": (0, -1), "r": (1, 0), "d": (0, 1)}
ROLLOUT_STEPS = 120


def step(board, letter):
    """The board after a step, or None if it is illegal."""
    rows = [list(row) for row in board.splitlines()]
    y, x = next((y, row.index(it)) for y, row in enumerate(rows) for it in "@+" if it in row)
    dx, dy = OFFSETS[letter]
    ahead = rows[y + dy][x + dx]
    if ahead in "$*":
        beyond = rows[y + 2 * dy][x + 2 * dx]
        if beyond not in " .":
            return None
        rows[y + 2 * dy][x + 2 * dx] = "$" if beyond == " " else "*"
    elif ahead == "#":
        return None
    rows[y][x] = " " if rows[y][x] == "@" else "."
    rows[y + dy][x + dx] = "@" if ahead in " $" else "+"
    return "\n".join(map("".join, rows))


def walk(board, letters):
    """The boards before each of some steps. An illegal one changes nothing."""
    for letter in letters:
        yield board
        board = step(board, letter) or board


def round_trips(levels):
    command = [sys.executable, "-m", "sokosolve", "query"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        for metric in ("pushes-moves", "moves-pushes"):
            times = []
            for level in levels:
                start = time.perf_counter()
                request = json.dumps({"level": level.text, "metric": metric})
                server.stdin.write(request.encode() + b"\n")
                server.stdin.flush()
                answer = json.loads(server.stdout.readline())
                times.append(time.perf_counter() - start)
                assert answer["proven"] == "both"
            median = 1000 * statistics.median(times)
            print(f"solve by {metric}, round trip by the clock: median {median:.2f} ms")


def rollouts(levels, metric):
    generator = random.Random(1)
    states = [
        board
        for level in levels
        for board in walk(level.text, generator.choices("lurd", k=ROLLOUT_STEPS))
    ]
    successors = [[step(board, letter) for letter in OFFSETS] for board in states]

    oracle, start = sokosolve.Oracle(metric=metric), time.process_time()
    answers = [oracle.distances(board) for board in states]
    asking, start = time.process_time() - start, time.process_time()
    fresh = [[it and sokosolve.solve(it, metric=metric) for it in four] for four in successors]
    solving = time.process_time() - start

    for answer, four in zip(answers, fresh, strict=True):
        found = [answer.steps[letter].distance for letter in OFFSETS]
        assert found == [result and getattr(result, metric) for result in four]
    alive = sum(answer.status == "solved" for answer in answers) / len(states)
    print(
        f"distances by {metric}: {len(states)} states, {alive:.0%} alive, "
        f"{len(states) / asking:.0f} a CPU second, {solving / asking:.1f} times as fast as solving"
    )


def quick_checks(path, solutions):
    levels, times = sokosolve.read(path), []
    with open(solutions, newline="") as table:
        rows = [row for row in csv.reader(table, delimiter="\t") if row[0] == path.name]
    for row in rows:
        level, oracle = levels[int(row[1]) - 1], sokosolve.Oracle()
        letters = sokosolve.verify(level, row[4]).solution
        for board, letter in zip(walk(level.text, letters.lower()), " " + letters, strict=False):
            if letter.isupper():
                start = time.process_time()
                status = oracle.check(board, quick=True).status
                times.append(time.process_time() - start)
                assert status != "dead"
    median, worst = 1000 * statistics.median(times), 1000 * max(times)
    print(
        f"quick check after {len(times)} pushes of {len(rows)} solutions, CPU: "
        f"median {median:.3f} ms, worst {worst:.2f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("boxoban", "xsokoban", "solutions"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--rollouts", type=int, default=200)
    arguments = parser.parse_args()
    levels = sokosolve.read(arguments.boxoban)
    round_trips(levels)
    for metric in ("moves", "pushes"):
        rollouts(levels[: arguments.rollouts], metric)
    quick_checks(arguments.xsokoban, arguments.solutions)


if __name__ == "__main__":
    main()
