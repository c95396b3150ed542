use std::sync::Arc;

use super::{ALL, Theorem};
use crate::budget::Budget;
use crate::lang::Value;
use crate::plugins::{Check, Instance, Plugin, Query};
use crate::rules::GameFile;

#[test]
fn every_theorem_agrees_with_the_graph_engine() {
    ALL.iter().for_each(|&theorem| Check::of_plugin(Arc::new(theorem)).assert_holds());
}

#[test]
fn each_theorem_knows_its_own_game_and_no_other() {
    for game in ALL.iter().map(|theorem| theorem.about.name) {
        let rules = GameFile::bundled(game).unwrap().rules(&Budget::new()).unwrap();
        let attached = ALL.iter().filter(|theorem| theorem.attach(&rules).is_some());
        assert_eq!(attached.map(|theorem| theorem.about.name).collect::<Vec<_>>(), [game]);
    }
    let misere = GameFile::bundled("wythoff").unwrap().misere().unwrap();
    let rules = misere.rules(&Budget::new()).unwrap();
    assert!(ALL.iter().all(|theorem| theorem.attach(&rules).is_none()));
}

#[test]
fn a_theorem_serves_rules_whose_fields_are_in_another_order() {
    static SWAPPED: Theorem = Theorem {
        instance: |dice, size| {
            let text = r#"Game(state: ["most", "left"], moves: [(for: "t in 1..=most", to: "(2 * t, left - t)")])"#;
            let fields = dice.list(2..=2, 0..=3 * i64::from(size)).into_iter().map(Value::Int);
            Instance::new(text, Query::Position(fields.collect()))
        },
        ..super::fibonacci_nim::FIBONACCI_NIM
    };
    Check::of_plugin(Arc::new(&SWAPPED)).assert_holds();
}

#[test]
fn nim_on_a_multiset_holds_in_normal_play() {
    static NORMAL: Theorem = Theorem {
        instance: |dice, size| {
            let mut instance = (super::nim::MISERE_NIM.instance)(dice, size);
            instance.game =
                GameFile::bundled("misere-nim").unwrap().text().replace("play: Misere,", "");
            instance
        },
        ..super::nim::MISERE_NIM
    };
    Check::of_plugin(Arc::new(&NORMAL)).assert_holds();
}
