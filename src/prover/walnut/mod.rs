//! A proof as commands and automata for Walnut, which decides its conditions again.

mod formulas;

use itertools::Itertools;

use self::formulas::{RuleWriter, comparison, is_natural};
use super::{LawAutomaton, ProofReport};
use crate::automata::{Automaton, LinearTerm, Numeration, Readout, Track};
use crate::error::{Error, Result};
use crate::induction::{ClosedGame, Coordinates, Encoding, Proof, ProvedLaw};
use crate::text::printable;

/// One file of a proof for Walnut.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WalnutFile {
    /// Where it belongs, below Walnut's folder.
    pub path: String,
    /// Its contents.
    pub text: String,
}

struct WalnutScript<'a> {
    closed: &'a ClosedGame,
    system: String,
    lines: Vec<String>,
    automata: Vec<WalnutFile>,
}

/// Walnut orders a definition's arguments by name, so the names follow the copies.
fn variables(coordinates: &Coordinates, copy: u32) -> Vec<String> {
    let (params, letter) = (coordinates.param_tracks().len(), char::from(b'b' + copy as u8));
    let name = |at: usize| {
        format!("{}{}", if at < params { 'a' } else { letter }, char::from(b'a' + at as u8))
    };
    (0..coordinates.count()).map(name).collect()
}

fn refusal(why: &str) -> Error {
    Error::bad_input(format!("this proof cannot be written for Walnut: {why}"))
}

impl ProofReport {
    /// The files with which Walnut checks that the law is right: that the domain is closed, that
    /// play ends, and that the law is the mex of its options. Each `eval` should print `TRUE`.
    pub fn walnut(&self) -> Result<Vec<WalnutFile>> {
        let [proof] = &self.proofs[..] else {
            return Err(refusal(
                "it is not one induction; give each param one value, and leave an axis open",
            ));
        };
        let (closed, numeration) = (proof.closed(), proof.closed().logic().numeration);
        if proof.coordinates().remainder.is_some() || closed.game().leaves_ranges() {
            return Err(refusal(
                "it follows a remainder by a param, or the XOR of a range of heaps",
            ));
        }
        let (system, definition) = match (numeration.a, numeration.b) {
            (base, 0) => (format!("msd_{base}"), None),
            (1, _) => ("msd_fib".into(), None),
            (a, 1) => (format!("msd_ost{a}"), Some(format!("ost ost{a} [0] [{a}];"))),
            _ => return Err(refusal(&format!("Walnut has no {numeration}"))),
        };
        let names = variables(proof.coordinates(), 0).into_iter().zip(proof.coordinates().names());
        let legend = names.map(|(own, (name, floor))| {
            format!(
                "{own} is {name}{}",
                if floor < 0 { format!(" + {}", -floor) } else { String::new() }
            )
        });
        let heading = [
            format!("{}, for {}. Each eval should print TRUE.", self.title(), self.cells),
            format!("{}. The parts that a move leaves start with c, d, ...", { legend }.join(", ")),
        ];
        let comment = |line: &String| format!("# {}", printable(line).replace([';', ':'], ","));
        let lines = heading.iter().map(comment).chain(definition).collect();
        let mut script = WalnutScript { closed, system, lines, automata: Vec::new() };
        script.game(self.rules.as_ref().expect("a proof by induction has rules"));
        script.law(proof)?;
        let commands = WalnutFile {
            path: "Command Files/grundy.txt".into(),
            text: script.lines.join("\n") + "\n",
        };
        Ok([commands].into_iter().chain(script.automata).collect())
    }
}

impl WalnutScript<'_> {
    fn coordinates(&self) -> &Coordinates {
        &self.closed.game().coordinates
    }

    fn name(&self, track: Track) -> String {
        let (coordinates, copy) = (self.coordinates(), Coordinates::copy_of(track));
        variables(coordinates, copy)
            .swap_remove(coordinates.tracks(copy).partition_point(|&t| t < track))
    }

    /// The variables of some copies, as a list of arguments.
    fn list(&self, copies: impl IntoIterator<Item = u32>) -> String {
        copies.into_iter().flat_map(|copy| variables(self.coordinates(), copy)).unique().join(",")
    }

    /// The same without the params.
    fn fields(&self, copies: impl IntoIterator<Item = u32>) -> Vec<String> {
        let params = self.coordinates().param_tracks().len();
        copies
            .into_iter()
            .flat_map(|copy| variables(self.coordinates(), copy).split_off(params))
            .collect()
    }

    fn command(&mut self, verb: &str, name: &str, formula: &str) {
        self.lines.push(format!("{verb} grundy_{name} \"?{} {formula}\";", self.system));
    }

    fn save(&mut self, name: &str, automaton: &Automaton) {
        let (flat, depth) = (
            LawAutomaton::flat(automaton, Vec::new(), Encoding::Outputs),
            automaton.tracks().len(),
        );
        // Walnut starts in state 0.
        let number = |state: u32| {
            if state == flat.start { 0 } else { state - u32::from(state > flat.start) }
        };
        let states = [flat.start]
            .into_iter()
            .chain((1..=flat.states() as u32).filter(|&state| state != flat.start));
        let state = |state: u32| {
            let moves = flat.transitions(state, depth).into_iter();
            let moves = moves
                .map(|(column, to)| format!("{} -> {}\n", column.iter().join(" "), number(to)));
            format!(
                "\n{} {}\n{}",
                number(state),
                u8::from(flat.answers[state as usize].is_some()),
                moves.format("")
            )
        };
        let text =
            format!("{}\n{}", vec![&*self.system; depth].join(" "), states.map(state).format(""));
        self.automata
            .push(WalnutFile { path: format!("Automata Library/grundy_{name}.txt"), text });
    }

    /// Defines `move0`, `move1`, ... for the moves that leave so many parts, and states that the
    /// domain is closed and that play ends.
    fn game(&mut self, rules: &crate::rules::Rules) {
        let game = self.closed.game();
        self.save("domain", self.closed.domain());
        let written = RuleWriter::moves(rules, self.coordinates());
        self.lines.push(match written {
            Some(_) => "# The moves, written straight from the rules.".into(),
            None => {
                "# The rules are not plain linear ones, so the moves are grundy's own automata."
                    .into()
            }
        });
        for parts in self.part_counts() {
            let name = format!("move{parts}");
            let cases = match &written {
                Some(written) => written
                    .iter()
                    .filter(|case| case.0 == parts)
                    .map(|case| format!("({})", case.1))
                    .collect_vec(),
                None => {
                    let own = game
                        .moves
                        .iter()
                        .enumerate()
                        .filter(|(_, moves)| moves.parts.len() == parts as usize);
                    let calls = own.map(|(place, moves)| {
                        self.save(&format!("rule{place}"), &moves.relation);
                        let name = |track| self.name(track);
                        format!(
                            "$grundy_rule{place}({})",
                            moves.relation.tracks().iter().copied().map(name).join(",")
                        )
                    });
                    calls.collect()
                }
            };
            let formula = format!("$grundy_domain({}) & ({})", self.list([0]), cases.join(" | "));
            self.command("def", &name, &formula);
        }
        self.lines.push("# Play stays in the domain, and each part has lower ranks.".into());
        for parts in self.part_counts().into_iter().filter(|&parts| parts > 0) {
            let all = self.list(0..=parts);
            let inside = (1..=parts)
                .map(|copy| format!("$grundy_domain({})", self.list([copy])))
                .join(" & ");
            let lower = (1..=parts).map(|copy| self.descends(copy)).join(" & ");
            self.command(
                "eval",
                &format!("closed{parts}"),
                &format!("A{all} ($grundy_move{parts}({all}) => ({inside}))"),
            );
            self.command(
                "eval",
                &format!("ends{parts}"),
                &format!("A{all} ($grundy_move{parts}({all}) => ({lower}))"),
            );
        }
    }

    fn part_counts(&self) -> Vec<u32> {
        self.closed
            .game()
            .moves
            .iter()
            .map(|moves| moves.parts.len() as u32)
            .sorted()
            .dedup()
            .collect()
    }

    /// That a copy comes before the position in the dictionary order of the ranks.
    fn descends(&self, copy: u32) -> String {
        let exceeds = |terms: &[LinearTerm], copies: [u32; 2]| {
            let zero = (!terms.iter().any(is_natural)).then(LinearTerm::default);
            let [highs, lows] = copies.map(|copy| {
                let rename = self.coordinates().renaming(0, copy);
                terms.iter().chain(&zero).map(|term| term.renamed(&rename)).collect_vec()
            });
            let above = |high: &LinearTerm| {
                lows.iter()
                    .map(|low| comparison(&high.minus(low), ">", &|track| self.name(track)))
                    .join(" & ")
            };
            format!("({})", highs.iter().map(|high| format!("({})", above(high))).join(" | "))
        };
        let ranks = self
            .closed
            .ranks()
            .iter()
            .rev()
            .map(|rank| (exceeds(&rank.0, [0, copy]), exceeds(&rank.0, [copy, 0])));
        let chain = |later: Option<String>, (falls, rises)| match later {
            Some(later) => Some(format!("({falls} | (~{rises} & {later}))")),
            None => Some(falls),
        };
        ranks.fold(None, chain).unwrap_or_default()
    }

    /// Some move for which `case` holds of its number of parts.
    fn some_move(&self, case: &dyn Fn(u32) -> Option<String>) -> String {
        let each = |parts: u32| {
            let (call, fields) =
                (format!("$grundy_move{parts}({})", self.list(0..=parts)), self.fields(1..=parts));
            let formula = [call]
                .into_iter()
                .chain(Some(case(parts)?).filter(|more| !more.is_empty()))
                .join(" & ");
            Some(if fields.is_empty() {
                format!("({formula})")
            } else {
                format!("(E{} ({formula}))", fields.join(","))
            })
        };
        let cases = self.part_counts().into_iter().filter_map(each).collect_vec();
        if cases.is_empty() {
            format!("({0}!={0})", variables(self.coordinates(), 0)[0])
        } else {
            format!("({})", cases.join(" | "))
        }
    }

    fn law(&mut self, proof: &Proof) -> Result<()> {
        let (own, logic) = (self.list([0]), self.closed.logic());
        let law = match proof.law() {
            ProvedLaw::Automatic(law) => law,
            ProvedLaw::MaximumNim(_) => return self.maximum_nim(),
        };
        let value = self.coordinates().value_track(0);
        let graph = match law.encoding {
            Encoding::Outcomes => {
                if law.automaton.all_outputs() & 1 == 0 {
                    return Err(refusal("no position is lost"));
                }
                self.save("lost", &law.automaton.map(&|output| output & 1)?);
                let misere = self.closed.game().is_misere;
                let to_lost = |parts| {
                    if parts == 1 {
                        Some(format!("$grundy_lost({})", self.list([1])))
                    } else {
                        (!misere).then(String::new)
                    }
                };
                let has_move = if misere {
                    format!(" & {}", self.some_move(&|_| Some(String::new())))
                } else {
                    String::new()
                };
                let formula = format!(
                    "A{own} ($grundy_domain({own}) => ($grundy_lost({own}) <=> (~{}{has_move})))",
                    self.some_move(&to_lost)
                );
                self.lines
                    .push("# A position is lost exactly when no move leads to a lost one.".into());
                self.command("eval", "right", &formula);
                return Ok(());
            }
            Encoding::Outputs => (0..64).try_fold(logic.truth(false)?, |graph, number| {
                graph.or(&law
                    .automaton
                    .map(&|output| output >> number & 1)?
                    .and(&logic.point(&[value], &[number])?)?)
            })?,
            Encoding::Track(_) => law.automaton.clone(),
        };
        self.save("value", &graph);
        let is_place = law.encoding == Encoding::Track(Readout::Place);
        if is_place {
            self.save("marker", &logic.marker(value)?);
        }
        if self.closed.game().splits() {
            if logic.numeration != Numeration::BINARY {
                return Err(refusal("it XORs values outside base 2"));
            }
            self.lines.push(
                "reg grundy_xor msd_2 msd_2 msd_2 \"([0,0,0]|[0,1,1]|[1,0,1]|[1,1,0])*\";".into(),
            );
        }
        let leaves = |parts: u32| {
            let Some(last) = parts.checked_sub(1) else {
                return Some(format!("w={}", u8::from(is_place)));
            };
            let first = |sum: &str| format!("$grundy_value({},{sum})", self.list([1]));
            let name = |count: u32| if count == last { "w".into() } else { format!("s{count}") };
            let add = |before: String, count: u32| {
                let (old, part) = (name(count - 1), self.list([count + 1]));
                format!(
                    "(E{old},t ({before} & $grundy_value({part},t) & $grundy_xor({old},t,{})))",
                    name(count)
                )
            };
            Some((1..parts).fold(first(&name(0)), add))
        };
        let option = format!("w=w & $grundy_domain({own}) & {}", self.some_move(&leaves));
        let [is_value, is_less] = ["v", "w"].map(|name| {
            if is_place { format!(" & $grundy_marker({name})") } else { String::new() }
        });
        let mex = format!(
            "~$grundy_option({own},v){is_value} & (Aw ((w<v{is_less}) => $grundy_option({own},w)))"
        );
        self.lines.push("# A position's value is the least that no option has.".into());
        self.command("def", "option", &option);
        self.command(
            "eval",
            "right",
            &format!("A{own},v ($grundy_domain({own}) => ($grundy_value({own},v) <=> ({mex})))"),
        );
        Ok(())
    }

    fn maximum_nim(&mut self) -> Result<()> {
        self.lines.push("# The options are the f heaps below, and f rises by 0 or 1, as Levine's recurrence needs.".into());
        self.command(
            "def",
            "largest",
            "$grundy_domain(ba) & f<=ba & (Aca ($grundy_move1(ba,ca) <=> (ca<ba & ba<=ca+f)))",
        );
        self.command("eval", "takes", "Aba ($grundy_domain(ba) => (Ef $grundy_largest(ba,f)))");
        self.command(
            "eval",
            "rises",
            "Aba,f,g (($grundy_largest(ba,f) & $grundy_largest(ba+1,g)) => (g=f | g=f+1))",
        );
        Ok(())
    }
}
