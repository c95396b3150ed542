"""Laws with a narrow domain or awkward names.

Each entry gives a game with its settings, or a law with the points of its table; the function to
call; and points with their answers, where None means that the code must fail.
"""

from itertools import combinations, product

from known import box, xors


def heaps_named(one, other, title="Heaps"):
    """Nim on two heaps."""
    first = f'(for: "kept in 0..{one}", to: "kept, {other}")'
    second = f'(for: "kept in 0..{other}", to: "{one}, kept")'
    game = f'Game(name: "{title}", state: ["{one}", "{other}"], moves: [{first}, {second}])'
    return [game, f"{one}=0..8", f"{other}=0..8"], "sg", [([1000, 77], 1000 ^ 77)]


def of_lists(lists, *answers):
    table = (xors, [[list(items)] for items in lists])
    return table, "sg", [([items], value) for items, value in answers]


def of_numbers(numbers, *answers):
    return (lambda n: n // 2 % 5, box(numbers)), "sg", [([n], value) for n, value in answers]


LATE = 'Game(state: ["n"], moves: [(for: "k in 1..=2", to: "n - k"), (if: "n == 9e6", to: "0")])'

EDGES = {
    "automaton-of-outcomes": (
        ["wythoff", "--show", "outcome"],
        "losing",
        [([10**12, 1618033988750], 1), ([10**12, 1618033988751], 0), ([0, 0], 1), ([0, -1], None)],
    ),
    "automaton-of-values": (["kayles"], "sg", [([70], 6), ([10**18], 1), ([-1], None)]),
    "automaton-of-large-values": (["lasker-nim"], "sg", [([0], 0), ([10**18 + 3], 10**18 + 4)]),
    "automaton-of-places": (["e-and-d", "a=1..", "b=1.."], "sg", [([2**50, 1], 50), ([1, 1], 0)]),
    "below-the-table": of_numbers(range(20, 200), (20, 0), (19, None), (10**18, 0)),
    "stride": of_numbers(range(1, 400, 2), (1003, 1), (1002, None)),
    "gaps": of_numbers([n for n in range(300) if n % 7 != 2], (3, 1), (2, None), (1003, None)),
    "early-gap": of_numbers([0, *range(2, 200)], (0, 0), (1, None), (1003, 1)),
    "few-params": (
        (lambda k, n: n % k, box([2, 5, 9], range(60))),
        "sg",
        [([5, 1003], 3), ([3, 1003], None), ([11, 1003], None)],
    ),
    "ordered-axes": (
        (lambda a, b: b - a, [[a, b] for a, b in box(range(20), range(20)) if a <= b]),
        "sg",
        [([70, 70], 0), ([2, 1], None)],
    ),
    "one-length": of_lists(product(range(6), repeat=3), ([9, 8, 2], 3), ([9, 8], None), ([], None)),
    "ascending": of_lists(combinations(range(12), 3), ([2, 8, 99], 105), ([2, 8, 8], None)),
    "descending": of_lists(
        combinations(range(12, 0, -1), 3), ([99, 8, 2], 105), ([2, 8, 99], None), ([2, 1, 0], None)
    ),
    "distinct": of_lists(
        (items for items in product(range(7), repeat=3) if len(set(items)) == 3),
        ([8, 99, 2], 105),
        ([8, 99, 8], None),
    ),
    "even-items": of_lists(
        product(range(0, 16, 2), repeat=3), ([8, 98, 2], 104), ([8, 9, 2], None)
    ),
    "even-lengths": of_lists(
        (items for length in (0, 2, 4, 6) for items in product(range(4), repeat=length)),
        ([1, 2, 4, 8, 16, 32, 64, 128], 255),
        ([1, 2, 4], None),
    ),
    "few-lengths": of_lists(
        (items for length in (1, 2, 3) for items in product(range(6), repeat=length)),
        ([1, 2, 64], 67),
        ([1, 2, 4, 8], None),
    ),
    "empty-list": of_lists(
        (items for length in range(4) for items in product(range(6), repeat=length)),
        ([1, 2, 4, 8, 16], 31),
        ([], 0),
    ),
    "untested-constant": (
        [LATE, "n=0..=70", "--show", "outcome"],
        "losing",
        [([8_999_997], 1), ([9_000_000], None), ([9_000_003], None)],
    ),
    "recurrence-out-of-reach": (
        ["fibonacci-tree", "p=4", "q=9", "n=1..=200"],
        "sg",
        [([1], 3), ([10**18], None)],
    ),
    "keywords": heaps_named("typename", "typeof"),
    "python-names": heaps_named("lambda", "_law_needs"),
    "macros": heaps_named("EOF", "unix"),
    "constants": heaps_named("SG_REACH", "Number"),
    "alike": heaps_named("n", "N"),
    "other-scripts": heaps_named("石子", "ª", title=r"取石子 */ \n??/ \\"),
}
