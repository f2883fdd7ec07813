//! LR automata.
