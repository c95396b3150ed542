//! Reading one expression from tokens.

use std::ops::Range;

use super::lexer::{TOO_LARGE, Token, tokens};
use super::{
    BinaryOp, ClauseSyntax, Comparison, Form, Name, Pattern, Place, Snippet, Syntax, UnaryOp,
};
use crate::error::{Error, Result};

/// How deeply an expression may nest. Each operator of a chain like `a + b + c` is a level.
pub(super) const MOST_NESTING: usize = 400;

/// The operators that associate to the left, from the loosest to the tightest.
const LOGIC: [&[(&str, BinaryOp)]; 2] = [&[("or", BinaryOp::Or)], &[("and", BinaryOp::And)]];
const ARITHMETIC: [&[(&str, BinaryOp)]; 6] = [
    &[("|", BinaryOp::BitOr)],
    &[("^", BinaryOp::BitXor)],
    &[("&", BinaryOp::BitAnd)],
    &[("<<", BinaryOp::ShiftLeft), (">>", BinaryOp::ShiftRight)],
    &[("+", BinaryOp::Add), ("-", BinaryOp::Subtract)],
    &[
        ("*", BinaryOp::Multiply),
        ("/", BinaryOp::Divide),
        ("//", BinaryOp::FloorDivide),
        ("%", BinaryOp::Remainder),
    ],
];
const COMPARISONS: [(&str, Comparison); 7] = [
    ("==", Comparison::Equal),
    ("!=", Comparison::NotEqual),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("in", Comparison::In),
];

pub(super) struct Parser<'a> {
    snippet: &'a Snippet,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(snippet: &'a Snippet) -> Result<Self> {
        Ok(Self { snippet, tokens: tokens(snippet)?, next: 0, depth: 0 })
    }

    fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn at(&self, symbol: &str) -> bool {
        matches!(self.peek(), Token::Symbol(next) if *next == symbol)
    }

    pub fn at_end(&self) -> bool {
        *self.peek() == Token::End
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.at(symbol);
        self.next += usize::from(found);
        found
    }

    fn eat_one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|(symbol, _)| self.eat(symbol)).map(|&(_, meaning)| meaning)
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn here(&self) -> Place {
        self.snippet.place(self.tokens[self.next].1.clone())
    }

    /// From the token `first` to the last one read.
    fn since(&self, first: usize) -> Place {
        self.snippet.place(self.tokens[first].1.start..self.tokens[self.next - 1].1.end)
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        let (token, range) = &self.tokens[self.next];
        let found = match token {
            Token::End => "the end".to_owned(),
            _ => format!("`{}`", self.snippet.text[range.clone()].escape_debug()),
        };
        let token_at = |place: usize| self.tokens.get(place).map(|token| &token.0);
        let before = self.next.checked_sub(1).and_then(token_at);
        let advice =
            super::habits::cure(before, token, token_at(self.next + 1), self.snippet.is_alone())
                .map(String::from);
        self.here().error(format!("expected {wanted}, but found {found}")).with_notes(advice)
    }

    fn node(&self, form: Form, first: usize) -> Result<Syntax> {
        let node = Syntax::new(form, self.since(first));
        if node.height > MOST_NESTING { Err(too_deep(&node.place)) } else { Ok(node) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MOST_NESTING {
            return Err(too_deep(&self.here()));
        }
        self.depth += 1;
        let result = crate::host::with_stack(|| read(self));
        self.depth -= 1;
        result
    }

    /// An expression, or several with commas between them, which make a tuple.
    pub fn bare_tuple(&mut self) -> Result<Syntax> {
        let first = self.next;
        let head = self.expression()?;
        if !self.at(",") {
            return Ok(head);
        }
        let mut items = vec![head];
        while self.eat(",") && !self.at_end() {
            items.push(self.expression()?);
        }
        self.node(Form::Tuple(items), first)
    }

    pub fn expression(&mut self) -> Result<Syntax> {
        let (value, dangling) = self.guarded()?;
        match dangling {
            None => Ok(value),
            Some(_) => Err(self.unexpected("`else`").with_note(
                "a choice needs both sides; to allow a move only sometimes, give its rule an `if:`",
            )),
        }
    }

    /// An expression, and the condition of an `if` after it that has no `else`.
    pub fn guarded(&mut self) -> Result<(Syntax, Option<Syntax>)> {
        let first = self.next;
        let then = self.disjunction()?;
        if !self.eat("if") {
            return Ok((then, None));
        }
        let condition = self.disjunction()?;
        if !self.eat("else") {
            return Ok((then, Some(condition)));
        }
        let otherwise = self.nested(Self::expression)?.into();
        let form = Form::If { condition: condition.into(), then: then.into(), otherwise };
        Ok((self.node(form, first)?, None))
    }

    fn disjunction(&mut self) -> Result<Syntax> {
        self.nested(|parser| parser.chain(&LOGIC, Self::negation))
    }

    fn chain(
        &mut self,
        levels: &[&[(&str, BinaryOp)]],
        operand: fn(&mut Self) -> Result<Syntax>,
    ) -> Result<Syntax> {
        let Some((operators, tighter)) = levels.split_first() else { return operand(self) };
        let first = self.next;
        let mut left = self.chain(tighter, operand)?;
        while let Some(op) = self.eat_one_of(operators) {
            let right = self.chain(tighter, operand)?;
            left = self.node(Form::Binary(op, left.into(), right.into()), first)?;
        }
        Ok(left)
    }

    fn negation(&mut self) -> Result<Syntax> {
        let first = self.next;
        if self.eat("not") {
            let operand = self.nested(Self::negation)?;
            return self.node(Form::Unary(UnaryOp::Not, operand.into()), first);
        }
        let head = self.range()?;
        let mut links = Vec::new();
        loop {
            let comparison = match self.eat_one_of(&COMPARISONS) {
                Some(comparison) => comparison,
                None if self.eat("not") => self.expect("in").map(|()| Comparison::NotIn)?,
                None => break,
            };
            links.push((comparison, self.range()?));
        }
        if links.is_empty() {
            Ok(head)
        } else {
            self.node(Form::Compare(head.into(), links), first)
        }
    }

    fn range(&mut self) -> Result<Syntax> {
        let first = self.next;
        let start = self.chain(&ARITHMETIC, Self::unary)?;
        let Some(inclusive) = self.eat_one_of(&[("..=", true), ("..", false)]) else {
            return Ok(start);
        };
        let end = self.chain(&ARITHMETIC, Self::unary)?.into();
        self.node(Form::Range { start: start.into(), end, inclusive }, first)
    }

    fn unary(&mut self) -> Result<Syntax> {
        let first = self.next;
        if self.eat("+") {
            return self.nested(Self::unary);
        }
        let Some(op) = self.eat_one_of(&[("-", UnaryOp::Negate), ("~", UnaryOp::Invert)]) else {
            return self.power();
        };
        if let (UnaryOp::Negate, &Token::Int(size)) = (op, self.peek())
            && self.tokens[self.next + 1].0 != Token::Symbol("**")
            && let Some(number) = 0i64.checked_sub_unsigned(size)
        {
            self.next += 1;
            return self.node(Form::Int(number), first);
        }
        let operand = self.nested(Self::unary)?;
        self.node(Form::Unary(op, operand.into()), first)
    }

    fn power(&mut self) -> Result<Syntax> {
        let first = self.next;
        let mut base = self.atom()?;
        while self.eat("[") {
            let form = self.subscript(base.into())?;
            base = self.node(form, first)?;
        }
        if !self.eat("**") {
            return Ok(base);
        }
        let exponent = self.nested(Self::unary)?;
        self.node(Form::Binary(BinaryOp::Power, base.into(), exponent.into()), first)
    }

    fn subscript(&mut self, list: Box<Syntax>) -> Result<Form> {
        let mut bounds = [None, None, None];
        if !self.at(":") {
            let index = self.expression()?;
            if self.eat("]") {
                return Ok(Form::Index(list, index.into()));
            }
            bounds[0] = Some(index);
        }
        for bound in &mut bounds[1..] {
            if self.eat(":") && !self.at(":") && !self.at("]") {
                *bound = Some(self.expression()?);
            }
        }
        self.expect("]")?;
        Ok(Form::Slice(list, bounds.into()))
    }

    fn atom(&mut self) -> Result<Syntax> {
        let (first, place) = (self.next, self.here());
        let token = self.peek().clone();
        self.next += 1;
        let form = match token {
            Token::Int(number) => Form::Int(number.try_into().map_err(|_| place.error(TOO_LARGE))?),
            Token::Decimal { digits, places } => Form::Decimal { digits, places },
            Token::Text(text) => Form::Text(text),
            Token::Symbol("true") => Form::Bool(true),
            Token::Symbol("false") => Form::Bool(false),
            Token::Name(text) if self.eat("(") => {
                Form::Call(Name { text, place }, self.items(")")?.0)
            }
            Token::Name(text) => Form::Name(text),
            Token::Symbol("[") => match self.items("]")? {
                (mut items, Brackets::Comprehension) => items.remove(0).form,
                (items, _) => Form::List(items),
            },
            Token::Symbol("(") => match self.items(")")? {
                (items, Brackets::Commas) => Form::Tuple(items),
                (mut items, _) => items.remove(0).form,
            },
            _ => {
                self.next = first;
                return Err(self.unexpected("a value"));
            }
        };
        self.node(form, first)
    }

    /// What stands between brackets, and the closing one.
    fn items(&mut self, close: &str) -> Result<(Vec<Syntax>, Brackets)> {
        let mut items = Vec::new();
        while !self.eat(close) {
            let first = self.next;
            let item = self.expression()?;
            if items.is_empty() && self.at("for") {
                let form = Form::Comprehension(item.into(), self.comprehension_clauses()?);
                let comprehension = self.node(form, first)?;
                self.expect(close)?;
                return Ok((vec![comprehension], Brackets::Comprehension));
            }
            items.push(item);
            if self.eat(close) {
                let brackets = if items.len() == 1 { Brackets::OneValue } else { Brackets::Commas };
                return Ok((items, brackets));
            }
            if !self.eat(",") {
                return Err(self.unexpected(&format!("`,` or `{close}`")));
            }
        }
        Ok((items, Brackets::Commas))
    }

    fn comprehension_clauses(&mut self) -> Result<Vec<ClauseSyntax>> {
        let mut clauses = Vec::new();
        loop {
            if self.eat("for") {
                let pattern = self.pattern()?;
                self.expect("in")?;
                clauses.push(ClauseSyntax::In(pattern, self.disjunction()?));
            } else if self.eat("if") {
                clauses.push(ClauseSyntax::If(self.disjunction()?));
            } else {
                return Ok(clauses);
            }
        }
    }

    pub fn name(&mut self) -> Result<Name> {
        let Token::Name(text) = self.peek().clone() else { return Err(self.unexpected("a name")) };
        let name = Name { text, place: self.here() };
        self.next += 1;
        Ok(name)
    }

    /// A name, or several patterns with commas between them, in brackets or not.
    pub fn pattern(&mut self) -> Result<Pattern> {
        let first = self.next;
        let mut parts = Vec::new();
        loop {
            let part = match self.eat_one_of(&[("(", ")"), ("[", "]")]) {
                None => Pattern::Name(self.name()?),
                Some(close) => {
                    let inner = self.nested(Self::pattern)?;
                    self.expect(close)?;
                    match inner {
                        Pattern::Name(_) if close == "]" => {
                            Pattern::Unpack(vec![inner], self.since(first))
                        }
                        _ => inner,
                    }
                }
            };
            let more = self.eat(",");
            if !more && parts.is_empty() {
                return Ok(part);
            }
            parts.push(part);
            if !more || self.at(")") || self.at("]") {
                return Ok(Pattern::Unpack(parts, self.since(first)));
            }
        }
    }
}

enum Brackets {
    OneValue,
    Commas,
    Comprehension,
}

pub(super) fn too_deep(place: &Place) -> Error {
    place.error(format!("this is nested too deeply: the most is {MOST_NESTING} levels"))
}
