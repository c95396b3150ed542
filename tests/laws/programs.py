"""Contest programs in each language, with every law pasted into one.

Each gives the case, the point, the wanted answer and the code's, which is None if the code fails.
"""

import subprocess
from collections import namedtuple
from pathlib import Path

HERE = Path(__file__).parent
Case = namedtuple("Case", "name table function answers")


def run(*command, feed=""):
    done = subprocess.run(
        command, input=feed, capture_output=True, encoding="utf-8", timeout=600, check=False
    )
    assert done.returncode == 0, f"{' '.join(map(str, command))}: {done.stderr[:3000]}"
    return done.stdout


def answered(program, cases, most=None):
    """Asks a program that reads a case's number and then its arguments, a list after its length."""

    def words(arg):
        return " ".join([str(len(arg)), *map(words, arg)]) if isinstance(arg, list) else str(arg)

    asked = [(place, case, *pair) for place, case in enumerate(cases) for pair in case.answers]
    feed = "".join(f"{place} {' '.join(map(words, point))}\n" for place, _, point, _ in asked)
    for (_, case, point, wanted), said in zip(asked, run(program, feed=feed).split(), strict=True):
        too_large = most and wanted and wanted > most
        yield case, point, None if too_large else wanted, None if said == "fails" else int(said)


def kind_of(arg):
    """The type, or for a grid or a graph that of its rows in a tuple."""
    is_nested = isinstance(arg, list) and arg and not isinstance(arg[0], int)
    return (type(arg[0]),) if is_nested else type(arg)


def kinds(case):
    return [kind_of(arg) for arg in case.answers[0][0]]


def in_python(cases, codes, _):
    names = "digits factors gaps is_prime lowbit popcount terms TABLE pow"
    for case, code in zip(cases, codes):
        program = {}
        # As under `python -O`, and above a program with its own uses for the usual names.
        exec(compile(code, case.name, "exec", optimize=2), program)  # noqa: S102
        program.update(dict.fromkeys(names.split()))
        for point, wanted in case.answers:
            try:
                yield case, point, wanted, int(program[case.function](*point))
            except ValueError:
                yield case, point, wanted, None


def in_cpp(cases, codes, folder):
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-DNDEBUG"]
    template = (HERE / "template.hpp").read_text()
    # Each set of headers is tried once as the only ones, below the commonest macros.
    commonest = template[: template.index("\n\n") + 1]
    by_headers = {code.count("#include") * 2 + ("<string>" in code): code for code in codes}
    for code in by_headers.values():
        run("g++", *flags, "-fsyntax-only", "-xc++", "-", feed=commonest + code)

    readers = {int: "next_number()", list: "next_list()", str: "next_word()"}
    readers |= {(list,): "next_rows(next_list)", (str,): "next_rows(next_word)"}
    laws, branches = [], []
    for place, (case, code) in enumerate(zip(cases, codes)):
        laws.append(f"namespace law{place} {{\n{code}}}\n")
        reads = [f"auto arg{at} = {readers[kind]};" for at, kind in enumerate(kinds(case))]
        args = ", ".join(f"arg{at}" for at in range(len(reads)))
        call = f"law{place}::{case.function}({args})"
        branches.append(f"if (place == {place}) {{ {' '.join(reads)} cout << {call} << endl; }}\n")
    (folder / "laws.cpp").write_text(
        f"""#include <bits/stdc++.h>
using namespace std;
long long next_number() {{ long long n; cin >> n; return n; }}
string next_word() {{ string word; cin >> word; return word; }}
vector<long long> next_list() {{
    vector<long long> list(next_number());
    for (auto& n : list) cin >> n;
    return list;
}}
template <class Row>
vector<Row> next_rows(Row next_row()) {{
    vector<Row> rows(next_number());
    for (auto& row : rows) row = next_row();
    return rows;
}}
{template}{"".join(laws)}
signed main() {{
    for (int place; cin >> place;) try {{ {"".join(branches)} }} catch (...) {{ puts("fails"); }}
}}
""",
        encoding="utf-8",
    )
    run("g++", *flags, "-ftrapv", "-o", folder / "cpp", folder / "laws.cpp")
    return answered(folder / "cpp", cases, most=2**63 - 1)


def in_rust(cases, codes, folder):
    readers = {int: "number(words)", list: "&list(words)", str: "words.next().unwrap()"}
    readers |= {(list,): "&rows(words)", (str,): "&list::<String>(words)"}
    own = "pub const N: usize = 1; pub struct Int; pub fn isqrt() {} pub fn gaps() {}"
    laws, arms = [], []
    for place, (case, code) in enumerate(zip(cases, codes)):
        laws.append(f"pub mod law{place} {{\n#![allow(dead_code)]\n{own}\n{code}}}\n")
        args = ", ".join(readers[kind] for kind in kinds(case))
        arms.append(f"{place} => law{place}::{case.function}({args}) as i128,\n")
    (folder / "laws.rs").write_text(
        f"""{"".join(laws)}
type Words<'a> = std::str::Split<'a, char>;
pub fn number<T: std::str::FromStr>(words: &mut Words) -> T {{
    words.next().unwrap().parse().ok().unwrap()
}}
pub fn list<T: std::str::FromStr>(words: &mut Words) -> Vec<T> {{
    (0..number::<usize>(words)).map(|_| number(words)).collect()
}}
pub fn rows<T: std::str::FromStr>(words: &mut Words) -> Vec<Vec<T>> {{
    (0..number::<usize>(words)).map(|_| list(words)).collect()
}}
fn answer(words: &mut Words) -> i128 {{
    match number::<usize>(words) {{ {"".join(arms)} _ => unreachable!() }}
}}
fn main() {{
    std::panic::set_hook(Box::new(|_| ()));
    for line in std::io::stdin().lines().map(Result::unwrap) {{
        let said = std::panic::catch_unwind(|| answer(&mut line.split(' ')).to_string());
        println!("{{}}", said.unwrap_or("fails".into()));
    }}
}}
""",
        encoding="utf-8",
    )
    # As in a release build, where neither an overflow nor `debug_assert!` would stop a guess.
    flags = ["--edition=2021", "-Dwarnings", "-Cdebug-assertions=off"]
    run("rustc", *flags, "-o", folder / "rust", folder / "laws.rs")
    return answered(folder / "rust", cases)


PROGRAMS = {"python": in_python, "cpp": in_cpp, "rust": in_rust}
