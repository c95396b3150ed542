//! A proved automaton as a table-driven function.

use itertools::Itertools;

use crate::automata::Readout;
use crate::error::{Error, Result};
use crate::induction::Encoding;
use crate::pattern::Language;
use crate::prover::{LawAutomaton, ProofReport};
use crate::table::Quantity;
use crate::text::{message, printable, wrapped};

const WIDTH: usize = 96;
/// The digits of 64-bit numbers, and a few more for an answer that is longer than its inputs.
const WEIGHT_BITS: u64 = 100;

/// The templates of one language. `$` marks what is filled in.
struct Template {
    comment: &'static str,
    frame: &'static str,
    /// Follows the inputs' digits to a state, and gives its answer.
    by_state: &'static str,
    /// Follows every digit of the answer too, and keeps the run that is accepted.
    by_search: &'static str,
    parameter: &'static str,
    /// How a loss is told from the answer.
    losing: &'static str,
}

const PYTHON: Template = Template {
    comment: "# ",
    frame: "
_NEXT = [$next]
_ANSWERS = [$answers]


def _answer(left: list[int]) -> int:
    if min(left) < 0:
        raise ValueError(\"the law does not cover this position\")
    weights = [1, $second]
    while weights[-1] <= max(left) << 32:
        weights.append($a * weights[-1] + $b * weights[-2])
$body
    raise ValueError(\"the law does not cover this position\")


def $name($parameters) -> $type:
    return $result
",
    by_state: "    node = $start
    for weight in reversed(weights):
        for turn, number in enumerate(left):
            node = _NEXT[node * $radix + number // weight]
            left[turn] %= weight
    if _ANSWERS[node] >= 0:
        return _ANSWERS[node]",
    by_search: "    runs = {$start: 0}
    for place, weight in reversed(list(enumerate(weights))):
        later = {}
        for node, value in runs.items():
            for number in left:
                node = _NEXT[node * $radix + number // weight]
            for digit in range($radix):
                later[_NEXT[node * $radix + digit]] = value + digit * $worth
        runs, left = later, [number % weight for number in left]
    for node, value in runs.items():
        if _ANSWERS[node] >= 0:
            return value",
    parameter: "$: int",
    losing: "bool",
};

const CPP: Template = Template {
    comment: "// ",
    frame: "namespace grundy_law {
const signed next_node[] = {$next};
const signed answers[] = {$answers};

inline long long answer(__int128 (&&left)[$count]) {
    const char* refusal = \"the law does not cover this position\";
    for (auto number : left) if (number < 0) throw refusal;
    __int128 weights[$length] = {1, $second};
    for (signed i = 2; i < $length; i++) weights[i] = $a * weights[i - 1] + $b * weights[i - 2];
$body
    throw refusal;
}
}

inline $type $name($parameters) {
    return grundy_law::$result;
}
",
    by_state: "    signed node = $start;
    for (signed place = $length - 1; place >= 0; place--) {
        for (auto& number : left) {
            node = next_node[node * $radix + (signed)(number / weights[place])];
            number %= weights[place];
        }
    }
    if (answers[node] >= 0) return answers[node];",
    by_search:
        "    // For each state, one more than the answer so far of a run that is in it, or 0.
    struct Runs { __int128 of[$states] = {}; } runs;
    runs.of[$start] = 1;
    for (signed place = $length - 1; place >= 0; place--) {
        __int128 weight = weights[place];
        Runs later;
        for (signed state = 1; state < $states; state++) {
            if (!runs.of[state]) continue;
            signed node = state;
            for (auto number : left) node = next_node[node * $radix + (signed)(number / weight)];
            for (signed digit = 0; digit < $radix; digit++)
                later.of[next_node[node * $radix + digit]] = runs.of[state] + digit * $worth;
        }
        runs = later;
        for (auto& number : left) number %= weight;
    }
    for (signed state = 1; state < $states; state++) {
        __int128 value = runs.of[state] - 1;
        if (value >= 0 && value >> 63 == 0 && answers[state] >= 0) return (long long)value;
    }",
    parameter: "long long $",
    losing: "bool",
};

const RUST: Template = Template {
    comment: "// ",
    frame: "pub fn $name($parameters) -> $type {
    const NEXT: &[usize] = &[$next];
    const ANSWERS: &[i64] = &[$answers];
    fn answer(mut left: [i128; $count]) -> i64 {
    assert!(left.iter().all(|&number| number >= 0), \"the law does not cover this position\");
    let mut weights = vec![1i128, $second];
    (2..$length).for_each(|i| weights.push($a * weights[i - 1] + $b * weights[i - 2]));
$body
    found.expect(\"the law does not cover this position\")
    }
    $result
}
",
    by_state: "    let mut node = $start;
    for weight in weights.into_iter().rev() {
        for number in &mut left {
            node = NEXT[node * $radix + (*number / weight) as usize];
            *number %= weight;
        }
    }
    let found = Some(ANSWERS[node]).filter(|&answer| answer >= 0);",
    by_search: "    let mut runs = std::collections::BTreeMap::from([($start, 0)]);
    for (_place, weight) in weights.into_iter().enumerate().rev() {
        for (state, value) in std::mem::take(&mut runs) {
            let node = left.iter().fold(state, |node, n| NEXT[node * $radix + (n / weight) as usize]);
            for digit in 0..$radix {
                runs.insert(NEXT[node * $radix + digit], value + digit as i128 * $worth);
            }
        }
        left = left.map(|number| number % weight);
    }
    let accepted = runs.into_iter().find(|run| ANSWERS[run.0] >= 0);
    let found = accepted.and_then(|run| i64::try_from(run.1).ok());",
    parameter: "$: i64",
    losing: "bool",
};

impl LawAutomaton {
    /// `names` are those of the inputs, made safe for the language.
    pub(in crate::pattern) fn code(
        &self,
        subject: Quantity,
        names: &[String],
        language: Language,
    ) -> String {
        let (template, number, [open, close]) = match language {
            Language::Python => (&PYTHON, "int", ["_answer([", "])"]),
            Language::Cpp => (&CPP, "long long", ["answer({", "})"]),
            Language::Rust => (&RUST, "i64", ["answer([", "])"]),
        };
        let wide = |name: &str| match language {
            Language::Python => name.to_owned(),
            Language::Cpp => format!("(__int128){name}"),
            Language::Rust => format!("i128::from({name})"),
        };
        let in_turn = self.inputs.iter().zip(names).sorted_by_key(|(input, _)| input.turn);
        let shifted = in_turn.map(|(input, name)| {
            wide(name)
                + &if input.floor < 0 { format!(" + {}", -input.floor) } else { String::new() }
        });
        let call = format!("{open}{}{close}", { shifted }.join(", "));
        let is_outcome = subject == Quantity::Outcome;
        let worth = match (self.encoding, language) {
            (Encoding::Track(Readout::Place), Language::Rust) => "_place as i128",
            (Encoding::Track(Readout::Place), _) => "place",
            _ => "weight",
        };
        let table = |numbers: &mut dyn Iterator<Item = i64>| {
            format!(
                "\n{}\n",
                wrapped(&numbers.map(|n| format!("{n},")).join(" "), WIDTH - 8)
                    .map(|line| format!("    {line}"))
                    .join("\n")
            )
        };
        let fillings = [
            (
                "$body",
                if self.has_answer_track() { template.by_search } else { template.by_state }
                    .to_owned(),
            ),
            (
                "$answers",
                table(&mut self.answers.iter().map(|answer| answer.map_or(-1, i64::from))),
            ),
            ("$next", table(&mut self.next.iter().map(|&node| node.into()))),
            ("$a", self.numeration.a.to_string()),
            ("$b", self.numeration.b.to_string()),
            ("$second", self.numeration.first_weights()[1].to_string()),
            ("$radix", self.numeration.radix().to_string()),
            (
                "$length",
                self.numeration
                    .weights()
                    .take_while(|w| w.bits() <= WEIGHT_BITS)
                    .count()
                    .to_string(),
            ),
            ("$start", self.start.to_string()),
            ("$states", self.answers.len().to_string()),
            ("$count", self.inputs.len().to_string()),
            ("$worth", worth.into()),
            ("$name", subject.in_claims().into()),
            ("$type", if is_outcome { template.losing } else { number }.into()),
            (
                "$parameters",
                names.iter().map(|name| template.parameter.replace('$', name)).join(", "),
            ),
            ("$result", if is_outcome { format!("{call} == 0") } else { call }),
        ];
        fillings
            .iter()
            .fold(template.frame.to_owned(), |code, (mark, filling)| code.replace(mark, filling))
    }
}

impl ProofReport {
    /// Source code that defines `sg(...)` or `losing(...)` from the proved automaton. The arguments
    /// are the axes, in order.
    pub fn code(&self, language: Language) -> Result<String> {
        let automaton = self.automaton().ok_or_else(|| {
            Error::bad_input("this proof has no single automaton to write as code")
                .with_note(message![Pattern, " writes a formula or a recursion as code"])
        })?;
        let names = automaton.inputs.iter().map(|input| &*input.name);
        let names = super::safe_names(names, language);
        let notes = [
            format!("{}.", automaton.summary(self.subject())),
            format!("Proved for {}, by induction.", self.cells()),
            format!("{}, as found by grundy.", self.title()),
        ];
        let margin = if language == Language::Python { PYTHON.comment } else { CPP.comment };
        // A backslash or its trigraph at the end of a C++ comment would swallow the next line.
        let inert = |note: &String| printable(note).replace('\\', "/").replace("??/", "?? /");
        let lines = notes.iter().flat_map(|note| wrapped(&inert(note), WIDTH).collect_vec());
        let header = lines.map(|line| format!("{margin}{line}\n")).join("");
        Ok(format!("{header}\n{}", automaton.code(self.subject(), &names, language)))
    }
}
