//! The syntax of expressions, of a rule's clauses, of defines and of labels.

mod ambiguity;
mod habits;
mod lexer;
mod parser;
mod snippet;
mod statements;
mod tree;

pub(crate) use lexer::{is_name, lookalike_advice};
pub(crate) use snippet::{Place, Snippet};
pub(crate) use statements::{parse_clauses, parse_define, parse_expression, parse_label};
pub(crate) use tree::{
    BinaryOp, ClauseSyntax, Comparison, Define, Form, LabelPiece, Name, Pattern, Syntax, UnaryOp,
};
