//! Declares each local in the innermost body that holds all its mentions.

use std::iter::once;

use model::id::IdVec;
use model::lists::CollectVec;
use model::ordered::Map;
use model::plan::{Body, Local, Statement};

pub fn declare(body: &mut Body, locals: usize) {
    let mut totals = (0..locals).map(|_| 0).collect();
    count(body, &mut totals);
    set_directly(body, &totals);
    place(body, &totals);
}

/// Turns `made = f(); kept = made` into `kept = f()`.
fn set_directly(body: &mut Body, totals: &IdVec<Local, usize>) {
    for mut statement in std::mem::take(body) {
        for inner in statement.bodies_mut() {
            set_directly(inner, totals);
        }
        if let (Some(Statement::Set(made, _)), Statement::Move(pairs)) = (body.last_mut(), &statement)
            && let [(kept, from)] = pairs[..]
            && from == *made
            && totals[from] == 2
        {
            *made = kept;
        } else {
            body.push(statement);
        }
    }
}

fn count(body: &mut Body, totals: &mut IdVec<Local, usize>) {
    for statement in body {
        for local in statement.locals() {
            totals[*local] += 1;
        }
        for inner in statement.bodies_mut() {
            count(inner, totals);
        }
    }
}

/// Declares what `body` keeps to itself, and returns how often it mentions each other local.
fn place(body: &mut Body, totals: &IdVec<Local, usize>) -> Vec<(Local, usize)> {
    // The first statement that mentions each local, and the number of mentions.
    let mut mentions: Map<Local, (usize, usize)> = Map::new();
    for (index, statement) in body.iter_mut().enumerate() {
        let mut own = statement.locals().into_iter().map(|local| (*local, 1)).collect_vec();
        own.extend(statement.bodies_mut().into_iter().flat_map(|inner| place(inner, totals)));
        for (local, count) in own {
            mentions.entry(local).or_insert((index, 0)).1 += count;
        }
    }
    let mut declared = vec![Vec::new(); body.len()];
    let mut shared = Vec::new();
    for (local, (first, count)) in mentions {
        if count == totals[local] {
            declared[first].push(local);
        } else {
            shared.push((local, count));
        }
    }
    for (statement, locals) in std::mem::take(body).into_iter().zip(declared) {
        match statement {
            Statement::Set(local, operation) if locals == [local] => {
                body.push(Statement::Let(local, operation))
            }
            other => body.extend(locals.into_iter().map(Statement::Declare).chain(once(other))),
        }
    }
    shared
}
