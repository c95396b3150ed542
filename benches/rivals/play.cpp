// What a contestant would write by hand for other questions than the value. `play GAME SIZE` prints
// how many positions are lost, or else the sum of the table.
#include <algorithm>
#include <cstdio>
#include <queue>
#include <string>
#include <utility>
#include <vector>

template <class Cell> static std::vector<std::vector<Cell>> square_of(int side) {
    return std::vector<std::vector<Cell>>(side, std::vector<Cell>(side));
}

// Each lost heap marks those that can move to it.
static long squares(int most) {
    std::vector<char> won(most + 1);
    long lost = 0;
    for (int heap = 0; heap <= most; heap++) {
        if (won[heap]) continue;
        lost++;
        for (int root = 1; root * root <= most - heap; root++) won[heap + root * root] = true;
    }
    return lost;
}

// The same for Wythoff's game. In misère play the corner is won, since it has no move.
static long wythoff(int side, bool misere) {
    auto won = square_of<char>(side);
    won[0][0] = misere;
    long lost = 0;
    for (int a = 0; a < side; a++) {
        for (int b = 0; b < side; b++) {
            if (won[a][b]) continue;
            lost++;
            std::fill(won[a].begin() + b, won[a].end(), true);
            for (int x = a + 1; x < side; x++) won[x][b] = true;
            for (int x = a + 1, y = b + 1; std::max(x, y) < side; x++, y++) won[x][y] = true;
        }
    }
    return lost;
}

// The amounts depend on the position, so each looks for a winning move, and stops at the first.
static long fibonacci_nim(int most) {
    auto won = square_of<char>(most + 1);
    long lost = 0;
    for (int n = 0; n <= most; n++) {
        for (int cap = 0; cap <= n; cap++) {
            bool wins = n == 0 || cap == 0;
            for (int k = 1; k <= cap && !wins; k++) wins = !won[n - k][std::min(2 * k, n - k)];
            won[n][cap] = wins;
            lost += !wins;
        }
    }
    return lost;
}

static long wythoff_remoteness(int side) {
    auto turns = square_of<int>(side);
    long total = 0;
    for (int a = 0; a < side; a++) {
        for (int b = 0; b < side; b++) {
            int quickest_win = 4 * side, slowest_loss = 0;
            const auto consider = [&](int left) {
                if (left % 2 == 0) quickest_win = std::min(quickest_win, left + 1);
                else slowest_loss = std::max(slowest_loss, left + 1);
            };
            for (int x = 0; x < a; x++) consider(turns[x][b]);
            for (int y = 0; y < b; y++) consider(turns[a][y]);
            for (int k = std::min(a, b); k > 0; k--) consider(turns[a - k][b - k]);
            turns[a][b] = quickest_win < 4 * side ? quickest_win : slowest_loss;
            total += turns[a][b];
        }
    }
    return total;
}

static long coin_row(int length) {
    const auto coin = [](long place) { return place * place % 97; };
    auto lead = square_of<int>(length + 1);
    long total = 0;
    for (int first = length - 1; first >= 0; first--) {
        for (int end = first + 1; end <= length; end++) {
            lead[first][end] = std::max(coin(first) - lead[first + 1][end], coin(end - 1) - lead[first][end - 1]);
            total += lead[first][end];
        }
    }
    return total;
}

// Retrograde analysis. A move takes 1 or 5 from a heap, or adds one to the second if that is 2 modulo 6.
static long two_heaps_with_refills(int side) {
    auto undecided = square_of<signed char>(side);
    const auto moves_in = [](int heap) { return (heap >= 1) + (heap >= 5); };
    for (int a = 0; a < side; a++)
        for (int b = 0; b < side; b++) undecided[a][b] = moves_in(a) + moves_in(b) + (b % 6 == 2);
    // A decided position has 0 if it is lost, and -1 if it is won.
    std::queue<std::pair<int, int>> decided({{0, 0}});
    long lost = 0;
    for (; !decided.empty(); decided.pop()) {
        const int a = decided.front().first, b = decided.front().second;
        const bool is_lost = undecided[a][b] == 0;
        lost += is_lost;
        const auto tell = [&](int x, int y) {
            if (std::max(x, y) >= side || undecided[x][y] <= 0) return;
            undecided[x][y] = is_lost ? -1 : undecided[x][y] - 1;
            if (undecided[x][y] <= 0) decided.push({x, y});
        };
        for (int taken : {1, 5}) tell(a + taken, b), tell(a, b + taken);
        if (b % 6 == 3) tell(a, b - 1);
    }
    return lost;
}

int main(int, char** arguments) {
    const std::string game = arguments[1];
    const int size = std::stoi(arguments[2]);
    long total = 0;
    if (game == "squares") total = squares(size);
    if (game == "wythoff" || game == "misere") total = wythoff(size, game == "misere");
    if (game == "fibonacci") total = fibonacci_nim(size);
    if (game == "remoteness") total = wythoff_remoteness(size);
    if (game == "coins") total = coin_row(size);
    if (game == "refills") total = two_heaps_with_refills(size);
    std::printf("%ld\n", total);
}
