//! Drops the jumps that lead where control would go anyway, and the blocks that no jump leaves.

use model::ordered::Set;
use model::plan::{Body, Label, Statement, statements};

pub fn tidy(body: &mut Body) {
    drop_last_jumps(body, &[]);
    let target =
        |statement: &Statement| if let Statement::Break(label) = statement { Some(*label) } else { None };
    open_blocks(body, &statements(body).into_iter().filter_map(target).collect());
}

/// What the end of a body leads to.
#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break(Label),
    Continue(Label),
}

fn drop_last_jumps(body: &mut Body, implied: &[Jump]) {
    let count = body.len();
    for (index, statement) in body.iter_mut().enumerate() {
        let implied = if index + 1 == count { implied } else { &[] };
        match statement {
            Statement::Block(label, inner) => {
                drop_last_jumps(inner, &[implied, &[Jump::Break(*label)]].concat())
            }
            Statement::Loop(label, inner) => {
                leave_loop_instead(inner, implied, *label);
                drop_last_jumps(inner, &[Jump::Continue(*label)]);
            }
            other => {
                for inner in other.bodies_mut() {
                    drop_last_jumps(inner, implied);
                }
            }
        }
    }
    body.pop_if(|last| match *last {
        Statement::Break(label) => implied.contains(&Jump::Break(label)),
        Statement::Continue(label) => implied.contains(&Jump::Continue(label)),
        _ => false,
    });
}

/// Turns a break out of a block that ends with the loop into a break out of the loop.
fn leave_loop_instead(body: &mut Body, implied: &[Jump], loop_label: Label) {
    for statement in body {
        match statement {
            Statement::Break(label) if implied.contains(&Jump::Break(*label)) => *label = loop_label,
            other => {
                for inner in other.bodies_mut() {
                    leave_loop_instead(inner, implied, loop_label);
                }
            }
        }
    }
}

fn open_blocks(body: &mut Body, left: &Set<Label>) {
    for mut statement in std::mem::take(body) {
        for inner in statement.bodies_mut() {
            open_blocks(inner, left);
        }
        match statement {
            Statement::Block(label, inner) if !left.contains(&label) => body.extend(inner),
            other => body.push(other),
        }
    }
}
