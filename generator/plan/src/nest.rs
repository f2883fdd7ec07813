//! Puts the code of the nodes into the blocks and loops that `flow` found for them.

use model::flow::{Shape, Shapes};
use model::id::Id;
use model::lists::CollectVec;
use model::ordered::{Map, Set};
use model::plan::{Body, Label, Statement};

use super::nodes::{Node, NodeId, Nodes};
use super::translate::Code;

/// The entries of the loops that have several. Rust cannot jump into a loop, so each entry gets a slot, and the loop
/// runs the code of the one whose slot is filled.
pub fn dispatched(shapes: &Shapes<NodeId>) -> Set<NodeId> {
    let mut entries = Set::new();
    let mut work = shapes.iter().collect_vec();
    while let Some(shape) = work.pop() {
        match shape {
            Shape::Fork(_, arms) => work.extend(arms.iter().flatten()),
            Shape::Block(_, inner) => work.extend(inner),
            Shape::Loop(parts) => {
                entries.extend(parts.iter().map(|&(entry, _)| entry).filter(|_| parts.len() > 1));
                work.extend(parts.iter().flat_map(|(_, inner)| inner));
            }
            Shape::Straight(_) | Shape::Break(_) | Shape::Continue(_) => {}
        }
    }
    entries
}

pub fn nest(shapes: Shapes<NodeId>, nodes: Nodes, code: Code) -> Body {
    Nester { nodes, code, labels: 0, blocks: Map::new(), loops: Map::new() }.body(shapes)
}

struct Nester {
    nodes: Nodes,
    code: Code,
    labels: usize,
    /// The block that each node follows, and the loop that each node starts.
    blocks: Map<NodeId, Label>,
    loops: Map<NodeId, Label>,
}

impl Nester {
    fn label(&mut self) -> Label {
        self.labels += 1;
        Label::new(self.labels - 1)
    }

    fn body(&mut self, shapes: Shapes<NodeId>) -> Body {
        let mut body = Vec::new();
        for shape in shapes {
            match shape {
                Shape::Straight(node) => self.node(node, vec![Vec::new()], &mut body),
                Shape::Fork(node, arms) => self.node(node, arms, &mut body),
                Shape::Block(joins, inner) => {
                    let label = self.label();
                    self.blocks.extend(joins.into_iter().map(|join| (join, label)));
                    body.push(Statement::Block(label, self.body(inner)));
                }
                Shape::Loop(parts) => {
                    let label = self.label();
                    self.loops.extend(parts.iter().map(|&(entry, _)| (entry, label)));
                    let inner = parts.into_iter().flat_map(|(entry, part)| self.entered(entry, part));
                    body.push(Statement::Loop(label, inner.collect_vec()));
                }
                Shape::Break(node) => body.push(Statement::Break(self.blocks[&node])),
                Shape::Continue(node) => body.push(Statement::Continue(self.loops[&node])),
            }
        }
        body
    }

    /// The code from `node` on, which runs only when its slot is filled if it has one.
    fn entered(&mut self, node: NodeId, shapes: Shapes<NodeId>) -> Body {
        let Some(&slot) = self.code.slot_of.get(&node) else { return self.body(shapes) };
        // The values are taken here, since `shapes` may be a mere jump to the rest of the node's code.
        let mut body = vec![self.code.bodies[node].remove(0)];
        body.extend(self.body(shapes));
        vec![Statement::Resume(slot, body)]
    }

    fn node(&mut self, node: NodeId, arms: Vec<Shapes<NodeId>>, body: &mut Body) {
        body.append(&mut self.code.bodies[node]);
        let arms = self.nodes.successors[node].clone().into_iter().zip(arms);
        match (self.nodes.list[node], self.nodes.switches.remove(&node)) {
            (Node::State(..), _) if arms.len() == 0 => body.push(Statement::Fail),
            (_, Some(switch)) if !switch.cases.is_empty() => {
                let arm = |(next, shapes)| match self.nodes.list[next] {
                    Node::Edge(edge) => Some((edge.index, self.body(shapes))),
                    _ => None,
                };
                body.push(Statement::Switch(switch, arms.filter_map(arm).collect_vec()));
            }
            _ if self.nodes.rounds.contains_key(&node) => {
                let (counter, bound) = self.nodes.rounds[&node];
                let mut arms = arms.map(|(_, shapes)| shapes);
                let arms = [(); 2].map(|()| self.body(arms.next().unwrap_or_default()));
                body.push(Statement::Round { counter, bound, arms });
            }
            (Node::Unwind(_), _) => body.extend(arms.flat_map(|(next, shapes)| self.entered(next, shapes))),
            _ => {}
        }
    }
}
