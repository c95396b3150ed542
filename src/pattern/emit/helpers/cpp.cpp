// Functions that emitted C++ may call. Only those that it does call are copied into it.
#include <algorithm>
#include <string>
#include <vector>
using Int = long long;
using List = std::vector<Int>;

Int floor_mod(Int a, Int b) { return (a % b + b) % b; }

Int floor_div(Int a, Int b) { return a / b - (a % b < 0); }

Int absolute(Int n) { return n < 0 ? -n : n; }

Int raised(Int base, Int power) { return power > 0 ? base * raised(base, power - 1) : 1; }

Int common_divisor(Int a, Int b) { return b == 0 ? a : common_divisor(b, a % b); }

Int one_bits(Int n) { return n > 0 ? 1 + one_bits(n & (n - 1)) : 0; }

Int bit_length(Int n) { return n > 0 ? 1 + bit_length(n / 2) : 0; }

Int lowbit(Int n) { return n & -n; }

// How many times p divides n.
Int valuation(Int n, Int p) { return n > 0 && n % p == 0 ? 1 + valuation(n / p, p) : 0; }

Int ilog(Int n, Int base) { return n >= base ? 1 + ilog(n / base, base) : 0; }

Int isqrt(Int n) {
    Int root = n;
    for (Int next = n - n / 2; next < root; next = (root + n / root) / 2) root = next;
    return root;
}

bool is_square(Int n) { return n >= 0 && isqrt(n) * isqrt(n) == n; }

// n times the golden ratio, rounded down.
Int floor_phi(Int n) { return (n + isqrt(5 * n * n)) / 2; }

List digits(Int n, Int base) {
    List all = n < base ? List{} : digits(n / base, base);
    all.push_back(n % base);
    return all;
}

// The Fibonacci numbers, no two of them neighbours, that add up to n.
List zeckendorf(Int n) {
    if (n <= 0) return {};
    Int low = 1;
    for (Int high = 2; high <= n; low = high - low) high += low;
    List terms = zeckendorf(n - low);
    terms.push_back(low);
    return terms;
}

bool is_fib(Int n) { return n >= 0 && zeckendorf(n).size() <= 1; }

// The nim product of two numbers of 2 * half bits.
Int nim_mul(Int a, Int b, int half = 32) {
    if (a < 2 || b < 2) return a * b;
    Int unit = Int(1) << half, a1 = a / unit, a0 = a % unit, b1 = b / unit, b0 = b % unit;
    Int low = nim_mul(a0, b0, half / 2), both = nim_mul(a0 ^ a1, b0 ^ b1, half / 2);
    Int high = nim_mul(nim_mul(a1, b1, half / 2), unit / 2, half / 2);
    return ((both ^ low) * unit) ^ low ^ high;
}

Int times_mod(Int a, Int b, Int modulus) { return Int(__int128(a) * b % modulus); }

// Miller-Rabin, with bases that make it exact below 2^64.
bool is_prime(Int n) {
    if (n < 2) return false;
    Int odd = (n - 1) / lowbit(n - 1);
    const Int bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (Int base : bases) {
        if (n % base == 0) return n == base;
        Int x = 1;
        for (Int rest = odd; rest > 0; rest /= 2, base = times_mod(base, base, n))
            if (rest % 2 == 1) x = times_mod(x, base, n);
        if (x == 1) continue;
        for (Int power = odd; power < n - 1 && x != n - 1; power *= 2) x = times_mod(x, x, n);
        if (x != n - 1) return false;
    }
    return true;
}

List sorted(List items) {
    std::sort(items.begin(), items.end());
    return items;
}

// The prime factors, ascending, by Pollard's rho.
List factors(Int n) {
    if (n < 2) return {};
    if (is_prime(n)) return {n};
    Int part = common_divisor(n, 2);
    for (Int shift = 1; part == 1 || part == n; shift++) {
        auto step = [&](Int x) { return (times_mod(x, x, n) + shift) % n; };
        Int slow = 2, fast = 2;
        do {
            slow = step(slow), fast = step(step(fast));
            part = common_divisor(absolute(slow - fast), n);
        } while (part == 1);
    }
    List all = factors(part);
    for (Int prime : factors(n / part)) all.push_back(prime);
    return sorted(all);
}

List exponents(Int n) {
    List all;
    Int before = 1;
    for (Int prime : factors(n)) {
        if (prime != before) all.push_back(valuation(n, prime));
        before = prime;
    }
    return all;
}

// How many primes there are up to n, by a sieve.
Int prime_count(Int n) {
    std::vector<bool> crossed(std::max<Int>(n, 0) + 1);
    Int primes = 0;
    for (Int p = 2; p <= n; p++) {
        if (crossed[p]) continue;
        primes++;
        for (Int multiple = p * p; multiple <= n; multiple += p) crossed[multiple] = true;
    }
    return primes;
}

Int len(const List& items) { return Int(items.size()); }

Int last(const List& items) { return items.back(); }

Int occurrences(const List& items, Int item) { return std::count(items.begin(), items.end(), item); }

bool contains(const List& items, Int item) { return std::count(items.begin(), items.end(), item) > 0; }

Int smallest(const List& items) { return *std::min_element(items.begin(), items.end()); }

Int largest(const List& items) {
    Int most = 0;
    for (Int item : items) most = std::max(most, item);
    return most;
}

Int sum(const List& items) {
    Int total = 0;
    for (Int item : items) total += item;
    return total;
}

Int product(const List& items) {
    Int total = 1;
    for (Int item : items) total *= item;
    return total;
}

Int xor_all(const List& items) {
    Int total = 0;
    for (Int item : items) total ^= item;
    return total;
}

// Replaces each item by a function of its place and itself.
template <class Function>
List mapped(List items, Function function) {
    for (Int i = 0; i < len(items); i++) items[i] = function(i, items[i]);
    return items;
}

List reversed(const List& items) { return List(items.rbegin(), items.rend()); }

List rest(const List& items) { return List(items.begin() + !items.empty(), items.end()); }

List every_other(const List& items) {
    List kept;
    for (Int i = 0; i < len(items); i += 2) kept.push_back(items[i]);
    return kept;
}

// The first item, and then each less the one before.
List gaps(List items) {
    for (Int i = len(items) - 1; i > 0; i--) items[i] -= items[i - 1];
    return items;
}

List pair_xors(const List& items) {
    List all;
    for (Int i = 0; i < len(items); i++)
        for (Int j = 0; j < i; j++) all.push_back(items[i] ^ items[j]);
    return all;
}

Int carryless_sum(List items, Int base) {
    if (largest(items) == 0) return 0;
    Int digit = 0;
    for (Int& item : items) digit = (digit + item % base) % base, item /= base;
    return carryless_sum(items, base) * base + digit;
}

// Whether the 1 bits in each binary place number a multiple of the modulus.
bool bits_balance(const List& items, Int modulus) {
    for (int bit = 0; bit < 63; bit++) {
        Int ones = 0;
        for (Int item : items) ones += (item >> bit) & 1;
        if (ones % modulus != 0) return false;
    }
    return true;
}

List letter_places(const std::string& text, const std::string& alphabet) {
    List places;
    for (char letter : text) places.push_back(alphabet.find(letter));
    return places;
}

Int items_before(const List& items, Int wanted) {
    return std::find(items.begin(), items.end(), wanted) - items.begin();
}
