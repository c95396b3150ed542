//! The work on one position: which option to ask about next, and what the answers add up to.
//!
//! A position has value k exactly when no option has value k and each smaller value is that of
//! some option. So the work goes in rounds, each of which looks for an option of one value and
//! ends at the first. The round for k comes first, since success there ends all the work.

use super::facts::{Goal, ValueBounds};
use super::lists::ListEnds;

/// A move whose value is not known yet. Its unsolved parts are a range of the walk's parts,
/// with the largest last.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    pub rank: u64,
    pub first: u32,
    pub end: u32,
    /// The sum of the solved parts.
    pub solved: u32,
}

impl Pending {
    /// Sorts by rank. It is compiled once, for all games.
    pub fn order(options: &mut [Self]) {
        options.sort_by_key(|option| option.rank);
    }
}

/// The values that a position is known not to have.
pub(crate) struct RuledOut {
    /// All below this are ruled out, and it is not.
    least: u32,
    /// A bit for each value below 64, and for the others.
    small: u64,
    large: Vec<u64>,
}

impl RuledOut {
    #[inline]
    pub(super) fn new(known: ValueBounds) -> Self {
        let below = !u64::MAX.unbounded_shl(known.least);
        let small = below | u64::from(known.ruled_out).unbounded_shl(known.least + 1);
        Self { least: known.least, small, large: Vec::new() }
    }

    #[inline]
    fn word(&self, place: usize) -> u64 {
        place.checked_sub(1).map_or(self.small, |place| self.large.get(place).copied().unwrap_or(0))
    }

    #[inline]
    fn contains(&self, value: u32) -> bool {
        self.word(value as usize / 64) >> (value % 64) & 1 == 1 || value < self.least
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        if let Some(place) = (value as usize / 64).checked_sub(1) {
            self.large.resize(self.large.len().max(place + 1), 0);
            self.large[place] |= 1 << (value % 64);
        }
        self.insert_small(1u64.unbounded_shl(value));
    }

    /// Adds the values whose bits are set.
    #[inline]
    pub fn insert_small(&mut self, values: u64) {
        self.small |= values;
        self.least = self.least.max(self.small.trailing_ones());
        while self.least >= 64 && self.contains(self.least) {
            self.least += 1;
        }
    }

    #[inline]
    pub fn settles(&self, goal: Goal) -> bool {
        matches!(goal, Goal::Is(value) if self.small >> value & 1 == 1)
    }

    /// The facts to keep, where `exact` says that no option has the least value.
    #[inline]
    pub(super) fn facts(&self, exact: bool, visited: u64) -> ValueBounds {
        let from = self.least as usize + 1;
        let word = |place: usize| u128::from(self.word(place));
        let ruled_out = ((word(from / 64) | word(from / 64 + 1) << 64) >> (from % 64)) as u16;
        ValueBounds { least: self.least, ruled_out, exact, cost: (visited + 1).ilog2() as u8 }
    }
}

pub(super) struct SearchFrame<P> {
    pub key: P,
    pub hash: u64,
    pub goal: Goal,
    pub ruled_out: RuledOut,
    /// Where this position's stretches of the walk's stacks begin. They run to the top.
    pub from: ListEnds,
    /// How many positions had been visited before this one.
    pub visited_before: u64,
    pub round: OptionSearch,
}

/// A search for an option of one value.
#[derive(Clone, Copy)]
pub(super) struct OptionSearch {
    wanted: u32,
    /// The option being asked about, and how many at the start are solved.
    next: usize,
    solved: usize,
    /// Whether the round for the goal's own value has found nothing.
    goal_is_open: bool,
    company: Company,
}

/// What to do about an option that another thread is at work on.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Company {
    /// Help, since the first option often ends the round.
    First,
    Avoid,
    Avoided,
    /// Help, since the others have all been tried.
    Join,
}

/// What a frame needs next.
pub(super) enum NextStep {
    /// An answer about the part at this place.
    Ask(usize, Goal),
    /// Nothing: the goal's value is ruled out.
    RuledOut,
    /// Nothing: the least value that is not ruled out is the position's.
    Exact,
}

impl OptionSearch {
    pub fn first(goal: Goal, ruled_out: &RuledOut) -> Self {
        let wanted = match goal {
            Goal::Is(value) => value.into(),
            Goal::Value => ruled_out.least,
        };
        Self { wanted, next: 0, solved: 0, goal_is_open: false, company: Company::First }
    }
}

impl<P> SearchFrame<P> {
    #[inline]
    pub fn need(&mut self, options: &[Pending]) -> NextStep {
        let round = &mut self.round;
        loop {
            if self.ruled_out.settles(self.goal) {
                return NextStep::RuledOut;
            }
            if !self.ruled_out.contains(round.wanted) {
                while let Some(option) = options.get(round.next) {
                    match option.end - option.first {
                        0 if round.next == round.solved => round.solved += 1,
                        0 => {}
                        // The largest part need only be tested against the sum of the others.
                        1 => {
                            let test = Goal::test((round.wanted ^ option.solved).into());
                            return NextStep::Ask(option.first as usize, test);
                        }
                        _ => return NextStep::Ask(option.first as usize, Goal::Value),
                    }
                    round.next += 1;
                }
                if round.company == Company::Avoided {
                    (round.next, round.company) = (round.solved, Company::Join);
                    continue;
                }
                if round.wanted == self.ruled_out.least {
                    return NextStep::Exact;
                }
                round.goal_is_open = true;
            }
            let wanted = self.ruled_out.least;
            if round.goal_is_open
                && matches!(self.goal, Goal::Is(goal) if wanted == u32::from(goal))
            {
                return NextStep::Exact;
            }
            *round = OptionSearch { wanted, next: round.solved, company: Company::First, ..*round };
        }
    }

    /// Takes the answer to the last [`NextStep::Ask`].
    #[inline]
    pub fn learn(&mut self, options: &mut [Pending], answer: ValueBounds) {
        let option = &mut options[self.round.next];
        if let Some(value) = answer.value() {
            option.solved ^= value;
            option.first += 1;
            if option.first == option.end {
                self.ruled_out.insert(option.solved);
            }
        } else {
            self.round.next += 1;
        }
        if self.round.company == Company::First {
            self.round.company = Company::Avoid;
        }
    }

    /// Leaves the last [`NextStep::Ask`] for later, if that is worth doing, and says whether it did.
    pub fn put_off(&mut self) -> bool {
        let may = matches!(self.round.company, Company::Avoid | Company::Avoided);
        if may {
            self.round.company = Company::Avoided;
            self.round.next += 1;
        }
        may
    }
}
