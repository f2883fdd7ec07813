//! Collecting a vector in a way that is cheap to compile.
//!
//! For each chain of iterators, `collect` and `Vec::from_iter` make rustc compile the chain's `size_hint` and `fold`, and
//! a dozen functions of std. A plain loop needs only its `next`.

/// `collect`, for a vector.
pub trait CollectVec: Iterator + Sized {
    fn collect_vec(self) -> Vec<Self::Item> {
        let mut all = Vec::new();
        for item in self {
            all.push(item);
        }
        all
    }
}

impl<I: Iterator> CollectVec for I {}
