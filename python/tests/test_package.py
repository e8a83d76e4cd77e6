"""Tests of the installed package."""

import dataclasses
import json
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import sokosolve

TOP = Path(__file__).parents[2]
STARTER = TOP / "levels/starter.xsb"
# Its optimum is far beyond any search that a test could wait for.
HARD = TOP / "tests/released/files/hard.xsb"
COMMAND = Path(sys.executable).with_name("sokosolve")
ROOM = "#######\n#     #\n#@$  .#\n#     #\n#######\n"
NUMBERS = np.array([["# .*$@+".index(tile) for tile in row] for row in ROOM.splitlines()], np.uint8)


def run(*arguments, text=""):
    return subprocess.run([COMMAND, *arguments], input=text, text=True, capture_output=True)


def test_it_is_installed_with_its_types():
    package = Path(sokosolve.__file__).parent
    assert TOP not in package.parents
    assert (package / "py.typed").exists() and (package / "_native.pyi").exists()


def test_the_command_has_its_version_and_exit_codes():
    assert run("--version").stdout == f"sokosolve {sokosolve.__version__}\n"
    assert [run(text=text).returncode for text in (ROOM, "#####\n#$@.#\n#####", "")] == [0, 1, 2]


@pytest.mark.parametrize(
    ("arguments", "ask"),
    [
        (["--metric", "moves"], lambda: sokosolve.solve(ROOM, metric="moves", time_limit=60)),
        (["hint", "--after", "urD"], lambda: sokosolve.Oracle().hint(ROOM, "urD")),
        (["verify", "--solution", "RuD"], lambda: sokosolve.verify(ROOM, "RuD")),
        (["optimize", "--solution", "udRRR"], lambda: sokosolve.optimize(ROOM, "udRRR")),
        (
            ["optimize", "--solution", "RRR", "--then", "box-lines"],
            lambda: sokosolve.optimize(ROOM, "RRR", then=["box-lines"]),
        ),
        (["analyze", "-v"], lambda: sokosolve.analyze(ROOM)),
        (["review", "--solution", "udRRR"], lambda: sokosolve.review(ROOM, "udRRR")),
        (
            ["route", "--box", "2,2", "--to", "3,1"],
            lambda: sokosolve.route(ROOM, box=(2, 2), to=np.array([3, 1])),
        ),
        (["route", "--after", "R"], lambda: sokosolve.route(ROOM, after="R")),
    ],
)
def test_attributes_are_the_fields_of_the_commands_json(arguments, ask):
    printed = json.loads(run(*arguments, "--json", text=ROOM).stdout)
    result = ask()
    fields = dataclasses.asdict(result)
    assert printed.keys() <= fields.keys()
    for point in printed.get("history", []) + (fields.get("history") or []):
        del point["seconds"]
    for name in printed.keys() - {"seconds", "review_seconds", "nodes"}:
        assert fields[name] == printed[name], name
    assert pickle.loads(pickle.dumps(result)) == result


@pytest.mark.parametrize(
    "level",
    [
        ROOM.splitlines(),
        NUMBERS,
        NUMBERS.astype(float),
        NUMBERS.tolist(),
        list(NUMBERS),
        np.array([list(row) for row in ROOM.splitlines()]),
        sokosolve.board(6 - NUMBERS, tiles="+@$*. #"),
    ],
)
def test_a_level_may_be_rows_or_an_array(level):
    assert sokosolve.solve(level).solution == "RRR"


def test_the_fixed_array_shows_a_goal_under_the_player():
    state = np.array([[0] * 6, [0, 5, 4, 1, 1, 0], [0, 1, 1, 1, 1, 0], [0] * 6])
    fixed = np.minimum(state, 1)
    fixed[1, 1] = 2
    with pytest.raises(ValueError, match=r"board\(state, fixed\)"):
        sokosolve.solve(state)
    assert sokosolve.solve(sokosolve.board(state, fixed)).solution == "drruL"


def test_the_fixed_array_of_jumanji_has_the_walls():
    fixed = np.array([[1] * 6, [1, 2, 0, 0, 0, 1], [1, 0, 0, 0, 0, 1], [1] * 6], np.uint8)
    variable = np.zeros_like(fixed)
    variable[1, 1:3] = 3, 4
    for tiles in ("jumanji", " #.@$"):
        assert sokosolve.board(variable, fixed, tiles=tiles) == "######\n#+$  #\n#    #\n######\n"


def test_the_defaults_are_those_of_the_process(monkeypatch):
    sessions = []
    real = sokosolve._native.Session
    monkeypatch.setattr(sokosolve._native, "Session", lambda *it: sessions.append(it) or real(*it))
    sokosolve.solve(ROOM)
    assert sessions == [(1, sokosolve._native.default_memory(), None)]
    monkeypatch.setattr(sokosolve._solving, "default_threads", lambda: 3)
    pools = []
    pool = sokosolve._solving.ThreadPoolExecutor
    monkeypatch.setattr(
        sokosolve._solving, "ThreadPoolExecutor", lambda n: pools.append(n) or pool(n)
    )
    sokosolve.solve_many([ROOM])
    assert pools == [3]


def test_on_windows_the_command_takes_its_arguments_with_wildcards_expanded(monkeypatch):
    from sokosolve.__main__ import _arguments

    monkeypatch.setattr(sys, "argv", ["sokosolve", "*.xsb", "-1"])
    monkeypatch.setattr(sys, "orig_argv", ["python", "-m", "sokosolve", "*.xsb", "-1"])
    expanded = ["python", "-m", "sokosolve", "a.xsb", "b.xsb", "-1"]
    monkeypatch.setattr(sokosolve._native, "command_line", lambda: expanded)
    monkeypatch.setattr(sys, "platform", "linux")
    assert _arguments() == ["*.xsb", "-1"]
    monkeypatch.setattr(sys, "platform", "win32")
    assert _arguments() == ["a.xsb", "b.xsb", "-1"]
    # A caller of main() has set the arguments itself.
    monkeypatch.setattr(sys, "argv", ["sokosolve", "c.xsb"])
    assert _arguments() == ["c.xsb"]


def test_stored_solutions_are_optimized_and_reviewed():
    level = sokosolve.Level(ROOM, "Room", saved_games=("R", "udRRR"))
    better, review = sokosolve.optimize(level), sokosolve.review(level)
    assert (better.title, better.given_moves, better.solution) == ("Room", 5, "RRR")
    assert better.history[0] == sokosolve.Milestone(seconds=0, moves=5, pushes=3)
    assert (better.history[-1].moves, sokosolve.solve(level).history) == (3, None)
    assert (review.intended, review.shortcut.solution, review.unique) == ("udRRR", "RRR", True)


def test_a_level_draws_itself_in_a_notebook():
    level = sokosolve.Level(ROOM, "A & B")
    assert level._repr_svg_() == sokosolve.render(level)._repr_svg_()
    assert ElementTree.fromstring(level._repr_svg_())[0].text == "A & B"
    assert "2 moves, 2 pushes" in sokosolve.render(NUMBERS, "RR")
    assert sokosolve.Level("#@#")._repr_svg_() is None


@pytest.mark.parametrize("name", ["a.sok", "a.json"])
def test_what_is_written_reads_back(tmp_path, name):
    labelled = "######\n#@$ .#\n# $ .#\n######\nboxorder: 1 2\ngoalorder: 2 1\n"
    levels = [sokosolve.Level(ROOM, "Один", saved_games=("rrr",)), NUMBERS, labelled]
    sokosolve.write(levels, tmp_path / name)
    first, second, third = sokosolve.read(tmp_path / name)
    assert (first.text, first.title, first.saved_games, second.text) == (
        ROOM,
        "Один",
        ("RRR",),
        ROOM,
    )
    assert sokosolve.analyze(third).labelled


def test_writing_loses_nothing_and_calls_only_a_solution_one(tmp_path):
    path, old = tmp_path / "a.sok", f"{ROOM}Author: Somebody\n"
    path.write_text(old)
    with pytest.raises(ValueError, match="level 2"):
        sokosolve.write([ROOM, "words"], path)
    with pytest.warns(UserWarning, match="a.sok.~1~"):
        sokosolve.write([sokosolve.Level(ROOM, saved_games=("R", "RRR"))], path)
    assert (tmp_path / "a.sok.~1~").read_text() == old
    assert "Snapshot\nR\n" in path.read_text() and path.read_text().count("Solution") == 1
    with pytest.warns(UserWarning, match="SLC cannot hold solutions"):
        sokosolve.write(sokosolve.read(path), tmp_path / "a.slc")
    with pytest.raises(FileNotFoundError):
        sokosolve.write([ROOM], tmp_path / "missing/a.sok")


def test_generated_levels_are_as_ordered():
    levels = sokosolve.generate(3, size=(7, 6), boxes=2, pushes=(4, None), seed=5)
    assert levels == sokosolve.generate(3, size="7x6", boxes="2", pushes="4-", seed=5, threads=1)
    for level, facts in zip(levels, map(sokosolve.analyze, levels), strict=True):
        assert (facts.width, facts.height, facts.boxes) == (7, 6, 2) and level.pushes >= 4
    assert [sokosolve.solve(level).pushes for level in levels] == [it.pushes for it in levels]
    others = sokosolve.generate(3, size="7x6", boxes=2, pushes="4-", seed=5, unlike=levels)
    assert len(others) == 3 and not {it.text for it in others} & {it.text for it in levels}
    [hexagons] = sokosolve.generate(tiling="hex", size=(12, 5), boxes=1, seed=1)
    assert sokosolve.verify(hexagons, hexagons.solution).status == "solves"
    assert pickle.loads(pickle.dumps(hexagons)) == hexagons
    with pytest.warns(UserWarning, match="of 50 levels were made"):
        assert len(sokosolve.generate(50, size="5x3", boxes=1, seed=1)) == 1


def test_a_refusal_has_a_code():
    with pytest.raises(sokosolve.InputError) as refusal:
        sokosolve.optimize(ROOM, "R")
    assert pickle.loads(pickle.dumps(refusal.value)).code == "incomplete-solution"
    results = sokosolve.solve_many(["#####\n#@$ #\n#####", "\ud800", NUMBERS + 3])
    assert [result.code for result in results] == ["too-few-goals", "no-level", "invalid-level"]


def test_collections_keep_their_places_games_grids_and_labels(tmp_path):
    path = tmp_path / "set.sok"
    labelled = "######\n#@$ .#\n# $ .#\n#    #\n######\nboxorder: 1 2\ngoalorder: 2 1\n"
    triangles = "#########\n#@ $ .  #\n#########\nGame: Trioban\n"
    path.write_text(f"One\n{ROOM}\nSolution\n3R\n\nTwo\n{labelled}\nThree\n{triangles}")
    levels = sokosolve.read(path)
    assert levels[0] == sokosolve.Level(ROOM, "One", str(path), 1, ("RRR",))
    results = sokosolve.solve_many(levels, threads=2)
    assert [(it.level, it.title) for it in results] == [(1, "One"), (2, "Two"), (3, "Three")]
    assert [it.status for it in results] == ["solved", "unsolvable", "solved"]
    assert len(sokosolve.Oracle().distances(levels[2]).steps) == 6
    assert sokosolve.parse("#####\n#&B.#\n#####", legend="web")[0].text == "#####\n#@$.#\n#####\n"


def test_many_levels_come_back_in_order_and_a_bad_one_stops_none():
    levels = sokosolve.read(STARTER)[:5]
    results = sokosolve.solve_many([*levels, "###\n#@#\n###", NUMBERS], metric="moves", threads=3)
    alone = [sokosolve.solve(level, metric="moves").solution for level in levels]
    assert [result.solution for result in results] == [*alone, None, "RRR"]
    assert results[5].status == "invalid" and "no box" in results[5].error
    assert sokosolve.solve_many([]) == []


def test_distances_agree_with_solving_each_successor():
    level, oracle = sokosolve.read(STARTER)[2], sokosolve.Oracle(metric="moves")
    solution = sokosolve.solve(level, metric="moves").solution
    for played in (solution[:length] for length in range(0, len(solution), 3)):
        distances = oracle.distances(level, played)
        assert solution[len(played)].lower() in distances.optimal
        for letter, step in distances.steps.items():
            if sokosolve.verify(level, played + letter).status == "illegal":
                assert step.status == "illegal"
            else:
                fresh = sokosolve.solve(level, after=played + letter, metric="moves")
                assert (step.status, step.distance) == (fresh.status, fresh.moves)


def test_moves_may_be_arrays_or_iterators_of_actions():
    oracle = sokosolve.Oracle(actions="envpool", environment=True)
    for actions in (np.array([2, 0, 3, 1]), list(np.array([2, 0, 3, 1])), iter([0, 3, 1]), "031"):
        check = oracle.check(ROOM, actions, explain=True)
        assert (check.status, check.lost_with, check.culprits) == ("dead", 3, [[2, 3]])


@pytest.mark.parametrize(
    ("call", "exception", "cause"),
    [
        (lambda: sokosolve.solve("#####\n#@$.#\n## ##"), ValueError, "gap at 2,2"),
        (lambda: sokosolve.solve(ROOM + "\n" + ROOM), ValueError, "2 levels"),
        (lambda: sokosolve.solve("\ud800"), ValueError, "level"),
        (lambda: sokosolve.solve(STARTER), TypeError, r"read\(\) reads a file"),
        (lambda: sokosolve.solve(NUMBERS + 3), ValueError, "cell at 1,2 is 8"),
        (lambda: sokosolve.solve(NUMBERS[0]), ValueError, "two dimensions"),
        (lambda: sokosolve.solve(np.zeros((4, 4, 3))), ValueError, "two dimensions"),
        (lambda: sokosolve.solve(ROOM, after="l"), ValueError, "step 1"),
        (lambda: sokosolve.solve(ROOM, metric="steps"), ValueError, "metric"),
        (lambda: sokosolve.solve(ROOM, time_limit=float("nan")), ValueError, "time_limit"),
        (lambda: sokosolve.solve(ROOM, threads=0), ValueError, "threads"),
        (lambda: sokosolve.solve_many([ROOM], metric="steps"), ValueError, "metric"),
        (lambda: sokosolve.solve_many(ROOM), TypeError, "list of levels"),
        (lambda: sokosolve.solve_many([ROOM, None]), TypeError, "not NoneType"),
        (lambda: sokosolve.verify(ROOM, b"RRR"), TypeError, "not bytes"),
        (lambda: sokosolve.board(NUMBERS, NUMBERS.T), ValueError, "shape"),
        (lambda: sokosolve.route(ROOM, box=(1, 1)), ValueError, "no box at 1,1"),
        (lambda: sokosolve.generate(size="5x5", boxes=30), ValueError, "too many"),
        (lambda: sokosolve.write(ROOM, "a.sok"), TypeError, "list of levels"),
        (lambda: sokosolve.read(TOP / "missing.sok"), FileNotFoundError, "missing.sok"),
        (lambda: sokosolve.read(TOP / "LICENSE"), ValueError, "LICENSE: no level found"),
        (lambda: sokosolve.parse(ROOM, legend="?"), ValueError, "legend"),
    ],
)
def test_bad_input_raises_a_clear_exception(call, exception, cause):
    with pytest.raises(exception, match=cause):
        call()


@pytest.mark.parametrize("how", ["solve", "threads", "solve_many", "distances"])
def test_ctrl_c_from_another_thread_ends_a_search(how):
    """The timer can send its signal only if the search has released the interpreter's lock."""
    level, oracle = sokosolve.read(HARD)[0], sokosolve.Oracle(metric="moves", time_limit=60)
    limits = {"metric": "moves", "time_limit": 60}
    search = {
        "solve": lambda: sokosolve.solve(level, **limits),
        "threads": lambda: sokosolve.solve(level, threads=2, **limits),
        "solve_many": lambda: sokosolve.solve_many([level] * 50, threads=2, **limits),
        "distances": lambda: oracle.distances(level),
    }[how]
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # A search that went on to its limit would meet this alarm first, which ends the process.
    signal.alarm(40)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            search()
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGINT, previous)
    assert oracle.distances(ROOM).distance == 3


def test_ctrl_c_ends_the_command_with_what_it_knows():
    arguments = [COMMAND, HARD, "-m", "-T", "60", "--json", "-d", "sevt"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # If the tests run as a script's background job, the command would inherit an ignored SIGINT.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen(arguments, text=True, **pipes)
    signal.signal(signal.SIGINT, previous)
    with process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        printed, errors = process.communicate()
    assert process.returncode == 130 and "Traceback" not in errors
    assert json.loads(printed)["status"] in ("interrupted", "solved")
