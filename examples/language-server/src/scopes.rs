//! Finds the names that are not defined, and those that are in scope at an offset.

use std::collections::{BTreeSet, HashMap};

use crate::grammar::{Block, Name, Stmt};

pub fn undefined<'input>(stmts: &[Stmt<'input>]) -> Vec<Name<'input>> {
    let mut walk = Walk::default();
    walk.scope(&[], stmts);
    walk.undefined
}

pub fn visible<'input>(mut stmts: &[Stmt<'input>], offset: usize) -> BTreeSet<&'input str> {
    let mut names = BTreeSet::new();
    let is_inside = |block: &&Block<'_>| block.span.start < offset && offset < block.span.end;
    loop {
        let mut inner = None;
        for stmt in stmts {
            match stmt {
                Stmt::Let { name, span, .. } => names.extend((span.end <= offset).then_some(name.0)),
                Stmt::Function { name, parameters, body } => {
                    names.extend((name.1.end <= offset).then_some(name.0));
                    if is_inside(&body) {
                        names
                            .extend(parameters.iter().map(|(name, _)| *name).filter(|name| !name.is_empty()));
                        inner = Some(body);
                    }
                }
                Stmt::Other { blocks, .. } => inner = inner.or(blocks.iter().find(is_inside)),
            }
        }
        let Some(block) = inner else { return names };
        stmts = &block.stmts;
    }
}

#[derive(Default)]
struct Walk<'input> {
    /// How many definitions of each name are in scope.
    defined: HashMap<&'input str, usize>,
    undefined: Vec<Name<'input>>,
}

impl<'input> Walk<'input> {
    fn scope(&mut self, parameters: &[Name<'input>], stmts: &[Stmt<'input>]) {
        let mut own = Vec::from_iter(parameters.iter().map(|name| self.define(name)));
        for stmt in stmts {
            match stmt {
                Stmt::Let { name, uses, .. } => {
                    self.look_up(uses);
                    own.push(self.define(name));
                }
                Stmt::Function { name, parameters, body } => {
                    own.push(self.define(name));
                    self.scope(parameters, &body.stmts);
                }
                Stmt::Other { uses, blocks } => {
                    self.look_up(uses);
                    blocks.iter().for_each(|block| self.scope(&[], &block.stmts));
                }
            }
        }
        own.into_iter().for_each(|name| *self.defined.entry(name).or_default() -= 1);
    }

    fn define(&mut self, &(name, _): &Name<'input>) -> &'input str {
        *self.defined.entry(name).or_default() += 1;
        name
    }

    fn look_up(&mut self, uses: &[Name<'input>]) {
        self.undefined
            .extend(uses.iter().filter(|(name, _)| self.defined.get(name).is_none_or(|&count| count == 0)));
    }
}
