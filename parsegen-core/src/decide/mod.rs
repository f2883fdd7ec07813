//! Gives every decision of a machine the cheapest exact method.

mod decision;

pub use decision::*;
