//! On random ambiguous grammars, decisions take the path that backtracking over the machine finds first.

use fastrand::Rng;
use model::machine::{Edge, Step};
use parsegen_runtime::__private::predict::{Ahead, Budget, Flags, Pool, Predictor, run_automaton};

use super::*;

#[derive(Clone, Copy)]
struct Frame {
    function: FunctionId,
    floor: Floor,
    state: StateId,
}

/// A parse in progress. It has finished when it has no frames.
#[derive(Clone)]
struct Parse<'a> {
    frames: Vec<Frame>,
    input: &'a [TokenId],
    path: Vec<usize>,
}

impl<'a> Parse<'a> {
    fn new(machine: &Machine, input: &'a [TokenId]) -> Self {
        let start = Frame { function: machine.entries[0].1, floor: 0, state: StateId::START };
        Self { frames: vec![start], input, path: Vec::new() }
    }

    fn next(&self) -> TokenId {
        self.input.first().copied().unwrap_or(TokenId::END)
    }

    fn take(mut self, index: usize, edge: &Edge) -> Option<Self> {
        let frame = self
            .frames
            .pop()
            .filter(|frame| frame.floor <= edge.max_floor && !edge.unless.contains(self.next()))?;
        self.frames.extend(edge.target.iter().map(|&(state, _)| Frame { state, ..frame }));
        self.path.push(index);
        match edge.step {
            Step::Token(ref tokens) => {
                self.input = self.input.get(1..).filter(|_| tokens.contains(self.next()))?
            }
            Step::End if !self.input.is_empty() => return None,
            Step::Call(function, floor) => self.frames.push(Frame { function, floor, state: StateId::START }),
            _ => {}
        }
        Some(self)
    }
}

/// The outer `None` means that it took too long.
fn backtrack(machine: &Machine, input: &[TokenId]) -> Option<Option<Vec<usize>>> {
    let mut work = vec![Parse::new(machine, input)];
    for _ in 0..3000 {
        let Some(parse) = work.pop() else { return Some(None) };
        match parse.frames.last() {
            None if parse.input.is_empty() => return Some(Some(parse.path)),
            None => {}
            Some(frame) => {
                let edges = machine.functions[frame.function].states[frame.state].edges.iter().enumerate();
                work.extend(edges.rev().filter_map(|(index, edge)| parse.clone().take(index, edge)));
            }
        }
    }
    None
}

struct Tokens<'a>(std::slice::Iter<'a, TokenId>);

impl Ahead for Tokens<'_> {
    fn read(&mut self) -> u16 {
        self.0.next().unwrap_or(&TokenId::END).kind()
    }

    fn guard(&mut self, _: u32) -> Option<bool> {
        None
    }
}

fn predict(Fixture { machine, decided, .. }: &Fixture, pool: &Pool, input: &[TokenId]) -> Option<Vec<usize>> {
    let mut predictor = Predictor::new(Network::new(&decided.table), pool);
    let number =
        |frame: &Frame| Some(decided.numbering.address(frame.function, frame.state)?.at(frame.floor));
    let mut parse = Parse::new(machine, input);
    while let Some((frame, callers)) = parse.frames.split_last() {
        let kinds = &mut Tokens(parse.input.iter());
        let index = match decided.decisions.by_state.get(&(frame.function, frame.state)) {
            None => 0,
            Some(floors) => {
                match floors[frame.floor].0.iter().find(|(tokens, _)| tokens.contains(parse.next()))?.1 {
                    Choice::Edge(edge) => edge,
                    Choice::Automaton(id) => {
                        run_automaton(&decided.decisions.automata[id].table, kinds).ok()?
                    }
                    _ => {
                        let stack = Vec::from_iter(callers.iter().filter_map(number));
                        predictor
                            .predict(number(frame)?, &stack, Flags::NONE, kinds, &mut Budget::for_input(0))
                            .ok()?
                    }
                }
            }
        };
        let edge = &machine.functions[frame.function].states[frame.state].edges[index];
        parse = parse.take(index, edge)?;
    }
    parse.input.is_empty().then_some(parse.path)
}

fn random_grammar(random: &mut Rng) -> String {
    let rules = random.usize(1..5);
    let item = |random: &mut Rng| {
        let mut symbol = || match random.usize(..5) {
            token @ 0..3 => format!("{:?}", ["a", "b", "c"][token]),
            _ => format!("r{}", random.usize(..rules)),
        };
        let (one, other) = (symbol(), symbol());
        match random.usize(..14) {
            0 => format!("{one}?"),
            1 => format!("{one}*"),
            2 => format!("({one} {other})?"),
            3 => format!("({one} {other})+"),
            4 => format!("({one} | {other})"),
            _ => one,
        }
    };
    let alternative =
        |random: &mut Rng| Vec::from_iter((0..random.usize(..4)).map(|_| item(random))).join(" ");
    let mut rule = |rule| {
        format!(
            "r{rule} ::= {};",
            Vec::from_iter((0..random.usize(1..4)).map(|_| alternative(random))).join(" | ")
        )
    };
    String::from_iter((0..rules).map(&mut rule)) + r#"unused ::= "a" "b" "c";"#
}

#[test]
fn the_first_edge_that_can_parse_the_input_is_taken() {
    let grammars = std::env::var("PARSEGEN_GRAMMARS").map_or(300, |count| count.parse().expect("a number"));
    let (mut sentences, mut adaptive) = (0, 0);
    for seed in 0..grammars {
        let mut random = Rng::with_seed(seed);
        let text = random_grammar(&mut random);
        let Some(fixture) = Fixture::try_new(FIRST, &text) else { continue };
        adaptive += u64::from(fixture.decided.is_adaptive());
        let (tokens, pool) = (["a", "b", "c"].map(|text| fixture.token(text)), Pool::new());
        let mut stepper = Stepper::new(Network::new(&fixture.decided.table));
        for _ in 0..40 {
            // Mostly tokens that fit, or few inputs would be sentences.
            let (mut input, mut stacks) = (Vec::new(), Some(stepper.start(0)));
            for _ in 0..random.usize(..9) {
                let mut after = |token: TokenId| stepper.advance(stacks?, token.kind(), &mut |_| None);
                let fitting = Vec::from_iter(
                    tokens.into_iter().filter(|&token| after(token).is_some() || random.u8(..16) == 0),
                );
                let Some(token) = random.choice(fitting) else { break };
                stacks = after(token);
                input.push(token);
            }
            let Some(expected) = backtrack(&fixture.machine, &input) else { continue };
            sentences += u64::from(expected.is_some());
            let end = stacks.and_then(|stacks| stepper.advance(stacks, TokenId::END.kind(), &mut |_| None));
            assert_eq!(end.is_some(), expected.is_some(), "the stepper, on {input:?} of {text}");
            assert_eq!(predict(&fixture, &pool, &input), expected, "{input:?} of {text}");
        }
    }
    assert!(
        sentences > grammars * 5 && adaptive > grammars / 20,
        "{sentences} sentences, {adaptive} adaptive"
    );
}
