// What a strategy in C++ runs on. The parts marked `linter` are not copied into it.
// Names are single letters or unusual, since any common word may be a contestant's macro.
#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

// == terms
using Number = __int128;
using Numbers = std::vector<Number>;

// A number, or else a list, a tuple or a text.
struct Term {
    Number n;
    std::vector<Term> items;
    Term(Number n = 0) : n(n) {}
    bool operator<(const Term& b) const { return n != b.n ? n < b.n : items < b.items; }
    bool operator==(const Term& b) const { return n == b.n && items == b.items; }
};
using Terms = std::vector<Term>;

void insist(bool holds, const char* why = "a move cannot be computed") {
    if (!holds) throw std::domain_error(why);
}

// What the work gives, or nothing if it fails.
template <class Work>
std::optional<Number> attempt(Work work) {
    try {
        return work();
    } catch (...) {
        return std::nullopt;
    }
}

Number smaller_of(Number a, Number b) { return a < b ? a : b; }
Number larger_of(Number a, Number b) { return a < b ? b : a; }
Number magnitude(Number n) { return n < 0 ? -n : n; }

Number quotient_of(Number a, Number b) {
    insist(b != 0);
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

Number remainder_of(Number a, Number b) { return a - quotient_of(a, b) * b; }

Number multiplied(Number a, Number b) {
    insist(a == 0 || magnitude(b) <= (Number(1) << 122) / magnitude(a));
    return a * b;
}

Term term_of(Terms items) {
    Term t;
    t.items.swap(items);
    return t;
}

Number length_of(const Term& t) { return Number(t.items.size()); }

const Term& item_at(const Term& t, Number i) {
    insist(0 <= i && i < length_of(t));
    return t.items[i];
}

Term slice_of(const Term& t, Number a, Number b) {
    a = smaller_of(larger_of(a, 0), length_of(t));
    b = smaller_of(larger_of(b, a), length_of(t));
    return term_of(Terms(t.items.begin() + a, t.items.begin() + b));
}

void append_all(Terms& items, const Term& t) {
    items.insert(items.end(), t.items.begin(), t.items.end());
}

Term repeated(const Term& t, Number k) {
    insist(multiplied(length_of(t), k) <= 10000000);
    Terms items;
    for (; k > 0 && !t.items.empty(); k--) append_all(items, t);
    return term_of(items);
}

Term sorted_term(Term t) {
    (std::sort)(t.items.begin(), t.items.end());
    return t;
}

// The turns of plain loops since the last move was tried.
thread_local Number plain_steps = 0;

Number span_end(Number a, Number b) {
    insist(plain_steps + b - a < 3000000);
    plain_steps += larger_of(b - a, 0);
    return b;
}

template <class List>
Term numbers_term(const List& items) {
    return term_of(Terms(items.begin(), items.end()));
}

Term text_term(const std::string& s) {
    for (char c : s) insist(static_cast<unsigned char>(c) < 128, "a text must be ASCII");
    return numbers_term(s);
}

Term texts_term(const std::vector<std::string>& rows) {
    Terms items;
    for (const auto& r : rows) items.push_back(text_term(r));
    return term_of(items);
}

Term rows_term(const std::vector<std::vector<long long>>& rows) {
    Terms items;
    for (const auto& r : rows) items.push_back(numbers_term(r));
    return term_of(items);
}

long long as_number(const Term& t) {
    insist(t.n == static_cast<long long>(t.n));
    return static_cast<long long>(t.n);
}

std::vector<long long> as_numbers(const Term& t) {
    std::vector<long long> items;
    for (const Term& a : t.items) items.push_back(as_number(a));
    return items;
}

std::vector<std::vector<long long>> as_rows(const Term& t) {
    std::vector<std::vector<long long>> rows;
    for (const Term& r : t.items) rows.push_back(as_numbers(r));
    return rows;
}

// In UTF-8.
std::string as_text(const Term& t) {
    std::string s;
    for (const Term& c : t.items) {
        Number k = (c.n > 127) + (c.n > 2047) + (c.n > 65535);
        s += char(k > 0 ? (0xff80 >> k) | (c.n >> 6 * k) : c.n);
        while (k-- > 0) s += char(128 | ((c.n >> 6 * k) & 63));
    }
    return s;
}

std::vector<std::string> as_texts(const Term& t) {
    std::vector<std::string> rows;
    for (const Term& r : t.items) rows.push_back(as_text(r));
    return rows;
}

// == linter
const Number RULE_COUNT = 1, GAUGE_COUNT = 1, MEASURE_COUNT = 1, MOST_TRIES = 1;
const bool HAS_VALUES = false, IS_MISERE = false;

// == search
struct Search {
    Number wanted_value = 0, tries_left = 0;
    bool is_over = false, is_cut = false, has_moves = false, is_listing = false;
    // What each move leaves, when listing; otherwise the move that was found.
    Terms found_moves;
    // The values of positions outside the law's domain, and the tries left to find more.
    std::map<Term, Number> known_values;
    Number spare_tries = 1000000;
    // A long loop takes `end_width` turns at each end, or guesses if it is nested `guess_level` deep.
    Number end_width = 0, guess_method = 0, guess_level = 0, loop_level = 0, deepest_level = 0;
    Numbers gauges, hints;
};

Number law_value(const Term& p);
Term admitted(const Term& p);
Term canonical_form(const Term& p);
Number measured(const Term& p, Number which);
void apply_rule(Search& s, const Term& p, Number which);
Number value_of_sum(Search& s, const Term& parts, Number d);

// By the law, or where that does not apply, by trying every move.
Number value_of(Search& s, const Term& p, Number d) {
    if (s.known_values.count(p) > 0) return s.known_values[p];
    if (auto v = attempt([&] { return law_value(p); })) return *v;
    if (auto v = attempt([&] { return law_value(canonical_form(p)); })) return *v;
    insist(d < 300 && s.spare_tries > 0);
    Search lister;
    lister.is_listing = true;
    std::swap(lister.tries_left, s.spare_tries);
    for (Number r = 0; r < RULE_COUNT; r++) apply_rule(lister, p, r);
    s.spare_tries = lister.tries_left;
    std::map<Number, bool> is_taken;
    for (const Term& parts : lister.found_moves) is_taken[value_of_sum(s, parts, d + 1)] = true;
    Number v = 0;
    while (is_taken.count(v) > 0) v++;
    return s.known_values[p] = HAS_VALUES ? v : v > 0 || (IS_MISERE && is_taken.empty());
}

Number value_of_sum(Search& s, const Term& parts, Number d) {
    Number v = 0;
    for (const Term& t : parts.items) v ^= t.items[1].n % 2 == 1 ? value_of(s, t.items[0], d) : 0;
    return v;
}

void count_try(Search& s, Number price = 1) {
    s.tries_left -= price + plain_steps / 16;
    plain_steps = 0;
    s.is_over = s.tries_left < 0;
    insist(!s.is_over);
}

// Goes on after a move that cannot be computed or valued, unless the search is over.
void pass_over(Search& s) {
    insist(!s.is_over);
    s.is_cut = true;
    count_try(s, 100);
}

Numbers measures(const Term& p, Number n) {
    Numbers v;
    for (Number i = 0; i < n; i++) v.push_back(attempt([&] { return measured(p, i); }).value_or(0));
    return v;
}

// Whether these positions, each with a count, are what a move to the target leaves.
bool is_wanted(Search& s, const Term& leavings) {
    count_try(s);
    Term parts;
    for (const Term& t : leavings.items) {
        if (t.items[1].n <= 0) continue;
        parts.items.push_back(term_of(Terms(2, t.items[1])));
        if (length_of(parts.items.back().items[0] = admitted(t.items[0])) == 0) return false;
    }
    s.has_moves = true;
    if (s.is_listing) {
        s.found_moves.push_back(parts);
        return false;
    }
    auto v = attempt([&] { return value_of_sum(s, parts, 0); });
    if (!v) {
        pass_over(s);
    } else if (*v == s.wanted_value) {
        s.found_moves.clear();
        for (const Term& t : parts.items)
            append_all(s.found_moves, repeated(slice_of(t, 0, 1), t.items[1].n));
    } else if (s.guess_method > 0 && s.gauges.empty()) {
        s.gauges = measures(parts.items.empty() ? parts : parts.items[0].items[0], GAUGE_COUNT);
        s.gauges.insert(s.gauges.begin(), *v - s.wanted_value);
    }
    return v == s.wanted_value;
}

void finish(Search& s, const Term& label) {
    s.found_moves = {term_of(s.found_moves), label};
    s.is_over = true, s.tries_left = 0;
    insist(false);
}

using Turn = std::function<void(Number)>;

void take_turn(Search& s, const Turn& turn, Number k) {
    if (!attempt([&] { return turn(k), k; })) pass_over(s);
}

Terms find_move(const Term& given, Number wanted_value) {
    Search s;
    plain_steps = 0;
    s.wanted_value = wanted_value, s.tries_left = MOST_TRIES;
    const Term p = admitted(given);
    insist(length_of(p) > 0, "this is no position of the game");
    auto v = attempt([&] { return value_of(s, p, 0); });
    insist(v.has_value(), "the position is outside the law's domain");
    if (wanted_value < 0 || wanted_value >= *v) return {};
    s.hints = measures(p, MEASURE_COUNT);
    for (Number i = 0; i < 13; i++) {
        // First the ends of the long loops, then three ways to guess at two levels, then ever more.
        s.guess_method = 0 < i && i < 7 ? (i - 1) % 3 + 1 : 0;
        s.guess_level = s.guess_method > 0 ? (i + 2) / 3 : 0;
        s.end_width = Number(4) << 4 * larger_of(i - 6, 0);
        if (s.guess_level > s.deepest_level) continue;
        s.is_cut = false, s.spare_tries = smaller_of(64 * s.end_width, 1000000);
        for (Number r = 0; r < RULE_COUNT; r++) {
            attempt([&] { return take_turn(s, [&](Number k) { apply_rule(s, p, k); }, r), r; });
            if (!s.is_over) continue;
            insist(s.tries_left == 0, "no winning move was found in time");
            return s.found_moves;
        }
        if (s.is_cut) continue;
        insist(IS_MISERE && !s.has_moves, "the law is wrong: no move wins here");
        return {};
    }
    throw std::domain_error("no winning move was found: some moves lead outside the law's domain");
}

// == guesses
// How far a move is from each equation of the law, or nothing if it is no move.
using Probe = std::function<Numbers(Number)>;

// Mends the lowest wrong bit again and again, which solves XORs and remainders.
void guess_by_bits(Number l, Number h, const Probe& probe) {
    for (Number g = 0; g <= GAUGE_COUNT; g++)
        for (Number w : {1, -1})
            for (Number k = w > 0 ? l : h, d = 0;; k += w * d) {
                const Numbers v = probe(k);
                if (v.empty() || (v[g] & -v[g]) <= d) break;
                d = v[g] & -v[g];
            }
}

// Bisects where a gauge jumps most, where it changes sign, and where the moves end.
void guess_by_halves(Number l, Number h, const Probe& probe) {
    std::map<Number, Numbers> probed;
    auto gauges_at = [&](Number k) -> const Numbers& {
        return probed.count(k) > 0 ? probed[k] : probed[k] = probe(k);
    };
    auto probed_turns = [&] {
        Numbers v;
        for (const auto& entry : probed) v.push_back(entry.first);
        return v;
    };
    for (Number j = 0, d = 1; d <= h - l; j++, d *= 2)
        for (Number k : {l + d - 1, h - d + 1, l + (h - l) / 16 * (j % 16)}) gauges_at(k);
    for (Number g = 0; g <= GAUGE_COUNT; g++) {
        auto side_of = [&](Number k) {
            const Numbers& v = gauges_at(k);
            return v.empty() ? 2 : (v[g] > 0) - (v[g] < 0);
        };
        auto jump_of = [&](Number a, Number b) {
            const Numbers &u = gauges_at(a), &v = gauges_at(b);
            return u.empty() || v.empty() ? 0 : magnitude(u[g] - v[g]);
        };
        Numbers v = probed_turns();
        Number a = v[0], b = v[1];
        for (Number i = 1; i < Number(v.size()); i++)
            if (jump_of(v[i - 1], v[i]) >= jump_of(a, b)) a = v[i - 1], b = v[i];
        for (Number m; m = a + (b - a) / 2, m > a;) (jump_of(a, m) > jump_of(m, b) ? b : a) = m;
        v = probed_turns();
        for (Number i = 1, n = 0; i < Number(v.size()) && n < 8; i++) {
            a = v[i - 1], b = v[i];
            if (side_of(a) == side_of(b)) continue;
            n++;
            for (Number m; m = a + (b - a) / 2, m > a;) (side_of(m) == side_of(a) ? a : b) = m;
            for (Number k = larger_of(a - 8, l); k <= smaller_of(b + 8, h); k++) gauges_at(k);
        }
    }
}

// Tries to take or to leave a number that the law computes, or the target in high bits.
void guess_by_hints(const Search& s, Number l, Number h, const Probe& probe) {
    Numbers v = s.hints;
    for (Number d = 2 * s.wanted_value + 1; d >> 64 == 0; d *= 2) v.push_back(d);
    for (Number d : v) {
        Numbers u = {d, l + d, h - d};
        for (Number a : s.hints) u.push_back(a - d);
        for (Number k : u) probe(k), probe(k - 1), probe(k + 1);
    }
}

// Takes the turns of a loop from l to h, or if it is long, the most promising.
void search_turns(Search& s, Number l, Number h, const Turn& turn) {
    auto probe = [&](Number k) {
        s.gauges.clear();
        if (l <= k && k <= h) count_try(s), take_turn(s, turn, k);
        return s.gauges;
    };
    if (s.is_listing) {
        insist(h - l < s.tries_left);
        for (Number k = l; k <= h; k++) count_try(s), turn(k);
    } else if (h - l < larger_of(128, 2 * s.end_width)) {
        for (Number k = l; k <= h; k++) count_try(s), take_turn(s, turn, k);
    } else {
        s.is_cut = true;
        s.deepest_level = larger_of(s.deepest_level, ++s.loop_level);
        if (s.loop_level != s.guess_level) {
            for (Number k = 0; k < s.end_width; k++)
                for (Number e : {l + k, h - k}) count_try(s), take_turn(s, turn, e);
        } else if (s.guess_method == 3) {
            guess_by_hints(s, l, h, probe);
        } else {
            (s.guess_method == 1 ? guess_by_bits : guess_by_halves)(l, h, probe);
        }
        s.loop_level--;
    }
}
