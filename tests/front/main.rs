//! What a compiler or an editor needs of a parser.

mod completion;
mod files;
mod options;
mod recover;
