"""Pastes the code that `grundy pattern --emit` prints into programs, and tests its answers.

check_emitted.py GRUNDY LANGUAGE,... [NAME]...
"""

import csv
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import known
import structures
from edges import EDGES
from known import TABLES
from programs import PROGRAMS, Case, run

HERE = Path(__file__).parent
GAMES = known.GAMES | structures.GAMES
POINTS = 60
# A search ends when it has a law, so only a slow build uses more than the default.
EFFORT = os.environ.get("EFFORT", "1m")
# After a recurrence, it spends all the effort that is left on a quicker law.
RECURRENCES = {"xor-recurrence", "recurrence-out-of-reach"}


def spoilt(arg):
    if isinstance(arg, list):
        return [spoilt(arg[0]) if arg else -1, *arg[1:]]
    return arg + "é" if isinstance(arg, str) else -1


def outside(point):
    """The point with a negative number or a letter outside ASCII in its last argument."""
    return [*point[:-1], spoilt(point[-1])]


def as_argument(value):
    is_graph = isinstance(value, dict)
    return structures.adjacency(len(value["vertices"]), value["edges"]) if is_graph else value


def answers_of(law, draw):
    points = [draw() for _ in range(POINTS)]
    return [*((point, int(law(*point))) for point in points), (outside(points[0]), None)]


def data_file(path, law, points):
    with open(path, "w", newline="") as file:
        header = [*"abc"[: len(points[0])], "sg"]
        csv.writer(file).writerows([header, *([*point, law(*point)] for point in points)])
    return ["--data", path]


def case_of(grundy, name, folder):
    if name in TABLES:
        law, points, draw = TABLES[name]
        return Case(
            name, data_file(folder / f"{name}.csv", law, points), "sg", answers_of(law, draw)
        )
    if name in EDGES:
        source, function, answers = EDGES[name]
        if isinstance(source, tuple):
            return Case(name, data_file(folder / f"{name}.csv", *source), function, answers)
        game, *settings = source
        if game.startswith("Game("):
            (folder / f"{name}.ron").write_text(game, encoding="utf-8")
            game = folder / f"{name}.ron"
        return Case(name, [game, *settings], function, answers)
    function, law, draw = GAMES[name]
    table = [HERE / f"{name}.ron", "--show", "sg" if function == "sg" else "outcome"]
    for *point, entry in json.loads(run(grundy, "table", *table, "--format", "json"))["rows"]:
        value = entry if function == "sg" else entry == "P"
        assert law(*map(as_argument, point)) == value, f"{name}: the known law fails at {point}"
    return Case(name, table, function, answers_of(law, draw))


def faults_in(language, cases, codes, folder):
    """For each case that goes wrong, its name and the first such point."""
    faults = {}
    for case, point, wanted, answer in PROGRAMS[language](cases, codes, folder):
        if answer != wanted:
            fault = f"{case.function}{tuple(point)} is {answer} in {language}, not {wanted}"
            faults.setdefault(case.name, fault)
    return faults


def main(grundy, languages, *names):
    def emitted(case, language):
        search = ["--effort", "5s" if case.name in RECURRENCES else EFFORT, "--threads", "1"]
        command = "prove" if case.name.startswith("automaton") else "pattern"
        code = run(grundy, command, *case.table, "--emit", language, *search)
        assert f" {case.function}(" in code, f"{case.name}: no law for {case.function}"
        return code

    def check(language, searches):
        return faults_in(language, cases, [search.result() for search in searches], Path(folder))

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        cases = [case_of(grundy, name, Path(folder)) for name in names or [*GAMES, *TABLES, *EDGES]]
        checks = [
            pool.submit(check, language, [pool.submit(emitted, case, language) for case in cases])
            for language in languages.split(",")
        ]
        faults = {name: fault for done in checks for name, fault in done.result().items()}
    for name, fault in faults.items():
        print(f"{name}: {fault}")
    print(f"{len(cases) - len(faults)} of {len(cases)} laws hold")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
