//! A game file as syntax: every string parsed, and nothing typed yet.

use std::sync::Arc;

use itertools::Itertools;

use super::explicit::MoveList;
use super::ron_text::{GameText, Raw, Reader, RuleText};
use super::{Field, FieldType, Setting, octal};
use crate::error::Result;
use crate::game::Play;
use crate::lang::Defines;
use crate::lang::syntax::{
    ClauseSyntax, Form, LabelPiece, Name, Place, Snippet, Syntax, is_name, parse_clauses,
    parse_define, parse_expression, parse_label,
};
use crate::ordering::Ordered;
use crate::text::{Source, did_you_mean};

/// What a file's `turn` says.
#[derive(Clone, Debug)]
pub(crate) enum TurnSyntax {
    Unsaid,
    /// Both players have the same moves.
    Nobody,
    Field(Name),
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub source: Arc<Source>,
    pub name: String,
    pub about: String,
    /// Each param with its default.
    pub params: Vec<(Name, Syntax)>,
    pub fields: Vec<Field>,
    pub defines: Arc<Defines>,
    pub moves: Moves,
    pub valid: Option<Syntax>,
    pub canonical: Option<Syntax>,
    pub start: Option<Syntax>,
    pub final_score: Option<Syntax>,
    pub view: Vec<Setting>,
    pub play: Play,
    pub(super) turn: TurnSyntax,
}

#[derive(Clone, Debug)]
pub(crate) enum Moves {
    /// The rules of `moves`, or those that an `octal` code stands for.
    Rules(Vec<RuleSyntax>),
    Listed(MoveList),
}

#[derive(Clone, Debug)]
pub(crate) struct RuleSyntax {
    /// Those of `for`, and then `if`.
    pub clauses: Vec<ClauseSyntax>,
    pub target: Target,
    pub label: Option<Vec<LabelPiece<Syntax>>>,
    pub score: Option<Syntax>,
}

#[derive(Clone, Debug)]
pub(crate) enum Target {
    To(Syntax),
    Split(Syntax),
}

impl Definition {
    pub fn read(source: &Arc<Source>) -> Result<Self> {
        let reader = Reader(source);
        let game = reader.game()?;
        let expression = |raw: Option<Raw>| raw.map(|raw| reader.expression(raw)).transpose();
        let text =
            |raw: Option<Raw>| raw.map_or(Ok(String::new()), |raw| Ok(reader.string(raw)?.text));
        let (fields, moves) = reader.state_and_moves(&game)?;
        let params = game.params.iter().flat_map(|params| &params.0);
        let defines = game.define.iter().map(|&raw| parse_define(&reader.string(raw)?));
        let view = game.view.iter().map(|&raw| Setting::read(&reader.string(raw)?, false));
        let mut definition = Self {
            source: Arc::clone(source),
            name: (text(game.name) as Result<_>)?,
            about: text(game.about)?,
            turn: game.turn.map_or(Ok(TurnSyntax::Unsaid), |raw| reader.turn(raw, &fields))?,
            params: params.map(|&(name, default)| reader.param(name, default)).try_collect()?,
            fields,
            defines: Defines::new(defines.try_collect()?)?.into(),
            moves,
            valid: expression(game.valid)?,
            canonical: expression(game.canonical)?,
            start: expression(game.start)?,
            final_score: expression(game.final_score)?,
            view: view.try_collect()?,
            play: game.play,
        };
        if definition.view.is_empty() && definition.start.is_none() {
            let default = match &definition.moves {
                Moves::Listed(list) => Some(list.view()),
                Moves::Rules(_) => game.octal.map(|_| octal::VIEW.to_owned()),
            };
            let default = default.map(|view| Setting::read(&Snippet::alone("view", &view), false));
            definition.view.extend(default.transpose()?);
        }
        definition.check_names()?;
        definition.check_loops()?;
        definition.check_play()?;
        Ok(definition)
    }

    pub fn rules(&self) -> &[RuleSyntax] {
        match &self.moves {
            Moves::Rules(rules) => rules,
            Moves::Listed(_) => &[],
        }
    }

    /// Whether a move splits a position whose turn is in its state. Such a game has no values.
    pub fn splits_by_turns(&self) -> bool {
        matches!(self.turn, TurnSyntax::Field(_))
            && self.rules().iter().any(|rule| matches!(rule.target, Target::Split(_)))
    }

    /// The expressions that say how play goes on from a position.
    pub fn expressions(&self) -> impl Iterator<Item = &Syntax> {
        let of_rules = self.rules().iter().flat_map(|rule| {
            let (Target::To(target) | Target::Split(target)) = &rule.target;
            let shown = rule.label.iter().flatten().filter_map(|piece| match piece {
                LabelPiece::Value(value) => Some(value),
                LabelPiece::Text(_) => None,
            });
            let clauses = rule.clauses.iter().map(ClauseSyntax::expression);
            clauses.chain([target]).chain(&rule.score).chain(shown)
        });
        of_rules.chain([&self.valid, &self.canonical, &self.final_score].into_iter().flatten())
    }

    fn is_global(&self, name: &str) -> bool {
        self.params.iter().any(|param| param.0.text == name)
            || self.defines.constant(name).is_some()
    }

    /// The free variables of `start`, in order of first use.
    pub fn start_variables(&self) -> Vec<&str> {
        let names = self.start.iter().flat_map(Syntax::free_names);
        names.filter(|name| !self.is_global(name)).collect()
    }

    fn check_names(&self) -> Result<()> {
        let constants = self.defines.all().iter().filter(|define| define.arguments.is_none());
        let params = self.params.iter().map(|(name, _)| (&name.text, &name.place, "a param"));
        let globals = params.chain(constants.map(|c| (&c.name.text, &c.name.place, "a constant")));
        let fields = self.fields.iter().map(|field| (&field.name, &field.place, "a field"));
        let mut seen = hashbrown::HashMap::new();
        for (name, place, role) in globals.clone().chain(fields) {
            if let Some(earlier) = seen.insert(name.as_str(), role) {
                return Err(
                    place.error(format!("`{name}` is given twice: it is {earlier} already"))
                );
            }
        }
        let is_global = |name: &str| seen.get(name).is_some_and(|&role| role != "a field");
        // A define is typed only when it is called, but a wrong name is wrong in any case.
        for define in self.defines.all() {
            let arguments = define.arguments.iter().flatten().map(|name| name.text.as_str());
            let known = arguments.clone().chain(globals.clone().map(|global| global.0.as_str()));
            let mut free = define.body.free_names().into_iter();
            if let Some(name) =
                free.find(|name| !is_global(name) && !arguments.clone().contains(name))
            {
                let is_field = self.fields.iter().any(|field| field.name == name);
                let advice = "a define sees no field of the state: pass it as an argument";
                return Err((define.body.place_of(name).error(format!("unknown name `{name}`")))
                    .with_notes(if is_field {
                        Some(advice.into())
                    } else {
                        did_you_mean(name, known)
                    }));
            }
        }
        Ok(())
    }

    /// Refuses a loop that takes a field's name, unless it plainly goes on from that field.
    fn check_loops(&self) -> Result<()> {
        for clause in self.rules().iter().flat_map(|rule| &rule.clauses) {
            let ClauseSyntax::In(pattern, items) = clause else { continue };
            let hides = |name: &&Name| {
                self.fields.iter().any(|field| field.name == name.text)
                    && !items.free_names().contains(&name.text.as_str())
            };
            if let Some(Name { text, place }) = pattern.names().into_iter().find(hides) {
                let message = format!("this is ambiguous: `{text}` is a field of the state too");
                return Err(place
                    .error(message)
                    .with_note("give the loop's variable another name"));
            }
        }
        Ok(())
    }

    /// Refuses a `start` that changes the position, and whose variables are named just like the
    /// fields: any names that could reach it are taken for the fields.
    pub fn check_start_is_reachable(&self) -> Result<()> {
        let Some(start) = &self.start else { return Ok(()) };
        let fields = || self.fields.iter().map(|field| field.name.as_str());
        let items = match &start.form {
            Form::Tuple(items) => items.as_slice(),
            _ => std::slice::from_ref(start),
        };
        let is_field = |(item, field): (&Syntax, &str)| matches!(&item.form, Form::Name(name) if name == field);
        if items.iter().zip(fields()).all(is_field)
            || !self.start_variables().ordered().eq(fields().ordered())
        {
            return Ok(());
        }
        Err((start
            .place
            .error("this `start` would be ignored: its variables are named like the fields"))
        .with_note("rename a variable, as in `start: \"2 * size\"`, or remove `start`"))
    }

    fn check_play(&self) -> Result<()> {
        let mut scores = self.rules().iter().flat_map(|rule| &rule.score).chain(&self.final_score);
        let split = self.rules().iter().find_map(|rule| match &rule.target {
            Target::Split(parts) => Some(parts),
            Target::To(_) => None,
        });
        match (self.play == Play::Scored, split, scores.next()) {
            (true, Some(parts), _) => Err((parts.place.error("a scored game cannot split"))
                .with_note("leads do not add up: keep all the parts in one position, as a list")),
            (_, Some(parts), _) if self.play == Play::Loopy && self.splits_by_turns() => {
                Err((parts.place.error("a loopy game with a `turn` cannot split"))
                    .with_note("keep all the parts in one position, as a list"))
            }
            (false, _, Some(score)) => Err(score.place.error("points need `play: Scored`")),
            _ => Ok(()),
        }
    }
}

impl Reader<'_> {
    fn expression(self, raw: Raw) -> Result<Syntax> {
        parse_expression(&self.string(raw)?)
    }

    fn param(self, name: Raw, default: Raw) -> Result<(Name, Syntax)> {
        let name = self.string(name)?;
        if !is_name(&name.text) {
            return Err(name.whole().error("a param's name must be one word that is no keyword"));
        }
        let default = parse_expression(&self.string_or_value(default)?)?;
        Ok((Name { place: name.whole(), text: name.text }, default))
    }

    fn turn(self, raw: Raw, fields: &[Field]) -> Result<TurnSyntax> {
        let name = self.string_or_value(raw)?;
        let names = || fields.iter().map(|field| field.name.as_str());
        if names().contains(name.text.trim()) {
            let text = name.text.trim().to_owned();
            return Ok(TurnSyntax::Field(Name { place: name.whole(), text }));
        } else if name.text.trim().eq_ignore_ascii_case("none") {
            return Ok(TurnSyntax::Nobody);
        }
        Err((name.whole().error("`turn` is the name of a field of the state, or `None`"))
            .with_notes(did_you_mean(&name.text, names())))
    }

    fn state_and_moves(self, game: &GameText) -> Result<(Vec<Field>, Moves)> {
        let one_field = |name, kind, place: Place| match game.state.iter().flatten().next() {
            Some(&state) => {
                Err(self.place(state).error(format!("leave `state` out: it is `{name}`")))
            }
            None => Ok(vec![Field::new(name, kind, place)]),
        };
        match (&game.moves, game.octal, &game.graph) {
            (Some(rules), None, None) => {
                let fields =
                    game.state.iter().flatten().map(|&raw| Field::parse(&self.string(raw)?));
                let fields: Vec<_> = fields.try_collect()?;
                if fields.is_empty() {
                    return Err((self.beginning().error("the game has `moves` but no `state`"))
                        .with_note("name the fields of a position, as in `state: [\"n\"]`"));
                }
                let rules =
                    rules.iter().enumerate().map(|(place, rule)| self.rule(rule, place + 1));
                Ok((fields, Moves::Rules(rules.try_collect()?)))
            }
            (None, Some(code), None) => {
                let rules = octal::rules(&self.string(code)?)?;
                Ok((one_field("n", FieldType::Nat, self.place(code))?, Moves::Rules(rules)))
            }
            (None, None, Some(graph)) => {
                let list = MoveList::read(self, graph)?;
                Ok((one_field("node", FieldType::Text, self.beginning())?, Moves::Listed(list)))
            }
            (None, None, None) => Err((self.beginning().error("the game has no moves"))
                .with_note("add `moves: [(to: \"n - 1\")]`, or else `octal` or `graph`")),
            _ => Err((game.octal.map_or_else(|| self.beginning(), |code| self.place(code)))
                .error("a game has exactly one of `moves`, `octal` and `graph`")),
        }
    }

    fn rule(self, rule: &RuleText, number: usize) -> Result<RuleSyntax> {
        let mut clauses =
            rule.clauses.map_or(Ok(Vec::new()), |raw| parse_clauses(&self.string(raw)?))?;
        clauses.extend(
            rule.condition.map(|raw| self.expression(raw)).transpose()?.map(ClauseSyntax::If),
        );
        let target = match (rule.to, rule.split) {
            (Some(to), None) => Target::To(self.expression(to)?),
            (None, Some(split)) => Target::Split(self.expression(split)?),
            _ => {
                let written = rule.split.or(rule.clauses).or(rule.condition).or(rule.label);
                return Err((written.map_or_else(|| self.beginning(), |raw| self.place(raw)))
                    .error(format!("rule {number} needs exactly one of `to` and `split`"))
                    .with_note("a rule leads `to` one position or to a `split`; each kind of move has its own rule"));
            }
        };
        Ok(RuleSyntax {
            clauses,
            target,
            label: rule.label.map(|raw| parse_label(&self.string(raw)?)).transpose()?,
            score: rule
                .score
                .map(|raw| parse_expression(&self.string_or_value(raw)?))
                .transpose()?,
        })
    }
}
