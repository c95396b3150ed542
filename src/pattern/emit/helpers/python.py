"""Functions that emitted Python may call. Only those that it does call are copied into it."""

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
    """The first item, and then each less the one before."""
    return [item - items[i - 1] if i else item for i, item in enumerate(items)]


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


def _letter_places(text: str, alphabet: str) -> list[int]:
    _law_needs(all(letter in alphabet for letter in text))
    return [alphabet.index(letter) for letter in text]


def _items_before(items: list[int], wanted: int) -> int:
    return [*items, wanted].index(wanted)
