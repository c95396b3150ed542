//! How large the parts of a formula can get, which settles the integer type and reach of its code.

use super::{ArgKind, Expr, Op};

/// The values that an axis takes in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pattern) struct AxisRange {
    /// The least number, or the least item of any list.
    pub low: i64,
    pub high: i64,
    /// The least and the greatest number of items, rows or vertices, unless it holds numbers.
    pub lengths: Option<(usize, usize)>,
    pub kind: ArgKind,
}

impl AxisRange {
    pub fn of_numbers(low: i64, high: i64) -> Self {
        Self { low, high, lengths: None, kind: ArgKind::Number }
    }
}

/// The ranges of the variables of the loops around an expression.
#[derive(Clone, Copy)]
pub(super) struct LoopRanges {
    item: Range,
    other: Range,
    group: Range,
}

/// Bounds on a number, or on the items of a list. They are exact only while they are small.
#[derive(Clone, Copy, Debug)]
pub(in crate::pattern) struct Range {
    pub low: f64,
    pub high: f64,
    /// The most items, of a list.
    length: f64,
}

impl Range {
    fn new(low: f64, high: f64) -> Self {
        Self { low, high, length: 1.0 }
    }

    fn around(numbers: impl IntoIterator<Item = f64>) -> Self {
        let each = numbers.into_iter().map(|number| Self::new(number, number));
        each.reduce(Self::union).unwrap_or(Self::new(0.0, 0.0))
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// All that bit operations can make of such numbers.
    fn filled(self) -> Self {
        let power = (self.size() + 1.0).log2().ceil().exp2();
        Self::new(if self.low < 0.0 { -power } else { 0.0 }, power - 1.0)
    }
}

/// Works out ranges when no axis exceeds a limit.
pub(in crate::pattern) struct Bounds<'a> {
    domains: &'a [AxisRange],
    limit: f64,
    own: Range,
    pub(super) bound: LoopRanges,
    /// The greatest size of any step so far.
    pub peak: f64,
    /// Whether a step counts more primes than code can quickly.
    pub is_too_slow: bool,
}

impl<'a> Bounds<'a> {
    /// No longer list fits in memory.
    const LONGEST: f64 = 1e9;
    const MOST_SIEVED: f64 = 2e7;
    /// The functions for primes, nim products and balanced bits take 63 bits.
    const MOST_PASSED: f64 = 9e18;

    pub fn new(domains: &'a [AxisRange], limit: f64) -> Self {
        let zero = Range::new(0.0, 0.0);
        let bound = LoopRanges { item: zero, other: zero, group: zero };
        Self { domains, limit, own: zero, bound, peak: 0.0, is_too_slow: false }
    }

    /// Walks a whole law, which may refer to itself `depth` deep.
    pub fn include(&mut self, law: &Expr, depth: usize) {
        for _ in 0..=depth {
            self.own = self.of(law).union(self.own);
        }
    }

    pub fn of(&mut self, expr: &Expr) -> Range {
        let range = match expr {
            Expr::Int(number) => Range::around([*number as f64]),
            Expr::Bool(_) => Range::new(0.0, 1.0),
            Expr::Letter(code) => Range::around([f64::from(*code)]),
            Expr::Item => self.bound.item,
            Expr::Other => self.bound.other,
            Expr::Group => self.bound.group,
            Expr::Place => Range::new(0.0, Self::LONGEST),
            Expr::Axis(axis) | Expr::ListAxis(axis) => {
                let AxisRange { low, lengths, kind, .. } = self.domains[*axis];
                let low = if low < 0 { -self.limit } else { low as f64 };
                let fixed = lengths.filter(|(least, most)| least == most && !kind.is_grid());
                let length = fixed.map_or(Self::LONGEST, |(length, _)| length as f64);
                match kind {
                    ArgKind::Word | ArgKind::Board => Range { low: 0.0, high: 127.0, length },
                    ArgKind::Vertex | ArgKind::Graph => Range { low: 0.0, high: length, length },
                    _ => Range { low, high: self.limit.max(low), length },
                }
            }
            Expr::Table(items) => Range {
                length: items.len() as f64,
                ..Range::around(items.iter().map(|&n| n as f64))
            },
            Expr::Terms(progression, limit) => {
                let high = self.of(limit).high;
                let growth: f64 = progression.taps.iter().map(|tap| tap.1.abs() as f64).sum();
                self.peak = self.peak.max(high * growth);
                Range { length: progression.terms.len() as f64, ..Range::new(0.0, high) }
            }
            Expr::Own(args) => {
                for arg in args.iter() {
                    self.of(arg);
                }
                self.own
            }
            Expr::Apply(op, args) if let Some(body) = op.first_body() => {
                let inner = self.inside(*op, args);
                let outer = std::mem::replace(&mut self.bound, inner);
                let each: Vec<Range> = args[body..].iter().map(|arg| self.of(arg)).collect();
                self.bound = outer;
                match op {
                    Op::Fold => each[0].union(inner.other),
                    Op::TreeFold => each[0],
                    _ => Range { length: self.of(&args[0]).length, ..each[0] },
                }
            }
            // Rounding down to a multiple makes no number larger.
            Expr::Apply(Op::Mul, sides) if let Some(number) = rounded(sides) => {
                let (number, step) =
                    (self.of(number), self.of(&sides[0]).union(self.of(&sides[1])));
                let low = if number.low < 0.0 { number.low - step.size() } else { 0.0 };
                Range::new(low, number.high.max(0.0))
            }
            Expr::Apply(op, args) => {
                let args: Vec<Range> = args.iter().map(|arg| self.of(arg)).collect();
                self.note_work(*op, &args);
                applied(*op, &args)
            }
        };
        self.peak = self.peak.max(range.size());
        range
    }

    /// The ranges in the body of a loop.
    pub(super) fn inside(&mut self, op: Op, args: &[Expr]) -> LoopRanges {
        let (source, outer) = (self.of(&args[0]), self.bound);
        // A state that is only added to grows with the number of steps. A product has no bound.
        let growth = |state: &Expr| {
            let multiplies = |node: &Expr| {
                use Op::*;
                matches!(node, Expr::Apply(Mul | Pow | NimMul | Product, _)) && node.uses(state)
            };
            if args.iter().any(|arg| arg.has(&multiplies)) { 1e40 } else { Self::LONGEST }
        };
        match op {
            Op::Map => LoopRanges { item: source, ..outer },
            Op::Zip => LoopRanges { item: source, other: self.of(&args[1]), ..outer },
            Op::EachCell => LoopRanges { item: source, other: self.of(&Expr::Place), ..outer },
            Op::Fold => {
                let mut state = self.of(&args[1]);
                let mut is_steady = false;
                for _ in 0..3 {
                    self.bound = LoopRanges { item: source, other: state, ..outer };
                    let next = self.of(&args[2]).union(state);
                    (is_steady, state) = (next.size() == state.size(), next);
                }
                self.bound = outer;
                let size = state.size() * growth(&Expr::Other);
                let other = if is_steady { state } else { Range::new(-size, size) };
                LoopRanges { item: source, other, ..outer }
            }
            Op::TreeFold => {
                let params = args[1].has(&|node| matches!(node, Expr::Axis(_)));
                let size = growth(&Expr::Group) * if params { self.limit } else { 1.0 };
                LoopRanges { group: Range { low: -size, high: size, ..source }, ..outer }
            }
            _ => LoopRanges { group: source, ..outer },
        }
    }

    /// Accounts for what goes on inside the function for an operation.
    fn note_work(&mut self, op: Op, args: &[Range]) {
        let high = args.first().map_or(0.0, |arg| arg.high);
        match op {
            Op::PrimeCount => self.is_too_slow |= high > Self::MOST_SIEVED,
            Op::IsPrime | Op::Factors | Op::Exponents | Op::NimMul | Op::Balanced
                if args.iter().any(|arg| arg.high > Self::MOST_PASSED) =>
            {
                self.peak = f64::INFINITY
            }
            Op::FloorPhi => self.peak = self.peak.max(5.0 * high * high),
            Op::IsFib | Op::Zeckendorf => self.peak = self.peak.max(3.0 * high),
            Op::Balanced => self.peak = self.peak.max(2.0 * high),
            _ => {}
        }
    }
}

/// The `a` of the factors `a / b` and `b`.
fn rounded(sides: &[Expr]) -> Option<&Expr> {
    [(&sides[0], &sides[1]), (&sides[1], &sides[0])].into_iter().find_map(|pair| match pair {
        (Expr::Apply(Op::Div, args), step) if args[1] == *step => Some(&args[0]),
        _ => None,
    })
}

fn applied(op: Op, args: &[Range]) -> Range {
    use Op::*;
    let zero = Range::new(0.0, 0.0);
    let (a, b) = (*args.first().unwrap_or(&zero), *args.get(1).unwrap_or(&zero));
    let up_to = |high: f64| Range::new(0.0, high.max(0.0));
    let log = |base: f64| (a.high.max(1.0).ln() / base.max(2.0).ln() + 1e-9).floor();
    let list = |items: Range, length: f64| Range { length, ..items };
    match op {
        Add => Range::new(a.low + b.low, a.high + b.high),
        Sub => Range::new(a.low - b.high, a.high - b.low),
        Mul => Range::around([a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high]),
        Div => {
            let least = b.low.max(1.0);
            Range::new((a.low / least).floor().min(0.0), (a.high / least).floor().max(0.0))
        }
        Mod => up_to(if a.low < 0.0 { b.high - 1.0 } else { a.high.min(b.high - 1.0) }),
        Pow => up_to(a.high.max(1.0).powf(b.high.max(0.0))),
        BitAnd if a.low >= 0.0 && b.low >= 0.0 => up_to(a.high.min(b.high)),
        Xor | BitAnd | BitOr => a.union(b).filled(),
        Min => Range::new(a.low.min(b.low), a.high.min(b.high)),
        Max => Range::new(a.low.max(b.low), a.high.max(b.high)),
        Gcd => up_to(a.high.max(b.high)),
        // Nim products stay below the next number of the form 2^(2^k).
        NimMul => up_to((a.high.max(b.high).max(1.0) + 1.0).log2().log2().ceil().exp2().exp2()),
        Valuation | Ilog => up_to(log(b.low)),
        Popcount | BitLength => up_to(log(2.0) + 1.0),
        Abs => up_to(a.size()),
        Lowbit | PrimeCount | Largest => up_to(a.high),
        Isqrt => up_to(a.high.max(0.0).sqrt().floor()),
        FloorPhi => up_to((1.62 * a.high).floor()),
        IsPrime | IsFib | IsSquare | Eq | Ne | Lt | Le | Gt | Ge | And | Or | Not | In | NotIn
        | Balanced | IsSimple | IsBipartite => up_to(1.0),
        If => b.union(args[2]),
        List => list(args.iter().copied().fold(a, Range::union), args.len() as f64),
        Digits => list(up_to(a.high.min(b.high - 1.0)), log(b.low) + 1.0),
        Factors | Zeckendorf => list(up_to(a.high), log(2.0) + 1.0),
        Exponents => list(up_to(log(2.0)), log(2.0).min(4.0) + 12.0),
        Sorted | Reversed | Every | Rest | Front | Distinct | Cancelled | Index | Last
        | Smallest | Row => a,
        // Loops have ranges of their own.
        Map | Zip | EachCell | EachRow | EachColumn | EachDiagonal | EachSlant | Fold
        | TreeFold => a,
        AfterZero => list(a.union(zero), a.length + 1.0),
        Gaps => list(Range::new(a.low - a.high, a.high - a.low), a.length),
        PrefixSums => list(applied(Sum, args), a.length),
        Counts | RunLengths | Pieces | Degrees | ComponentSizes | SubtreeSizes | Heights => {
            list(up_to(a.length), a.length + 1.0)
        }
        Distances | Parents => list(Range::new(-1.0, a.length), a.length),
        Inversions | EdgeCount => up_to(a.length * a.length),
        GcdAll => up_to(a.high),
        FinalState => up_to(b.high),
        PairXors => list(a.filled(), a.length * a.length),
        Len | Count | Find | Mex | Height | Order | Reach | Diameter | Matching => up_to(a.length),
        Sum => Range::new(a.low.min(0.0) * a.length, a.high.max(0.0) * a.length),
        Product => up_to(a.high.max(1.0).powf(a.length)),
        XorAll => a.filled(),
        Carryless => up_to(a.high * b.high),
    }
}
