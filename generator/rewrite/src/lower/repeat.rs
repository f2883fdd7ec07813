//! Lowers options and repetitions.

use model::grammar::{Item, Preference, Repeat};
use model::lists::CollectVec;
use model::machine::{Constructor, StateId, Step, Term, Type, TypeKey};

use super::{Cursor, Lowering, Want};
use crate::draft::{Priority, Role};

impl Lowering<'_, '_> {
    pub(super) fn optional(
        &mut self,
        at: &mut Cursor,
        item: &Item,
        preference: Preference,
        want: Want,
    ) -> Vec<TypeKey> {
        let mut present = self.go_on(at, preference, &[item]);
        let types = self.item(&mut present, item, want);
        let values = present.pop(types.len());
        present.stack.extend(values.into_iter().map(|value| Term::Build(Constructor::Some, vec![value])));
        let after = self.new_cursor(present.stack.len());
        self.jump(present, after.state);
        let mut absent = std::mem::replace(at, after);
        absent.stack.extend(types.iter().map(|&key| Term::Build(Constructor::None(key), Vec::new())));
        self.stop(absent, preference, at.state);
        types.into_iter().map(|key| self.key(Type::Option(key))).collect_vec()
    }

    /// The lists are on top of the stack throughout: those of the item, then those of the separator.
    pub(super) fn repeat(&mut self, at: &mut Cursor, repeat: &Repeat, want: Want) -> Vec<TypeKey> {
        let Repeat { item, separator, preference, .. } = repeat;
        let of_separator = if want == Want::Labels { want } else { Want::Nothing };
        let item_lists = at.stack.len();
        let separator_lists = item_lists + self.count(item, want);
        let registers = separator_lists + separator.as_ref().map_or(0, |it| self.count(it, of_separator));
        let [before_item, after_item, after] = [(); 3].map(|()| self.new_cursor(registers));

        let mut types = self.round(before_item.clone(), repeat, want, item_lists, after_item.state);
        let may_stop = match separator {
            Some(_) => self.new_cursor(registers),
            None => after_item.clone(),
        };
        let going_on = self.go_on(&may_stop, *preference, &[item]);
        self.jump(going_on, before_item.state);
        self.stop(may_stop.clone(), *preference, after.state);
        if let Some(separator) = separator {
            let going_on = self.go_on(&after_item, *preference, &[separator, item]);
            let next = if repeat.allows_trailing { may_stop.state } else { before_item.state };
            types.extend(self.collect(going_on, separator, of_separator, separator_lists, next));
            self.stop(after_item, *preference, after.state);
        }

        let mut before = std::mem::replace(at, after);
        before.stack.extend(types.iter().map(|&key| Term::Build(Constructor::EmptyList(key), Vec::new())));
        self.jump(before, if repeat.times.min > 0 { before_item.state } else { may_stop.state });
        types.into_iter().map(|key| self.key(Type::List(key))).collect_vec()
    }

    /// How many values `item` leaves.
    pub(super) fn count(&self, item: &Item, want: Want) -> usize {
        match want {
            Want::Nothing => 0,
            Want::Value => 1,
            Want::Labels => self.grammar.bound_labels(item).len(),
        }
    }

    /// Whether the item of `repeat` can be empty, but must not be.
    pub(super) fn skips_empty_rounds(&self, repeat: &Repeat) -> bool {
        !repeat.times.allows_empty_rounds() && repeat.parts().all(|part| self.drafts.first.is_nullable(part))
    }

    /// [`Self::collect`], for the item of `repeat`.
    pub(super) fn round(
        &mut self,
        mut at: Cursor,
        repeat: &Repeat,
        want: Want,
        lists: usize,
        next: StateId,
    ) -> Vec<TypeKey> {
        if !self.skips_empty_rounds(repeat) {
            return self.collect(at, &repeat.item, want, lists, next);
        }
        self.step(&mut at, Step::Pass).role = Role::RoundStart;
        let end = self.new_cursor(at.stack.len());
        let types = self.collect(at, &repeat.item, want, lists, end.state);
        self.jump(end, next).role = Role::RoundEnd;
        types
    }

    /// Parses `item`, pushes its values onto the lists from register `lists` on, and goes to `next`.
    fn collect(
        &mut self,
        mut at: Cursor,
        item: &Item,
        want: Want,
        lists: usize,
        next: StateId,
    ) -> Vec<TypeKey> {
        let types = self.item(&mut at, item, want);
        for (value, list) in at.pop(types.len()).into_iter().zip(&mut at.stack[lists..]) {
            *list = Term::Build(Constructor::Push, vec![list.clone(), value]);
        }
        self.jump(at, next);
        types
    }

    /// The branch from `fork` that is to parse `items`.
    pub(super) fn go_on(&mut self, fork: &Cursor, preference: Preference, items: &[&Item]) -> Cursor {
        let whole = std::mem::replace(&mut self.site.1, items[0].location);
        let at = self.branch(fork, self.priority(preference, None, items));
        self.site.1 = whole;
        at
    }

    /// The other branch.
    pub(super) fn stop(&mut self, fork: Cursor, preference: Preference, after: StateId) {
        self.jump(fork, after).priority =
            if preference == Preference::Lazy { Priority::Prefer } else { Priority::Plain };
    }
}
