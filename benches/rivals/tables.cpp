// The loops that a contestant would write by hand. `tables GAME SIZE` prints the sum of a table.
#include <algorithm>
#include <cstdio>
#include <map>
#include <set>
#include <string>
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

int main(int, char** arguments) {
    const std::string game = arguments[1];
    const int size = std::stoi(arguments[2]);
    if (game == "wythoff") wythoff(size);
    if (game == "grundy") grundys_game(size);
    if (game == "divide") discard_and_divide(size);
    if (game == "fibonacci") fibonacci_nim(size);
    if (game == "half") at_most_half(size);
    if (game == "chomp") total = chomp(Row(size, size));
    std::printf("%ld\n", total);
}
