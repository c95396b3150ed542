"""Games whose strategies are tested: on small positions against the solver, and on huge ones here."""

from collections import namedtuple
from functools import reduce
from math import isqrt
from operator import xor
from random import Random

# `wins(point, after)` tells whether the move is legal and wins, and `loses(point)` if none does.
Huge = namedtuple("Huge", "draw loses wins")
Strategy = namedtuple("Strategy", "game arguments further huge", defaults=[None])

random = Random(1)


def number():
    return random.randrange(1, 10 ** random.choice([4, 9, 18, 18]))


def lowers_one(before, after, most=10**18):
    taken = [old - new for old, new in zip(before, after, strict=True) if old != new]
    return len(taken) == 1 and 0 < taken[0] <= most and min(after) >= 0


def wythoff_loses(a, b):
    gap = abs(a - b)
    return min(a, b) == (gap + isqrt(5 * gap * gap)) // 2


def wythoff_wins(point, after):
    is_diagonal = point[0] - after[0] == point[1] - after[1] > 0 and min(after) >= 0
    return (is_diagonal or lowers_one(point, after)) and wythoff_loses(*after)


def interval_point():
    least, most = sorted([number(), number()])
    return [least, most, number()]


def misere_loses(heaps):
    return reduce(xor, heaps, 0) == int(max(heaps, default=0) <= 1)


def misere_wins(point, after):
    heaps = sorted(point[0])
    rests = ([*heaps[:i], *heaps[i + 1 :]] for i in range(len(heaps)))
    return misere_loses(after) and any(
        rest == after or any(h < old and sorted([*rest, h]) == after for h in after)
        for old, rest in zip(heaps, rests)
    )


def halving(n):
    return n // 2 if n % 2 == 0 else halving(n // 2)


def lasker(n):
    return n and n + [-1, 0, 0, 1][n % 4]


# The labels of this game call every function of the strategies' library.
CALLS = """
    n ** k, n << k, -n >> k, -n / k, -n % k, n % -k, n * k | 5 & ~k, k in xs, (k, 1) in zip(xs, xs),
    s[:k] in 'abba', xs[::-1], xs[k::2], xs[k:0:-2], xs[:-1], xs[-1], [xs, xs[1:]] < [xs, [k]],
    s >= 'b', s != 'a' * k, [a + b for (a, b) in tuples(xs, 2)], sign(k - 2), int(k > 1), gcd(xs),
    gcd(n, -k, 12), lcm(xs), lcm(n, k), isqrt(n ** 7), is_square(n), ilog(n ** 5, 3), factorial(k),
    binomial(n, k), binomial(n, n - k), popcount(n), bit_length(n ** 5), lowbit(n), valuation(-n, 2),
    digits(n * 37), from_digits(digits(n, 3)), from_digits(xs, 4), primes(n), prime_count(n),
    is_prime(n), factors(n ** 3 + 1), divisors(n * 6), mex([x - 1 for x in xs]), nim_mul(n, k + 9),
    fib(n % 90), is_fib(n), zeckendorf(n), floor_phi(n), floor_phi(-n), sum(xs), product(xs),
    xor(xs), xor(n, k, k > 1), min(xs), max(s, 'ab'), min(runs(s)), max([(x % 2, x) for x in xs]),
    any(x == k for x in xs), all(x <= y for x in xs for y in xs[k:]), count(xs, k), index(xs + [k], k),
    range(k), range(k, 5), range(n, n - 7, -k), range(k, 9, k), list(s), sorted(s), sorted((k, 2)),
    reversed(s), unique(xs), unique(s), enumerate(s), zip(xs, s, xs[1:]), flatten([xs, [], [k]]),
    split(xs, k), replace(xs, -1, k), remove(xs, 0), insert(xs, 1, k), subsets(xs), combinations(xs, k),
    permutations(xs[:3]), cartesian([xs, 0..k]), partitions(k + 2), partitions(k + 4, k),
    join(list(s)), join(runs(s), ', '), split(s, 'a'), split(s + 'aaa', 'aa'), count(s * k, 'aa'),
    index(s + 'ba', 'ba'), replace(s, 0, 'é€'), remove(s, 0), insert(s, 1, ''''), str(k - n),
    int(str(k - n)), chr(ord(s[0]) + k), gaps(xs), prefix_sums(xs), runs(xs), run_lengths(s), counts(s),
    cancel_pairs(s + reversed(s[k:])), inversions(xs), columns([s, reversed(s)]), diagonals([xs] * k),
    [[k]] if k > 1 else [], twice(xs), twice(s), halved(n), (k,)
"""

STRATEGIES = {
    "interval": Strategy(
        """Game(params: {"l": 2, "r": 5}, define: ["most = r"], state: ["n"],
           moves: [(for: "k in l..=most", to: "n - k", label: "take \\"{k}\\" ??/")])""",
        ["l=1..=5", "r=l..=7", "n=0..=40"],
        lambda: [random.randint(1, 30), random.randint(200, 400), random.randint(0, 2000)],
        Huge(
            interval_point,
            lambda least, most, n: n % (least + most) < least,
            lambda p, n: p[0] <= p[2] - n <= p[1] and n >= 0 and n % (p[0] + p[1]) < p[0],
        ),
    ),
    "wythoff": Strategy(
        "wythoff",
        ["a=0..=40", "b=0..=40", "--show", "outcome"],
        lambda: [random.randint(0, 400), random.randint(0, 400)],
        Huge(lambda: [number(), number()], wythoff_loses, wythoff_wins),
    ),
    "halving": Strategy(
        "at-most-half",
        ["n=0..=400"],
        lambda: [random.randint(0, 3000)],
        Huge(
            lambda: [number()],
            lambda n: halving(n) == 0,
            lambda p, n: 0 < p[0] - n <= p[0] // 2 and halving(n) == 0,
        ),
    ),
    "lasker": Strategy(
        """Game(state: ["n"], moves: [(for: "k in 1..n", split: "[k, n - k]"),
           (for: "k in 1..=1e18", to: "n - k")])""",
        ["n=0..=100"],
        lambda: [random.randint(0, 600)],
        Huge(
            lambda: [number()],
            lambda n: n == 0,
            lambda p, parts: (
                parts == [0]
                or sum(parts) == p[0]
                and len(set(map(lasker, parts))) == 1 < len(parts)
            ),
        ),
    ),
    # The table leaves out the heaps below 3, so those are solved move by move.
    "copies": Strategy("lieges.ron", ["n=3..=400"], lambda: [random.randint(0, 9) ** 3]),
    "valid": Strategy("number-game.ron", ["--show", "outcome"], lambda: [random.randint(1, 3000)]),
    "staircase": Strategy(
        """Game(state: ["steps: [nat]"], moves: [
           (for: "(i, h) in enumerate(steps), k in 1..=h", label: "{i + 1} {k}",
            to: "[x - k * (j == i) + k * (j == i - 1) for (j, x) in enumerate(steps)]")])""",
        ["steps=lists(0..=3, 1..=5)"],
        lambda: [[random.randint(0, 150), random.randint(0, 2), random.randint(0, 2)]],
        Huge(
            lambda: [[number() // 10 for _ in range(9)]],
            lambda steps: reduce(xor, steps[::2]) == 0,
            lambda p, after: reduce(xor, after[::2]) == 0 and after != p[0] and min(after) >= 0,
        ),
    ),
    "misere": Strategy(
        "misere-heaps.ron",
        [],
        lambda: [[random.randint(1, 200), 1, random.randint(1, 3)][: random.randint(0, 3)]],
        Huge(lambda: [[number() for _ in range(6)]], misere_loses, misere_wins),
    ),
    "turtles": Strategy(
        "turtle-word.ron", ["s=words('HT', 1..=7)"], lambda: ["".join(random.choices("HT", k=10))]
    ),
    "grid": Strategy(
        """Game(state: ["board: [[nat]]"], moves: [(
           for: "(r, row) in enumerate(board), c in 0..len(row), if row[c] > 0",
           to: "replace(board, r, replace(row, c, row[c] - 1))")])""",
        ["board=grids(0..=2, 1..=2, 1..=3)"],
        lambda: [[[random.randint(0, 2) for _ in range(2)] for _ in range(3)]],
    ),
    "board": Strategy(
        """Game(state: ["board: [text]"], moves: [(
           for: "(r, row) in enumerate(board), c in 0..len(row), if row[c] == '.'",
           to: "replace(board, r, replace(row, c, '#'))")])""",
        ["board=grids('.#', 1..=3, 1..=3)"],
        lambda: [["".join(random.choices(".#", k=4)) for _ in range(3)]],
    ),
    "flag": Strategy("handicap.ron", [], lambda: [random.randint(0, 900), random.random() < 0.5]),
    "library": Strategy(
        f"""Game(state: ["n"], define: ["twice(x) = x + x", "halved(x) = [x] + halved(x / 2) if x > 0 else []"],
            moves: [(for: "k in 1..=min(n, 3), xs = digits(n * 7 + 5, 4), s = join(['abc'[x % 3] for x in xs])",
            to: "n - k", label: "{{{CALLS}}}")])""",
        ["n=0..=100"],
        lambda: [random.randint(0, 100)],
    ),
}
