// Functions that emitted C++ may call. Only those that it does call are copied into it.
// Names are single letters or unusual, since any common word may be a contestant's macro.
#include <algorithm>
#include <string>
#include <vector>
using Number = long long;
using Numbers = std::vector<Number>;

struct OutsideTheDomain {};
void law_needs(bool holds) {
    if (!holds) throw OutsideTheDomain();
}

long long narrowed(Number n) {
    law_needs(n == static_cast<long long>(n));
    return static_cast<long long>(n);
}

Number floor_mod(Number a, Number b) { return a % b < 0 ? a % b + b : a % b; }

Number floor_div(Number a, Number b) { return a / b - (a % b < 0); }

Number lesser_of(Number a, Number b) { return a < b ? a : b; }

Number greater_of(Number a, Number b) { return a < b ? b : a; }

Number absolute(Number n) { return n < 0 ? -n : n; }

Number raised(Number a, Number k) {
    return k > 0 ? (k % 2 == 1 ? a : 1) * raised(k > 1 ? a * a : 1, k / 2) : 1;
}

Number common_divisor(Number a, Number b) { return b == 0 ? a : common_divisor(b, a % b); }

Number one_bits(Number n) { return n > 0 ? 1 + one_bits(n & (n - 1)) : 0; }

Number bit_length(Number n) { return n > 0 ? 1 + bit_length(n / 2) : 0; }

Number lowest_bit(Number n) { return n & -n; }

// How many times p divides n.
Number valuation(Number n, Number p) { return n > 0 && n % p == 0 ? 1 + valuation(n / p, p) : 0; }

Number ilog(Number n, Number radix) { return n >= radix ? 1 + ilog(n / radix, radix) : 0; }

Number isqrt(Number n) {
    Number r = n;
    for (Number nearer = n - n / 2; nearer < r; nearer = (r + n / r) / 2) r = nearer;
    return r;
}

bool is_square(Number n) { return n >= 0 && isqrt(n) * isqrt(n) == n; }

// n times the golden ratio, rounded down.
Number floor_phi(Number n) { return (n + isqrt(5 * n * n)) / 2; }

Numbers digits_of(Number n, Number radix) {
    Numbers found = n < radix ? Numbers{} : digits_of(n / radix, radix);
    found.push_back(n % radix);
    return found;
}

// The Fibonacci numbers, no two of them neighbours, that add up to n.
Numbers zeckendorf(Number n) {
    if (n <= 0) return {};
    Number a = 1;
    for (Number b = 2; b <= n; a = b - a) b += a;
    Numbers found = zeckendorf(n - a);
    found.push_back(a);
    return found;
}

bool is_fib(Number n) { return n >= 0 && zeckendorf(n).size() <= 1; }

// The nim product of two numbers of 2 * k bits.
Number nim_mul(Number a, Number b, Number k = 32) {
    if (a < 2 || b < 2) return a * b;
    Number u = Number(1) << k, a1 = a / u, a0 = a % u, b1 = b / u, b0 = b % u;
    Number lows = nim_mul(a0, b0, k / 2), both = nim_mul(a0 ^ a1, b0 ^ b1, k / 2);
    Number highs = nim_mul(nim_mul(a1, b1, k / 2), u / 2, k / 2);
    return ((both ^ lows) * u) ^ lows ^ highs;
}

Number times_mod(Number a, Number b, Number m) { return Number(__int128(a) * b % m); }

// Miller-Rabin, with bases that make it exact below 2^64.
bool is_prime(Number n) {
    if (n < 2) return false;
    Number odd_part = (n - 1) / lowest_bit(n - 1);
    const Number witnesses[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (Number a : witnesses) {
        if (n % a == 0) return n == a;
        Number r = 1;
        for (Number k = odd_part; k > 0; k /= 2, a = times_mod(a, a, n))
            if (k % 2 == 1) r = times_mod(r, a, n);
        if (r == 1) continue;
        for (Number k = odd_part; k < n - 1 && r != n - 1; k *= 2) r = times_mod(r, r, n);
        if (r != n - 1) return false;
    }
    return true;
}

// The brackets keep out a macro `sort(items)`.
Numbers in_order(Numbers items) {
    (std::sort)(items.begin(), items.end());
    return items;
}

// The prime factors, ascending, by Pollard's rho.
Numbers factors(Number n) {
    if (n < 2) return {};
    if (is_prime(n)) return {n};
    Number d = common_divisor(n, 2);
    for (Number c = 1; d == 1 || d == n; c++) {
        auto stepped = [&](Number a) { return (times_mod(a, a, n) + c) % n; };
        Number tortoise = 2, hare = 2;
        do {
            tortoise = stepped(tortoise), hare = stepped(stepped(hare));
            d = common_divisor(absolute(tortoise - hare), n);
        } while (d == 1);
    }
    Numbers found = factors(d);
    for (Number p : factors(n / d)) found.push_back(p);
    return in_order(found);
}

Numbers exponents(Number n) {
    Numbers found;
    Number before = 1;
    for (Number p : factors(n)) {
        if (p != before) found.push_back(valuation(n, p));
        before = p;
    }
    return found;
}

// How many primes there are up to n, by a sieve.
Number prime_count(Number n) {
    law_needs(n <= 1000000000);
    std::vector<bool> crossed(greater_of(n, 0) + 1);
    Number found = 0;
    for (Number p = 2; p <= n; p++) {
        if (crossed[p]) continue;
        found++;
        for (Number m = p * p; m <= n; m += p) crossed[m] = true;
    }
    return found;
}

Number item_count(const Numbers& items) { return Number(items.size()); }

Number last_item(const Numbers& items) { return items.at(items.size() - 1); }

Number occurrences(const Numbers& items, Number wanted) {
    Number found = 0;
    for (Number a : items) found += a == wanted;
    return found;
}

Number items_before(const Numbers& items, Number wanted) {
    Number i = 0;
    while (i < item_count(items) && items[i] != wanted) i++;
    return i;
}

bool has_item(const Numbers& items, Number wanted) {
    return items_before(items, wanted) < item_count(items);
}

Number least_item(const Numbers& items) {
    Number so_far = items.at(0);
    for (Number a : items) so_far = a < so_far ? a : so_far;
    return so_far;
}

Number greatest_item(const Numbers& items) {
    Number so_far = 0;
    for (Number a : items) so_far = a > so_far ? a : so_far;
    return so_far;
}

Number sum_of(const Numbers& items) {
    Number so_far = 0;
    for (Number a : items) so_far += a;
    return so_far;
}

Number product_of(const Numbers& items) {
    Number so_far = 1;
    for (Number a : items) so_far *= a;
    return so_far;
}

Number xor_all(const Numbers& items) {
    Number so_far = 0;
    for (Number a : items) so_far ^= a;
    return so_far;
}

// Replaces each item by a function of its place and itself.
template <class Mapping>
Numbers mapped(Numbers items, Mapping mapping) {
    for (Number i = 0; i < item_count(items); i++) items[i] = mapping(i, items[i]);
    return items;
}

Numbers backwards(const Numbers& items) { return Numbers(items.rbegin(), items.rend()); }

Numbers all_but_first(const Numbers& items) {
    return Numbers(items.begin() + !items.empty(), items.end());
}

Numbers every_other(const Numbers& items) {
    Numbers kept;
    for (Number i = 0; i < item_count(items); i += 2) kept.push_back(items[i]);
    return kept;
}

// The first item, and then each less the one before.
Numbers gaps(Numbers items) {
    for (Number i = item_count(items) - 1; i > 0; i--) items[i] -= items[i - 1];
    return items;
}

Numbers pair_xors(const Numbers& items) {
    Numbers found;
    for (Number i = 0; i < item_count(items); i++)
        for (Number j = 0; j < i; j++) found.push_back(items[i] ^ items[j]);
    return found;
}

Number carryless_sum(Numbers items, Number radix) {
    if (greatest_item(items) == 0) return 0;
    Number d = 0;
    for (Number& a : items) d = (d + a % radix) % radix, a /= radix;
    return carryless_sum(items, radix) * radix + d;
}

// Whether the 1 bits in each binary place number a multiple of m.
bool bits_balance(const Numbers& items, Number m) {
    for (Number k = 0; k < 63; k++) {
        Number so_far = 0;
        for (Number a : items) so_far += (a >> k) & 1;
        if (so_far % m != 0) return false;
    }
    return true;
}

Numbers letter_places(const std::string& letters, const std::string& known) {
    Numbers found;
    for (char c : letters) {
        law_needs(known.find(c) != std::string::npos);
        found.push_back(known.find(c));
    }
    return found;
}
