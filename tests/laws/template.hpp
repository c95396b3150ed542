// The macros and globals that contest programs begin with.
#define int long long
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define Int long long
#define ll long long
#define endl '\n'
#define pb push_back
#define fi first
#define se second
#define x first
#define y second
#define y1 y_one
#define N 200005
#define MOD 1000000007
#define mod 998244353
#define inf 1e18

#define List list
#define base 131
#define root 1, 1, n
#define mid ((l + r) >> 1)
#define next nxt
#define fast ios::sync_with_stdio(false)
#define TABLE 1
#define popcount __builtin_popcountll
#define gcd __gcd
#define lowbit(a) ((a) & -(a))
#define bit(a, k) ((a) >> (k) & 1)
#define all(a) (a).begin(), (a).end()
#define sz(a) (int)(a).size()
#define len(a) (int)(a).size()
#define sum(a) accumulate(all(a), 0LL)
#define sorted(a) is_sorted(all(a))
#define contains(a, b) ((a).count(b) > 0)
#define rep(i, n) for (int i = 0; i < (n); i++)
int n, a[N], factors[N], gaps[N], items, Number;
bool is_prime[N];
int isqrt(int n) { return n; }
