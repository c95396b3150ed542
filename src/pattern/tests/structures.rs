//! Laws of lists, words, grids and graphs.

use itertools::Itertools;

use super::*;
use crate::pattern::cells::Cells;
use crate::pattern::evidence::Core;
use crate::pattern::formula::{Bounds, Dialect, Ty, Writer};
use crate::pattern::meter::Meter;
use crate::pattern::variable::Variable;
use crate::pattern::{Law, features};

/// The best law of a game, once `check` has confirmed its claim.
fn law_of(mut game: crate::Tabulator) -> Law {
    let findings = Finder::new().with_effort(Duration::from_secs(1)).in_game(&mut game).unwrap();
    let law = findings.best().unwrap_or_else(|| panic!("{findings}"));
    assert!(game.check(law.claim()).unwrap().holds(), "{}", law.claim());
    law.clone()
}

#[test]
fn features_mean_the_same_in_claims() {
    let axes = [
        ("[nat]", "lists(0..=3, 3..=5)[::97]", 4),
        ("text", "words('abc', 3..=6)[::89]", 4),
        ("[[nat]]", "grids(0..=2, 2..=3, 2)[::61] + grids(0..=1, 2, 3)[::13]", 3),
        ("[text]", "grids('.x', 2..=3, 2..=3)[::47]", 3),
        ("graph", "rooted_trees(7)[2::7]", 3),
        ("graph", "graphs(6)[3::17]", 3),
    ];
    for (ty, axis, dearest) in axes {
        let mut game = game(&format!("p: {ty}"), r#"(if: "false", to: "p")"#, &format!("p={axis}"));
        let (table, budget) = (game.table().unwrap(), Budget::new());
        let variables = Variable::all_of(&table, None);
        let core = Core::of(&table, &variables, &budget).unwrap().unwrap();
        let points =
            table.cells().map(|cell| crate::pattern::variable::point_of(core.axes, &table, &cell));
        let cells = Cells::in_order(Ty::Int, points.map(|point| (point.unwrap(), 0)));
        let terminals = features::terminals(&cells, dearest, &Meter::new(&budget, u64::MAX));
        assert!(terminals.len() > 30, "{axis}");
        let positions = table.cells().map(|cell| cell.point()[0].clone()).join(", ");
        for terminal in terminals.iter().step_by(terminals.len() / 150 + 1) {
            let column = terminal.column.as_ref().unwrap();
            if column.contains(&crate::pattern::search::UNDEFINED) {
                continue;
            }
            let bounds = Bounds::new(&cells.domains, 1.0);
            let mut writer = Writer::new(Dialect::Claim, vec!["p".into()], ("sg", Ty::Int), bounds);
            let feature = writer.side(&terminal.formula.finished(Ty::Int));
            let claim = format!("{column:?}[index([{positions}], p)] == {feature}");
            let verdict = game.check(&claim).unwrap_or_else(|error| panic!("{feature}: {error}"));
            assert!(verdict.holds(), "{feature}: {verdict}");
        }
    }
}

#[test]
fn a_tree_s_value_follows_from_its_children_s() {
    let cuts = r#"(for: "(u, v) in edges(g)", to: "component(delete_edge(g, u, v), 0)")"#;
    let law = law_of(game("g: graph", cuts, "g=rooted_trees(7)"));
    assert_eq!(law.claim(), "sg == xor([x + 1 for x in [sg(b) for b in branches(g)]])");
    assert_eq!(law.claim().conditions(), ["g is a tree"]);
}

#[test]
fn a_list_is_folded_from_one_end() {
    let lower = r#"(for: "(i, h) in enumerate(xs), if sum(xs[:i]) == 0, k in 0..h", to: "replace(xs, i, k)")"#;
    let law = law_of(game("xs: [nat]", lower, "xs=lists(0..=4, 0..=4)"));
    assert!(law.sentence().contains("s is sg of xs[1:]"), "{}", law.sentence());
}

#[test]
fn a_law_that_ignores_the_letters_holds_for_others() {
    let erase = r#"(for: "i in 1..len(s), if s[i - 1] == s[i]", to: "s[:i - 1] + s[i + 1:]")"#;
    let law = law_of(game("s: text", erase, "s=words('abc', 1..=5)").showing(Quantity::Outcome));
    assert!(law.sentence().contains("cancel_pairs(s)"), "{}", law.sentence());
    assert_eq!(law.claim().conditions(), [""; 0]);
}

#[test]
fn positions_unlike_the_table_s_do_not_sink_its_law() {
    // With two tokens the game is another, which the table says nothing of.
    let steps = r#"(for: "if count(s, 'x') == 1, k in 1..=min(2, index(s, 'x'))", to: "s[k:]"),
        (for: "if count(s, 'x') != 1, k in 1..=isqrt(len(s))", to: "s[k * k:]")"#;
    let law =
        law_of(game("s: text", steps, "s=['.' * a + 'x' + '.' * b for a in 0..12 for b in 0..6]"));
    assert_eq!(law.claim().subject(), Quantity::Sg);
    assert!(law.claim().conditions().contains(&"the count of 'x' in s is 1".into()), "{law:?}");
}

#[test]
fn a_word_is_read_by_an_automaton() {
    let step = |state: usize, letter: u8| {
        [[1, 3], [2, 0], [0, 4], [4, 1], [3, 3]][state][usize::from(letter - b'a')]
    };
    let value = |word: &Value| [0, 1, 2, 1, 0][word.bare().bytes().fold(0, step)];
    let findings = find(&positions("text", "words('ab', 1..=9)", value));
    let claim = findings.best().unwrap().claim();
    assert!(claim.to_string().contains("final_state("), "{claim}");
    assert_eq!(claim.conditions(), ["letters of p in 'ab'"]);
}
