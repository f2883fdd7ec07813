//! Finds the lists that are filled where they are made, so that they can be gathered before they are allocated.

use model::id::Id;
use model::machine::Constructor;
use model::ordered::Set;
use model::plan::{Local, Operation, Statement};

use super::translate::Code;

/// Makes each such list by [`Operation::Gather`], and puts an [`Operation::Finish`] before each of its uses.
pub fn gather(code: &mut Code) {
    let (mut made, mut filled) = (Set::new(), Set::new());
    for statement in code.bodies.values().flatten() {
        match statement {
            Statement::Set(list, Operation::Build(Constructor::EmptyList(_), _)) => _ = made.insert(*list),
            Statement::Append { list, .. } => _ = filled.insert(*list),
            _ => {}
        }
    }
    let gathered = Set::from_iter(made.into_iter().filter(|list| filled.contains(list)));
    for body in code.bodies.values_mut().filter(|_| !gathered.is_empty()) {
        for mut statement in std::mem::take(body) {
            let uses = match &mut statement {
                Statement::Set(list, operation) if gathered.contains(list) => {
                    *operation = Operation::Gather;
                    Vec::new()
                }
                Statement::Append { item, .. } => vec![item],
                other => other.locals(),
            };
            for list in uses.into_iter().filter(|list| gathered.contains(list)) {
                let finished = Local::new(code.locals);
                code.locals += 1;
                body.push(Statement::Set(finished, Operation::Finish(std::mem::replace(list, finished))));
            }
            body.push(match statement {
                Statement::Append { list, item } if gathered.contains(&list) => {
                    Statement::Run(Operation::Add { list, item })
                }
                other => other,
            });
        }
    }
}
