//! Structured control flow for a machine.
