//! Turns the text of one `.g4` file into its [`File`], or stops at the first syntax error.

use model::diagnostic::Parsed;
use model::grammar::MAX_NESTING;
use model::hashed::HashMap;
use model::source::SourceId;

use super::characters;
use super::cursor::{Cursor, is_empty_code};
use super::syntax::*;
use super::words;

/// Named actions that only add imports and comments to ANTLR's output, so no parse depends on them.
const HEADERS: [&str; 3] = ["header", "preinclude", "postinclude"];

pub fn parse(source: SourceId, text: &str, has_hooks: bool) -> Parsed<File> {
    Parser { cursor: Cursor::new(source, text), code: Vec::new(), in_lexer_rule: false, has_hooks }.file()
}

/// Reads a `.tokens` file as a lexer: `PLUS=1` with `'+'=1` is a rule, and a name alone is in `tokens {}`.
pub fn parse_tokens(source: SourceId, text: &str, name: &Name) -> Parsed<File> {
    let mut parser =
        Parser { cursor: Cursor::new(source, text), code: Vec::new(), in_lexer_rule: true, has_hooks: false };
    let (mut names, mut literals) = (Vec::new(), HashMap::new());
    while !parser.cursor.rest().is_empty() {
        let element = parser.atom(0)?;
        parser.cursor.expect("=")?;
        let number = parser.cursor.name_or_number()?.text;
        match element.atom {
            Atom::Reference(name) => names.push((name, number)),
            _ => _ = literals.insert(number, Some(element)),
        }
    }
    let mut file = File { kind: Kind::Lexer, name: name.clone(), ..File::default() };
    for (name, number) in names {
        let Some(element) = literals.insert(number, None).flatten() else {
            file.tokens.push(name);
            continue;
        };
        let only =
            Alternative { location: element.location, elements: vec![element], ..Alternative::default() };
        file.rules.push(Rule { name, alternatives: vec![only], ..Rule::default() });
    }
    Ok(file)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    /// The code seen outside alternatives since the last rule ended.
    code: Vec<ForeignCode>,
    in_lexer_rule: bool,
    has_hooks: bool,
}

impl Parser<'_> {
    fn file(&mut self) -> Parsed<File> {
        let mut file = self.heading()?;
        while self.declaration(&mut file)? {}
        file.code = std::mem::take(&mut self.code);
        while !self.cursor.rest().is_empty() {
            if self.cursor.eat_keyword("mode", Cursor::at_name) {
                file.modes.push(self.cursor.name()?);
                self.cursor.expect(";")?;
            } else {
                let mode = file.modes.last().map(|mode| mode.text.clone());
                file.rules.push(self.rule(mode)?);
            }
        }
        Ok(file)
    }

    fn heading(&mut self) -> Parsed<File> {
        let halves = [("lexer", Kind::Lexer), ("parser", Kind::Parser)];
        let half = halves.into_iter().find(|(keyword, _)| self.cursor.eat_keyword(keyword, |_| true));
        if !self.cursor.eat_keyword("grammar", |_| true) {
            return Err(self.cursor.expected("`grammar`"));
        }
        let name = self.cursor.name()?;
        self.cursor.expect(";")?;
        Ok(File { kind: half.map_or(Kind::Combined, |(_, kind)| kind), name, ..File::default() })
    }

    /// Reads one of the things that may stand before the rules, if one comes next.
    fn declaration(&mut self, file: &mut File) -> Parsed<bool> {
        if self.cursor.eat_keyword("import", Cursor::at_name) {
            file.imports.extend(self.separated(",", Self::import)?);
            self.cursor.expect(";")?;
        } else if self.opens("tokens") {
            file.tokens.extend(self.name_list()?);
        } else if self.opens("channels") {
            file.channels.extend(self.name_list()?);
        } else {
            return self.options_or_named_action(&mut file.options);
        }
        Ok(true)
    }

    /// In `import A = B`, the file is `B`.
    fn import(&mut self) -> Parsed<Name> {
        let name = self.cursor.name()?;
        if self.cursor.eat("=") { self.cursor.name() } else { Ok(name) }
    }

    fn opens(&mut self, keyword: &str) -> bool {
        self.cursor.eat_keyword(keyword, |after| after.at("{")) && self.cursor.eat("{")
    }

    fn name_list(&mut self) -> Parsed<Vec<Name>> {
        let mut names = Vec::new();
        while !self.cursor.eat("}") {
            names.push(self.cursor.name()?);
            if !self.cursor.at("}") {
                self.cursor.expect(",")?;
            }
        }
        Ok(names)
    }

    /// Tells whether either came next.
    fn options_or_named_action(&mut self, options: &mut Settings) -> Parsed<bool> {
        let start = self.cursor.position();
        if self.opens("options") {
            while !self.cursor.eat("}") {
                let key = self.cursor.name()?;
                self.cursor.expect("=")?;
                options.0.push((key, self.option_value()?));
                self.cursor.expect(";")?;
            }
        } else if self.cursor.eat("@") {
            let path = self.separated("::", |parser| parser.cursor.name())?;
            let code = self.cursor.code('{', '}')?;
            if !path.iter().any(|name| HEADERS.contains(&name.text.as_str())) {
                let role = match &path[..] {
                    [only] if only.text == "init" => Role::Init,
                    [only] if only.text == "after" => Role::After,
                    _ => Role::Other,
                };
                self.record(role, start, &code);
            }
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn option_value(&mut self) -> Parsed<Name> {
        let start = self.cursor.position();
        if self.cursor.at("{") {
            return self.cursor.code('{', '}');
        } else if self.cursor.at("'") {
            self.cursor.quoted('\'')?;
        } else {
            self.separated(".", |parser| parser.cursor.name_or_number())?;
        }
        let text = self.cursor.text_since(start).trim_matches('\'').to_owned();
        Ok(Name { text, location: self.cursor.since(start) })
    }

    /// Reads `<assoc=right>` or the like, if it comes next.
    fn element_options(&mut self) -> Parsed<Settings> {
        let mut options = Settings::default();
        if self.cursor.eat("<") {
            while !self.cursor.eat(">") {
                let key = self.option_value()?;
                if self.cursor.eat("=") {
                    options.0.push((key, self.option_value()?));
                }
                if !self.cursor.eat(",") && !self.cursor.at(">") {
                    return Err(self.cursor.expected("`>`"));
                }
            }
        }
        Ok(options)
    }

    fn rule(&mut self, mode: Option<String>) -> Parsed<Rule> {
        let is_fragment = self.cursor.eat_keyword("fragment", Cursor::at_name);
        let name = self.cursor.name()?;
        self.in_lexer_rule = name.is_token();
        if !self.in_lexer_rule && (is_fragment || mode.is_some()) {
            return Err(words::not_a_token_name(&name).into());
        }
        self.signature()?;
        let mut options = Settings::default();
        while self.options_or_named_action(&mut options)? {}
        self.cursor.expect(":")?;
        let alternatives = self.alternatives(0)?;
        self.cursor.expect(";")?;
        self.handlers()?;
        Ok(Rule { name, is_fragment, mode, options, alternatives, code: std::mem::take(&mut self.code) })
    }

    /// Only an action could use what the parameters, `returns` and `locals` declare, so they need no report of their own.
    fn signature(&mut self) -> Parsed<()> {
        self.arguments()?;
        loop {
            if ["returns", "locals"].iter().any(|keyword| self.cursor.eat_keyword(keyword, |_| true)) {
                self.cursor.code('[', ']')?;
            } else if self.cursor.eat_keyword("throws", |_| true) {
                self.separated(",", Self::option_value)?;
            } else {
                return Ok(());
            }
        }
    }

    fn arguments(&mut self) -> Parsed<Option<ForeignCode>> {
        if self.in_lexer_rule || !self.cursor.at("[") {
            return Ok(None);
        }
        let start = self.cursor.position();
        let code = self.cursor.code('[', ']')?;
        Ok((!is_empty_code(&code.text)).then(|| self.piece(Role::Arguments, start, &code)))
    }

    fn handlers(&mut self) -> Parsed<()> {
        loop {
            let (start, mut role) = (self.cursor.position(), Role::Finally);
            if self.cursor.eat_keyword("catch", |after| after.at("[")) {
                self.cursor.code('[', ']')?;
                role = Role::Other;
            } else if !self.cursor.eat_keyword("finally", |after| after.at("{")) {
                return Ok(());
            }
            let code = self.cursor.code('{', '}')?;
            self.record(role, start, &code);
        }
    }

    fn alternatives(&mut self, depth: usize) -> Parsed<Vec<Alternative>> {
        self.separated("|", |parser| parser.alternative(depth))
    }

    fn alternative(&mut self, depth: usize) -> Parsed<Alternative> {
        let start = self.cursor.position();
        let options = self.element_options()?;
        let mut elements = Vec::new();
        loop {
            if self.cursor.at("{") {
                elements.extend(self.action()?);
            } else if self.cursor.at_name() || self.cursor.rest().starts_with(['\'', '[', '(', '.', '~']) {
                elements.push(self.element(depth)?);
            } else {
                break;
            }
        }
        let has_commands = depth == 0 && self.in_lexer_rule && self.cursor.eat("->");
        let commands = if has_commands { self.separated(",", Self::command)? } else { Vec::new() };
        let name = if depth == 0 && self.cursor.eat("#") { Some(self.cursor.name()?) } else { None };
        Ok(Alternative { options, elements, commands, name, location: self.cursor.since(start) })
    }

    /// An empty one does nothing, but in a parser rule it hides the predicates after it.
    fn action(&mut self) -> Parsed<Option<Element>> {
        let start = self.cursor.position();
        let code = self.cursor.code('{', '}')?;
        let role = if self.cursor.eat("?") { Role::Predicate } else { Role::Action };
        let counts =
            !is_empty_code(&code.text) || role == Role::Action && self.has_hooks && !self.in_lexer_rule;
        let element = counts.then(|| self.piece(role, start, &code));
        let element = element.map(|piece| Element {
            label: None,
            location: piece.location,
            atom: Atom::Code(piece),
            suffix: None,
        });
        self.element_options()?;
        Ok(element)
    }

    fn command(&mut self) -> Parsed<Command> {
        let mut name = self.cursor.name()?;
        // ANTLR also finds a command whose first letter is a capital.
        name.text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
        if !self.cursor.eat("(") {
            return Ok(Command { name, argument: None });
        }
        let argument = Some(self.cursor.name_or_number()?);
        self.cursor.expect(")")?;
        Ok(Command { name, argument })
    }

    fn element(&mut self, depth: usize) -> Parsed<Element> {
        let label = self.label();
        let element = self.atom(depth)?;
        let marks = [("?", Repetition::Optional), ("*", Repetition::Star), ("+", Repetition::Plus)];
        let repetition = marks.into_iter().find(|(mark, _)| self.cursor.eat(mark));
        let suffix = repetition.map(|(_, repetition)| Suffix { repetition, is_lazy: self.cursor.eat("?") });
        let location = self.cursor.since(element.location.start as usize);
        Ok(Element { label, suffix, location, ..element })
    }

    /// `x+=` needs no record of its own: a name that is used many times is a list.
    fn label(&mut self) -> Option<Name> {
        let mut after = self.cursor;
        let name = after.at_name().then(|| after.name().ok())??;
        (after.eat("=") || after.eat("+=")).then(|| {
            self.cursor = after;
            name
        })
    }

    /// An element without its label and its suffix.
    fn atom(&mut self, depth: usize) -> Parsed<Element> {
        let start = self.cursor.position();
        // A suffix nests once more in the grammar that is built.
        if 2 * depth >= MAX_NESTING {
            return Err(words::too_deep(self.cursor.next_location(), MAX_NESTING / 2).into());
        }
        let atom = if self.cursor.eat("(") {
            self.block(depth + 1)?
        } else if self.cursor.eat("~") {
            Atom::Not(Box::new(self.atom(depth + 1)?))
        } else if self.cursor.eat(".") {
            Atom::Any
        } else if self.cursor.at("'") {
            self.literal_or_range()?
        } else if self.cursor.at("[") {
            Atom::Set(characters::set(&self.cursor.quoted(']')?)?)
        } else {
            let name = self.cursor.name()?;
            match if name.is_token() { None } else { self.arguments()? } {
                Some(arguments) => Atom::Call(name, arguments),
                None => Atom::Reference(name),
            }
        };
        let location = self.cursor.since(start);
        self.element_options()?;
        Ok(Element { label: None, atom, suffix: None, location })
    }

    fn block(&mut self, depth: usize) -> Parsed<Atom> {
        while self.options_or_named_action(&mut Settings::default())? {}
        self.cursor.eat(":");
        let alternatives = self.alternatives(depth)?;
        self.cursor.expect(")")?;
        Ok(Atom::Block(alternatives))
    }

    fn literal_or_range(&mut self) -> Parsed<Atom> {
        let first = self.cursor.quoted('\'')?;
        if !self.cursor.eat("..") {
            return characters::literal(first).map(Atom::Literal);
        } else if !self.cursor.at("'") {
            return Err(self.cursor.expected("the last character of the range"));
        }
        characters::range(&first, &self.cursor.quoted('\'')?).map(Atom::Set)
    }

    /// Notes the code that runs from `start` to here, unless its `body` is empty.
    fn record(&mut self, role: Role, start: usize, body: &Name) {
        if !is_empty_code(&body.text) {
            self.code.push(self.piece(role, start, body));
        }
    }

    fn piece(&self, role: Role, start: usize, body: &Name) -> ForeignCode {
        let (text, body) =
            (self.cursor.text_since(start).to_owned(), body.text[1..body.text.len() - 1].to_owned());
        ForeignCode { role, text, body, location: self.cursor.since(start) }
    }

    fn separated<T>(&mut self, mark: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor.eat(mark) {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
