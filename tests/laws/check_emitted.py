"""Compiles and runs the code that `grundy pattern --emit` prints, against the known laws.

check_emitted.py GRUNDY LANGUAGE,... [NAME]...
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from known import GAMES, TABLES

HERE = Path(__file__).parent
POINTS = 60
# A search ends when it has a law, so only a slow build uses more than the default.
EFFORT = os.environ.get("EFFORT", "1m")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{Path(command[0]).name} failed: {done.stderr.strip()[-1500:]}")
    return done.stdout


def calls(function, points, listed):
    def argument(arg):
        return listed.format(str(arg)[1:-1]) if isinstance(arg, list) else json.dumps(arg)

    return [f"{function}({', '.join(map(argument, point))})" for point in points]


def in_python(code, function, points, folder):
    lines = [f"print(int({call}))" for call in calls(function, points, "[{}]")]
    (folder / "law.py").write_text(code + "\n".join(lines))
    return run(sys.executable, folder / "law.py")


def in_cpp(code, function, points, folder):
    lines = [
        f'printf("%llu\\n", (unsigned long long){call});'
        for call in calls(function, points, "{{{}}}")
    ]
    # Contestants open the whole of `std`, and the code must not clash with it.
    opening = "#include <cstdio>\nusing namespace std;\n"
    (folder / "law.cpp").write_text(f"{opening}{code}int main() {{ {' '.join(lines)} }}\n")
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-ftrapv"]
    run("g++", *flags, "-o", folder / "cpp", folder / "law.cpp")
    return run(folder / "cpp")


def in_rust(code, function, points, folder):
    lines = [f'println!("{{}}", {call} as i128);' for call in calls(function, points, "&[{}]")]
    (folder / "law.rs").write_text(f"{code}pub fn main() {{ {' '.join(lines)} }}\n")
    run(
        "rustc",
        "--edition=2021",
        "-Dwarnings",
        "-Adead_code",
        "-o",
        folder / "rust",
        folder / "law.rs",
    )
    return run(folder / "rust")


RUNNERS = {"python": in_python, "cpp": in_cpp, "rust": in_rust}


def of_game(grundy, name):
    function, law, draw = GAMES[name]
    table = [HERE / f"{name}.ron", "--show", "sg" if function == "sg" else "outcome"]
    for *point, entry in json.loads(run(grundy, "table", *table, "--format", "json"))["rows"]:
        value = entry if function == "sg" else entry == "P"
        assert law(*point) == value, f"the known law fails at {point}"
    return function, law, draw, table


def of_table(name, folder):
    law, points, draw = TABLES[name]
    with open(folder / "table.csv", "w", newline="") as file:
        header = [*"abc"[: len(points[0])], "sg"]
        csv.writer(file).writerows([header, *([*point, law(*point)] for point in points)])
    return "sg", law, draw, ["--data", folder / "table.csv"]


def check(grundy, name, languages, folder):
    function, law, draw, table = of_game(grundy, name) if name in GAMES else of_table(name, folder)
    points = [draw() for _ in range(POINTS)]
    for language in languages:
        code = run(grundy, "pattern", *table, "--emit", language, "--effort", EFFORT)
        assert f" {function}(" in code, f"no law for {function}"
        answers = RUNNERS[language](code, function, points, folder).split()
        for point, answer in zip(points, answers, strict=True):
            assert int(answer) == law(*point), (
                f"WRONG in {language}: {function}{tuple(point)} = {answer}"
            )


def main(grundy, languages, *names):
    names, failed = names or [*GAMES, *TABLES], 0
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            try:
                check(grundy, name, languages.split(","), Path(folder))
            except AssertionError as why:
                failed += 1
                print(f"{name}: {why}", flush=True)
    print(f"{len(names) - failed} of {len(names)} laws hold")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
