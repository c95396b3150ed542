//! The operations of a formula, their types, and their meaning on integers.

use std::sync::LazyLock;

use num_integer::Integer;

use super::Expr;
use crate::budget::Budget;
use crate::lang::numbers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::pattern) enum Ty {
    Int,
    Bool,
    /// A list of integers.
    List,
}

/// Each is defined only where the language of claims and all emitted code agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::pattern) enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Pow,
    Xor,
    BitAnd,
    BitOr,
    Min,
    Max,
    Gcd,
    NimMul,
    Valuation,
    Ilog,

    Abs,
    Popcount,
    BitLength,
    Lowbit,
    Isqrt,
    PrimeCount,
    FloorPhi,
    IsPrime,
    IsFib,
    IsSquare,

    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    And,
    Or,
    Not,
    If,
    In,
    NotIn,

    /// A list of its arguments.
    List,
    Digits,
    Factors,
    /// The exponents of the prime factors.
    Exponents,
    Zeckendorf,
    Sorted,
    Reversed,
    /// The items from a place on, in steps of a size.
    Every,
    /// All but the first item.
    Rest,
    /// All but the last item.
    Front,
    /// A 0, and then the items.
    AfterZero,
    /// Each item less the one before.
    Gaps,
    PrefixSums,
    /// The first of each kind of item.
    Distinct,
    /// How often each kind of item occurs.
    Counts,
    RunLengths,
    /// The lengths of the pieces between the zeros.
    Pieces,
    /// What is left when equal neighbours are deleted, again and again.
    Cancelled,
    /// The XOR of each two items.
    PairXors,
    /// The second argument for each item of the first.
    Map,
    /// The third argument for each two items at one place of two lists, where the fourth holds.
    Zip,

    Index,
    Last,
    Len,
    Count,
    /// The first place of a number in a list, or else the length.
    Find,
    Sum,
    Product,
    XorAll,
    GcdAll,
    Mex,
    Inversions,
    /// The largest item, and at least 0.
    Largest,
    Smallest,
    /// The sum without carries, in a base.
    Carryless,
    /// Whether the 1 bits in each binary place add up to a multiple of a number.
    Balanced,
    /// The state after a list, from a first state and the step from [`Expr::Other`] by an item.
    Fold,
    /// The state in which an automaton ends, from its input, its table and that table's width.
    FinalState,

    Height,
    /// The first row for 0, and the last for -1.
    Row,
    /// The second argument for each cell of a grid.
    EachCell,
    /// The second argument for each line of a grid.
    EachRow,
    EachColumn,
    /// The lines on which row plus column is the same.
    EachDiagonal,
    /// Those that cross them.
    EachSlant,

    /// The number of vertices.
    Order,
    EdgeCount,
    /// The size of the component of a vertex.
    Reach,
    Diameter,
    /// The size of a largest matching that leaves out a vertex, or none for -1.
    Matching,
    /// Whether adjacency lists are those of a graph without loops or repeated edges.
    IsSimple,
    IsBipartite,
    Degrees,
    ComponentSizes,
    /// From a vertex to each, or -1.
    Distances,
    /// These are for a tree that hangs from vertex 0.
    SubtreeSizes,
    Heights,
    Parents,
    /// The root's result, where each vertex has the second argument of its children's results.
    TreeFold,
}

/// Counting primes beyond this is too slow to be done for every cell.
const MOST_COUNTED: u64 = 1 << 24;

impl Op {
    pub fn of(self, arg: impl Into<Expr>) -> Expr {
        Expr::Apply(self, [arg.into()].into())
    }

    pub fn of2(self, left: impl Into<Expr>, right: impl Into<Expr>) -> Expr {
        Expr::Apply(self, [left.into(), right.into()].into())
    }

    /// The arguments' types and the result's. The last argument's type repeats. The branches of
    /// `If`, and the sides of `Eq` and `Ne`, may also share another type.
    pub fn signature(self) -> (&'static [Ty], Ty) {
        use Op::*;
        match self {
            Add | Sub | Mul | Div | Mod | Pow | Xor | BitAnd | BitOr | Min | Max | Gcd | NimMul
            | Valuation | Ilog | Abs | Popcount | BitLength | Lowbit | Isqrt | PrimeCount
            | FloorPhi => (&[Ty::Int], Ty::Int),
            IsPrime | IsFib | IsSquare | Eq | Ne | Lt | Le | Gt | Ge => (&[Ty::Int], Ty::Bool),
            And | Or | Not => (&[Ty::Bool], Ty::Bool),
            If => (&[Ty::Bool, Ty::Int], Ty::Int),
            In | NotIn => (&[Ty::Int, Ty::List], Ty::Bool),
            List | Digits | Factors | Exponents | Zeckendorf => (&[Ty::Int], Ty::List),
            Sorted | Reversed | Every | Rest | Front | AfterZero | Gaps | PrefixSums | Distinct
            | Counts | RunLengths | Pieces | Cancelled | PairXors | Map | Row | EachCell
            | EachRow | EachColumn | EachDiagonal | EachSlant | Degrees | ComponentSizes
            | Distances | SubtreeSizes | Heights | Parents => (&[Ty::List, Ty::Int], Ty::List),
            Zip => (&[Ty::List, Ty::List, Ty::Int, Ty::Bool], Ty::List),
            Index | Last | Len | Count | Find | Sum | Product | XorAll | GcdAll | Mex
            | Inversions | Largest | Smallest | Carryless | Fold | Height | Order | EdgeCount
            | Reach | Diameter | Matching | TreeFold => (&[Ty::List, Ty::Int], Ty::Int),
            FinalState => (&[Ty::List, Ty::List, Ty::Int], Ty::Int),
            Balanced | IsSimple | IsBipartite => (&[Ty::List, Ty::Int], Ty::Bool),
        }
    }

    /// The variables of a loop, in the order that code passes them.
    pub fn variables(self) -> &'static [Expr] {
        use Op::*;
        match self {
            Map => &[Expr::Place, Expr::Item],
            Zip => &[Expr::Place, Expr::Item, Expr::Other],
            EachCell => &[Expr::Place, Expr::Other, Expr::Item],
            Fold => &[Expr::Other, Expr::Item],
            EachRow | EachColumn | EachDiagonal | EachSlant | TreeFold => &[Expr::Group],
            _ => &[],
        }
    }

    /// The first argument that sees them, if this is a loop.
    pub fn first_body(self) -> Option<usize> {
        (!self.variables().is_empty())
            .then_some(1 + usize::from(matches!(self, Self::Zip | Self::Fold)))
    }

    /// Whether it looks into the digits or the factors of a number. A few small numbers, such as
    /// the lengths in a table, fit one of these by chance.
    pub fn is_exotic(self) -> bool {
        use Op::*;
        matches!(self, Pow | Gcd | NimMul | Valuation | Ilog | Popcount | BitLength | Lowbit)
            || matches!(self, Isqrt | PrimeCount | FloorPhi | IsPrime | IsFib | IsSquare)
            || matches!(self, Digits | Factors | Exponents | Zeckendorf)
    }

    /// The test that holds exactly when this one fails.
    pub fn opposite(self) -> Option<Op> {
        use Op::*;
        [(Eq, Ne), (Lt, Ge), (Le, Gt), (In, NotIn)].into_iter().find_map(|(one, other)| {
            (self == one).then_some(other).or((self == other).then_some(one))
        })
    }

    /// The result on one integer, where it is defined.
    pub fn unary(self, number: i64) -> Option<i64> {
        static UNLIMITED: LazyLock<Budget> = LazyLock::new(Budget::new);
        let natural = u64::try_from(number).ok();
        match self {
            Self::Abs => number.checked_abs(),
            Self::Not => Some((number == 0).into()),
            Self::IsPrime => Some(natural.is_some_and(numbers::is_prime).into()),
            Self::IsFib => Some(natural.is_some_and(numbers::is_fib).into()),
            Self::IsSquare => Some(natural.is_some_and(numbers::is_square).into()),
            Self::Popcount => Some(natural?.count_ones().into()),
            Self::BitLength => Some((u64::BITS - natural?.leading_zeros()).into()),
            Self::Lowbit => natural.map(|_| number & -number),
            Self::Isqrt => Some(natural?.isqrt() as i64),
            Self::FloorPhi => numbers::floor_phi(natural?).try_into().ok(),
            Self::PrimeCount => {
                let limit = natural.filter(|&limit| limit < MOST_COUNTED)?;
                Some(numbers::prime_count(limit, &UNLIMITED).ok()? as i64)
            }
            _ => None,
        }
    }

    /// The result on two integers, where it is defined.
    #[inline(always)]
    pub fn binary(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => left.checked_mul(right),
            Self::Div => (right > 0).then(|| left.div_euclid(right)),
            Self::Mod => (right > 0).then(|| left.rem_euclid(right)),
            Self::Xor => Some(left ^ right),
            Self::BitAnd => Some(left & right),
            Self::BitOr => Some(left | right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Eq => Some((left == right).into()),
            Self::Ne => Some((left != right).into()),
            Self::Lt => Some((left < right).into()),
            Self::Le => Some((left <= right).into()),
            Self::Gt => Some((left > right).into()),
            Self::Ge => Some((left >= right).into()),
            _ if left < 0 || right < 0 => None,
            _ => self.on_naturals(left, right),
        }
    }

    fn on_naturals(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Pow => left.checked_pow(right.try_into().ok()?),
            Self::Gcd => Some(left.gcd(&right)),
            Self::NimMul => numbers::nim_mul(left as u64, right as u64).try_into().ok(),
            Self::Ilog => left.checked_ilog(right).map(i64::from),
            Self::Valuation if left > 0 && right > 1 => {
                let divided = |&rest: &i64| (rest % right == 0).then(|| rest / right);
                Some(std::iter::successors(Some(left), divided).count() as i64 - 1)
            }
            _ => None,
        }
    }
}
