"""Functions that emitted Python may call. Only those that it does call are copied into it."""

from collections.abc import Callable
from math import gcd, isqrt


def _law_needs(holds: bool) -> None:
    if not holds:
        raise ValueError("the position is outside the law's domain")


def _popcount(n: int) -> int:
    return f"{n:b}".count("1")


def _bit_length(n: int) -> int:
    return n.bit_length()


def _lowbit(n: int) -> int:
    return n & -n


def _valuation(n: int, p: int) -> int:
    """How many times p divides n."""
    times = 0
    while n > 0 and n % p == 0:
        n, times = n // p, times + 1
    return times


def _ilog(n: int, base: int) -> int:
    times = 0
    while n >= base:
        n, times = n // base, times + 1
    return times


def _digits(n: int, base: int) -> list[int]:
    return [n] if n < base else [*_digits(n // base, base), n % base]


def _is_square(n: int) -> bool:
    return n >= 0 and isqrt(n) ** 2 == n


def _floor_phi(n: int) -> int:
    """n times the golden ratio, rounded down."""
    return (n + isqrt(5 * n * n)) // 2


def _zeckendorf(n: int) -> list[int]:
    """The Fibonacci numbers, no two of them neighbours, that add up to n."""
    low, high = 1, 2
    while high <= n:
        low, high = high, low + high
    return [*_zeckendorf(n - low), low] if n > 0 else []


def _is_fib(n: int) -> bool:
    return n >= 0 and len(_zeckendorf(n)) <= 1


def _nim_mul(a: int, b: int, half: int = 32) -> int:
    """The nim product of two numbers of 2 * half bits."""
    if a < 2 or b < 2:
        return a * b
    _law_needs(max(a, b) >> 2 * half == 0)
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    low = _nim_mul(a0, b0, half // 2)
    both = _nim_mul(a0 ^ a1, b0 ^ b1, half // 2)
    high = _nim_mul(_nim_mul(a1, b1, half // 2), 1 << (half - 1), half // 2)
    return ((both ^ low) << half) ^ low ^ high


def _power_mod(base: int, power: int, modulus: int) -> int:
    """As `pow`, which `from math import *` replaces."""
    return base.__pow__(power, modulus)


def _is_prime(n: int) -> bool:
    """Miller-Rabin, with bases that make it exact below 2 ** 64."""
    bases = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
    if n < 2 or any(n % base == 0 for base in bases):
        return n in bases
    _law_needs(n < 2**64)
    twos = _valuation(n - 1, 2)
    return all(
        _power_mod(base, (n - 1) >> twos, n) == 1
        or any(_power_mod(base, (n - 1) >> k, n) == n - 1 for k in range(1, twos + 1))
        for base in bases
    )


def _factors(n: int) -> list[int]:
    """The prime factors, ascending, by Pollard's rho."""
    if n < 2 or _is_prime(n):
        return [n] if n > 1 else []
    part, shift = gcd(n, 2), 0
    while part in (1, n):
        slow, fast, part, shift = 2, 2, 1, shift + 1
        while part == 1:
            slow = (slow * slow + shift) % n
            fast = ((fast * fast + shift) ** 2 + shift) % n
            part = gcd(slow - fast, n)
    return sorted(_factors(part) + _factors(n // part))


def _exponents(n: int) -> list[int]:
    primes = _factors(n)
    return [primes.count(p) for p in sorted(set(primes))]


def _prime_count(n: int) -> int:
    """How many primes there are up to n, by a sieve."""
    _law_needs(n <= 10**9)
    sieve = bytearray([1]) * (max(n, 1) + 1)
    for p in range(2, isqrt(len(sieve)) + 1):
        if sieve[p]:
            sieve[p * p :: p] = bytes(len(range(p * p, len(sieve), p)))
    return sieve.count(1) - 2


def _xor_all(items: list[int]) -> int:
    total = 0
    for item in items:
        total ^= item
    return total


def _gaps(items: list[int]) -> list[int]:
    return [items[i] - items[i - 1] for i in range(1, len(items))]


def _pair_xors(items: list[int]) -> list[int]:
    return [item ^ other for i, item in enumerate(items) for other in items[:i]]


def _carryless_sum(items: list[int], base: int) -> int:
    if not any(items):
        return 0
    return _carryless_sum([item // base for item in items], base) * base + sum(items) % base


def _bits_balance(items: list[int], modulus: int) -> bool:
    """Whether the 1 bits in each binary place number a multiple of the modulus."""
    bits = range(max([0, *items]).bit_length())
    return all(sum(item >> bit & 1 for item in items) % modulus == 0 for bit in bits)


def _letter_codes(text: str) -> list[int]:
    _law_needs(text.isascii())
    return [ord(letter) for letter in text]


def _letter_rows(rows: list[str]) -> list[list[int]]:
    return [_letter_codes(row) for row in rows]


def _items_before(items: list[int], wanted: int) -> int:
    return [*items, wanted].index(wanted)


def _prefix_sums(items: list[int]) -> list[int]:
    sums = [0]
    for item in items:
        sums.append(sums[-1] + item)
    return sums[1:]


def _unique(items: list[int]) -> list[int]:
    return list(dict.fromkeys(items))


def _run_lengths(items: list[int]) -> list[int]:
    starts = [i for i in range(len(items)) if i == 0 or items[i] != items[i - 1]]
    return _gaps([*starts, len(items)])


def _counts(items: list[int]) -> list[int]:
    return _run_lengths(sorted(items))


def _piece_lengths(items: list[int]) -> list[int]:
    """The lengths of the pieces between the zeros."""
    zeros = [i for i, item in enumerate(items) if item == 0]
    return [gap - 1 for gap in _gaps([-1, *zeros, len(items)])]


def _cancel_pairs(items: list[int]) -> list[int]:
    left: list[int] = []
    for item in items:
        if left and left[-1] == item:
            left.pop()
        else:
            left.append(item)
    return left


def _mex(items: list[int]) -> int:
    present = {*items}
    return min(n for n in range(len(items) + 1) if n not in present)


def _inversions(items: list[int]) -> int:
    """Takes the items from the least, and counts in a Fenwick tree those taken before each."""
    tree, pairs = [0] * (len(items) + 1), 0
    for taken, (_, place) in enumerate(sorted(zip(items, range(len(items))))):
        pairs, end, node = pairs + taken, place, place + 1
        while end > 0:
            pairs, end = pairs - tree[end], end & (end - 1)
        while node < len(tree):
            tree[node] += 1
            node += node & -node
    return pairs


def _folded(items: list[int], state: int, step: Callable[[int, int], int]) -> int:
    for item in items:
        state = step(state, item)
    return state


def _final_state(symbols: list[int], steps: list[int], width: int) -> int:
    return _folded(symbols, 0, lambda state, symbol: steps[state * width + symbol])


def _columns(rows: list[list[int]]) -> list[list[int]]:
    return [list(column) for column in zip(*rows)]


def _diagonals(rows: list[list[int]]) -> list[list[int]]:
    lines: list[list[int]] = [[] for _ in range(len(rows) + len(rows[0]) - 1)]
    for i, row in enumerate(rows):
        for j, item in enumerate(row):
            lines[i + j].append(item)
    return lines


def _is_simple(graph: list[list[int]]) -> bool:
    """Whether each edge is listed once at each of its two ends."""
    arcs = [(u, v) for u, row in enumerate(graph) for v in row]
    known = {*arcs}
    return len(known) == len(arcs) and all(u != v and (v, u) in known for u, v in arcs)


def _degrees(graph: list[list[int]]) -> list[int]:
    return [len(row) for row in graph]


def _edge_count(graph: list[list[int]]) -> int:
    return sum(_degrees(graph)) // 2


def _explore(graph: list[list[int]], start: int, depths: list[int]) -> list[int]:
    """The vertices that a breadth-first search reaches, in order. It sets their depths from -1."""
    order, depths[start] = [start], 0
    for u in order:
        for v in graph[u]:
            if depths[v] < 0:
                depths[v] = depths[u] + 1
                order.append(v)
    return order


def _components(graph: list[list[int]], depths: list[int]) -> list[list[int]]:
    return [_explore(graph, v, depths) for v in range(len(graph)) if depths[v] < 0]


def _distances(graph: list[list[int]], start: int) -> list[int]:
    depths = [-1] * len(graph)
    _explore(graph, start, depths)
    return depths


def _component_size(graph: list[list[int]], vertex: int) -> int:
    return len(graph) - _distances(graph, vertex).count(-1)


def _component_sizes(graph: list[list[int]]) -> list[int]:
    return [len(part) for part in _components(graph, [-1] * len(graph))]


def _is_bipartite(graph: list[list[int]]) -> bool:
    depths = [-1] * len(graph)
    _components(graph, depths)
    return all(depths[u] != depths[v] for u, row in enumerate(graph) for v in row)


def _diameter(graph: list[list[int]]) -> int:
    """In a tree, the farthest vertex from any is an end of a longest path."""
    parts, depths = _components(graph, [-1] * len(graph)), [-1] * len(graph)
    if _edge_count(graph) + len(parts) > len(graph):
        return max(max(_distances(graph, v)) for v in range(len(graph)))
    return max([0, *(depths[_explore(graph, part[-1], depths)[-1]] for part in parts)])


def _bottom_up(tree: list[list[int]], join: Callable[[list[int]], int]) -> list[int]:
    """For each vertex, `join` of its children's results. The root is vertex 0."""
    depths, results = [-1] * len(tree), [0] * len(tree)
    for u in _explore(tree, 0, depths)[::-1]:
        results[u] = join([results[v] for v in tree[u] if depths[v] > depths[u]])
    return results


def _root_value(tree: list[list[int]], join: Callable[[list[int]], int]) -> int:
    return _bottom_up(tree, join)[0]


def _subtree_sizes(tree: list[list[int]]) -> list[int]:
    return _bottom_up(tree, lambda below: 1 + sum(below))


def _heights(tree: list[list[int]]) -> list[int]:
    return _bottom_up(tree, lambda below: 1 + max([-1, *below]))


def _parents(tree: list[list[int]]) -> list[int]:
    depths = _distances(tree, 0)
    return [max([-1, *(v for v in row if depths[v] < depths[u])]) for u, row in enumerate(tree)]


def _augment(graph: list[list[int]], mates: list[int], start: int) -> None:
    """Matches `start` along an alternating path if there is one, by Edmonds's blossoms."""
    tops, links, queue, outer = list(range(len(graph))), [-1] * len(graph), [start], {start}
    for u in queue:
        for v in graph[u]:
            if mates[v] in (u, v) or tops[u] == tops[v]:
                continue
            if v in outer:
                above, top, inside = [tops[u]], tops[v], {-1}
                while above[-1] != start:
                    above.append(tops[links[mates[above[-1]]]])
                while top not in above:
                    top = tops[links[mates[top]]]
                for a, b in (u, v), (v, u):
                    while tops[a] != top:
                        inside |= {tops[a], tops[mates[a]]}
                        links[a], b = b, mates[a]
                        a = links[b]
                for w in [w for w in range(len(graph)) if tops[w] in inside]:
                    tops[w] = top
                    queue += [w] * (w not in outer)
                    outer.add(w)
            elif links[v] < 0:
                links[v] = u
                if mates[v] < 0:
                    while v >= 0:
                        a, b = links[v], mates[links[v]]
                        mates[a], mates[v], v = v, a, b
                    return
                queue.append(mates[v])
                outer.add(mates[v])


def _matching_without(graph: list[list[int]], absent: int) -> int:
    """The size of a largest matching. Going from the leaves up already gives that in a forest."""
    parts = _components(graph, [-1] * len(graph))
    mates = [v if v == absent else -1 for v in range(len(graph))]
    for u in [u for part in parts for u in part[::-1]]:
        for v in graph[u]:
            if mates[u] < 0 and mates[v] < 0:
                mates[u], mates[v] = v, u
    for v in range(len(graph) * (_edge_count(graph) + len(parts) > len(graph))):
        if mates[v] < 0:
            _augment(graph, mates, v)
    return sum(mate > v for v, mate in enumerate(mates))
