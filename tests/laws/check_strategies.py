"""Pastes the code of `grundy pattern --emit --strategy` into programs, and tests its moves.

check_strategies.py GRUNDY LANGUAGE,... [NAME]...
"""

import json
import os
import re
import sys
import tempfile
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import run
from strategies import STRATEGIES, random

HERE = Path(__file__).parent
POINTS = 14
# `judge` gets the move, None if there is none, or "fails".
Question = namedtuple("Question", "function args judge")
Game = namedtuple("Game", "name table questions")


def plain(value):
    return [plain(item) for item in value] if isinstance(value, (list, tuple)) else value


def of_solver(grundy, game, axes, point, has_values):
    settings = [f"{axis}={json.dumps(value)}".replace('"', "'") for axis, value in zip(axes, point)]
    report = json.loads(run(grundy, "solve", game, *settings, "--explain", "--format", "json"))
    options = report["parts"][0]["options"]

    def one_of(wanted):
        def judge(move):
            if move is None or move == "fails":
                return move is None and not wanted
            after, label = plain(move)
            return any(
                it["to"] in (after, [after]) and it["label"] in (label, None) for it in wanted
            )

        return judge

    yield Question("winning_move", point, one_of([it for it in options if it["outcome"] == "P"]))
    if has_values:
        target = random.randint(0, report["sg"])
        wanted = [it for it in options if it["sg"] == target]
        yield Question("move_to", [*point, target], one_of(wanted))


def of_formula(huge):
    point = huge.draw()

    def judge(move):
        if move is None or move == "fails":
            return move is None and huge.loses(*point)
        return huge.wins(point, plain(move[0]))

    return Question("winning_move", point, judge)


def game_of(grundy, name, folder):
    game, arguments, further, huge = STRATEGIES[name]
    if game.startswith("Game("):
        (folder / f"{name}.ron").write_text(game, encoding="utf-8")
        game = folder / f"{name}.ron"
    elif game.endswith(".ron"):
        game = HERE / game
    table = json.loads(run(grundy, "table", game, *arguments, "--format", "json"))
    *axes, quantity = table["columns"]
    cells = [row[:-1] for row in table["rows"]]
    points = [*cells[:4], *random.sample(cells, POINTS), *(further() for _ in range(POINTS))]
    asked = [
        it for point in points for it in of_solver(grundy, game, axes, point, quantity == "sg")
    ]
    asked += [of_formula(huge) for _ in range(3 * POINTS if huge else 0)]
    if isinstance(cells[0][-1], int) and not isinstance(cells[0][-1], bool):
        asked.append(Question("winning_move", [*cells[0][:-1], -1], lambda move: move == "fails"))
    return Game(name, [game, *arguments], asked)


def in_python(games, codes, _):
    for game, code in zip(games, codes):
        defined = re.findall(r"^def (\w+)", code, re.MULTILINE)
        assert len(set(defined)) == len(defined), f"{game.name}: a name is defined twice"
        program = {}
        exec(compile(code, game.name, "exec", optimize=2), program)  # noqa: S102
        for function, args, _ in game.questions:
            try:
                yield program[function](*args)
            except ValueError:
                yield "fails"


def calls(games, prefix, spell):
    def literal(arg):
        return spell(arg) if isinstance(arg, list) else json.dumps(+arg if arg in (0, 1) else arg)

    for place, game in enumerate(games):
        for function, args, _ in game.questions:
            yield f"{prefix}{place}::{function}({', '.join(map(literal, args))})"


def printed(program):
    names = {"Some": lambda move: move, "fails": "fails"}
    return [eval(line, names) for line in run(program).splitlines()]


def in_cpp(games, codes, folder):
    asked = calls(games, "game", lambda items: json.dumps(items).translate({91: "{", 93: "}"}))
    pasted = "".join(f"namespace game{place} {{\n{code}}}\n" for place, code in enumerate(codes))
    (folder / "moves.cpp").write_text(
        f"""#include <bits/stdc++.h>
using namespace std;
void show(long long n) {{ cout << n; }}
void show(const string& text) {{ cout << quoted(text); }}
template <class T> void show(const vector<T>& items);
template <class... T> void show(const tuple<T...>& items) {{
    cout << "[";
    apply([](auto&... each) {{ ((show(each), cout << ","), ...); }}, items);
    cout << "]";
}}
template <class T> void show(const vector<T>& items) {{
    cout << "[";
    for (auto& item : items) show(item), cout << ",";
    cout << "]";
}}
template <class T> void show(const optional<pair<T, string>>& move) {{
    if (move) show(move->first), cout << ",", show(move->second); else cout << "None";
}}
#define ASK(...) try {{ show(__VA_ARGS__); }} catch (const domain_error&) {{ cout << "fails"; }} cout << endl;
{(HERE / "template.hpp").read_text()}{pasted}
signed main() {{ {"".join(f"ASK({call})" for call in asked)} }}
""",
        encoding="utf-8",
    )
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-DNDEBUG", "-ftrapv"]
    run("g++", *flags, "-o", folder / "cpp", folder / "moves.cpp")
    return printed(folder / "cpp")


def in_rust(games, codes, folder):
    asked = calls(games, "game", lambda items: "&[" + json.dumps(items)[1:].replace("[", "vec!["))
    pasted = "".join(f"pub mod game{place} {{\n{code}}}\n" for place, code in enumerate(codes))
    (folder / "moves.rs").write_text(
        f"""{pasted}
fn ask(call: fn() -> String) {{
    println!("{{}}", std::panic::catch_unwind(call).unwrap_or("fails".into()));
}}
fn show(answer: impl std::fmt::Debug) -> String {{ format!("{{answer:?}}") }}
fn main() {{ {"".join(f"ask(|| show({call}));" for call in asked)} }}
""",
        encoding="utf-8",
    )
    flags = ["--edition=2021", "-Dwarnings", "-Coverflow-checks=on", "-Cdebug-assertions=off"]
    run("rustc", *flags, "-o", folder / "rust", folder / "moves.rs")
    return printed(folder / "rust")


PROGRAMS = {"python": in_python, "cpp": in_cpp, "rust": in_rust}


def main(grundy, languages, *names):
    def faults_in(language):
        flags = ["--emit", language, "--strategy", "--threads", "1"]
        codes = [run(grundy, "pattern", *game.table, *flags) for game in games]
        asked = [(game.name, question) for game in games for question in game.questions]
        answers = PROGRAMS[language](games, codes, Path(folder))
        return {
            name: f"{function}{tuple(args)} gives {move!r} in {language}"
            for (name, (function, args, judge)), move in zip(asked, answers, strict=True)
            if not judge(move)
        }

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        games = [game_of(grundy, name, Path(folder)) for name in names or STRATEGIES]
        found = pool.map(faults_in, languages.split(","))
        faults = {name: fault for each in found for name, fault in each.items()}
    for name, fault in faults.items():
        print(f"{name}: {fault}")
    print(f"{len(games) - len(faults)} of {len(games)} strategies hold")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
