//! Rewrites a grammar into a machine.
