// Functions that emitted C++ may call. Only those that it does call are copied into it.
// Names are single letters or unusual, since any common word may be a contestant's macro.
#include <algorithm>
#include <string>
#include <vector>
using Number = long long;
using Numbers = std::vector<Number>;
using NumberRows = std::vector<Numbers>;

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

Numbers all_but_last(const Numbers& items) {
    return Numbers(items.begin(), items.end() - !items.empty());
}

Numbers after_zero(Numbers items) {
    items.insert(items.begin(), 0);
    return items;
}

Numbers every_nth(const Numbers& items, Number i, Number k) {
    Numbers kept;
    for (; i < item_count(items); i += k) kept.push_back(items[i]);
    return kept;
}

// A function of each two items at one place, where they pass a test.
template <class Mapping, class Condition>
Numbers zipped(const Numbers& a, const Numbers& b, Mapping mapping, Condition is_kept) {
    Numbers kept;
    for (Number i = 0; i < item_count(a) && i < item_count(b); i++)
        if (is_kept(i, a[i], b[i])) kept.push_back(mapping(i, a[i], b[i]));
    return kept;
}

Numbers gaps(const Numbers& items) {
    return mapped(all_but_first(items), [&](Number i, Number a) { return a - items[i]; });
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

Numbers letter_codes(const std::string& letters) {
    for (char c : letters) law_needs(static_cast<unsigned char>(c) < 128);
    return Numbers(letters.begin(), letters.end());
}

NumberRows letter_rows(const std::vector<std::string>& given) {
    NumberRows found;
    for (const auto& r : given) found.push_back(letter_codes(r));
    return found;
}

NumberRows widened(const std::vector<std::vector<long long>>& given) {
    NumberRows found;
    for (const auto& r : given) found.emplace_back(r.begin(), r.end());
    return found;
}

Numbers prefix_sums(Numbers items) {
    for (Number i = 1; i < item_count(items); i++) items[i] += items[i - 1];
    return items;
}

// The places of the items from the least, those of equal items in their order.
Numbers ranked_places(const Numbers& items) {
    Numbers found = mapped(items, [](Number i, Number) { return i; });
    (std::sort)(found.begin(), found.end(), [&](Number i, Number j) {
        return items[i] != items[j] ? items[i] < items[j] : i < j;
    });
    return found;
}

Numbers first_of_each(const Numbers& items) {
    Numbers p = ranked_places(items), kept;
    for (Number i = 0; i < item_count(p); i++)
        if (i == 0 || items[p[i]] != items[p[i - 1]]) kept.push_back(p[i]);
    return mapped(in_order(kept), [&](Number, Number i) { return items[i]; });
}

Numbers run_lengths(const Numbers& items) {
    Numbers found;
    for (Number i = 0; i < item_count(items); i++) {
        if (i == 0 || items[i] != items[i - 1]) found.push_back(0);
        found.back()++;
    }
    return found;
}

Numbers counts(const Numbers& items) { return run_lengths(in_order(items)); }

// The lengths of the pieces between the zeros.
Numbers piece_lengths(const Numbers& items) {
    Numbers found(1);
    for (Number a : items) a == 0 ? found.push_back(0) : void(found.back()++);
    return found;
}

Numbers cancel_pairs(const Numbers& items) {
    Numbers kept;
    for (Number a : items) !kept.empty() && kept.back() == a ? kept.pop_back() : kept.push_back(a);
    return kept;
}

Number divisor_of_all(const Numbers& items) {
    Number so_far = 0;
    for (Number a : items) so_far = common_divisor(so_far, a);
    return so_far;
}

Number least_missing(const Numbers& items) {
    Number so_far = 0;
    for (Number a : in_order(items)) so_far += a == so_far;
    return so_far;
}

// Takes the items from the least, and counts in a Fenwick tree those taken before each.
Number inversions(const Numbers& items) {
    Numbers t(items.size() + 1);
    Number found = 0, k = 0;
    for (Number p : ranked_places(items)) {
        found += k++;
        for (Number i = p; i > 0; i &= i - 1) found -= t[i];
        for (Number i = p + 1; i < item_count(t); i += i & -i) t[i]++;
    }
    return found;
}

template <class Mapping>
Number folded(const Numbers& items, Number so_far, Mapping mapping) {
    for (Number a : items) so_far = mapping(so_far, a);
    return so_far;
}

Number final_state(const Numbers& items, const Numbers& t, Number w) {
    return folded(items, 0, [&](Number s, Number a) { return t.at(s * w + a); });
}

Number row_count(const NumberRows& g) { return Number(g.size()); }

Numbers outer_row(const NumberRows& g, Number i) { return g.at(i < 0 ? g.size() - 1 : 0); }

NumberRows upside_down(const NumberRows& g) { return NumberRows(g.rbegin(), g.rend()); }

NumberRows columns(const NumberRows& g) {
    NumberRows found(g.at(0).size());
    for (const Numbers& r : g)
        for (Number j = 0; j < item_count(r); j++) found.at(j).push_back(r[j]);
    return found;
}

NumberRows diagonals(const NumberRows& g) {
    NumberRows found(g.size() + g.at(0).size() - 1);
    for (Number i = 0; i < row_count(g); i++)
        for (Number j = 0; j < item_count(g[i]); j++) found.at(i + j).push_back(g[i][j]);
    return found;
}

template <class Mapping>
Numbers each_line(const NumberRows& g, Mapping mapping) {
    Numbers found;
    for (const Numbers& r : g) found.push_back(mapping(r));
    return found;
}

// A function of each cell's row, column and item.
template <class Mapping>
Numbers each_cell(const NumberRows& g, Mapping mapping) {
    Numbers found;
    for (Number i = 0; i < row_count(g); i++)
        for (Number j = 0; j < item_count(g[i]); j++) found.push_back(mapping(i, j, g[i][j]));
    return found;
}

// Whether each edge is listed once at each of its two ends.
bool is_simple(const NumberRows& g) {
    NumberRows t(g.size());
    for (Number u = 0; u < row_count(g); u++)
        for (Number v : g[u]) {
            if (v < 0 || v >= row_count(g) || v == u) return false;
            if (!t[v].empty() && t[v].back() == u) return false;
            t[v].push_back(u);
        }
    for (Number u = 0; u < row_count(g); u++)
        if (in_order(g[u]) != t[u]) return false;
    return true;
}

Numbers degrees(const NumberRows& g) {
    return each_line(g, [](const Numbers& r) { return item_count(r); });
}

Number edge_count(const NumberRows& g) { return sum_of(degrees(g)) / 2; }

// The vertices that a breadth-first search from s reaches, in order. It sets their depths from -1.
Numbers explored(const NumberRows& g, Number s, Numbers& d) {
    Numbers q{s};
    d.at(s) = 0;
    for (Number i = 0; i < item_count(q); i++)
        for (Number v : g[q[i]])
            if (d[v] < 0) d[v] = d[q[i]] + 1, q.push_back(v);
    return q;
}

NumberRows components_of(const NumberRows& g) {
    NumberRows found;
    Numbers d(g.size(), -1);
    for (Number v = 0; v < row_count(g); v++)
        if (d[v] < 0) found.push_back(explored(g, v, d));
    return found;
}

bool has_cycle(const NumberRows& g) {
    return edge_count(g) + row_count(components_of(g)) > row_count(g);
}

Numbers distances(const NumberRows& g, Number s) {
    Numbers d(g.size(), -1);
    explored(g, s, d);
    return d;
}

Number component_size(const NumberRows& g, Number s) {
    return row_count(g) - occurrences(distances(g, s), -1);
}

Numbers component_sizes(const NumberRows& g) { return degrees(components_of(g)); }

bool is_bipartite(const NumberRows& g) {
    Numbers d(g.size(), -1);
    for (Number u = 0; u < row_count(g); u++) {
        if (d[u] < 0) explored(g, u, d);
        for (Number v : g[u])
            if (d[u] == d[v]) return false;
    }
    return true;
}

// In a tree, the farthest vertex from any is an end of a longest path.
Number diameter(const NumberRows& g) {
    Numbers d(g.size(), -1);
    if (has_cycle(g))
        for (Number v = 0; v < row_count(g); v++) d[v] = greatest_item(distances(g, v));
    else
        for (const Numbers& c : components_of(g)) explored(g, c.back(), d);
    return greatest_item(d);
}

// For each vertex, a function of its children's results. The root is vertex 0.
template <class Mapping>
Numbers bottom_up(const NumberRows& g, Mapping mapping) {
    Numbers d(g.size(), -1), found(g.size());
    for (Number u : backwards(explored(g, 0, d))) {
        Numbers c;
        for (Number v : g[u])
            if (d[v] > d[u]) c.push_back(found[v]);
        found[u] = mapping(c);
    }
    return found;
}

template <class Mapping>
Number root_value(const NumberRows& g, Mapping mapping) {
    return bottom_up(g, mapping)[0];
}

Numbers subtree_sizes(const NumberRows& g) {
    return bottom_up(g, [](const Numbers& c) { return 1 + sum_of(c); });
}

Numbers heights(const NumberRows& g) {
    return bottom_up(g, [](const Numbers& c) { return greatest_item(c) + !c.empty(); });
}

Numbers parents(const NumberRows& g) {
    Numbers d = distances(g, 0), found(g.size(), -1);
    for (Number u = 0; u < row_count(g); u++)
        for (Number v : g[u])
            if (d[v] < d[u]) found[u] = v;
    return found;
}

// Matches s along an alternating path if there is one, by Edmonds's blossoms. m holds the mates,
// t the top of each vertex's blossom, and p the vertex before each on its path.
void augment_from(const NumberRows& g, Numbers& m, Number s) {
    Numbers t = mapped(m, [](Number i, Number) { return i; }), p(g.size(), -1), q{s};
    std::vector<bool> is_outer(g.size());
    is_outer[s] = true;
    for (Number i = 0; i < item_count(q); i++)
        for (Number v : g[q[i]]) {
            Number u = q[i];
            if (m[v] == u || m[v] == v || t[u] == t[v]) continue;
            if (is_outer[v]) {
                Numbers above{t[u]}, is_inside(g.size());
                while (above.back() != s) above.push_back(t[p[m[above.back()]]]);
                Number c = t[v];
                while (!has_item(above, c)) c = t[p[m[c]]];
                for (Number a : {u, v})
                    for (Number b = u + v - a; t[a] != c; b = m[a], a = p[b])
                        is_inside[t[a]] = is_inside[t[m[a]]] = 1, p[a] = b;
                for (Number w = 0; w < row_count(g); w++)
                    if (is_inside[t[w]]) {
                        if (!is_outer[w]) q.push_back(w);
                        t[w] = c, is_outer[w] = true;
                    }
            } else if (p[v] < 0) {
                p[v] = u;
                if (m[v] < 0) {
                    for (Number b; v >= 0; v = b) b = m[p[v]], m[p[v]] = v, m[v] = p[v];
                    return;
                }
                q.push_back(m[v]), is_outer[m[v]] = true;
            }
        }
}

// The size of a largest matching without s. From the leaves up, a forest needs no search.
Number matching_without(const NumberRows& g, Number s) {
    Numbers m(g.size(), -1);
    if (s >= 0) m.at(s) = s;
    for (const Numbers& c : components_of(g))
        for (Number u : backwards(c))
            for (Number v : g[u])
                if (m[u] < 0 && m[v] < 0) m[u] = v, m[v] = u;
    for (Number v = has_cycle(g) ? 0 : row_count(g); v < row_count(g); v++)
        if (m[v] < 0) augment_from(g, m, v);
    return sum_of(mapped(m, [](Number u, Number v) { return Number(v > u); }));
}
