//! C's nested scopes. The parser keeps in them which names are types, and the compiler what each name means.

use std::collections::HashMap;

pub struct Scopes<'input, T> {
    /// For each name its meanings, the innermost last, each with the depth of its scope.
    meanings: HashMap<&'input str, Vec<(usize, T)>>,
    /// The names that each open scope declares, the file's aside.
    open: Vec<Vec<&'input str>>,
}

impl<T> Default for Scopes<'_, T> {
    fn default() -> Self {
        Self { meanings: HashMap::new(), open: Vec::new() }
    }
}

impl<'input, T: Copy> Scopes<'input, T> {
    pub fn enter(&mut self) {
        self.open.push(Vec::new());
    }

    pub fn leave(&mut self) {
        for name in self.open.pop().unwrap_or_default() {
            self.meanings.entry(name).or_default().pop();
        }
    }

    /// Gives `name` a meaning until its scope ends, and tells whether it is new to that scope.
    pub fn declare(&mut self, name: &'input str, meaning: T) -> bool {
        let (meanings, depth) = (self.meanings.entry(name).or_default(), self.open.len());
        let is_new = meanings.last().is_none_or(|&(declared_at, _)| declared_at < depth);
        meanings.push((depth, meaning));
        if let Some(names) = self.open.last_mut() {
            names.push(name);
        }
        is_new
    }

    pub fn get(&self, name: &str) -> Option<T> {
        self.meanings.get(name)?.last().map(|&(_, meaning)| meaning)
    }
}
