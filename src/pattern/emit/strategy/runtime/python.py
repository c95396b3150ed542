"""What a strategy in Python runs on. The parts marked `linter` are not copied into it."""

# == terms
from collections.abc import Callable
from typing import Any

_FAILURES = (ValueError, ArithmeticError, IndexError, RecursionError)


def _insist(holds: bool, why: str = "a move cannot be computed") -> None:
    if not holds:
        raise ValueError(why)


def _attempt(work: Callable[[], Any]) -> Any:
    """What the work gives, or None if it fails."""
    try:
        return work()
    except _FAILURES:
        return None


def _item_at(items: Any, place: int) -> Any:
    _insist(place >= 0)
    return items[place]


def _slice_of(items: Any, start: int, end: int) -> Any:
    return items[max(start, 0) : max(end, 0)]


def _repeated(items: Any, times: int) -> Any:
    _insist(len(items) * times <= 10**7)
    return items * max(times, 0)


# The turns of plain loops since the last move was tried.
_STEPS = [0]


def _span(low: int, high: int) -> range:
    _insist(_STEPS[0] + high - low < 3 * 10**6)
    _STEPS[0] += max(high - low, 0)
    return range(low, high + 1)


def _text_term(text: str) -> Any:
    return tuple(map(ord, text))


def _as_text(letters: Any) -> str:
    return "".join(map(chr, letters))


# == linter
_RULE_COUNT, _GAUGE_COUNT, _MEASURE_COUNT, _MOST_TRIES = 0, 0, 0, 0
_HAS_VALUES, _IS_MISERE = False, False
_law_value: Callable[[Any], int] = int
_admitted: Callable[[Any], Any] = tuple
_canonical_form: Callable[[Any], Any] = tuple
_measured: Callable[[Any, int], int] = max
_apply_rule: Callable[["_Search", Any, int], None] = print


# == search
class _Search:
    def __init__(self, target: int, tries_left: int) -> None:
        self.target, self.tries_left = target, tries_left
        self.is_over = self.is_cut = self.has_moves = self.is_listing = False
        # What each move leaves, when listing; otherwise the move that was found.
        self.moves: list[Any] = []
        # The values of positions outside the law's domain, and the tries left to find more.
        self.known: dict[Any, int] = {}
        self.spare = 10**6
        # A long loop takes `width` turns at each end, or guesses if it is nested `guess_level` deep.
        self.width = self.method = self.guess_level = self.level = self.deepest = 0
        self.gauges: list[int] = []
        self.hints: list[int] = []


def _value_of(s: _Search, p: Any, depth: int) -> int:
    """By the law, or where that does not apply, by trying every move."""
    value: int | None = s.known.get(p)
    if value is None:
        value = _attempt(lambda: _law_value(p))
    if value is None:
        value = _attempt(lambda: _law_value(_canonical_form(p)))
    if value is None:
        _insist(depth < 300 and s.spare > 0)
        lister = _Search(0, s.spare)
        lister.is_listing = True
        s.spare = 0
        for rule in range(_RULE_COUNT):
            _apply_rule(lister, p, rule)
        s.spare = lister.tries_left
        values = set()
        for parts in lister.moves:
            values.add(_value_of_sum(s, parts, depth + 1))
        value = min(set(range(len(values) + 1)) - values)
        s.known[p] = value = value if _HAS_VALUES else int(value > 0 or _IS_MISERE and not values)
    return value


def _value_of_sum(s: _Search, parts: Any, depth: int) -> int:
    total = 0
    for p, copies in parts:
        total ^= _value_of(s, p, depth) if copies % 2 == 1 else 0
    return total


def _count_try(s: _Search, price: int = 1) -> None:
    s.tries_left -= price + _STEPS[0] // 16
    _STEPS[0] = 0
    s.is_over = s.tries_left < 0
    _insist(not s.is_over)


def _pass_over(s: _Search) -> None:
    """Goes on after a move that cannot be computed or valued, unless the search is over."""
    _insist(not s.is_over)
    s.is_cut = True
    _count_try(s, 100)


def _is_wanted(s: _Search, leavings: Any) -> bool:
    """Whether these positions, each with a count, are what a move to the target leaves."""
    _count_try(s)
    parts = [(_admitted(p), copies) for p, copies in leavings if copies > 0]
    if not all(p for p, _ in parts):
        return False
    s.has_moves = True
    if s.is_listing:
        s.moves.append(parts)
        return False
    value = _attempt(lambda: _value_of_sum(s, parts, 0))
    if value is None:
        _pass_over(s)
    elif value == s.target:
        s.moves = [p for p, copies in parts for _ in _span(1, copies)]
    elif s.method > 0 and not s.gauges:
        s.gauges = [value - s.target, *_measures(parts[0][0] if parts else (), _GAUGE_COUNT)]
    return bool(value == s.target)


def _measures(p: Any, count: int) -> list[int]:
    def measure(which: int) -> int:
        return _attempt(lambda: _measured(p, which)) or 0

    return [measure(which) for which in range(count)]


def _finish(s: _Search, label: Any) -> None:
    s.moves, s.is_over, s.tries_left = [s.moves, label], True, 0
    _insist(False)


def _take_turn(s: _Search, turn: Callable[[int], None], k: int) -> None:
    try:
        turn(k)
    except _FAILURES:
        _pass_over(s)


def _find_move(given: Any, target: int) -> Any:
    _STEPS[0] = 0
    s, p = _Search(target, _MOST_TRIES), _admitted(given)
    _insist(p, "this is no position of the game")
    value = _attempt(lambda: _value_of(s, p, 0))
    _insist(value is not None, "the position is outside the law's domain")
    if not 0 <= target < value:
        return None
    s.hints = _measures(p, _MEASURE_COUNT)
    for stage in range(13):
        # First the ends of the long loops, then three ways to guess at two levels, then ever more.
        s.method, s.guess_level = (
            ((stage - 1) % 3 + 1, (stage + 2) // 3) if 0 < stage < 7 else (0, 0)
        )
        s.width = 4 if stage < 7 else 4 << 4 * (stage - 6)
        if s.guess_level > s.deepest:
            continue
        s.is_cut, s.spare = False, min(64 * s.width, 10**6)
        for rule in range(_RULE_COUNT):
            _attempt(lambda: _take_turn(s, lambda which: _apply_rule(s, p, which), rule))  # noqa: B023
            if s.is_over:
                _insist(s.tries_left == 0, "no winning move was found in time")
                return s.moves
        if not s.is_cut:
            _insist(_IS_MISERE and not s.has_moves, "the law is wrong: no move wins here")
            return None
    _insist(False, "no winning move was found: some moves lead outside the law's domain")


# == guesses
def _search_turns(s: _Search, low: int, high: int, turn: Callable[[int], None]) -> None:
    """Takes the turns of a loop from low to high, or if it is long, the most promising."""

    def take(k: int) -> None:
        _count_try(s)
        _take_turn(s, turn, k)

    def probe(k: int) -> list[int]:
        """How far the move is from each equation of the law, or nothing if it is no move."""
        s.gauges = []
        if low <= k <= high:
            take(k)
        return s.gauges

    if s.is_listing:
        _insist(high - low < s.tries_left)
        for k in range(low, high + 1):
            _count_try(s)
            turn(k)
    elif high - low < max(128, 2 * s.width):
        for k in range(low, high + 1):
            take(k)
    else:
        s.is_cut, s.level = True, s.level + 1
        s.deepest = max(s.deepest, s.level)
        if s.level != s.guess_level:
            for k in range(s.width):
                take(low + k)
                take(high - k)
        elif s.method == 3:
            _guess_by_hints(s, low, high, probe)
        else:
            (_guess_by_bits if s.method == 1 else _guess_by_halves)(low, high, probe)
        s.level -= 1


def _guess_by_bits(low: int, high: int, probe: Callable[[int], list[int]]) -> None:
    """Mends the lowest wrong bit again and again, which solves XORs and remainders."""
    for gauge in range(_GAUGE_COUNT + 1):
        for k, way in ((low, 1), (high, -1)):
            step = 0
            while (gaps := probe(k)) and gaps[gauge] & -gaps[gauge] > step:
                step = gaps[gauge] & -gaps[gauge]
                k += way * step


def _guess_by_halves(low: int, high: int, probe: Callable[[int], list[int]]) -> None:
    """Bisects where a gauge jumps most, where it changes sign, and where the moves end."""
    seen: dict[int, list[int]] = {}

    def at(k: int, gauge: int) -> "int | None":
        if k not in seen:
            seen[k] = probe(k)
        return seen[k][gauge] if seen[k] else None

    def pairs() -> list[tuple[int, int]]:
        ks = sorted(seen)
        return [(ks[i - 1], ks[i]) for i in range(1, len(ks))]

    def side(k: int, gauge: int) -> int:
        gap = at(k, gauge)
        return 2 if gap is None else (gap > 0) - (gap < 0)

    def jump(a: int, b: int, gauge: int) -> int:
        left, right = at(a, gauge), at(b, gauge)
        return 0 if left is None or right is None else abs(left - right)

    for j in range((high - low).bit_length()):
        for k in (low + 2**j - 1, high - 2**j + 1, low + (high - low) // 16 * (j % 16)):
            at(k, 0)
    for gauge in range(_GAUGE_COUNT + 1):
        _, a, b = max((jump(a, b, gauge), a, b) for a, b in pairs())
        while b - a > 1:
            m = (a + b) // 2
            a, b = (a, m) if jump(a, m, gauge) > jump(m, b, gauge) else (m, b)
        for a, b in [(a, b) for a, b in pairs() if side(a, gauge) != side(b, gauge)][:8]:
            while b - a > 1:
                m = (a + b) // 2
                a, b = (m, b) if side(m, gauge) == side(a, gauge) else (a, m)
            for k in range(max(a - 8, low), min(b + 8, high) + 1):
                at(k, gauge)


def _guess_by_hints(s: _Search, low: int, high: int, probe: Callable[[int], list[int]]) -> None:
    """Tries to take or to leave a number that the law computes, or the target in high bits."""
    doubled = [(2 * s.target + 1) << j for j in range(64)]
    for hint in s.hints + [number for number in doubled if number < 2**64]:
        for k in {hint, low + hint, high - hint, *(other - hint for other in s.hints)}:
            for near in (k, k - 1, k + 1):
                probe(near)
