// The loops that a contestant would write by hand. `tables GAME SIZE` prints the sum of a table.
#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

using Row = std::vector<int>;
using Table = std::vector<Row>;

// A value is marked if it has the current stamp, so the marks need no clearing.
static int seen[1 << 20], stamp = 1;
static long total;

static int take_mex() {
    int mex = 0;
    while (seen[mex] == stamp) mex++;
    stamp++;
    total += mex;
    return mex;
}

static void wythoff(int side) {
    Table g(side, Row(side));
    for (int a = 0; a < side; a++) {
        for (int b = 0; b < side; b++) {
            const int now = stamp;
            for (int k = 1; k <= a; k++) seen[g[a - k][b]] = now;
            for (int k = 1; k <= b; k++) seen[g[a][b - k]] = now;
            for (int k = 1; k <= std::min(a, b); k++) seen[g[a - k][b - k]] = now;
            g[a][b] = take_mex();
        }
    }
}

static void grundys_game(int most) {
    Row g(most + 1);
    for (int n = 1; n <= most; n++) {
        const int now = stamp;
        for (int a = 1; 2 * a < n; a++) seen[g[a] ^ g[n - a]] = now;
        g[n] = take_mex();
    }
}

static void discard_and_divide(int most) {
    Table g(most + 1, Row(most + 1));
    for (int sum = 2; sum <= 2 * most; sum++) {
        for (int a = std::max(1, sum - most); a < sum && a <= most; a++) {
            const int b = sum - a, now = stamp;
            for (int k = 1; k < a; k++) seen[g[k][a - k]] = now;
            for (int k = 1; k < b; k++) seen[g[k][b - k]] = now;
            g[a][b] = take_mex();
        }
    }
}

static void fibonacci_nim(int most) {
    Table g(most + 1, Row(most + 1));
    for (int n = 0; n <= most; n++) {
        for (int cap = 0; cap <= n; cap++) {
            const int now = stamp;
            for (int k = 1; k <= cap; k++) seen[g[n - k][std::min(2 * k, n - k)]] = now;
            g[n][cap] = take_mex();
        }
    }
}

static void at_most_half(int most) {
    Row g(most + 1);
    for (int n = 1; n <= most; n++) {
        const int now = stamp;
        for (int k = 1; k <= n / 2; k++) seen[g[n - k]] = now;
        g[n] = take_mex();
    }
}

static int chomp(const Row& rows) {
    static std::map<Row, int> known;
    if (const auto found = known.find(rows); found != known.end()) return found->second;
    std::set<int> options;
    for (std::size_t row = 0; row < rows.size(); row++) {
        for (int column = row == 0; column < rows[row]; column++) {
            Row left = rows;
            for (std::size_t i = row; i < rows.size(); i++) left[i] = std::min(left[i], column);
            options.insert(chomp(left));
        }
    }
    int mex = 0;
    while (options.count(mex)) mex++;
    return known[rows] = mex;
}

static void rectangles(int most) {
    Table g(most + 1, Row(most + 1));
    for (int width = 1; width <= most; width++) {
        for (int height = 1; height <= most; height++) {
            const int now = stamp;
            for (int x = 3; x + 3 <= width; x++) seen[g[x][height] ^ g[width - x][height]] = now;
            for (int y = 3; y + 3 <= height; y++) seen[g[width][y] ^ g[width][height - y]] = now;
            g[width][height] = take_mex();
        }
    }
}

static void cuboids(int most) {
    static int g[64][64][64];
    for (int a = 1; a <= most; a++) {
        for (int b = 1; b <= most; b++) {
            for (int c = 1; c <= most; c++) {
                const int now = stamp;
                for (int i = 1; i < a; i++) {
                    for (int j = 1; j < b; j++) {
                        const auto slab = [&](int z) { return g[i][j][z] ^ g[i][b - j][z] ^ g[a - i][j][z] ^ g[a - i][b - j][z]; };
                        for (int k = 1; k < c; k++) seen[slab(k) ^ slab(c - k)] = now;
                    }
                }
                g[a][b][c] = take_mex();
            }
        }
    }
}

// The dominoes of a board with four columns, as masks.
static std::vector<long> dominoes(int rows) {
    std::vector<long> all;
    for (int square = 0; square < 4 * rows; square++) {
        if (square % 4 < 3) all.push_back(0b11L << square);
        if (square / 4 + 1 < rows) all.push_back(0b10001L << square);
    }
    return all;
}

static void cram_on_every_mask(int rows) {
    const auto all = dominoes(rows);
    std::vector<char> g(1L << 4 * rows);
    for (long empty = 0; empty < 1L << 4 * rows; empty++) {
        long values = 0;
        for (long domino : all)
            if (!(domino & ~empty)) values |= 1L << g[empty - domino];
        total += g[empty] = __builtin_ctzl(~values);
    }
}

// Take three coins that lie in a row, or leap-frog, from a line of places.
static int triples(long coins, int places) {
    static std::unordered_map<long, int> known;
    const auto found = known.find(coins);
    if (found != known.end()) return found->second;
    long values = 0;
    for (int place = 0; place < places; place++)
        for (long shape : {0b111L << place, 0b10101L << place})
            if (!(shape & ~coins)) values |= 1L << triples(coins - shape, places);
    return known[coins] = __builtin_ctzl(~values);
}

// Erase a letter, or two unequal neighbours.
static int erasures(const std::string& word) {
    static std::unordered_map<std::string, int> known;
    const auto found = known.find(word);
    if (found != known.end()) return found->second;
    long values = 0;
    for (std::size_t place = 0; place < word.size(); place++) {
        values |= 1L << erasures(std::string(word).erase(place, 1));
        if (place > 0 && word[place - 1] != word[place]) values |= 1L << erasures(std::string(word).erase(place - 1, 2));
    }
    return known[word] = __builtin_ctzl(~values);
}

static void every_word(int length) {
    for (long bits = 0; bits < 1L << length; bits++) {
        std::string word(length, 'a');
        for (int place = 0; place < length; place++) word[place] += bits >> place & 1;
        total += erasures(word);
    }
}

int main(int, char** arguments) {
    const std::string game = arguments[1];
    const int size = std::stoi(arguments[2]);
    if (game == "wythoff") wythoff(size);
    if (game == "grundy") grundys_game(size);
    if (game == "divide") discard_and_divide(size);
    if (game == "fibonacci") fibonacci_nim(size);
    if (game == "half") at_most_half(size);
    if (game == "chomp") total = chomp(Row(size, size));
    if (game == "rectangles") rectangles(size);
    if (game == "cuboids") cuboids(size);
    if (game == "cram") cram_on_every_mask(size);
    if (game == "triples") total = triples((1L << size) - 1, size);
    if (game == "words") every_word(size);
    std::printf("%ld\n", total);
}
