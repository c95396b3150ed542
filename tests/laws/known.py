"""The known law of each game in this folder, written without the pattern finder.

Each entry gives the function that `grundy pattern --emit` must define, the law itself, and a way
to draw a point far outside the game's table.
"""

import random
from collections import Counter
from functools import cache, reduce
from itertools import combinations, product
from math import gcd, isqrt, prod
from operator import xor

dice = random.Random(1)


def big(digits=18):
    """A positive number of any length, often with many factors of 2."""
    n = dice.randint(1, 10 ** dice.randint(2, digits))
    return max(n - n % 2 ** dice.choice([0, 0, dice.randrange(n.bit_length())]), 1)


def near(n):
    return max(n + dice.choice([0, 0, 1, -1]), 1)


def xors(items):
    return reduce(xor, items, 0)


def twos(n):
    return (n & -n).bit_length() - 1


def odious(n):
    return 2 * n + 1 - n.bit_count() % 2


def exponents(n):
    found, p = Counter(), 2
    while p * p <= n:
        if n % p:
            p += 1
        else:
            found[p] += 1
            n //= p
    return list((found + Counter([n] if n > 1 else [])).values())


@cache
def nim_mul(a, b):
    if min(a, b) < 2:
        return a * b
    half = 1 << ((max(a, b).bit_length() - 1).bit_length() - 1)
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    top = nim_mul(a1, b1)
    middle = nim_mul(a1, b0) ^ nim_mul(a0, b1) ^ top
    return (middle << half) ^ nim_mul(a0, b0) ^ nim_mul(top, 1 << (half - 1))


def lieges(n):
    if n < 5:
        return [0, 1, 0, 1, 2][n]
    return 0 if n % 2 else 2 if lieges(n // 2) == 1 else 1


def one_two_k(k, n):
    return n % 3 == 0 if k % 3 else n % (k + 1) % 3 == 0 and n % (k + 1) != k


def capped(cap, n):
    """Levine's recurrence for Maximum Nim."""
    while n > 0 and cap(n) == cap(n - 1):
        n -= cap(n) + 1
    return cap(n)


def losing_heaps(factor):
    """Schwenk's sequence, for a game in which a move is at most `factor` times the last."""
    heaps = [1]
    while heaps[-1] < 10**18:
        heaps.append(heaps[-1] + next(h for h in heaps if factor * h >= heaps[-1]))
    return heaps


THRICE, FIBONACCI = losing_heaps(3), losing_heaps(2)


def least_term(n):
    for term in reversed(FIBONACCI):
        if term == n:
            return term
        n -= term * (term < n)


def more(last, n):
    return (isqrt((2 * last + 1) ** 2 + 8 * n) - 2 * last - 1) // 2


def multiply(n):
    while n > 18:
        n = -(-n // 18)
    return n == 1 or n > 9


@cache
def all_but(n):
    if n >= 300:
        periods = (n - 100) // 60
        return all_but(n - 60 * periods) + periods * (all_but(260) - all_but(200))
    options = {all_but(m) for m in range(n) if n - m not in (2, 3, 7)}
    return min(set(range(n + 1)) - options)


def alternate_gaps(row, width):
    return xors([b - a - width for a, b in zip([-width, *row], row)][::-2])


def welter(coins):
    return xors(coins) ^ xors((a ^ b) ^ ((a ^ b) - 1) for a, b in combinations(coins, 2))


def beatty_pair():
    k = big(17)
    return dice.sample([near(isqrt(2 * k * k)), isqrt(2 * k * k) + 2 * k], 2)


def wider_pair():
    r, k = big(3), big(14)
    small = wider_heap(r, k)
    return [r, *dice.sample([near(small), small + r * k], 2)]


def wider_heap(r, k):
    """Fraenkel's floor of k (2 - r + sqrt(r^2 + 4)) / 2."""
    return (k * (2 - r) + isqrt((r * r + 4) * k * k)) // 2


def golden_pair():
    k = big(17)
    return dice.sample([k, dice.choice([near((k + isqrt(5 * k * k)) // 2), near(k), big()])], 2)


def balanced_heaps():
    heaps = [0] * 5
    for bit in range(dice.randint(4, 59)):
        for heap in dice.sample(range(5), dice.choice([0, 3])):
            heaps[heap] += 1 << bit
    return [sorted([near(heaps[0]), *heaps[1:]])]


def misere_heaps():
    heaps = [dice.choice([1, big(17)]) for _ in range(dice.randint(1, 5))]
    return [sorted(dice.choice([[1] * dice.randint(1, 40), [*heaps, near(xors(heaps))]]))]


def one():
    return [big()]


def two():
    return [big(), big()]


def close():
    n = big(17)
    return [n + 1, near(near(n))]


def factorable():
    return [big(6) * dice.choice([1, 2, 72, 3**9 * 5**3, 1000003])]


def row(least, most):
    return [dice.sample(sorted({big() for _ in range(20)}), dice.randint(least, most))]


def ascending(least, most):
    return [sorted(row(least, most)[0])]


GAMES = {
    "non-divisor": ("sg", lambda n: (n >> twos(n)) // 2 + 1, one),
    "all-but": ("sg", all_but, one),
    "at-least-half": ("sg", int.bit_length, one),
    "capped-heaps": (
        "sg",
        lambda m, hs: xors(h % (m + 1) for h in hs),
        lambda: [big(6), *row(3, 3)],
    ),
    "delete-nim": ("sg", lambda a, b: twos((a | b) + 1), lambda: [big() - 1, big() - 1]),
    "deleting-divisors": (
        "losing",
        lambda n: n % 2 == 1 or n & (n - 1) == 0 and twos(n) % 2 == 1,
        lambda: [dice.choice([big(), 2 ** dice.randrange(59)])],
    ),
    "divide": ("sg", lambda n: sum(exponents(n)), factorable),
    "euclid-to-zero": ("losing", lambda a, b: a != b and abs(a * a - b * b) < a * b, golden_pair),
    "greedy": (
        "losing",
        lambda hs: hs.count(max(hs)) % 2 == 0,
        lambda: [sorted(dice.choices(two(), k=9))],
    ),
    "king": ("sg", lambda x, y: (x + y) % 2 + 2 * (min(x, y) % 2), two),
    "knight": ("losing", lambda x, y: x % 4 < 2 and y % 4 < 2, two),
    "lieges": (
        "sg",
        lieges,
        lambda: [dice.choice([big(), dice.choice([1, 3, 5]) << dice.randrange(57)])],
    ),
    "lower-a-digit": ("sg", lambda n: xors(map(int, str(n))), one),
    "mark": ("losing", lambda n: n == 0 or twos(n) % 2 == 1, one),
    "misere-heaps": ("losing", lambda hs: xors(hs) == (max(hs) == 1), misere_heaps),
    "misere-interval": (
        "losing",
        lambda p, q, n: 0 < n % (p + q) <= p,
        lambda: [*sorted([big(4), big(4)]), big()],
    ),
    "moore": (
        "losing",
        lambda hs: all(sum(h >> bit & 1 for h in hs) % 3 == 0 for bit in range(64)),
        balanced_heaps,
    ),
    "more": ("sg", more, lambda: [big(6), big()]),
    "multiply": (
        "losing",
        multiply,
        lambda: [near(dice.choice([1, 9, 5]) * 18 ** dice.randrange(14))],
    ),
    "near-wythoff": (
        "losing",
        lambda a, b: (a - b) % 2 == 0 and min(a, b) == isqrt((a - b) ** 2 // 2),
        beatty_pair,
    ),
    "nimble": (
        "sg",
        lambda counts: xors(i for i, c in enumerate(counts) if c % 2),
        lambda: row(6, 6),
    ),
    "no-more": ("losing", lambda n, cap: cap < n & -n, lambda: [big(), big(3)]),
    "number-game": (
        "losing",
        lambda n: n != 2 and n & (n - 1) == 0 or n % 4 == 2 and exponents(n // 2) == [1],
        lambda: [dice.choice([big(9), 2 * big(3), 2 * 1000003, 2 ** dice.randrange(59)])],
    ),
    "one-two-k": ("losing", one_two_k, lambda: [big(2) + 2, big()]),
    "pebbles": ("sg", lambda heaps: alternate_gaps(heaps, 0), lambda: ascending(1, 9)),
    "powers": (
        "sg",
        lambda k, n: n % 2 if k % 2 else 2 if n % (k + 1) == k else n % (k + 1) % 2,
        lambda: [big(2) + 1, big()],
    ),
    "prime-powers": ("sg", lambda n: xors(exponents(n)), factorable),
    "root": ("sg", lambda n: capped(isqrt, n), lambda: [big(8)]),
    "rugs": ("sg", lambda x, y: nim_mul(x & -x, y & -y), two),
    "in-sequence": (
        "losing",
        lambda hs: next((i for i, h in enumerate(hs) if h > 1), len(hs) - 1) % 2 == 1,
        lambda: [([1] * dice.randint(0, 5) + row(5, 5)[0])[:5]],
    ),
    "rising-heaps": ("sg", lambda heaps: alternate_gaps(sorted(heaps), 0), lambda: row(2, 9)),
    "paired-nim": ("sg", lambda p: p[0] ^ p[1], lambda: [two()]),
    "turtle-flags": (
        "sg",
        lambda heads: xors(i for i, head in enumerate(heads) if head),
        lambda: [dice.choices([0, 1], k=8)],
    ),
    "turtle-word": (
        "sg",
        lambda s: xors(i + 1 for i, coin in enumerate(s) if coin == "H"),
        lambda: ["".join(dice.choices("HT", k=dice.randint(1, 200)))],
    ),
    "wider-wythoff": (
        "losing",
        lambda r, a, b: (a - b) % r == 0 and min(a, b) == wider_heap(r, abs(a - b) // r),
        wider_pair,
    ),
    "ruler": ("sg", lambda n: n & -n, one),
    "share": ("sg", lambda k, n: capped(lambda m: m // k, n), lambda: [big(2) + 1, big(12)]),
    "silver-dollar": ("sg", lambda coins: alternate_gaps(coins, 1), lambda: ascending(1, 9)),
    "take-two-give-one": ("losing", lambda a, b: abs(a - b) <= 1, close),
    "thrice": ("losing", lambda n: n in THRICE, lambda: [near(dice.choice(THRICE[:-1]))]),
    "triplets": ("sg", lambda n: odious(n - 2) if n >= 2 else 0, one),
    "turning-corners": ("sg", nim_mul, two),
    "twice": (
        "losing",
        lambda n, cap: cap < least_term(n),
        lambda: [big(), near(dice.choice([1, 2, 5, 13]))],
    ),
    "two-laskers": ("sg", lambda a, b: (a + [-1, 0, 0, 1][a % 4] if a else 0) ^ b % 5, two),
    "two-row-chomp": (
        "losing",
        lambda long, short: long == short + 1,
        lambda: sorted(close())[::-1],
    ),
    "welter": ("sg", welter, lambda: ascending(3, 3)),
}


def prime_rank(n):
    least = next((p for p in range(2, isqrt(n) + 1) if n % p == 0), n)
    return sum(exponents(p) == [1] for p in range(2, least + 1))


def tree(n, one=4, other=9):
    for _ in range(n):
        one, other = other, (one + 1) ^ (other + 1)
    return one


def ternary_sum(heaps):
    return sum(sum(h // 3**i for h in heaps) % 3 * 3**i for i in range(40))


def halves(a, b):
    while a % 2 == b % 2 and a + b > 0:
        a, b = a // 2, b // 2
    return 1 + a % 2 if a + b else 0


def digit_sum(n, base):
    return n % base + digit_sum(n // base, base) if n else 0


def alternating(n, base):
    return n % base ^ alternating(n // base, base) if n else 0


def box(*sides):
    return [list(point) for point in product(*sides)]


NOISE = [dice.randrange(9) for _ in range(150)]

# Laws with no game, for the parts of the emitted code that the games leave out. Each entry gives
# the law, the points of its table, and a way to draw a point far outside it.
TABLES = {
    "beatty-values": (
        lambda n: (3 * n + isqrt(13 * n * n)) // 2,
        box(range(200)),
        lambda: [big(17)],
    ),
    "common-divisor": (lambda a, b: gcd(a, b + 1), box(range(1, 30), range(30)), two),
    "digit-sum": (
        lambda k, n: digit_sum(n, k) % 3,
        box(range(2, 8), range(300)),
        lambda: [big(3) + 1, big()],
    ),
    "digit-xor": (
        lambda k, n: alternating(n, k),
        box(range(2, 8), range(300)),
        lambda: [big(3) + 1, big()],
    ),
    "divisor-count": (lambda n: prod(e + 1 for e in exponents(n)), box(range(1, 500)), factorable),
    "fibonacci-members": (
        lambda n: int(n not in FIBONACCI),
        box(range(1, 2000)),
        lambda: [near(dice.choice(FIBONACCI[:-1]))],
    ),
    "first-and-last": (
        lambda xs: xs[-1] ^ min(xs) + len(xs),
        [[xs] for k in (1, 2, 3, 4) for xs in box(*[range(6)] * k)],
        lambda: row(1, 9),
    ),
    "growing-runs": (lambda n: (isqrt(24 * n + 1) - 1) // 6 % 3, box(range(600)), one),
    "halves": (halves, box(range(48), range(48)), lambda: [(n := big(9)) + (big(9) << 29), n]),
    "late-period": (lambda n: NOISE[n if n < 100 else 100 + n % 50], box(range(900)), one),
    "negative-steps": (lambda a, b: (a - b) // 3 % 5, box(range(30), range(30)), two),
    "powers-of-two": (lambda n: n - 2 ** (n.bit_length() - 1), box(range(1, 300)), one),
    "prime-or-not": (lambda n: 1 + (exponents(n) == [1]), box(range(1, 500)), lambda: [big(10)]),
    "prime-rank": (prime_rank, box(range(2, 500)), lambda: [big(4) + 1]),
    "ternary-sum": (ternary_sum, [[xs] for xs in box(*[range(11)] * 3)], lambda: row(3, 3)),
    "xor-recurrence-in-closed-form": (lambda n: tree(n, 0, 1), box(range(400)), lambda: [big(5)]),
    "xor-recurrence": (tree, box(range(200)), lambda: [big(4)]),
}
