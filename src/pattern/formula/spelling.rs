//! How each operation is written in each language.

use super::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::pattern) enum Dialect {
    /// The language of game files.
    Claim,
    /// The same with some English, for a sentence.
    Prose,
    Python,
    Cpp,
    Rust,
}

impl Dialect {
    pub fn is_code(self) -> bool {
        !matches!(self, Self::Claim | Self::Prose)
    }

    /// What a function is called. Python has no namespace to paste, so there the code's own
    /// functions start with `_`, and a program's names do not replace them.
    pub fn function(self, name: &str) -> String {
        let standard =
            ["abs", "gcd", "isqrt", "len", "list", "max", "min", "prod", "sorted", "sum"];
        let is_marked = self == Self::Python && !standard.contains(&name);
        format!("{}{name}", if is_marked { "_" } else { "" })
    }
}

/// How tightly a piece of text holds together, from the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grip {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Bits,
    Sum,
    Product,
    Power,
    Atom,
}

pub(super) enum Spelling {
    Infix(&'static str, Grip),
    /// A function of this name, which code takes from the helpers unless it is built in.
    Call(&'static str),
    /// Text in which `{0}` is an argument, `{0!}` one that must be an atom, and `{x}` and `{i}`
    /// are free names.
    Template(&'static str, Grip),
}

use Dialect::{Claim, Cpp, Prose, Python, Rust};
use Grip::Atom;
use Spelling::{Call, Infix, Template};

impl Op {
    pub(super) fn spelling(self, dialect: Dialect) -> Spelling {
        match dialect {
            Prose => self.in_prose().or_else(|| self.in_claims()),
            Claim => self.in_claims(),
            Python => self.in_python(),
            Cpp | Rust => self.in_braces(dialect),
        }
        .unwrap_or_else(|| self.usual())
    }

    fn usual(self) -> Spelling {
        use Op::*;
        match self {
            Add => Infix("+", Grip::Sum),
            Sub => Infix("-", Grip::Sum),
            Mul => Infix("*", Grip::Product),
            Div => Infix("/", Grip::Product),
            Mod => Infix("%", Grip::Product),
            Pow => Template("{0!} ** {1!}", Grip::Power),
            Xor => Infix("^", Grip::Bits),
            BitAnd => Infix("&", Grip::Bits),
            BitOr => Infix("|", Grip::Bits),
            Eq => Infix("==", Grip::Comparison),
            Ne => Infix("!=", Grip::Comparison),
            Lt => Infix("<", Grip::Comparison),
            Le => Infix("<=", Grip::Comparison),
            Gt => Infix(">", Grip::Comparison),
            Ge => Infix(">=", Grip::Comparison),
            In => Infix("in", Grip::Comparison),
            NotIn => Infix("not in", Grip::Comparison),
            And => Infix("and", Grip::And),
            Or => Infix("or", Grip::Or),
            Not => Template("not {0!}", Grip::Not),
            If => Template("{1} if {0} else {2}", Grip::Choice),
            Index => Template("{0!}[{1}]", Atom),
            Last => Template("{0!}[-1]", Atom),
            Every => Template("{0!}[{1}::{2}]", Atom),
            Rest => Template("{0!}[1:]", Atom),
            Front => Template("{0!}[:-1]", Atom),
            Row => Template("{0!}[{1}]", Atom),
            AfterZero => Template("[0] + {0!}", Grip::Sum),
            Min | Smallest => Call("min"),
            Max | Largest => Call("max"),
            Gcd => Call("gcd"),
            NimMul => Call("nim_mul"),
            Valuation => Call("valuation"),
            Ilog => Call("ilog"),
            Abs => Call("abs"),
            Popcount => Call("popcount"),
            BitLength => Call("bit_length"),
            Lowbit => Call("lowbit"),
            Isqrt => Call("isqrt"),
            PrimeCount => Call("prime_count"),
            FloorPhi => Call("floor_phi"),
            IsPrime => Call("is_prime"),
            IsFib => Call("is_fib"),
            IsSquare => Call("is_square"),
            List => Call("list"),
            // These are written as loops.
            Map | Zip | Fold | TreeFold | EachCell | EachRow | EachColumn | EachDiagonal
            | EachSlant => Call("mapped"),
            Digits => Call("digits"),
            Factors => Call("factors"),
            Exponents => Call("exponents"),
            Zeckendorf => Call("zeckendorf"),
            Sorted => Call("sorted"),
            Reversed => Call("reversed"),
            Gaps => Call("gaps"),
            PairXors => Call("pair_xors"),
            Len | Height | Order => Call("len"),
            PrefixSums => Call("prefix_sums"),
            Distinct => Call("unique"),
            Counts => Call("counts"),
            RunLengths => Call("run_lengths"),
            Pieces => Call("piece_lengths"),
            Cancelled => Call("cancel_pairs"),
            GcdAll => Call("gcd"),
            Mex => Call("mex"),
            Inversions => Call("inversions"),
            FinalState => Call("final_state"),
            EdgeCount => Call("edge_count"),
            Reach => Call("component_size"),
            Diameter => Call("diameter"),
            Matching => Call("matching_without"),
            IsSimple => Call("is_simple"),
            IsBipartite => Call("is_bipartite"),
            Degrees => Call("degrees"),
            ComponentSizes => Call("component_sizes"),
            Distances => Call("distances"),
            SubtreeSizes => Call("subtree_sizes"),
            Heights => Call("heights"),
            Parents => Call("parents"),
            Count => Call("count"),
            Find => Call("items_before"),
            Sum => Call("sum"),
            Product => Call("product"),
            XorAll => Call("xor_all"),
            Carryless => Call("carryless_sum"),
            Balanced => Call("bits_balance"),
        }
    }

    fn in_claims(self) -> Option<Spelling> {
        let text = match self {
            Self::XorAll => "xor({0})",
            Self::Largest => "max([0] + {0})",
            Self::Find => "index({0} + [{1}], {1})",
            Self::Exponents => "[count(factors({0}), {x}) for {x} in unique(factors({0}))]",
            Self::Pieces => "[len({x}) for {x} in split({0}, 0)]",
            Self::Order => "len(vertices({0}))",
            Self::EdgeCount => "len(edges({0}))",
            Self::Reach => "len(vertices(component({0}, {1})))",
            Self::Matching => "matching_size(delete_vertices({0}, [{1}]))",
            Self::PairXors => "[xor({x}) for {x} in combinations({0}, 2)]",
            Self::Balanced => {
                "all(sum({x} >> {i} & 1 for {x} in {0}) % {1!} == 0 for {i} in 0..63)"
            }
            Self::Carryless => {
                "sum(sum({x} / {1!} ** {i} for {x} in {0}) % {1!} * {1!} ** {i} \
                 for {i} in 0..=ilog(max([1] + {0}), {1}))"
            }
            _ => return None,
        };
        Some(Template(text, Atom))
    }

    fn in_prose(self) -> Option<Spelling> {
        let statement = |text| Template(text, Grip::Comparison);
        Some(match self {
            Self::IsPrime => statement("{0} is prime"),
            Self::IsFib => statement("{0} is a Fibonacci number"),
            Self::IsSquare => statement("{0} is a square"),
            Self::Balanced => statement("the 1 bits of {0} in each place number a multiple of {1}"),
            Self::In => Infix("is in", Grip::Comparison),
            Self::NotIn => Infix("is not in", Grip::Comparison),
            Self::Find | Self::Largest | Self::Exponents | Self::PairXors | Self::Carryless => {
                self.usual()
            }
            _ => return None,
        })
    }

    fn in_python(self) -> Option<Spelling> {
        Some(match self {
            Self::Div => Infix("//", Grip::Product),
            Self::Largest => Template("max([0, *{0!}])", Atom),
            Self::Reversed => Template("{0!}[::-1]", Atom),
            Self::Count => Template("{0!}.count({1})", Atom),
            Self::Product => Call("prod"),
            Self::GcdAll => Template("gcd(*{0!})", Atom),
            _ => return None,
        })
    }

    fn in_braces(self, dialect: Dialect) -> Option<Spelling> {
        Some(match (self, dialect) {
            (Self::And, _) => Infix("&&", Grip::And),
            (Self::Or, _) => Infix("||", Grip::Or),
            (Self::Not, _) => Template("!{0!}", Grip::Power),
            (Self::If, Cpp) => Template("{0} ? {1} : {2}", Grip::Choice),
            (Self::If, _) => Template("if {0} { {1} } else { {2} }", Grip::Choice),
            (Self::Index, Rust) => Template("{0!}[{1!} as usize]", Atom),
            (Self::Index, _) => Template("{0!}.at({1})", Atom),
            (Self::In, _) => Template("has_item({1}, {0})", Atom),
            (Self::NotIn, _) => Template("!has_item({1}, {0})", Grip::Power),
            // Contestants' macros take the usual names, and no namespace keeps a macro out.
            (Self::Min, _) => Call("lesser_of"),
            (Self::Max, _) => Call("greater_of"),
            (Self::Abs, _) => Call("absolute"),
            (Self::Gcd, _) => Call("common_divisor"),
            (Self::Popcount, _) => Call("one_bits"),
            (Self::Lowbit, _) => Call("lowest_bit"),
            (Self::Digits, _) => Call("digits_of"),
            (Self::Len, _) => Call("item_count"),
            (Self::Sum, _) => Call("sum_of"),
            (Self::Product, _) => Call("product_of"),
            (Self::Sorted, _) => Call("in_order"),
            (Self::Reversed, _) => Call("backwards"),
            (Self::Count, _) => Call("occurrences"),
            (Self::Pow, _) => Call("raised"),
            (Self::Last, _) => Call("last_item"),
            (Self::Every, _) => Call("every_nth"),
            (Self::Front, _) => Call("all_but_last"),
            (Self::AfterZero, _) => Call("after_zero"),
            (Self::Distinct, _) => Call("first_of_each"),
            (Self::GcdAll, _) => Call("divisor_of_all"),
            (Self::Mex, _) => Call("least_missing"),
            (Self::Height | Self::Order, _) => Call("row_count"),
            (Self::Row, _) => Call("outer_row"),
            (Self::Rest, _) => Call("all_but_first"),
            (Self::Smallest, _) => Call("least_item"),
            (Self::Largest, _) => Call("greatest_item"),
            _ => return None,
        })
    }
}
