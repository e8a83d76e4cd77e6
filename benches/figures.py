"""Measures the figures of docs/figures.md. docs/internals/benchmarks.md has the method."""

import argparse
import contextlib
import hashlib
import json
import math
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
# Solutions are replayed by the program, and would make the store large.
KEPT_FIELDS = [
    "level",
    "status",
    "boxes",
    "moves",
    "pushes",
    "proven",
    "lower_bound",
    "review_seconds",
]
ORIENTATIONS = [
    f"{mirror} --rotate {degrees}" for mirror in ("", "--mirror") for degrees in (0, 90, 180, 270)
]
FIRST = "-1 -j 1 -T 60 --memory 4G"
PUSHES = "--metric pushes -j 1 -T 30 --memory 6G"


@dataclass
class Run:
    """What one process printed and used."""

    cpu: float
    wall: float
    peak_mib: float
    results: list[dict]
    lines: int
    certificate: dict | None = None

    @property
    def is_solved(self):
        return self.results[0]["status"] == "solved"


def watch_memory(pid, has_ended, peaks):
    """Notes the peak resident KiB of a process, until it ends."""
    with contextlib.suppress(OSError):
        while not has_ended.wait(0.05):
            status = Path(f"/proc/{pid}/status").read_text()
            peaks.extend(map(int, re.findall(r"VmHWM:\s*(\d+)", status)))


def spawn(command, directory, most_results=10_000):
    """Runs a process that prints lines of JSON, and measures it."""
    with tempfile.TemporaryFile() as printed, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=directory, stdout=printed, stderr=errors)
        has_ended, peaks = threading.Event(), [0]
        threading.Thread(
            target=watch_memory, args=(child.pid, has_ended, peaks), daemon=True
        ).start()
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        has_ended.set()
        child.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        results, lines = [], 0
        for lines, result in enumerate(map(json.loads, printed), 1):
            if result.get("status") in ("error", "invalid", "rejected"):
                sys.exit(f"{command} gave {result}")
            if lines <= most_results:
                results.append({key: result[key] for key in KEPT_FIELDS if key in result})
        if child.returncode < 0 or child.returncode == 130 or not results:
            errors.seek(0)
            sys.exit(f"{command} ended with {child.returncode}: {errors.read().decode()}")
    # The system counts a child's peak from this script's own. A lower one shows only in samples.
    is_exact = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mib = (usage.ru_maxrss if is_exact else peaks[-1]) / 1024
    return Run(usage.ru_utime + usage.ru_stime, wall, peak_mib, results, lines)


def whole_lines(store):
    """The lines of a file of results. Part of a line, which a stopped run may leave, is cut off."""
    store.parent.mkdir(parents=True, exist_ok=True)
    store.touch()
    text = store.read_text()
    whole = text[: text.rfind("\n") + 1]
    os.truncate(store, len(whole))
    return whole.splitlines()


class Bench:
    """Runs each measurement once for each binary, and keeps it in a file."""

    def __init__(self, options):
        self.options = options
        self.binaries = [path.resolve() for path in (options.binary, options.against) if path]
        self.hashes = [hashlib.sha256(it.read_bytes()).hexdigest()[:12] for it in self.binaries]
        self.known = {key: Run(**run) for key, run in map(json.loads, whole_lines(options.store))}

    def path(self, name):
        return self.options.shared.resolve() / name

    def levels(self, *names):
        """The file and the number of each chosen level."""
        every = self.options.every
        counts = [(name, count_levels(self.binaries[0], self.path(name))) for name in names]
        return [(name, at) for name, count in counts for at in range(every, count + 1, every)]

    def run(self, levels, arguments, convert="", copies=1):
        """One process of each binary on some levels, which are first written to a file."""
        chosen = {}
        for name, number in levels:
            chosen.setdefault(name, []).append(str(number))
        digest = hashlib.sha256(repr(levels).encode()).hexdigest()[:12]
        what = f"{' '.join(levels[0][0].split('/')[1:])} {levels[0][1]} {digest}"
        keys = [f"{it} {what} x{copies} {convert} | {arguments}" for it in self.hashes]
        if any(key not in self.known for key in keys):
            with tempfile.TemporaryDirectory() as scratch:
                files = [f"{at}.xsb" for at in range(len(chosen))]
                for file, (name, numbers) in zip(files, chosen.items(), strict=True):
                    command = [self.binaries[0], "convert", self.path(name), "-o", file]
                    command += ["-l", ",".join(numbers), *convert.split()]
                    subprocess.run(command, cwd=scratch, check=True, capture_output=True)
                    written = Path(scratch, file)
                    written.write_bytes((written.read_bytes() + b"\n") * copies)
                for key, binary in zip(keys, self.binaries, strict=True):
                    if key not in self.known:
                        self.keep(key, measure(binary, arguments.split(), files, scratch))
        return [self.known[key] for key in keys]

    def keep(self, key, run):
        self.known[key] = run
        with self.options.store.open("a") as store:
            print(json.dumps([key, vars(run)]), file=store)
        print(f"{key}: {run.cpu:.3f} s", file=sys.stderr)

    def each(self, levels, arguments):
        """A process for each level. Gives for each binary the runs by level."""
        runs = {level: self.run([level], arguments) for level in levels}
        return [{level: runs[level][at] for level in levels} for at in range(len(self.binaries))]

    def row(self, title, figure, columns):
        """Prints a figure for each binary. Two numbers also get their ratio."""
        values = [figure(column) for column in columns]
        cells = [f"{it:,.3f}" if isinstance(it, float) else str(it) for it in values]
        if len(values) == 2 and not isinstance(values[0], str) and values[1]:
            cells.append(f"{values[0] / values[1]:.3f}")
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


@cache
def describe(binary, path):
    return spawn([binary, "analyze", path, "--brief", "--json"], TOP, most_results=math.inf)


def count_levels(binary, path):
    return describe(binary, path).lines


@cache
def count_boxes(binary, path):
    """The boxes of each level, by its number."""
    return {it["level"]: it["boxes"] for it in describe(binary, path).results}


def measure(binary, arguments, files, scratch):
    proof = Path(scratch, "proof")
    proof.unlink(missing_ok=True)
    run = spawn([binary, *arguments, "--json", *files], scratch)
    if proof.exists():
        check = spawn([binary, "verify", *files, "--certificate", proof, "--json"], scratch)
        run.certificate = {"bound": check.results[0]["lower_bound"], "bytes": proof.stat().st_size}
    return run


def total(field, runs):
    return sum(getattr(run, field) for run in runs.values())


def count(field, runs):
    return sum(run.results[0][field] or 0 for run in runs.values())


def names(levels):
    return ", ".join(f"{Path(name).stem} {number}" for name, number in levels) or "none"


def is_proven(run, how="both"):
    return run.results[0]["proven"] == how


XSOKOBAN = "levels/suite/XSokoban_90.xsb"
MICROBAN = "levels/suite/Microban_155.xsb"
BOXOBAN = [f"levels/boxoban/hard-00{at}.txt" for at in range(4)]


def suite_levels(bench):
    files = sorted(bench.path("levels/suite").iterdir())
    return bench.levels(*(f"levels/suite/{file.name}" for file in files))


def orientations(bench):
    """XSokoban, Microban and Boxoban, each summed over its eight orientations"""
    for title, files, arguments in [
        ("XSokoban", [XSOKOBAN], "-1 -T 30"),
        ("Microban", [MICROBAN], "-T 10"),
        ("Boxoban hard", BOXOBAN, "-m"),
    ]:
        levels, options = bench.levels(*files), f"{arguments} -j 1 --memory 2G"
        columns = list(zip(*(bench.run(levels, options, it) for it in ORIENTATIONS), strict=True))
        title = f"{title}, `{arguments}`"
        bench.row(f"{title}: CPU s", lambda runs: sum(run.cpu for run in runs), columns)
        bench.row("In each", lambda runs: " ".join(f"{run.cpu:.1f}" for run in runs), columns)
        results = [[it for run in runs for it in run.results] for runs in columns]
        bench.row("Solved", lambda its: sum(it["status"] == "solved" for it in its), results)
        bench.row("Proven", lambda its: sum(it["proven"] == "both" for it in its), results)


def suite(bench):
    """A first solution on the suite"""
    levels = suite_levels(bench)
    longest = bench.options.suite_seconds
    columns = bench.each(levels, FIRST.replace("-T 60", f"-T {longest}"))
    for limit in (it for it in (1, 10, 60) if it <= longest):
        bench.row(
            f"Solved in {limit} s, of {len(levels)}",
            lambda runs, limit=limit: sum(it.is_solved and it.wall < limit for it in runs.values()),
            columns,
        )
    bench.row("Unsolved", lambda runs: names(it for it in runs if not runs[it].is_solved), columns)
    bench.row(
        "Median CPU s", lambda runs: statistics.median(it.cpu for it in runs.values()), columns
    )


def first(bench):
    """A first solution on XSokoban and on the checking set"""
    columns = bench.each(bench.levels(XSOKOBAN), FIRST)
    bench.row("XSokoban: solved", lambda runs: sum(it.is_solved for it in runs.values()), columns)
    bench.row("CPU s", lambda runs: total("cpu", runs), columns)
    bench.row("Peak MiB", lambda runs: max(it.peak_mib for it in runs.values()), columns)
    levels = bench.levels("levels/practice/check.xsb")
    bench.row(
        f"The checking set at `-T 10`: unsolved, of {len(levels)}",
        lambda runs: sum(not it.is_solved for it in runs.values()),
        bench.each(levels, "-1 -j 1 -T 10 --memory 4G"),
    )


def large(bench):
    """A first solution on large levels, by their boxes, and on rooms that a corridor joins"""
    name = "levels/practice/large.xsb"
    boxes = count_boxes(bench.binaries[0], bench.path(name))
    levels = bench.levels(name)
    columns = bench.each(levels, "-1 -j 1 -T 10 --memory 4G")
    for least, most in [(31, 50), (51, 100), (101, 200), (201, 2000), (31, 2000)]:
        chosen = [level for level in levels if least <= boxes[level[1]] <= most]
        bench.row(
            f"{least} to {most} boxes: solved, of {len(chosen)}",
            lambda runs, chosen=chosen: sum(runs[level].is_solved for level in chosen),
            columns,
        )
    name = "levels/practice/rooms.xsb"
    levels = [(name, at + 1) for at in range(count_levels(bench.binaries[0], bench.path(name)))]
    columns = bench.each(levels, "-1 -j 1 -T 10 --memory 4G")
    bench.row("Rooms: solved", lambda runs: sum(it.is_solved for it in runs.values()), columns)
    bench.row("CPU s of the slowest", lambda runs: max(it.cpu for it in runs.values()), columns)


def threads(bench):
    """Two threads, on the first solutions and the proofs that take one thread over 10 s"""
    for title, levels, arguments, has_ended in [
        ("First solutions", suite_levels(bench), FIRST, lambda run: run.is_solved),
        ("Proofs", bench.levels(XSOKOBAN), PUSHES, lambda run: is_proven(run, "primary")),
    ]:
        ours = bench.each(levels, arguments)[0]
        slow = [level for level, run in ours.items() if has_ended(run) and run.wall > 10]
        for jobs in ("-j 1", "-j 2"):
            columns = bench.each(slow, arguments.replace("-j 1", jobs))
            title_of_row = f"{title}, {len(slow)} levels, `{jobs}`: seconds by the clock"
            bench.row(title_of_row, lambda runs: total("wall", runs), columns)


def microban(bench):
    """Proofs on Microban"""
    for arguments in ("-T 10", "-m -T 10", "-A -T 10", "-A -m -T 10"):
        columns = bench.each(bench.levels(MICROBAN), f"{arguments} -j 1 --memory 2G")
        bench.row(
            f"`{arguments}`: proven", lambda runs: sum(map(is_proven, runs.values())), columns
        )
        bench.row("CPU s", lambda runs: total("cpu", runs), columns)
        bench.row("CPU s of the slowest", lambda runs: max(it.cpu for it in runs.values()), columns)


def move_proofs(bench):
    """Proofs of moves, on every eighth level of each file of the suite"""
    levels = [(name, number) for name, number in suite_levels(bench) if number % 8 == 0]
    columns = bench.each(levels, "-A -m -j 1 -T 5 --memory 4G")
    common = [it for it in levels if all(is_proven(runs[it]) for runs in columns)]
    bench.row(f"Proven, of {len(levels)}", lambda runs: sum(map(is_proven, runs.values())), columns)
    title = f"CPU s on the {len(common)} that all prove"
    bench.row(title, lambda runs: sum(runs[it].cpu for it in common), columns)


def bounds(bench):
    """The bounds on pushes on XSokoban, and the pushes of its solutions"""

    def cell(run):
        bound, pushes = run.results[0]["lower_bound"], run.results[0]["pushes"]
        return f"**{pushes}**" if bound == pushes else f"{bound}\N{EN DASH}{pushes or ''}"

    columns = bench.each(bench.levels(XSOKOBAN), PUSHES)
    bench.row("Proven", lambda runs: sum(is_proven(it, "primary") for it in runs.values()), columns)
    bench.row("Pushes", lambda runs: count("pushes", runs), columns)
    for runs in columns:
        print(f"\n| Levels | {' | '.join(f'+{at}' for at in range(1, 11))} |\n{'|---' * 11}|")
        cells = {number: cell(run) for (_, number), run in runs.items()}
        for ten in range(0, 90, 10):
            print(f"| {ten} | {' | '.join(cells.get(ten + at, '') for at in range(1, 11))} |")


def long_proofs(bench):
    """Proofs of pushes on XSokoban, with five minutes on two threads"""
    columns = bench.each(bench.levels(XSOKOBAN), "--metric pushes -j 2 -T 5m --memory 16G")

    def gaps(runs):
        return ", ".join(
            f"{number}: {run.results[0]['lower_bound']}\N{EN DASH}{run.results[0]['pushes']}"
            for (_, number), run in runs.items()
            if not is_proven(run, "primary")
        )

    proven = [[it for it in runs.values() if is_proven(it, "primary")] for runs in columns]
    bench.row("Proven", len, proven)
    bench.row("Seconds by the clock for those", lambda runs: sum(it.wall for it in runs), proven)
    bench.row("Peak MiB", lambda runs: max(it.peak_mib for it in runs.values()), columns)
    bench.row("Open", gaps, columns)


def records(bench):
    """The moves of solutions to the even levels of records.sok, beside people's records"""
    compare_with_records(bench, step=2, seconds=10)


def long_records(bench):
    """The same with a minute, on every fourth of those levels"""
    compare_with_records(bench, step=8, seconds=60)


def compare_with_records(bench, step, seconds):
    name = "levels/practice/records.sok"
    known = [int(it) for it in re.findall(r"^Record: (\d+)", bench.path(name).read_text(), re.M)]
    levels = [(name, at) for at in range(step, len(known) + 1, step)][:: bench.options.every]
    columns = [
        {at: run.results[0]["moves"] for (_, at), run in runs.items() if run.is_solved}
        for runs in bench.each(levels, f"-m -j 1 -T {seconds} --memory 4G")
    ]

    def excess(found, numbers):
        return 100 * (sum(found[at] for at in numbers) / sum(known[at - 1] for at in numbers) - 1)

    def median(found, unsolved):
        return statistics.median([excess(found, [at]) for at in found] + [math.inf] * unsolved)

    def beaten(found):
        better = [at for at in found if found[at] < known[at - 1]]
        return ", ".join(f"{at}: {found[at]} for {known[at - 1]}" for at in better) or "none"

    both = [at for at in columns[0] if all(at in found for found in columns)]
    bench.row(f"Solved, of {len(levels)}", len, columns)
    bench.row("Median % over, of all", lambda it: median(it, len(levels) - len(it)), columns)
    bench.row("Median % over, of those solved", lambda it: median(it, 0), columns)
    bench.row(f"% over in total, on {len(both)}", lambda it: excess(it, both), columns)
    bench.row("Matched", lambda it: sum(it[at] <= known[at - 1] for at in it), columns)
    bench.row("Beaten", beaten, columns)


def certificates(bench):
    """Certified optima, and the sizes of their certificates"""
    arguments = "--metric pushes -j 1 --memory 2G --max-nodes 1000000 --certificate proof"
    for name in (XSOKOBAN, MICROBAN):
        sizes = [
            [
                run.certificate["bytes"]
                for run in runs.values()
                if run.certificate and run.certificate["bound"] == run.results[0]["pushes"]
            ]
            for runs in bench.each(bench.levels(name), arguments)
        ]
        bench.row(f"{Path(name).stem}: certified", len, sizes)
        bench.row("Median bytes", lambda its: statistics.median_low(its or [0]), sizes)
        bench.row("Most bytes", lambda its: max(its, default=0), sizes)


def reviews(bench):
    """Reviews of Microban"""
    bench.row(
        "Median `review_seconds`",
        lambda run: statistics.median(it["review_seconds"] for it in run.results),
        bench.run(bench.levels(MICROBAN), "review -j 1 -T 2"),
    )


def batches(bench):
    """Labelling and reading Boxoban, in one process"""
    levels = bench.levels(*BOXOBAN)
    for jobs in ("-j 1", "-j 2"):
        runs = bench.run(levels, f"-m {jobs}")
        bench.row(f"Label {len(levels)} levels, `-m {jobs}`: seconds", lambda it: it.wall, runs)
    for copies in (26, 260):
        runs = bench.run(levels, "analyze --brief", copies=copies)
        bench.row(f"Read and check {runs[0].lines} levels: seconds", lambda it: it.wall, runs)
        bench.row("Peak MiB", lambda it: it.peak_mib, runs)


def relay(*command):
    """Runs another program that prints its own figures."""
    sys.stdout.flush()
    subprocess.run(command, cwd=TOP, check=True)


def python(bench):
    """Positions, through the installed Python package"""
    files = map(bench.path, (BOXOBAN[0], XSOKOBAN, "expected/solutions.tsv"))
    relay(sys.executable, "benches/positions.py", *files, "--rollouts", "100")


def difficulty(_):
    """The fit of the difficulty, from the source at hand"""
    relay("cargo", "test", "--lib", "review::fit", "--", "--include-ignored", "--nocapture")


def ranker(bench):
    """The loss of a ranker that is trained as the built-in one was"""
    collections = [bench.path(f"levels/practice/{name}.sok.gz") for name in ("solved", "pool")]
    build = ("--release", "--features", "tuning", "--example", "train_ranker")
    with tempfile.TemporaryDirectory() as scratch:
        options = ("--rounds", "1", "--steps", scratch)
        relay("cargo", "run", *build, "--", *collections, Path(scratch, "weights.bin"), *options)


def peers(bench):
    """Festival on XSokoban, and martin-t/sokoban-solver on Microban"""
    options = bench.options
    harness = ["cargo", "bench", "--profile", "dev", "--bench", "levels", "--"]
    harness += ["--binary", bench.binaries[0], "--every", str(options.every)]
    for kind, peer, name, limit, ours, theirs in [
        ("festival", options.festival, XSOKOBAN, "60", "-1", ""),
        ("martin-t", options.martin_t, MICROBAN, "10", "-A", "-P"),
        ("martin-t", options.martin_t, MICROBAN, "10", "-A -m", "-M"),
    ]:
        if peer:
            arguments = ("--args", ours, "--peer", kind, peer.resolve(), "--peer-args", theirs)
            relay(*harness, bench.path(name), "-T", limit, *arguments)


USUAL = [
    orientations,
    first,
    large,
    microban,
    move_proofs,
    batches,
    reviews,
    certificates,
    bounds,
    long_proofs,
    records,
    long_records,
    suite,
    threads,
]
SECTIONS = {it.__name__: it for it in [*USUAL, python, difficulty, ranker, peers]}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION")
    parser.add_argument("--list", action="store_true", help="name the sections")
    parser.add_argument("--binary", type=Path, default=TOP / "target/release/sokosolve")
    parser.add_argument("--against", type=Path, metavar="BINARY", help="a second build")
    parser.add_argument("--shared", type=Path, default=TOP.parent / "shared")
    parser.add_argument("--store", type=Path, default=TOP / "target/figures.jsonl")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth level")
    parser.add_argument("--suite-seconds", type=int, default=60, choices=(1, 10, 60))
    parser.add_argument("--festival", type=Path, metavar="PATH")
    parser.add_argument("--martin-t", type=Path, metavar="PATH")
    options = parser.parse_args()
    if options.list:
        print("\n".join(f"{name:13} {section.__doc__}" for name, section in SECTIONS.items()))
        return
    for name in set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section named {name}; --list names them")
    bench = Bench(options)
    for section in [SECTIONS[name] for name in options.sections] or USUAL:
        print(f"\n## {section.__doc__}\n")
        if section in USUAL:
            heads = [*bench.hashes, "Ratio"] if options.against else bench.hashes
            print(f"| Build | {' | '.join(heads)} |\n{'|---' * (1 + len(heads))}|")
        section(bench)


if __name__ == "__main__":
    main()
