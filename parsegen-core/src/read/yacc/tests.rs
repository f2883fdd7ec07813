//! What the reader makes of small `.y` files.
