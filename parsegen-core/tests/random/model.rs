//! A tiny model of a grammar, and its text in the notation. Rule 0 is `r0`, and a token is one letter.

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
}

#[derive(Clone, PartialEq)]
pub struct Alternative {
    pub items: Vec<Item>,
    pub is_preferred: bool,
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
    Rule(usize),
    /// All its alternatives have an action, or none has.
    Group(Vec<Alternative>),
    Repeat {
        item: Box<Item>,
        times: Times,
        is_preferred: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Times {
    AtMostOnce,
    Many { at_least_one: bool, separator: Option<u8>, allows_trailing: bool },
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
            for alternative in &mut rule.alternatives {
                let needs_action = rule.is_typed && !tidier.passes_one_value(alternative);
                tidier.alternative(alternative, alternative.action.is_some() || needs_action, false);
            }
        }
    }

    pub fn options(&self) -> &'static str {
        if self.has_tree { "tree, " } else { "" }
    }

    pub fn notation(&self, action: ActionText) -> String {
        let rule = |(index, rule): (usize, &Rule)| {
            let (public, typed) = (flag(rule.is_public, "pub "), flag(rule.is_typed, ": String "));
            let suffix = flag(!rule.is_typed, ";");
            format!("{public}r{index}{typed} ::= {};\n", choice(&rule.alternatives, action, suffix))
                .replace("  ", " ")
        };
        self.rules.iter().enumerate().map(rule).collect()
    }
}

impl Alternative {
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
            Symbol::Token(_) => 0,
            Symbol::Rule(rule) => usize::from(self.is_typed[rule]),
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
            Symbol::Token(_) => true,
            Symbol::Rule(rule) => self.is_typed[*rule],
            Symbol::Group(inner) => {
                let has_actions = inner[0].action.is_some();
                inner.iter_mut().for_each(|alternative| self.alternative(alternative, has_actions, is_seen));
                has_actions
            }
            Symbol::Repeat { item, .. } => {
                self.item(item, is_seen);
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

fn flag(is_set: bool, text: &str) -> &str {
    if is_set { text } else { "" }
}

/// `suffix` ends a block that is real Rust.
fn choice(alternatives: &[Alternative], action: ActionText, suffix: &str) -> String {
    let print = |alternative: &Alternative| {
        let mut words = Vec::from_iter(alternative.items.iter().map(|inner| item(inner, action)));
        match words.first_mut() {
            None => words.push("()".to_owned()),
            Some(first) if first.starts_with('#') => *first = format!("({first})"),
            Some(_) => {}
        }
        let labels = Vec::from_iter(alternative.labels().iter().map(|number| format!("x{number}")));
        let block = alternative.action.map(|number| action(number, &labels));
        words.extend(block.map(|block| format!("=> {{ {block}{} }}", flag(block.ends_with(')'), suffix))));
        flag(alternative.is_preferred, "#[prefer] ").to_owned() + &words.join(" ")
    };
    Vec::from_iter(alternatives.iter().map(print)).join(" | ")
}

fn item(whole: &Item, action: ActionText) -> String {
    let label = whole.label.map(|label| format!("x{}={}", label.number, flag(label.with_span, "@")));
    let symbol = match &whole.symbol {
        Symbol::Token(letter) => format!("\"{}\"", char::from(*letter)),
        Symbol::Rule(rule) => format!("r{rule}"),
        Symbol::Group(inner) => format!("({})", choice(inner, action, "")),
        Symbol::Repeat { item: inner, times, is_preferred } => {
            let (mark, operator) = match *times {
                Times::AtMostOnce => ("", "?".to_owned()),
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
            format!("{}{mark}{operand}{operator}", flag(*is_preferred, "#[prefer] "))
        }
    };
    label.unwrap_or_default() + &symbol
}
