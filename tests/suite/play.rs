//! `grundy play`.

use crate::program::Folder;

const TAKE: &str = r#"Game(
    name: "Take\u{1b}[31m",
    state: ["n"],
    moves: [(for: "k in 1..=2", to: "n - k", label: "take {k}")],
)"#;

fn play(arguments: &str, answers: &str) -> String {
    Folder::new().write("take.ron", TAKE).feed(&format!("play {arguments}"), answers).ok()
}

#[test]
fn a_move_is_a_number_a_label_or_a_position() {
    for answers in ["1\n2\n", "take 1\r\nTake 2\r\n", "\u{feff}to 3\nto n = 0"] {
        let game = play("take.ron 4", answers);
        assert!(game.ends_with("I cannot move. You win.\n"), "{game}");
        assert!(!game.contains('\u{1b}'));
    }
}

#[test]
fn a_mistake_is_punished_and_can_be_undone() {
    assert!(play("take.ron 4", "2\n").ends_with("You cannot move. I win.\n"));
    let game = play("take.ron 7", "undo\n2\nundo\nhint\n");
    assert!(game.contains("You have not moved yet"), "{game}");
    assert!(game.contains("I play n = 5 -> n = 3  (take 2)"), "{game}");
    assert_eq!(game.matches("Position: n = 7").count(), 2);
    assert!(game.contains("You can win, by:\n  1  n = 7 -> n = 6  (take 1)\nYour move"), "{game}");
}

#[test]
fn an_unclear_answer_makes_no_move() {
    let game = play("take.ron 4 5", "9\ntake 1\nhnit\nquit\n");
    for words in ["a number from 1 to 4", "fits several moves", "did you mean `hint`"] {
        assert!(game.contains(words), "{game}");
    }
    assert!(!game.contains("I play"));
}

#[test]
fn the_computer_can_start_in_a_sum_or_in_misere_play() {
    let game = play("take.ron 4 + nim 3 --first computer --hints", "");
    assert!(game.contains("Every move loses"), "{game}");
    let game = play("take.ron 2 --misere --first computer", "1\n");
    assert!(game.ends_with("I cannot move. I win.\n"), "{game}");
}

#[test]
fn a_scored_game_ends_with_the_margin() {
    let coins = r#"Game(play: Scored, state: ["n"], moves: [(to: "n - 1", score: "n * n")])"#;
    let game = Folder::new().write("coins.ron", coins).feed("play coins.ron 3", "1\n1\n").ok();
    assert!(game.contains("Your lead: 5") && game.ends_with("You win by 6.\n"), "{game}");
}

#[test]
fn a_move_in_a_sum_names_its_part() {
    assert!(play("take.ron 2 2", "").contains("3  part 2: n = 2 -> n = 1  (take 1)"));
}
