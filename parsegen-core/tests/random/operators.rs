//! Seeded random models of expressions, in which all the marks meet. `r0` has the operators.

use fastrand::Rng;

use crate::generate::{self, is_well_formed};
use crate::model::{Alternative, Grouping, Guard, Item, Label, Mark, Model, Rule, Symbol, Times};

/// `e` is an operand and `t` a `#[tighter]` one, `#` any operator token, `I` a name and `G` one behind a guard.
/// `[..]` is an option, `{..}` a list with commas and `<..>` one without. `/` parts alternatives that start alike.
const SHAPES: &[&str] = &[
    "e#e",
    "e#e",
    "e#e",
    "e#e",
    "e#e",
    "#e",
    "#e",
    "#e",
    "e#",
    "ee",
    "e##e",
    "ehe",
    "e#e:e",
    "e(e)",
    "e#I",
    "e#e[:e]",
    "#e[:e]",
    "#e[#]",
    "#{e}",
    "#<e>",
    "e#{e}",
    "e<e>",
    "eGe",
    "Ge",
    "eIe",
    "eG",
    "#e:e/#e",
    "#e/#e:e",
    "e#e:e/e#e",
    "e#t:",
    "I[#I]",
];

/// The same for a rule that uses expressions, and is `s` itself.
const STATEMENTS: &[&str] = &[
    "e;",
    "e;",
    "e",
    "<e>",
    "{e};",
    "Ge;",
    "GeI",
    "IG",
    "e#I",
    "e#e;",
    "?es[:s]",
    "?es:s/?es",
    "(<s>)",
    "eGI",
    "?s[Gs]",
];

pub fn model(seed: u64) -> Model {
    let mut random = Rng::with_seed(seed);
    let mut tokens = b"+-*&<lk!".to_vec();
    random.shuffle(&mut tokens);
    tokens.truncate(random.usize(2..=8));
    let mut chance = |choices: [f32; 3]| choices[random.usize(..3)];
    let (marks, helpers) = (chance([0.0, 0.1, 0.3]), chance([0.0, 0.15, 0.4]));
    let mut generator = Generator { random, tokens, marks, helpers, reads_state: false, rules: Vec::new() };
    std::iter::repeat_with(|| generator.model()).find(is_well_formed).expect("the iterator is endless")
}

struct Generator {
    random: Rng,
    tokens: Vec<u8>,
    marks: f32,
    helpers: f32,
    reads_state: bool,
    rules: Vec<Rule>,
}

impl Generator {
    fn chance(&mut self, chance: f32) -> bool {
        self.random.f32() < chance
    }

    fn model(&mut self) -> Model {
        let has_tree = self.chance(0.75);
        (self.rules, self.reads_state) = (Vec::new(), !has_tree && self.chance(0.4));
        self.rule(Vec::new(), Vec::new());
        let mut atoms = self.alternatives("I", 0);
        for shape in ["n", "(e)"] {
            if self.chance(0.4) {
                atoms.extend(self.alternatives(shape, 0));
            }
        }
        let (count, style) = (self.random.usize(1..=4), self.random.usize(..10));
        let (mut alternatives, mut groupings) = (atoms, vec![Grouping::Left]);
        let lent = if style < 3 { self.random.usize(..count) } else { count };
        for level in 1..=count {
            groupings.push(self.grouping());
            alternatives.extend(if level == lent + 1 {
                vec![self.ranked_helper(level)]
            } else {
                self.level(level)
            });
        }
        if style == 3 {
            alternatives.retain(|alternative| alternative.level == 0);
            alternatives.push(self.ranked_helper(0));
            groupings.clear();
        }
        self.rules[0] = Rule { is_public: true, alternatives, groupings, ..self.rules[0].clone() };
        if self.chance(0.35) {
            let own = self.rule(Vec::new(), Vec::new());
            for _ in 0..self.random.usize(1..=3) {
                let shape = STATEMENTS[self.random.usize(..STATEMENTS.len())];
                let more = self.alternatives(shape, own);
                self.rules[own].alternatives.extend(more);
            }
            (self.rules[0].is_public, self.rules[own].is_public) = (self.chance(0.2), true);
        }
        let is_typed = !has_tree || self.chance(0.4);
        self.rules.iter_mut().for_each(|rule| rule.is_typed = is_typed);
        let mut model = Model { rules: std::mem::take(&mut self.rules), has_tree };
        model.tidy();
        model
    }

    fn rule(&mut self, alternatives: Vec<Alternative>, groupings: Vec<Grouping>) -> usize {
        self.rules.push(Rule { is_public: false, is_typed: false, alternatives, groupings });
        self.rules.len() - 1
    }

    fn grouping(&mut self) -> Grouping {
        [Grouping::Left, Grouping::Left, Grouping::Right, Grouping::None][self.random.usize(..4)]
    }

    fn level(&mut self, level: usize) -> Vec<Alternative> {
        let mut alternatives = Vec::new();
        for _ in 0..[1, 1, 2][self.random.usize(..3)] {
            let shape = SHAPES[self.random.usize(..SHAPES.len())];
            let mut own = self.alternatives(shape, 0);
            if self.chance(self.helpers) {
                own = vec![self.helper(own, Vec::new())];
            }
            alternatives.extend(own.into_iter().map(|alternative| Alternative { level, ..alternative }));
        }
        alternatives
    }

    /// An alternative that is only a new rule.
    fn helper(&mut self, alternatives: Vec<Alternative>, groupings: Vec<Grouping>) -> Alternative {
        let rule = self.rule(alternatives, groupings);
        Alternative { is_preferred: self.chance(self.marks), ..Alternative::new(vec![mention(rule)]) }
    }

    /// An alternative whose levels are written in a helper, with its left operand or without.
    fn ranked_helper(&mut self, level: usize) -> Alternative {
        let (is_tail, count) = (self.chance(0.25), self.random.usize(1..=3));
        let mut alternatives = Vec::new();
        for level in 0..count {
            let own = if is_tail || level == 0 {
                self.alternatives(["e#e", "#e"][usize::from(is_tail)], 0)
            } else {
                self.level(0)
            };
            alternatives.extend(own.into_iter().map(|alternative| Alternative { level, ..alternative }));
        }
        let groupings =
            Vec::from_iter((0..count).map(|_| if is_tail { Grouping::Left } else { self.grouping() }));
        let mut helper = Alternative { level, ..self.helper(alternatives, groupings) };
        helper.items.splice(0..0, is_tail.then(|| mention(0)));
        helper
    }

    fn alternatives(&mut self, shapes: &str, statement: usize) -> Vec<Alternative> {
        let operators = Vec::from_iter((0..2).map(|_| self.tokens[self.random.usize(..self.tokens.len())]));
        let alternative = |shape: &str| {
            let mut operators = operators.iter().copied();
            let shape = Vec::from_iter(
                shape.bytes().map(|it| if it == b'#' { operators.next().unwrap() | 0x80 } else { it }),
            );
            let mut alternative = Alternative::new(self.items(&mut &shape[..], statement));
            if let Some(Symbol::Group(inner)) = alternative.items.first().map(|item| &item.symbol) {
                alternative = Alternative::new([&inner[0].items[..], &alternative.items[1..]].concat())
                    .guarded(inner[0].guard);
            }
            Alternative {
                is_preferred: self.chance(if shapes.contains('/') { 0.5 } else { self.marks }),
                ..alternative
            }
        };
        shapes.split('/').map(alternative).collect()
    }

    /// A byte with its high bit set is a token, whatever it looks like.
    fn items(&mut self, shape: &mut &[u8], statement: usize) -> Vec<Item> {
        let mut items = Vec::new();
        while let Some(&letter) = shape.split_off_first() {
            let many = |separator| Times::Many { at_least_one: true, separator, allows_trailing: false };
            items.push(match letter {
                b']' | b'}' | b'>' => break,
                b'[' | b'{' | b'<' => {
                    let inner = self.items(shape, statement);
                    let item = <[Item; 1]>::try_from(inner)
                        .map_or_else(|all| group(Alternative::new(all)), |[only]| only);
                    let times = [Times::AtMostOnce, many(Some(b',')), many(None)]
                        [b"[{<".iter().position(|&it| it == letter).unwrap()];
                    let times = if letter != b'{' && self.chance(0.25) {
                        generate::counted(&mut self.random)
                    } else {
                        times
                    };
                    let mark = [Mark::None, Mark::Prefer, Mark::Prefer, Mark::Prefer][self.random.usize(..4)];
                    let mark = if self.chance(0.05) { Mark::Greedy } else { mark };
                    Item { symbol: Symbol::Repeat { item: Box::new(item), times, mark }, label: None }
                }
                b'e' if self.chance(self.helpers / 4.0) => self.operand_helper(),
                b'e' | b't' => labelled(Symbol::Rule { rule: 0, is_tighter: letter == b't' }),
                b's' => mention(statement),
                b'G' => {
                    let guard = Guard {
                        name: b"xy"[self.random.usize(..2)],
                        is_equal: self.chance(0.7),
                        reads_state: self.reads_state,
                    };
                    let guarded = Alternative::new(vec![labelled(Symbol::Token(b'I'))]).guarded(Some(guard));
                    if self.chance(self.helpers) {
                        mention(self.rule(vec![guarded], Vec::new()))
                    } else {
                        group(guarded)
                    }
                }
                b'h' => Item { symbol: Symbol::Token(letter), label: None },
                _ => labelled(Symbol::Token(letter & 0x7f)),
            });
        }
        items
    }

    /// A rule that is an operand and little else.
    fn operand_helper(&mut self) -> Item {
        let own = self.rules.len();
        let other = match self.random.usize(..4) {
            0 => Some(vec![labelled(Symbol::Token(b'c'))]),
            1 => Some(vec![mention(own), labelled(Symbol::Token(b',')), mention(0)]),
            _ => None,
        };
        mention(
            self.rule(
                [vec![mention(0)]].into_iter().chain(other).map(Alternative::new).collect(),
                Vec::new(),
            ),
        )
    }
}

fn labelled(symbol: Symbol) -> Item {
    Item { symbol, label: Some(Label { number: 0, with_span: false }) }
}

fn mention(rule: usize) -> Item {
    labelled(Symbol::Rule { rule, is_tighter: false })
}

fn group(only: Alternative) -> Item {
    Item { symbol: Symbol::Group(vec![only]), label: None }
}
