"""Fits the shares of the searches for a first solution to runs of each search alone.

docs/internals/benchmarks.md has the method.
"""

import argparse
import hashlib
import itertools
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import TOP, count_boxes, whole_lines

MEMBERS = ["relay search", "packing", "window search"]
# Only the ratios matter, so the relay's share is fixed.
CANDIDATES = [[150], *[[10, 20, 40, 80, 150, 300, 600, 1200]] * 2]
# The fewest boxes of each class of levels.
BOXES = [10, 16, 31, 61, 121]
# Nobody waits for a quicker run, so it counts as this many seconds.
INSTANT = 0.02


def choose_levels(binary, paths, every, scratch):
    """The file, the number and the boxes of every Nth level that has enough boxes."""
    for at, path in enumerate(paths):
        boxes = count_boxes(binary.resolve(), path.resolve())
        if numbers := [number for number in boxes if boxes[number] >= BOXES[0]][::every]:
            # Reading a whole collection would take longer than most runs.
            sample = Path(scratch, f"{at}.xsb")
            command = [binary, "convert", path, "-l", ",".join(map(str, numbers)), "-o", sample]
            subprocess.run(command, check=True, capture_output=True)
            yield from ((sample, place, boxes[it]) for place, it in enumerate(numbers, 1))


def run_alone(binary, level, member, seconds):
    """The member's present share, which is 0 if it does not suit the level, and its time."""
    file, number, _ = level
    command = [binary, file, "-l", str(number), "-T", str(seconds), "-1", "-j", "1", "-d", "sevt"]
    environment = os.environ | {"SOKOSOLVE_MEMBERS": member}
    log = subprocess.run(command, env=environment, capture_output=True, text=True).stdout
    share = re.search(rf"the shares are: ({member} (\d+))?$", log, re.M)
    if not share:
        sys.exit(f"{command} did not run {member} alone. Is that a tuning build?")
    found = re.search(r"\[ *([\d.]+) s\] found a solution", log)
    return int(share[2] or 0), float(found[1]) if found else math.inf


def record(options, store):
    """Adds a line for each level that the store lacks: its boxes, the shares and the times."""
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:

        def measure(level):
            runs = [run_alone(options.binary, level, it, options.seconds) for it in MEMBERS]
            return [level[2], *zip(*runs, strict=True)]

        levels = choose_levels(options.binary, options.files, options.every, scratch)
        for line in pool.map(measure, itertools.islice(levels, len(whole_lines(store)), None)):
            with store.open("a") as file:
                print(json.dumps(line), file=file)


def cost(level, shares, limit):
    """The logarithm of the members' time in turns. A miss counts as twice the limit."""
    _, present, times = level
    runs = [(share, time) for share, time, own in zip(shares, times, present, strict=True) if own]
    total = sum(share for share, _ in runs)
    time = min((time * total / share for share, time in runs), default=math.inf)
    return math.log(max(time, INSTANT) if time <= limit else 2 * limit)


def fit(levels, limit):
    candidates = itertools.product(*CANDIDATES)
    return min(candidates, key=lambda shares: sum(cost(it, shares, limit) for it in levels))


def report(levels, limit):
    classes = defaultdict(list)
    for level in levels:
        boxes, (_, packing, _), _ = level
        classes[packing, max(it for it in BOXES if it <= boxes)].append(level)
    print(f"| Packing's share | Boxes from | Levels | Fitted: {', '.join(MEMBERS)} | Time |")
    print("|---" * 5 + "|")
    for (packing, boxes), own in sorted(classes.items()):
        # Each half is judged by the shares that suit the other half.
        halves = [own[::2], own[1::2]]
        changes = [
            cost(level, shares, limit) - cost(level, level[1], limit)
            for half, shares in zip(halves, (fit(it, limit) for it in halves[::-1]), strict=True)
            for level in half
        ]
        ratio = math.exp(statistics.mean(changes))
        print(f"| {packing} | {boxes} | {len(own)} | {fit(own, limit)} | {ratio:.2f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--binary", type=Path, default=TOP / "target/tuning/sokosolve")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth level")
    parser.add_argument("--seconds", type=float, default=1.0, help="the limit of each run")
    parser.add_argument("--jobs", type=int, default=1, help="how many runs go on at once")
    options = parser.parse_args()
    digest = hashlib.sha256(options.binary.read_bytes() + repr(options).encode()).hexdigest()
    store = TOP / f"target/shares-{digest[:12]}.jsonl"
    record(options, store)
    report(list(map(json.loads, whole_lines(store))), options.seconds)


if __name__ == "__main__":
    main()
