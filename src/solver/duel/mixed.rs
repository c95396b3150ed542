//! Several games as one, for the questions about a sum that its parts cannot answer alone.

use crate::error::Result;
use crate::game::{Flow, Game, Move, Play, Sink};

pub(super) struct Mixed<G> {
    pub games: Vec<G>,
    pub play: Play,
}

impl<G: Game> Game for Mixed<G> {
    /// A game's number, and a position of it.
    type Position = (usize, G::Position);

    fn moves(
        &self,
        (game, position): &Self::Position,
        sink: &mut impl Sink<Self::Position>,
    ) -> Flow {
        self.games[*game].moves(position, &mut |next: Move<'_, G::Position>| {
            let (parts, copies): (Vec<_>, Vec<_>) =
                next.parts().map(|(part, copies)| ((*game, part.clone()), copies)).unzip();
            sink.push(Move::split(&parts).with_copies(&copies))
        })
    }

    fn play(&self) -> Play {
        self.play
    }

    fn canonical(&self, (game, position): &Self::Position) -> Result<Option<Self::Position>> {
        Ok(self.games[*game].canonical(position)?.map(|key| (*game, key)))
    }

    fn is_canonical_proved(&self) -> bool {
        self.games.iter().all(G::is_canonical_proved)
    }

    fn pass_turn(&self, (game, at): &Self::Position) -> Result<Option<(bool, Self::Position)>> {
        Ok(self.games[*game].pass_turn(at)?.map(|(mover, passed)| (mover, (*game, passed))))
    }

    fn heap_bytes(&self, (game, position): &Self::Position) -> usize {
        self.games[*game].heap_bytes(position)
    }

    fn describe(&self, (game, position): &Self::Position) -> String {
        self.games[*game].describe(position)
    }
}
