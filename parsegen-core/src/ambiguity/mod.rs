//! Proves a grammar unambiguous, or finds a sentence with two readings.
