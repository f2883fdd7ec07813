//! Finds the mistakes that show in the grammar as written.
