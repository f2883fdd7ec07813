//! One `.g4` file as it is written, before any name is resolved.

use model::source::Location;

/// An inclusive range. Its ends are not `char`s, because ANTLR lets them be surrogates.
pub type CodePoints = (u32, u32);

#[derive(Clone, Default)]
pub struct Name {
    pub text: String,
    pub location: Location,
}

impl Name {
    /// ANTLR tells a token from a parser rule by its first letter.
    pub fn is_token(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    Lexer,
    Parser,
    #[default]
    Combined,
}

#[derive(Default)]
pub struct File {
    pub kind: Kind,
    pub name: Name,
    pub options: Settings,
    pub imports: Vec<Name>,
    pub tokens: Vec<Name>,
    pub channels: Vec<Name>,
    pub modes: Vec<Name>,
    pub rules: Vec<Rule>,
    /// The code that stands outside the rules, such as `@members`.
    pub code: Vec<ForeignCode>,
}

impl File {
    pub fn lexer_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| rule.name.is_token())
    }

    pub fn parser_rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(|rule| !rule.name.is_token())
    }
}

/// The keys and values of `options { }` or of `< >`.
#[derive(Default)]
pub struct Settings(pub Vec<(Name, Name)>);

impl Settings {
    pub fn get(&self, key: &str) -> Option<&Name> {
        self.0.iter().rev().find(|(name, _)| name.text == key).map(|(_, value)| value)
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.text.parse().ok()
    }
}

#[derive(Default)]
pub struct Rule {
    pub name: Name,
    pub is_fragment: bool,
    /// `None` in the default mode.
    pub mode: Option<String>,
    pub options: Settings,
    pub alternatives: Vec<Alternative>,
    /// The code that stands outside its alternatives, such as `@init`.
    pub code: Vec<ForeignCode>,
}

#[derive(Default)]
pub struct Alternative {
    pub options: Settings,
    pub elements: Vec<Element>,
    pub commands: Vec<Command>,
    /// From `# Name`.
    pub name: Option<Name>,
    pub location: Location,
}

pub struct Element {
    pub label: Option<Name>,
    pub atom: Atom,
    pub suffix: Option<Suffix>,
    pub location: Location,
}

pub enum Atom {
    Reference(Name),
    /// A mention of a parser rule with arguments.
    Call(Name, ForeignCode),
    Literal(Literal),
    /// `[a-z]` or `'a'..'z'`.
    Set(CharacterSet),
    /// `.`
    Any,
    /// `~`
    Not(Box<Element>),
    Block(Vec<Alternative>),
    Code(ForeignCode),
}

pub struct Literal {
    /// With its quotes and escapes. ANTLR takes two literals for one token only if they are spelled alike.
    pub spelling: String,
    /// `None` if it holds half a surrogate pair, which no text does.
    pub text: Option<String>,
}

#[derive(Default)]
pub struct CharacterSet {
    pub ranges: Vec<CodePoints>,
    /// The ranges of each `\p{..}`, which `caseInsensitive` leaves alone.
    pub properties: Vec<CodePoints>,
}

#[derive(Clone, Copy)]
pub struct Suffix {
    pub repetition: Repetition,
    pub is_lazy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    Optional,
    Star,
    Plus,
}

/// What follows `->`.
pub struct Command {
    pub name: Name,
    pub argument: Option<Name>,
}

/// Code in the language of one of ANTLR's targets.
#[derive(Clone)]
pub struct ForeignCode {
    pub role: Role,
    pub text: String,
    /// What stands between its braces or brackets.
    pub body: String,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Action,
    Predicate,
    Arguments,
    Init,
    After,
    Finally,
    /// Code that has no place in a parse, such as `@members` and `catch`.
    Other,
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Action | Self::Other => "action",
            Self::Predicate => "predicate",
            Self::Arguments => "arguments",
            Self::Init => "init",
            Self::After => "after",
            Self::Finally => "finally",
        }
    }
}

impl Element {
    pub fn code(&self) -> Option<&ForeignCode> {
        if let Atom::Code(code) = &self.atom { Some(code) } else { None }
    }
}

impl Alternative {
    /// Its element, if it has just one, with neither label nor suffix.
    pub fn lone_element(&self) -> Option<&Element> {
        match &self.elements[..] {
            [element @ Element { label: None, suffix: None, .. }] => Some(element),
            _ => None,
        }
    }
}

impl Rule {
    /// All at any depth, in the order they are written. Of a `~` there is only what it excludes.
    pub fn elements(&self) -> Vec<&Element> {
        elements(&self.alternatives)
    }
}

pub fn elements(alternatives: &[Alternative]) -> Vec<&Element> {
    let mut all = Vec::new();
    for mut element in alternatives.iter().flat_map(|alternative| &alternative.elements) {
        while let Atom::Not(inner) = &element.atom {
            element = inner;
        }
        all.push(element);
        if let Atom::Block(inner) = &element.atom {
            all.extend(elements(inner));
        }
    }
    all
}

/// The literal that `rule` is another name for. ANTLR knows only a few such shapes, and gives the literal
/// of any other rule a token of its own, which then wins.
pub fn alias(rule: &Rule) -> Option<&Literal> {
    let [alternative] = &rule.alternatives[..] else { return None };
    let first = match &alternative.elements[..] {
        [first, last] if last.code().is_some() && alternative.commands.is_empty() => first,
        [only] => only,
        _ => return None,
    };
    let Element { label: None, atom: Atom::Literal(literal), suffix: None, .. } = first else { return None };
    let calls = alternative.commands.iter().filter(|command| command.argument.is_some()).count();
    let is_plain = !rule.is_fragment && rule.options.0.is_empty();
    (is_plain && alternative.commands.len() <= 2 && calls <= 1).then_some(literal)
}
