//! Random grammars without a lexer, in ABNF and in the notation, held against a reference that tries every way.

use std::fmt::Write;

use fastrand::Rng;
use parsegen_core::analysis::Analysis;
use parsegen_core::dialect::Loaded;
use parsegen_core::emit::{self, Form};
use parsegen_core::grammar::RuleId;
use parsegen_core::interpret::Interpreter;
use parsegen_core::pipeline;
use parsegen_runtime::Tree;

const LETTERS: [char; 3] = ['a', 'b', 'é'];
const LONGEST_INPUT: usize = 5;

/// Among the places where a match can end: it has met the end of the input, and could go on.
const OPEN: u32 = 1 << 31;

type Choice = Vec<Vec<Term>>;

enum Term {
    Text(Vec<char>),
    /// `a` or `b`.
    Range,
    Rule(usize),
    Group(Choice),
    Repeat(Box<Term>, usize, Option<usize>),
}

struct Model {
    rules: Vec<Choice>,
    is_abnf: bool,
    /// Whether each rule starts only with later ones, so that trying alternatives in order ends.
    is_ordered: bool,
}

impl Model {
    fn new(seed: u64) -> Self {
        let (random, count) = (&mut Rng::with_seed(seed), 1 + seed as usize / 2 % 4);
        let mut model =
            Self { rules: Vec::new(), is_abnf: seed.is_multiple_of(2), is_ordered: random.u8(..4) > 0 };
        model.rules = (0..count).map(|rule| model.choice(random, (rule, count), 2, false)).collect();
        model
    }

    fn choice(&self, random: &mut Rng, rules: (usize, usize), depth: usize, follows_text: bool) -> Choice {
        let sequence = |random: &mut Rng| {
            let mut terms = Vec::new();
            for _ in 0..random.usize(..4).max(random.usize(..2)) {
                let follows_text = follows_text || terms.iter().any(|term| matches!(term, Term::Text(_)));
                terms.push(self.term(random, rules, depth, follows_text));
            }
            terms
        };
        (0..random.usize(1..4)).map(|_| sequence(random)).collect()
    }

    fn term(
        &self,
        random: &mut Rng,
        rules @ (own, count): (usize, usize),
        depth: usize,
        follows_text: bool,
    ) -> Term {
        let first = if self.is_ordered && !follows_text { own + 1 } else { 0 };
        match random.u8(..10) {
            0..3 if first < count => Term::Rule(random.usize(first..count)),
            3 if depth > 0 => Term::Group(self.choice(random, rules, depth - 1, follows_text)),
            4..6 if depth > 0 => {
                let (min, max) = [(0, None), (0, None), (1, None), (0, Some(1)), (1, Some(2)), (2, Some(40))]
                    [random.usize(..6)];
                Term::Repeat(Box::new(self.term(random, rules, depth - 1, follows_text)), min, max)
            }
            6 => Term::Range,
            _ => Term::Text(
                (0..random.usize(1..4).min(random.usize(1..4)))
                    .map(|_| LETTERS[random.usize(..5) % 3])
                    .collect(),
            ),
        }
    }

    fn text(&self) -> String {
        let (sign, end) = if self.is_abnf { ("=", "") } else { ("::=", ";") };
        self.rules
            .iter()
            .enumerate()
            .map(|(index, rule)| format!("r{index} {sign} {}{end}\n", self.written(rule)))
            .collect()
    }

    fn written(&self, choice: &Choice) -> String {
        let (bar, empty) = if self.is_abnf { (" / ", r#""""#) } else { (" | ", "ε") };
        let sequence = |terms: &Vec<Term>| match terms.is_empty() {
            true => empty.to_owned(),
            false => Vec::from_iter(terms.iter().map(|term| self.written_term(term))).join(" "),
        };
        Vec::from_iter(choice.iter().map(sequence)).join(bar)
    }

    fn written_term(&self, term: &Term) -> String {
        let bound = |max: &Option<usize>| max.map(|max| max.to_string()).unwrap_or_default();
        match (term, self.is_abnf) {
            (Term::Text(text), true) => {
                format!("%d{}", Vec::from_iter(text.iter().map(|&it| u32::from(it).to_string())).join("."))
            }
            (Term::Text(text), false) => format!("{:?}", String::from_iter(text)),
            (Term::Range, true) => "%x61-62".to_owned(),
            (Term::Range, false) => r#""a"..."b""#.to_owned(),
            (Term::Rule(rule), _) => format!("r{rule}"),
            (Term::Group(inner), _) => format!("({})", self.written(inner)),
            (Term::Repeat(inner, min, max), true) => {
                format!("{min}*{}({})", bound(max), self.written_term(inner))
            }
            (Term::Repeat(inner, min, max), false) => {
                format!("({}){{{min},{}}}", self.written_term(inner), bound(max))
            }
        }
    }

    /// There is none if a rule is endless, or if in the notation a rule is cyclic or a loop can be empty.
    fn analyzed(&self, seed: u64) -> Option<(Loaded, Analysis)> {
        let path = if self.is_abnf { "grammar.abnf" } else { "grammar.bnf" };
        let options = r#"tree, start = "r0", ambiguity = "first""#;
        let mut loaded = testing::from_file(options, path, &mut |_| Ok(self.text().into()));
        let thresholds = testing::lowered_thresholds(crate::thresholds(seed / 2));
        let analysis = pipeline::analyze_with(&loaded.grammar, thresholds, &mut loaded.diagnostics);
        let is_due = |code| {
            ["endless-rule", "too-large"].contains(&code)
                || !self.is_abnf && ["cyclic-rule", "empty-loop"].contains(&code)
        };
        assert!(
            analysis.is_some() || loaded.diagnostics.iter().any(|it| is_due(it.code)),
            "{:#?}",
            loaded.diagnostics
        );
        Some((loaded, analysis?))
    }
}

/// Where each rule can end from each place of one input, as sets of bits.
struct Reference<'a> {
    model: &'a Model,
    input: &'a [char],
    /// The places between which literals must stand, if not any.
    cuts: Option<u32>,
    /// Whether a literal that the input ends in counts as open.
    allows_cut_literals: bool,
    ends: Vec<Vec<u32>>,
}

impl<'a> Reference<'a> {
    fn new(model: &'a Model, input: &'a [char], cuts: Option<u32>, allows_cut_literals: bool) -> Self {
        let ends = vec![vec![0; input.len() + 1]; model.rules.len()];
        let mut reference = Self { model, input, cuts, allows_cut_literals, ends };
        loop {
            let of_rule = |rule| (0..=input.len()).map(|at| reference.after_choice(rule, 1 << at)).collect();
            let ends = Vec::from_iter(model.rules.iter().map(of_rule));
            if std::mem::replace(&mut reference.ends, ends) == reference.ends {
                return reference;
            }
        }
    }

    fn after_choice(&self, choice: &Choice, starts: u32) -> u32 {
        choice.iter().fold(0, |all, terms| all | terms.iter().fold(starts, |at, term| self.after(term, at)))
    }

    fn after(&self, term: &Term, starts: u32) -> u32 {
        let each = |from: &dyn Fn(usize) -> u32| {
            (0..=self.input.len())
                .filter(|at| starts >> at & 1 == 1)
                .fold(starts & OPEN, |all, at| all | from(at))
        };
        let literal = |at: usize, length: usize, matches: bool| match self.cuts {
            _ if at == self.input.len() => OPEN,
            Some(cuts) if (cuts >> (at + 1)).trailing_zeros() as usize + 1 != length => 0,
            _ => u32::from(matches) << (at + length),
        };
        match term {
            Term::Text(text) => each(&|at| match &self.input[at..] {
                rest if self.allows_cut_literals && rest.len() < text.len() && text.starts_with(rest) => OPEN,
                rest => literal(at, text.len(), rest.starts_with(text)),
            }),
            Term::Range => each(&|at| literal(at, 1, matches!(self.input.get(at), Some('a' | 'b')))),
            Term::Rule(rule) => each(&|at| self.ends[*rule][at]),
            Term::Group(inner) => self.after_choice(inner, starts),
            Term::Repeat(inner, min, max) => {
                let rounds = std::iter::successors(Some(starts), |&at| Some(self.after(inner, at)));
                rounds
                    .take(max.unwrap_or(usize::MAX).min(LONGEST_INPUT + 3) + 1)
                    .skip(*min)
                    .fold(0, |all, more| all | more)
            }
        }
    }

    fn is_sentence(&self) -> bool {
        self.ends[0][0] >> self.input.len() & 1 == 1
    }

    fn is_viable(&self) -> bool {
        self.ends[0][0] >> self.input.len() != 0
    }

    /// Tries the ways through `terms` in order, until `rest` succeeds. Nodes are written as `(rule` and `)`.
    fn first_way(&self, terms: &[Term], at: usize, out: &mut Vec<String>, rest: Rest) -> bool {
        let Some((term, later)) = terms.split_first() else { return rest(at, out) };
        let later: Rest = &|at, out| self.first_way(later, at, out, rest);
        let mut with =
            |parts: &[String], go_on: &dyn Fn(&mut Vec<String>) -> bool| with_parts(out, parts, go_on);
        match term {
            _ if self.after(term, 1 << at) & !OPEN == 0 => false,
            Term::Text(text) => with(&[String::from_iter(text)], &|out| later(at + text.len(), out)),
            Term::Rule(rule) if self.lengths(&self.model.rules[*rule], 0) != 2 => {
                with(&[format!("(r{rule}")], &|out| {
                    let close: Rest = &|at, out| with_parts(out, &[")".to_owned()], &|out| later(at, out));
                    self.model.rules[*rule].iter().any(|terms| self.first_way(terms, at, out, close))
                })
            }
            Term::Range | Term::Rule(_) => with(&[self.input[at].into()], &|out| later(at + 1, out)),
            Term::Group(inner) => inner.iter().any(|terms| self.first_way(terms, at, out, later)),
            Term::Repeat(inner, min, max) => self.first_rounds(inner, (*min, *max), at, out, later),
        }
    }

    fn first_rounds(
        &self,
        term: &Term,
        (min, max): (usize, Option<usize>),
        at: usize,
        out: &mut Vec<String>,
        rest: Rest,
    ) -> bool {
        let skips_empty = max.is_none_or(|max| max > 32) && self.after(term, 1 << at) >> at & 1 == 1;
        let fewer = (min.saturating_sub(1), max.map(|max| max.saturating_sub(1)));
        let again: Rest =
            &|end, out| (end > at || !skips_empty) && self.first_rounds(term, fewer, end, out, rest);
        max != Some(0) && self.first_way(std::slice::from_ref(term), at, out, again)
            || (min == 0 || skips_empty) && rest(at, out)
    }

    /// A bit for matches of no character, of one, and of anything else.
    fn lengths(&self, choice: &Choice, depth: usize) -> u8 {
        let of_term = |term: &Term| match term {
            Term::Text(text) if text.len() == 1 => 2,
            Term::Range => 2,
            Term::Rule(rule) if depth < self.model.rules.len() => {
                self.lengths(&self.model.rules[*rule], depth + 1)
            }
            Term::Group(inner) => self.lengths(inner, depth),
            _ => 4,
        };
        let then = |one, other| if one == 1 || other == 1 { one * other } else { 4 };
        choice.iter().fold(0, |all, terms| all | terms.iter().map(of_term).fold(1, then))
    }
}

type Rest<'a> = &'a dyn Fn(usize, &mut Vec<String>) -> bool;

fn with_parts(out: &mut Vec<String>, parts: &[String], go_on: &dyn Fn(&mut Vec<String>) -> bool) -> bool {
    let length = out.len();
    out.extend_from_slice(parts);
    go_on(out) || {
        out.truncate(length);
        false
    }
}

/// All inputs up to a length, and some longer ones.
fn inputs(seed: u64) -> impl Iterator<Item = Vec<char>> {
    let mut random = Rng::with_seed(seed);
    let all = |length: u32| {
        (0..3usize.pow(length))
            .map(move |code| (0..length).map(|at| LETTERS[code / 3usize.pow(at) % 3]).collect())
    };
    let longer = (0..30)
        .map(move |_| (0..random.usize(4..=LONGEST_INPUT)).map(|_| LETTERS[random.usize(..5) % 3]).collect());
    (0..4).flat_map(all).chain(longer)
}

/// Gives how many inputs parse, unless the grammar is refused.
pub fn check(seed: u64) -> Option<usize> {
    let model = Model::new(seed);
    let (loaded, analysis) = model.analyzed(seed)?;
    let interpreter = Interpreter::new(&loaded.grammar, &analysis).unwrap();
    let parses = |input: &Vec<char>| {
        compare(&model, &interpreter, input, &format!("seed {seed}, {input:?}:\n{}", model.text()))
    };
    Some(inputs(seed).filter(parses).count())
}

fn compare(model: &Model, interpreter: &Interpreter, input: &[char], case: &str) -> bool {
    let (text, start) = (String::from_iter(input), RuleId(0));
    let offset = |length: usize| input[..length].iter().map(|letter| letter.len_utf8()).sum::<usize>();
    let (whole, tree) = (Reference::new(model, input, None, true), interpreter.tree(start, &text));
    let error = interpreter.values(start, &text).err();
    assert_eq!(error.is_none(), whole.is_sentence(), "{case}");
    assert_eq!(tree.errors().first().map(|it| it.span()), error.as_ref().map(|it| it.span()), "{case}");
    assert_eq!(String::from_iter(tree.tokens().map(|token| token.text())), text, "{case}");
    match (interpreter.prefix(start, &text), (whole.ends[0][0] & !OPEN).checked_ilog2()) {
        (Err(error), None) => assert_eq!(error.is_incomplete(), whole.is_viable(), "{case}"),
        (length, longest) => assert_eq!(length.ok(), longest.map(|it| offset(it as usize)), "{case}"),
    }
    if let Some(error) = error {
        let is_viable =
            |&length: &usize| Reference::new(model, &input[..length], None, model.is_abnf).is_viable();
        assert_eq!(Some(error.span().start), (0..=input.len()).rfind(is_viable).map(offset), "{case}");
        return false;
    }
    if !model.is_abnf {
        // With the first cut as the highest bit, the least number has the longest literals.
        let cuts = (0..1u32 << input.len())
            .map(|code| (code.reverse_bits() as u64 >> (31 - input.len())) as u32 | 1 << input.len());
        let best =
            { cuts }.find(|&cuts| Reference::new(model, input, Some(cuts), false).is_sentence()).unwrap();
        let ends = (1..=input.len()).filter(|at| best >> at & 1 == 1).map(offset);
        assert!(tree.tokens().map(|token| token.span().end).eq(ends), "{case}{tree:?}");
    } else if model.is_ordered {
        let mut parts = vec!["(r0".to_owned()];
        assert!(
            model.rules[0]
                .iter()
                .any(|terms| whole.first_way(terms, 0, &mut parts, &|at, _| at == input.len()))
        );
        assert_eq!(outline(&tree), parts.concat() + ")", "{case}");
    }
    true
}

fn outline(tree: &Tree) -> String {
    let parts = tree.root().walk().map(|event| match event {
        parsegen_runtime::Event::Enter(node) => match node.kind() {
            parsegen_runtime::NodeKind::Rule(name) => format!("({name}"),
            _ => node.text().to_owned(),
        },
        parsegen_runtime::Event::Leave(node) => if node.is_token() { "" } else { ")" }.to_owned(),
    });
    parts.collect()
}

/// Puts the grammars of `seeds` through rustc, and compares all that they give with what the interpreter does.
pub fn check_compiled(seeds: impl Iterator<Item = u64>) {
    let (mut modules, mut calls, mut wanted) = (String::new(), String::new(), Vec::new());
    for (seed, (loaded, analysis)) in seeds.filter_map(|seed| Some((seed, Model::new(seed).analyzed(seed)?)))
    {
        let items = emit::parser(&loaded.grammar, &loaded.sources, &analysis, &Form::Module);
        writeln!(modules, "#[allow(unused)]\nmod g{seed} {{ {items} }}").unwrap();
        let short = inputs(seed).map(String::from_iter);
        let texts = Vec::from_iter(short.flat_map(|text| [text.repeat(9), text]));
        let shown = format!(
            "(g{seed}::r0(text), g{seed}::prefix::r0(text).map(|it| text.len() - it.1.len()), g{seed}::tree::r0(text).dump())"
        );
        writeln!(calls, "for text in {texts:?} {{ println!(\"{{:?}}\", {shown}); }}").unwrap();
        let (interpreter, start) = (Interpreter::new(&loaded.grammar, &analysis).unwrap(), RuleId(0));
        wanted.extend(texts.iter().map(|text| {
            let results = (
                interpreter.values(start, text).map(drop),
                interpreter.prefix(start, text),
                interpreter.tree(start, text).dump(),
            );
            (seed, format!("{results:?}"))
        }));
    }
    let output = crate::compiled::run(&format!("{modules}\nfn main() {{\n{calls}}}\n"));
    assert_eq!(output.lines().count(), wanted.len());
    output.lines().zip(wanted).for_each(|(line, (seed, wanted))| assert_eq!(line, wanted, "seed {seed}"));
}
