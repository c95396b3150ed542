//! A proved automaton as a table-driven function.

use itertools::Itertools;

use crate::automata::Readout;
use crate::error::{Error, Result};
use crate::induction::Encoding;
use crate::pattern::Language;
use crate::pattern::emit::{header, in_rust, safe_names};
use crate::pattern::variable::{Coding, Variable};
use crate::prover::{LawAutomaton, ProofReport};
use crate::table::Quantity;
use crate::text::{message, wrapped};

const WIDTH: usize = 96;
/// The digits of 64-bit numbers, and a few more for an answer that is longer than its inputs.
const WEIGHT_BITS: u64 = 100;

/// The templates of one language. `$` marks what is filled in.
struct Template {
    frame: &'static str,
    /// Follows the inputs' digits to a state, and gives its answer.
    by_state: &'static str,
    /// Follows every digit of the answer too, and keeps the run that is accepted.
    by_search: &'static str,
    parameter: &'static str,
    /// One function that users call.
    function: &'static str,
}

const PYTHON: Template = Template {
    frame: "
_NEXT = [$next]
_ANSWERS = [$answers]


def _answer(left: list[int]) -> int:
    if min(left) < 0:
        raise ValueError(\"the law does not cover this position\")
    weights = [1, $second]
    while weights[-1] <= (max(left) + 1) << 64:
        weights.append($a * weights[-1]$b_python)
$body
    raise ValueError(\"the law does not cover this position\")
$functions",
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
    function: "\n\ndef $name($parameters) -> $type:\n    return $result\n",
};

const CPP: Template = Template {
    frame: "namespace grundy_law {
const signed next_node[] = {$next};
const signed answers[] = {$answers};

inline long long answer_(__int128 (&&left)[$count]) {
    const char* refusal = \"the law does not cover this position\";
    for (auto number : left) if (number < 0) throw refusal;
    __int128 weights[$length] = {1, $second};
    for (signed i = 2; i < $length; i++) weights[i] = $a * weights[i - 1]$b_other;
$body
    throw refusal;
}
}
$functions",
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
    function: "\ninline $type $name($parameters) {\n    return grundy_law::$result;\n}\n",
};

const RUST: Template = Template {
    frame: "const NEXT: &[usize] = &[$next];
const ANSWERS: &[Int] = &[$answers];

fn _answer(mut left: [i128; $count]) -> Int {
    assert!(left.iter().all(|&number| number >= 0), \"the law does not cover this position\");
    let mut weights = vec![1i128, $second];
    (2..$length).for_each(|i| weights.push($a * weights[i - 1]$b_other));
$body
    found.expect(\"the law does not cover this position\")
}
$functions",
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
    let found = accepted.filter(|run| run.1 >> 63 == 0).map(|run| run.1 as Int);",
    parameter: "$: Int",
    function: "\npub fn $name($parameters) -> $type {\n    $result\n}\n",
};

impl LawAutomaton {
    /// A file that defines `losing(...)`, and `sg(...)` if that is the subject.
    pub(in crate::pattern) fn file(
        &self,
        subject: Quantity,
        [title, cells]: [&str; 2],
        language: Language,
    ) -> String {
        let notes = [
            format!("Status of {}: proved by induction.", subject.in_claims()),
            format!("{}.", self.summary(subject)),
            format!("For positions with {cells}."),
            format!("{title}, as found by grundy."),
        ];
        let axis =
            |name: &String| Variable { name: name.clone(), coding: Coding::Plain, is_param: false };
        let axes = self.inputs.iter().map(|input| axis(&input.name)).collect_vec();
        let names = safe_names(&axes, language).into_iter().map(|axis| axis.name).collect_vec();
        let code = self.code(subject, &names, language);
        let code =
            if language == Language::Rust { in_rust(code.trim_end(), false) + "\n" } else { code };
        format!("{}\n\n{code}", header(&notes, language))
    }

    fn code(&self, subject: Quantity, names: &[String], language: Language) -> String {
        let (template, number, [open, close]) = match language {
            Language::Python => (&PYTHON, "int", ["_answer([", "])"]),
            Language::Cpp => (&CPP, "long long", ["answer_({", "})"]),
            Language::Rust => (&RUST, "Int", ["_answer([", "])"]),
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
        let parameters = names.iter().map(|name| template.parameter.replace('$', name)).join(", ");
        let function = |(name, ty, result): (&str, &str, &str)| {
            let typed = template.function.replace("$name", name).replace("$type", ty);
            typed.replace("$parameters", &parameters).replace("$result", result)
        };
        let functions =
            [("sg", number, &*call), ("losing", "bool", &format!("{call} == 0"))].map(function);
        let lag = |weight: &str| match self.numeration.b {
            0 => String::new(),
            -1 => format!(" - {weight}"),
            b => format!(" + {b} * {weight}"),
        };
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
            ("$b_python", lag("weights[-2]")),
            ("$b_other", lag("weights[i - 2]")),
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
            ("$functions", functions[usize::from(subject == Quantity::Outcome)..].concat()),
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
        Ok(automaton.file(self.subject(), [self.title(), self.cells()], language))
    }
}
