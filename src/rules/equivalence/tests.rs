use super::Likeness;
use crate::budget::Budget;
use crate::lang::Value;
use crate::rules::{GameFile, bundled};

fn likeness(text: &str, reference: &str) -> Option<Likeness> {
    let rules = GameFile::parse("mine.ron", text).unwrap().rules(&Budget::new()).unwrap();
    rules.same_as(&GameFile::bundled(reference).unwrap())
}

/// A bundled game with one piece of its text replaced.
fn edited(game: &str, old: &str, new: &str) -> Option<Likeness> {
    let text = bundled::find(game).unwrap().text;
    assert!(text.contains(old), "{game} has no `{old}`");
    likeness(&text.replace(old, new), game)
}

#[test]
fn names_spacing_and_order_do_not_matter() {
    let wythoff = r#"Game(state: ["x", "y"], define: ["unused(z) = z"], moves: [
        (for: "t in 1..min(y,x)+1", to: "(x-t, y-t)"),
        (for: "u in 1..=y", to: "(x, y-u)", label: "other"),
        (for: "a in 1..=x", to: "((x) - a, y)")])"#;
    assert_eq!(likeness(wythoff, "wythoff").unwrap().fields, [0, 1]);
    assert!(edited("fibonacci-tree", "after", "end_of").unwrap().start.is_some());
}

#[test]
fn fields_and_variables_of_start_are_paired_up() {
    let swapped = r#"Game(params: {"r": 2}, state: ["most", "left"], start: "(size - 1, size)",
        moves: [(for: "t in 1..=most", to: "(t * r, left - t)")])"#;
    let found = likeness(swapped, "fibonacci-nim").unwrap();
    assert_eq!((found.fields, found.start), (vec![1, 0], Some(vec![0])));
    assert!(likeness(&swapped.replace("\"r\": 2", "\"r\": 3"), "fibonacci-nim").is_none());
    assert!(
        likeness(&swapped.replace("t * r, left - t", "left - t, t * r"), "fibonacci-nim").is_none()
    );
    let found = likeness(
        &swapped.replace("size - 1, size", "k, n").replace("Game(", "Game(play: Misere,"),
        "fib-stones",
    );
    assert_eq!(found.unwrap().start, Some(vec![1, 0]));
}

#[test]
fn a_param_is_found_by_its_use() {
    let text = r#"Game(params: {"m": 1, "cap": 7}, define: ["most = cap"], state: ["n"],
        moves: [(for: "k in 1..=most", to: "n - k")])"#;
    assert_eq!(likeness(text, "bash").unwrap().param("m"), Some(&Value::Int(7)));
}

#[test]
fn an_edit_ends_the_likeness() {
    for (game, old, new) in [
        ("wythoff", "1..=min", "2..=min"),
        ("wythoff", "1..=min", "1..min"),
        ("wythoff", "min(a, b)", "max(a, b)"),
        ("wythoff", "(a - k, b)", "(b, a - k)"),
        ("wythoff", "state:", "define: [\"min(x, y) = 1\"], state:"),
        ("wythoff", "state:", "valid: \"a != 3\", state:"),
        ("wythoff", "state:", "canonical: \"(a % 5, b)\", state:"),
        ("wythoff", "state:", "play: Misere, state:"),
        ("wythoff", "[\"a\", \"b\"]", "[\"a\", \"b: int\"]"),
        ("nim", "k in 1..=n\", to: \"n - k\", label: \"take {k}", "n in 1..=n\", to: \"n - n"),
        ("nim", "to: \"n - k\"", "split: \"[n - k, k - 1]\""),
        ("nim", "to:", "if: \"k != 2\", to:"),
        ("bash", "1..=m\"", "1..=n\""),
        ("misere-nim", "heaps: multiset", "heaps: set"),
        ("candy-piles", "piles[:-1]\"", "piles[-1:]\""),
        ("fibonacci-tree", "t[j] <= t[i]", "t[j] >= t[i]"),
        ("fibonacci-tree", "t[:i] + t[after(t, i):]", "t[after(t, i):] + t[:i]"),
    ] {
        assert!(edited(game, old, new).is_none(), "{game}: {new}");
    }
}

#[test]
fn an_edited_start_spoils_only_the_start() {
    for (old, new) in
        [("tree(i - 2, p, q) +", "tree(i - 1, p, q) +"), ("tree(n, p, q)", "tree(n + 1, p, q)")]
    {
        assert_eq!(edited("fibonacci-tree", old, new).unwrap().start, None);
    }
}

#[test]
fn every_bundled_game_with_moves_is_like_itself() {
    for game in bundled::all().filter(|game| game.text.contains("moves:")) {
        assert!(likeness(game.text, game.name).is_some(), "{}", game.name);
    }
}
