//! A tiny model of a grammar, and its text in the notation. Rule 0 is `r0`, and a token is one letter.

use crate::letters;

#[derive(Clone, PartialEq)]
pub struct Model {
    pub rules: Vec<Rule>,
    pub has_tree: bool,
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub is_public: bool,
    pub is_typed: bool,
    pub alternatives: Vec<Alternative>,
    /// One for each level.
    pub groupings: Vec<Grouping>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Left,
    Right,
    None,
}

/// Compares `next` with the word of a letter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guard {
    pub name: u8,
    pub is_equal: bool,
    /// Whether it also reads `state`, to no effect but that lookahead cannot run it.
    pub reads_state: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    None,
    Prefer,
    Greedy,
}

#[derive(Clone, PartialEq)]
pub struct Alternative {
    pub items: Vec<Item>,
    pub level: usize,
    pub is_preferred: bool,
    pub guard: Option<Guard>,
    pub action: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub struct Item {
    pub symbol: Symbol,
    /// Only on a token, a typed rule or a group with actions.
    pub label: Option<Label>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Label {
    pub number: usize,
    pub with_span: bool,
}

#[derive(Clone, PartialEq)]
pub enum Symbol {
    Token(u8),
    Rule {
        rule: usize,
        is_tighter: bool,
    },
    /// All its alternatives have an action, or none has.
    Group(Vec<Alternative>),
    Repeat {
        item: Box<Item>,
        times: Times,
        mark: Mark,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Times {
    AtMostOnce,
    Many { at_least_one: bool, separator: Option<u8>, allows_trailing: bool },
    Counted { min: usize, max: Option<usize> },
}

/// Writes the block of an action, given its number and the names of its labels.
pub type ActionText = fn(usize, &[String]) -> String;

/// For the interpreter, which shows an action as its block applied to its labels.
pub const SYMBOLIC: ActionText = |number, _| format!("n{number}");

impl Model {
    /// Adds the actions that types need, drops the labels that no action sees, and numbers both.
    pub fn tidy(&mut self) {
        let mut tidier = Tidier { is_typed: self.rules.iter().map(|rule| rule.is_typed).collect(), count: 0 };
        for rule in &mut self.rules {
            move_sole_mark(&mut rule.alternatives);
            for alternative in &mut rule.alternatives {
                let needs_action = rule.is_typed && !tidier.passes_one_value(alternative);
                tidier.alternative(alternative, alternative.action.is_some() || needs_action, false);
            }
        }
    }

    pub fn options(&self) -> String {
        [flag(self.has_tree, "tree, "), flag(self.reads_state(), "state = Vec<String>, ")].concat()
    }

    pub fn notation(&self, action: ActionText) -> String {
        let rule = |(index, rule): (usize, &Rule)| {
            let (public, typed) = (flag(rule.is_public, "pub "), flag(rule.is_typed, ": String"));
            let body = choice(&rule.alternatives, &rule.groupings, action, flag(!rule.is_typed, ";"));
            format!("{public}r{index}{typed} ::= {body};\n")
        };
        letters::DECLARATIONS.to_owned() + &String::from_iter(self.rules.iter().enumerate().map(rule))
    }

    pub fn public_rules(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.len()).filter(|&rule| self.rules[rule].is_public)
    }

    pub fn has_marks(&self) -> bool {
        self.has_levels() || self.says(&["#[prefer]", "#[greedy]", "if {"])
    }

    pub fn may_lose_sentences(&self) -> bool {
        self.says(&["#[nonassoc]", "#[tighter]", "#[greedy]"])
    }

    pub fn reads_state(&self) -> bool {
        self.says(&["state."])
    }

    fn says(&self, words: &[&str]) -> bool {
        let text = self.notation(SYMBOLIC);
        words.iter().any(|word| text.contains(word))
    }
}

impl Guard {
    pub fn holds(self, next: Option<u8>) -> bool {
        (next == Some(self.name)) == self.is_equal
    }
}

impl Symbol {
    pub fn rule(&self) -> Option<usize> {
        if let Symbol::Rule { rule, .. } = *self { Some(rule) } else { None }
    }

    pub fn is_like(&self, other: &Symbol) -> bool {
        self == other || (self.rule().is_some() && self.rule() == other.rule())
    }
}

impl Alternative {
    pub fn new(items: Vec<Item>) -> Self {
        Self { items, level: 0, is_preferred: false, guard: None, action: None }
    }

    pub fn guarded(self, guard: Option<Guard>) -> Self {
        Self { guard, ..self }
    }

    /// The labels that its action sees, in order.
    pub fn labels(&self) -> Vec<usize> {
        self.items.iter().flat_map(Item::labels).collect()
    }
}

impl Item {
    pub fn labels(&self) -> Vec<usize> {
        match (&self.symbol, self.label) {
            (_, Some(label)) => vec![label.number],
            (Symbol::Repeat { item, .. }, _) => item.labels(),
            (Symbol::Group(inner), _) if inner[0].action.is_none() => {
                inner.iter().flat_map(Alternative::labels).collect()
            }
            _ => Vec::new(),
        }
    }
}

struct Tidier {
    is_typed: Vec<bool>,
    count: usize,
}

impl Tidier {
    fn passes_one_value(&self, alternative: &Alternative) -> bool {
        let values = |item: &Item| match item.symbol {
            Symbol::Token(letter) if letter != letters::NAME && item.label.is_none() => 0,
            Symbol::Rule { rule, .. } => usize::from(self.is_typed[rule]),
            _ => 2,
        };
        alternative.items.iter().map(values).sum::<usize>() == 1
    }

    fn alternative(&mut self, alternative: &mut Alternative, has_action: bool, is_seen: bool) {
        alternative.items.iter_mut().for_each(|item| self.item(item, is_seen || has_action));
        alternative.action = has_action.then(|| self.number());
    }

    fn item(&mut self, item: &mut Item, is_seen: bool) {
        let has_value = match &mut item.symbol {
            Symbol::Token(letter) => *letter != letters::HALF,
            Symbol::Rule { rule, .. } => self.is_typed[*rule],
            Symbol::Group(inner) => {
                move_sole_mark(inner);
                let has_actions = inner[0].action.is_some();
                inner.iter_mut().for_each(|alternative| self.alternative(alternative, has_actions, is_seen));
                has_actions
            }
            Symbol::Repeat { item, mark, .. } => {
                self.item(item, is_seen);
                if let Symbol::Group(inner) = &mut item.symbol
                    && let [only] = &mut inner[..]
                    && std::mem::take(&mut only.is_preferred)
                {
                    *mark = Mark::Prefer;
                }
                false
            }
        };
        item.label =
            item.label.filter(|_| is_seen && has_value).map(|label| Label { number: self.number(), ..label });
    }

    fn number(&mut self) -> usize {
        self.count += 1;
        self.count
    }
}

/// The mark of an alternative with no siblings is that of the option or repetition which it starts with.
fn move_sole_mark(alternatives: &mut [Alternative]) {
    if let [only] = alternatives
        && let Some(Item { symbol: Symbol::Repeat { mark, .. }, .. }) = only.items.first_mut()
        && std::mem::take(&mut only.is_preferred)
    {
        *mark = Mark::Prefer;
    }
}

fn flag(is_set: bool, text: &str) -> &str {
    if is_set { text } else { "" }
}

/// `suffix` ends a block that is real Rust.
fn choice(alternatives: &[Alternative], groupings: &[Grouping], action: ActionText, suffix: &str) -> String {
    let print = |(index, alternative): (usize, &Alternative)| {
        let mut words = Vec::from_iter(alternative.items.iter().map(|inner| item(inner, action)));
        match words.first_mut() {
            None => words.push("()".to_owned()),
            Some(first) if first.starts_with("#[prefer]") || first.starts_with("#[greedy]") => {
                *first = format!("({first})")
            }
            Some(_) => {}
        }
        let labels = Vec::from_iter(alternative.labels().iter().map(|number| format!("x{number}")));
        let block = alternative.action.map(|number| action(number, &labels));
        words.extend(block.map(|block| format!("=> {{ {block}{} }}", flag(block.ends_with(')'), suffix))));
        let opens_level = index == 0 || alternatives[index - 1].level != alternative.level;
        let lead = flag(index > 0, if opens_level { " > " } else { " | " });
        let grouping = groupings.get(alternative.level).filter(|_| opens_level);
        let grouping =
            grouping.map_or("", |&grouping| ["#[left] ", "#[right] ", "#[nonassoc] "][grouping as usize]);
        let guard = alternative.guard.map(|Guard { name, is_equal, reads_state }| {
            let (state, sign) =
                (flag(reads_state, "state.len() < usize::MAX && "), if is_equal { "==" } else { "!=" });
            format!("if {{ {state}next {sign} {} }} ", letters::name(name))
        });
        [
            lead,
            grouping,
            flag(alternative.is_preferred, "#[prefer] "),
            &guard.unwrap_or_default(),
            &words.join(" "),
        ]
        .concat()
    };
    alternatives.iter().enumerate().map(print).collect()
}

fn item(whole: &Item, action: ActionText) -> String {
    let label = whole.label.map(|label| format!("x{}={}", label.number, flag(label.with_span, "@")));
    let symbol = match &whole.symbol {
        Symbol::Token(letters::HALF) => "#[split] \"&&\"".to_owned(),
        Symbol::Token(letter) => letters::name(*letter),
        Symbol::Rule { rule, is_tighter } => format!("{}r{rule}", flag(*is_tighter, "#[tighter] ")),
        Symbol::Group(inner) => format!("({})", choice(inner, &[], action, "")),
        Symbol::Repeat { item: inner, times, mark: preference } => {
            let (mark, operator) = match *times {
                Times::AtMostOnce => ("", "?".to_owned()),
                Times::Counted { min, max } if max == Some(min) => ("", format!("{{{min}}}")),
                Times::Counted { min, max } => {
                    ("", format!("{{{min},{}}}", max.map_or(String::new(), |max| max.to_string())))
                }
                Times::Many { at_least_one, separator, allows_trailing } => {
                    let sign = if at_least_one { "+" } else { "*" };
                    let separated =
                        separator.map(|letter| format!(" {sign}{sign} \"{}\"", char::from(letter)));
                    (flag(allows_trailing, "#[trailing] "), separated.unwrap_or(sign.to_owned()))
                }
            };
            // `x=a*` and `(x=a)*` bind the same, so both spellings are used.
            let is_plain = inner.label.is_none_or(|label| !label.with_span && label.number % 2 == 0);
            let operand = match is_plain && !matches!(inner.symbol, Symbol::Repeat { .. }) {
                true => item(inner, action),
                false => format!("({})", item(inner, action)),
            };
            format!("{}{mark}{operand}{operator}", ["", "#[prefer] ", "#[greedy] "][*preference as usize])
        }
    };
    label.unwrap_or_default() + &symbol
}
