"""The known laws of the games on lists, words, grids and graphs, in the form of `known.GAMES`."""

from collections import Counter
from functools import cache, reduce
from itertools import combinations

from known import big, dice, xors


def adjacency(order, edges):
    graph = [[] for _ in range(order)]
    for u, v in edges:
        graph[u].append(v)
        graph[v].append(u)
    return graph


def depths(graph, start):
    """Of the vertices that can be reached, the nearest first."""
    found, order = {start: 0}, [start]
    for u in order:
        for v in graph[u]:
            if v not in found:
                found[v] = found[u] + 1
                order.append(v)
    return found


def word(letters):
    return "".join(dice.choices(letters[: dice.randint(2, len(letters))], k=dice.randint(1, 60)))


def grid(cell):
    width = dice.randint(1, 9)
    return [[cell() for _ in range(width)] for _ in range(dice.randint(1, 9))]


def tree():
    """Now and then it is too deep for any recursion."""
    order, window = dice.choice([(5000, 1), *[(40, 2), (41, 9), (90, 90)] * 5])
    names = [0, *dice.sample(range(1, order), order - 1)]
    parents = (dice.randrange(max(v - window, 0), v) for v in range(1, order))
    return adjacency(order, ((names[u], names[v]) for v, u in enumerate(parents, 1)))


def graph():
    order, share = dice.randint(2, 15), dice.choice([0.15, 0.25, 0.4])
    return adjacency(order, (e for e in combinations(range(order), 2) if dice.random() < share))


def from_every_heap(heaps):
    gaps = [b - a for a, b in zip([0, *sorted({*heaps})], sorted({*heaps}))]
    return not reduce(lambda wins, gap: gap > 1 or not wins, gaps[::-1], False)


def like_pairs(text):
    left = reduce(lambda left, c: left[:-1] if left.endswith(c) else left + c, text, "")
    return (len(text) - len(left)) % 4 == 0


def free_lines(board):
    return min(sum("x" not in line for line in lines) for lines in (board, zip(*board))) % 2 == 0


def cut_a_branch(tree):
    below, values = depths(tree, 0), {}
    for u in reversed(below):
        values[u] = xors(values[v] + 1 for v in tree[u] if below[v] > below[u])
    return values[0]


def diameter(tree):
    return max(depths(tree, [*depths(tree, 0)][-1]).values())


def walk(graph, start):
    @cache
    def loses(at, seen):
        return not any(loses(v, seen | 1 << v) for v in graph[at] if not seen >> v & 1)

    return loses(start, 1 << start)


def cycle_rank(graph):
    parts = {min(depths(graph, v)) for v in range(len(graph))}
    return sum(map(len, graph)) // 2 - len(graph) + len(parts)


GAMES = {
    "from-every-heap": (
        "losing",
        from_every_heap,
        lambda: [[*dice.choices(range(1, 7), k=12), *[big()] * dice.randrange(2)]],
    ),
    "leftmost": (
        "sg",
        lambda row: reduce(lambda s, x: x - (x <= s) if x else s, row[::-1], 0),
        lambda: [dice.choices([0, 1, (n := big()), n + 1], k=dice.randint(1, 30))],
    ),
    "bubble": (
        "sg",
        lambda row: sum(a > b for a, b in combinations(row, 2)) % 2,
        lambda: [dice.choices([big() for _ in range(9)], k=dice.randint(1, 30))],
    ),
    "like-pairs": ("losing", like_pairs, lambda: [word("zqxa")]),
    "one-letter": ("sg", lambda s: xors(Counter(s).values()), lambda: [word("zqxakm")]),
    "shorten-a-run": ("sg", lambda s: xors(map(len, s.split("."))), lambda: [word(".xxx")]),
    "free-lines": (
        "losing",
        free_lines,
        lambda: [["".join(row) for row in grid(lambda: dice.choice("x" + "." * 12))]],
    ),
    "towards-the-corner": (
        "sg",
        lambda board: xors(x for i, row in enumerate(board) for x in row[1 - i % 2 :: 2]),
        lambda: [grid(big)],
    ),
    "cut-a-branch": ("sg", cut_a_branch, lambda: [tree()]),
    "trim-the-leaves": ("losing", lambda tree: diameter(tree) % 3 == 1, lambda: [tree()]),
    "walk": ("losing", walk, lambda: [(g := graph()), dice.randrange(len(g))]),
    "spare-edge": ("losing", lambda graph: cycle_rank(graph) % 2 == 0, lambda: [graph()]),
    "coins-to-the-root": (
        "sg",
        lambda tree, coins: xors(coins[v] for v, depth in depths(tree, 0).items() if depth % 2),
        lambda: [(g := tree()), [big() for _ in g]],
    ),
}
