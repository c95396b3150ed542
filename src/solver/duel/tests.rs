use super::*;
use crate::game::{Flow, Move, Sink};

/// For each position, its moves: what each leaves, and its score.
#[derive(Clone)]
struct Listed(Vec<Vec<(Vec<usize>, i64)>>, Play);

impl Game for Listed {
    type Position = usize;

    fn moves(&self, &at: &usize, sink: &mut impl Sink<usize>) -> Flow {
        self.0[at].iter().try_for_each(|(to, score)| sink.push(Move::split(to).with_score(*score)))
    }

    fn play(&self) -> Play {
        self.1
    }
}

fn random_game(random: &mut fastrand::Rng, play: Play) -> Listed {
    let moves = |at: usize| {
        let reach = if play == Play::Loopy { 6 } else { at };
        let count = if at == 0 { 0 } else { random.usize(1..4) };
        let one = |_| {
            let parts =
                if matches!(play, Play::Normal | Play::Misere) { random.usize(0..3) } else { 1 };
            let score = if play == Play::Scored { random.i64(-3..4) } else { 0 };
            ((0..parts).map(|_| random.usize(0..reach)).collect(), score)
        };
        (0..count).map(one).collect()
    };
    Listed((0..6).map(moves).collect(), play)
}

#[test]
fn perfect_play_gets_what_was_promised_against_random_play() {
    let mut random = fastrand::Rng::with_seed(1);
    for play in [Play::Normal, Play::Misere, Play::Loopy, Play::Scored] {
        let mut finished = 0;
        for _ in 0..60 {
            let games = if play == Play::Scored { 1 } else { random.usize(1..3) };
            let term = |_| (Solver::new(random_game(&mut random, play)), vec![random.usize(3..6)]);
            let mut duel = Duel::new((0..games).map(term).collect_vec()).unwrap();
            let promised = duel.outcome().unwrap();
            let promised_lead = duel.final_lead().ok();
            // The perfect player takes the side that does not lose.
            let perfect = usize::from(promised == Outcome::Loss && play != Play::Scored);
            while duel.turns() < 100 && duel.moves().len() > 0 {
                let index = match duel.turns() % 2 == perfect {
                    true => duel.best_move().unwrap().unwrap(),
                    false => random.usize(0..duel.moves().len()),
                };
                duel.make(index).unwrap();
            }
            let (over, stuck) = (duel.moves().len() == 0, duel.turns() % 2 == perfect);
            if let Some(promised) = promised_lead {
                assert!(if stuck { duel.lead() } else { -duel.lead() } >= promised);
            } else if over {
                assert_eq!(stuck, play == Play::Misere);
            } else {
                assert_eq!(promised, Outcome::Draw);
            }
            finished += usize::from(over);
        }
        assert!(finished > 10, "{play}");
    }
}

#[test]
fn a_split_makes_parts_and_undo_restores_them() {
    let game = Listed(vec![vec![], vec![(vec![], 0)], vec![(vec![1, 1], 0)]], Play::Normal);
    let mut duel = Duel::new([(Solver::new(game), vec![2, 0])]).unwrap();
    let texts = |duel: &Duel<_>| duel.parts().into_iter().map(|(_, text)| text).join(" ");
    assert_eq!(duel.moves().map(|offer| offer.to).collect_vec(), ["1 + 1"]);
    duel.make(0).unwrap();
    assert_eq!((texts(&duel), duel.moves().len()), ("1 1".into(), 2));
    duel.undo().unwrap();
    duel.undo().unwrap();
    assert_eq!((texts(&duel), duel.turns()), ("2 0".into(), 0));
}

#[test]
fn a_move_that_is_not_there_is_an_error() {
    let nim = crate::GameFile::bundled("nim").unwrap().rules(&crate::Budget::new()).unwrap();
    let heap = nim.position(&[2.into()]).unwrap().unwrap();
    let mut duel = Duel::new([(Solver::new(nim), vec![heap])]).unwrap();
    assert_eq!(
        duel.make(2).unwrap_err().message(),
        "there is no move 2: there are 2, counted from 0"
    );
    assert!(duel.is_good(2).is_err() && duel.final_lead().is_err());
}
