//! Canonical LR(1) states, made by copying each LR(0) state, their *core*, for each different lookahead.
//!
//! Closure moves lookaheads the same way in every copy of a core. So that is worked out once, with
//! placeholders for the kernel's lookaheads, and a copy only fills those in.

use model::budget::{Budget, OverBudget};
use model::grammar::{TokenId, TokenSet, propagate};
use model::graph::Graph;
use model::hashed::HashMap;
use model::id::{Id, IdVec, ids};
use model::lists::CollectVec;

use super::sets::Useful;
use super::state::States;
use super::{Item, Nonterminal, Reduction, State, StateId, Symbol};

ids! {
    /// The source of an item's lookahead: a kernel item has its own, and any other takes that of its left side.
    struct Source;
    /// One of the different lookaheads.
    struct SetId;
}

/// A core, and the lookahead of each item of its kernel.
type Kernel = (StateId, Vec<SetId>);

pub(super) fn split(grammar: &Useful, cores: &States, budget: &mut Budget) -> Result<States, OverBudget> {
    let flows = cores.map(|core| Flow::new(grammar, cores, core));
    let (mut sets, mut by_set) = (IdVec::<SetId, TokenSet>::default(), HashMap::new());
    let start = (StateId::START, vec![sets.push(TokenSet::default()); cores[StateId::START].kernel.len()]);
    let mut kernels: IdVec<StateId, Kernel> = IdVec::of(start);
    let mut by_kernel: HashMap<Kernel, StateId> = HashMap::new();
    let (mut states, mut next) = (States::default(), (StateId::START, Vec::new()));
    while states.len() < kernels.len() {
        let (core, of_kernel) = &kernels[StateId::new(states.len())];
        let (flow, core) = (&flows[*core], &cores[*core]);
        budget.spend(flow.steps)?;
        let lookaheads = flow.sources.map(|source| {
            let mut set = TokenSet::union(source.inherited.iter().map(|&item| &sets[of_kernel[item]]));
            set.add(&source.terminals);
            *by_set.entry(set).or_insert_with_key(|new| sets.push(new.clone()))
        });

        let mut transitions = Vec::with_capacity(core.transitions.len());
        for (&(symbol, target), sources) in core.transitions.iter().zip(&flow.transitions) {
            next.0 = target;
            next.1.clear();
            next.1.extend(sources.iter().map(|&source| lookaheads[source]));
            let known = by_kernel.get(&next).copied();
            let add = || *by_kernel.entry(next.clone()).or_insert(kernels.push(next.clone()));
            transitions.push((symbol, known.unwrap_or_else(add)));
        }
        let reductions = core.reductions.iter().zip(&flow.reductions).map(|(reduction, &source)| Reduction {
            production: reduction.production,
            lookahead: sets[lookaheads[source]].clone(),
        });
        states.push(State { kernel: core.kernel.clone(), transitions, reductions: reductions.collect_vec() });
    }
    Ok(states)
}

/// Some terminals, and all the lookahead of some kernel items.
struct Lookahead {
    terminals: TokenSet,
    inherited: Vec<usize>,
}

/// How lookaheads pass through one core.
struct Flow {
    sources: IdVec<Source, Lookahead>,
    /// For each transition, the source of each kernel item of its target.
    transitions: Vec<Vec<Source>>,
    reductions: Vec<Source>,
    /// What it costs to make a copy.
    steps: usize,
}

impl Flow {
    fn new(grammar: &Useful, cores: &States, core: &State) -> Self {
        let shifts = core.transitions.partition_point(|(symbol, _)| matches!(symbol, Symbol::Terminal(_)));
        let of_nonterminal = |nonterminal: Nonterminal| {
            let index = core.find(nonterminal.into()).expect("the core has an item with this symbol next");
            Source::new(core.kernel.len() + index - shifts)
        };
        let of_item = |item: Item| match core.kernel.binary_search(&item) {
            Ok(index) => Source::new(index),
            Err(_) => of_nonterminal(grammar.bnf.productions[item.production].left),
        };

        let count = core.kernel.len() + core.transitions.len() - shifts;
        let mut terminals: IdVec<Source, TokenSet> = (0..count).map(|_| TokenSet::default()).collect();
        let mut inherits: Graph<Source> = terminals.map(|_| Vec::new());
        let mut transitions = Vec::new();
        for &(symbol, target) in &core.transitions {
            let mut sources = Vec::new();
            for &Item { production, dot } in &cores[target].kernel {
                let source = of_item(Item { production, dot: dot - 1 });
                sources.push(source);
                if let Symbol::Nonterminal(next) = symbol {
                    let next = of_nonterminal(next);
                    if grammar.add_first(&grammar.right(production)[dot..], &mut terminals[next]) {
                        inherits[next].push(source);
                    }
                }
            }
            transitions.push(sources);
        }
        let at_end = |&Reduction { production, .. }| {
            of_item(Item { production, dot: grammar.right(production).len() })
        };
        let sources = close(terminals, &inherits, core.kernel.len());
        let steps = transitions.iter().map(Vec::len).sum::<usize>()
            + sources.values().map(|source| 1 + source.inherited.len()).sum::<usize>();
        Self { sources, transitions, reductions: core.reductions.iter().map(at_end).collect_vec(), steps }
    }
}

/// Each source's whole lookahead, given its own terminals and the sources it inherits from.
fn close(
    mut terminals: IdVec<Source, TokenSet>,
    inherits: &Graph<Source>,
    kernel_size: usize,
) -> IdVec<Source, Lookahead> {
    let placeholder = |source: Source| (source.index() < kernel_size).then_some(TokenId(source.0));
    let mut inherited = inherits.ids().map(|source| TokenSet::from_iter(placeholder(source))).collect();
    propagate(inherits, &mut terminals);
    propagate(inherits, &mut inherited);
    let lookahead = |source| Lookahead {
        terminals: std::mem::take(&mut terminals[source]),
        inherited: inherited[source].iter().map(Id::index).collect_vec(),
    };
    inherits.ids().map(lookahead).collect()
}
