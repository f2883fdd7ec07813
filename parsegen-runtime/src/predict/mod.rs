//! Makes the decisions that one token does not settle: kinds of tokens go in, the index of an edge comes out.

mod adaptive;
mod automaton;
mod guarded;
mod guide;
mod learn;
mod recent;
mod recognizer;
mod trails;

pub use self::adaptive::Predictor;
pub use self::automaton::{GUARD_ROW, Target, run_automaton, run_far_automaton};
pub(crate) use self::guide::Guide;
pub use self::recognizer::recognize;
pub(crate) use self::trails::Trails;
pub use crate::budget::{Budget, Stuck};
use crate::token::Kind;

/// An entry of a call stack with this bit is no state, but a count of the next state above it.
pub(crate) const COUNT: u32 = 1 << 31;

/// The idle caches of one grammar.
pub type Pool = crate::pool::Pool<adaptive::Cache>;

/// The tokens from a decision on.
pub trait Ahead {
    /// Reads one more. After the last, the end of the input comes for ever.
    fn read(&mut self) -> Kind;

    /// Whether a guard holds before the token that was read last, if that can be told.
    fn guard(&mut self, guard: u32) -> Option<bool>;

    /// Notes that the guards still to come may stand after an action, so that what they said earlier is void.
    fn leave_decision(&mut self) {}

    /// The trails of earlier lookaheads and the position, if the token that was read last leads to one of their points.
    #[inline(always)]
    fn point(&mut self) -> Option<(&mut Trails, usize)> {
        None
    }
}
