//! Reads a grammar.
