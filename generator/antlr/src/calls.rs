//! Makes out the code that only calls methods: `!this.a() && b("c", 1)`, or `this.a(); this.b();`.

use model::grammar::{Argument, HookCode, MAX_NESTING, MethodId};

use super::cursor::blank_length;

/// What the targets of ANTLR call the lexer or the parser.
const RECEIVERS: [&str; 9] =
    ["this.", "this->", "self.", "$this->", "$self.", "$parser.", "recog.", "p.", "l."];

/// Gives the method that has a name and takes some arguments.
pub type Methods<'a> = &'a mut dyn FnMut(&str, &[Argument]) -> MethodId;

/// `code` is without its braces. No method is asked for unless all of it is made of calls.
pub fn parse(code: &str, is_predicate: bool, methods: Methods) -> Option<HookCode> {
    let whole = |methods: Methods| {
        let mut parser = Parser { rest: &code[blank_length(code)..], methods };
        let parsed = if is_predicate { parser.any(0) } else { parser.statements() };
        parsed.filter(|_| parser.rest.is_empty())
    };
    whole(&mut |_, _| MethodId(0))?;
    whole(methods)
}

struct Parser<'a, 'b> {
    rest: &'a str,
    methods: Methods<'b>,
}

impl<'a> Parser<'a, '_> {
    fn statements(&mut self) -> Option<HookCode> {
        let mut calls = Vec::new();
        while !self.rest.is_empty() {
            if !self.eat(";") {
                calls.push(self.call()?);
            }
        }
        Some(HookCode::Sequence(calls))
    }

    fn any(&mut self, depth: usize) -> Option<HookCode> {
        let mut parts = vec![self.all(depth)?];
        while self.eat("||") {
            parts.push(self.all(depth)?);
        }
        Some(model::only_or(parts, HookCode::Or))
    }

    fn all(&mut self, depth: usize) -> Option<HookCode> {
        let mut parts = vec![self.operand(depth)?];
        while self.eat("&&") {
            parts.push(self.operand(depth)?);
        }
        Some(model::only_or(parts, HookCode::And))
    }

    fn operand(&mut self, depth: usize) -> Option<HookCode> {
        if depth > MAX_NESTING {
            None
        } else if self.eat("!") {
            Some(HookCode::Not(Box::new(self.operand(depth + 1)?)))
        } else if self.eat("(") {
            self.any(depth + 1).filter(|_| self.eat(")"))
        } else {
            self.flag().map(HookCode::Constant).or_else(|| self.call())
        }
    }

    fn call(&mut self) -> Option<HookCode> {
        _ = RECEIVERS.iter().any(|receiver| self.eat(receiver));
        let name = self.take(self.word().len());
        if !name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') || !self.eat("(") {
            return None;
        }
        let mut arguments = Vec::new();
        while !self.eat(")") {
            (arguments.is_empty() || self.eat(",")).then_some(())?;
            arguments.push(self.argument()?);
        }
        Some(HookCode::Call((self.methods)(name, &arguments), arguments))
    }

    fn argument(&mut self) -> Option<Argument> {
        if self.rest.starts_with('"') {
            return self.quoted('"').map(Argument::Text);
        } else if self.rest.starts_with('\'') {
            let text = self.quoted('\'')?;
            return Some(text.parse().map_or(Argument::Text(text), Argument::Character));
        } else if let Some(flag) = self.flag() {
            return Some(Argument::Flag(flag));
        }
        let sign = if self.eat("-") { -1 } else { 1 };
        // With a leading zero it is octal in most targets.
        let digits = Some(self.take(self.word().len())).filter(|it| *it == "0" || !it.starts_with('0'))?;
        Some(Argument::Number(sign * digits.parse::<i64>().ok()?))
    }

    fn flag(&mut self) -> Option<bool> {
        let flag = match self.word() {
            "true" | "True" => true,
            "false" | "False" => false,
            _ => return None,
        };
        self.take(self.word().len());
        Some(flag)
    }

    /// With only the escapes that mean the same in every target.
    fn quoted(&mut self, quote: char) -> Option<String> {
        let (mut characters, mut text) = (self.rest[1..].chars(), String::new());
        loop {
            text.push(match characters.next()? {
                '\\' => match characters.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    same @ ('\\' | '"' | '\'') => same,
                    _ => return None,
                },
                last if last == quote => break,
                other => other,
            });
        }
        self.take(self.rest.len() - characters.as_str().len());
        Some(text)
    }

    fn word(&self) -> &'a str {
        let end = self.rest.find(|next: char| !next.is_ascii_alphanumeric() && next != '_');
        &self.rest[..end.unwrap_or(self.rest.len())]
    }

    fn eat(&mut self, mark: &str) -> bool {
        self.rest.starts_with(mark).then(|| self.take(mark.len())).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = &rest[blank_length(rest)..];
        taken
    }
}
