//! Builds the lexer.
