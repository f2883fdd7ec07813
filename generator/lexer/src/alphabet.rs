//! Sorts the characters into classes that no set tells apart.
//!
//! The automaton reads classes instead of bytes, so a Unicode property adds one column to it, where UTF-8
//! would add hundreds of states.

use model::id::{Id, IdVec};
use model::lexicon::{Alphabet, ClassId};
use model::lists::CollectVec;
use model::ordered::Sort;

use super::expression::{END_OF_INPUT, SetId, Sets};
use super::limits::{Limited, Limits};

/// An alphabet, and the classes that make up each set.
pub struct Partition {
    pub alphabet: Alphabet,
    /// Empty for a set that is not in use.
    pub classes_of: IdVec<SetId, Vec<ClassId>>,
}

impl Partition {
    pub fn new(sets: &Sets, used: impl Iterator<Item = SetId>, limits: &mut Limits) -> Limited<Self> {
        let mut is_used = sets.map(|_| false);
        let used = used.filter(|&set| !std::mem::replace(&mut is_used[set], true)).collect_vec();
        let mut firsts = vec![0, 0x80, END_OF_INPUT];
        for &set in &used {
            firsts.extend(sets[set].iter().flat_map(|&(first, last)| [first, last + 1]));
        }
        firsts.order();
        firsts.dedup();
        firsts.retain(|&first| first <= END_OF_INPUT);

        // Each set splits every class that it overlaps. The end of the input is a class of its own.
        let mut labels = vec![1; firsts.len()];
        labels[firsts.len() - 1] = 0;
        let mut moved_to = vec![(None, 0); 2];
        let mut covered = sets.map(|_| Vec::new());
        for &set in &used {
            for &(first, last) in &sets[set] {
                let mut stretch = firsts.partition_point(|&other| other < first);
                while stretch < firsts.len() && firsts[stretch] <= last {
                    let label = labels[stretch];
                    if moved_to[label].0 != Some(set) {
                        moved_to[label] = (Some(set), moved_to.len());
                        moved_to.push((None, 0));
                    }
                    labels[stretch] = moved_to[label].1;
                    covered[set].push(stretch);
                    stretch += 1;
                }
            }
            limits.spend(4 * covered[set].len())?;
        }

        let (mut class_of_label, mut len) = (vec![None; moved_to.len()], 1);
        class_of_label[labels[firsts.len() - 1]] = Some(ClassId::END);
        let new_class = |label: &usize| {
            *class_of_label[*label].get_or_insert_with(|| {
                len += 1;
                ClassId::new(len - 1)
            })
        };
        let classes = labels.iter().map(new_class).collect_vec();
        let mut listed_for = vec![None; len];
        let classes_of = covered.iter().map(|(set, stretches)| {
            let classes = stretches.iter().map(|&stretch| classes[stretch]);
            classes.filter(|class| listed_for[class.index()].replace(set) != Some(set)).collect_vec()
        });
        let classes_of = classes_of.collect();
        let stretches =
            firsts.into_iter().zip(classes).filter(|&(first, _)| first < END_OF_INPUT).collect_vec();
        Ok(Self { alphabet: Alphabet { stretches, class_count: len }, classes_of })
    }
}
