//! What a compiler or an editor needs of a parser.

mod options;
mod recover;
