//! Holds the tokens for lines and blocks against a reference that reads one line at a time.

use std::collections::BTreeSet;

use fastrand::Rng;
use parsegen_core::grammar::RuleId;
use parsegen_core::interpret::Interpreter;
use parsegen_runtime::{Error, ErrorKind, Node, NodeKind};

use crate::agree::FIRST_WINS;
use crate::earley::Symbol;
use crate::model::{Model, SYMBOLIC};
use crate::oracle::Oracle;
use crate::subject::{Judgement, Subject};
use crate::{generate, letters};

const DECLARATIONS: &str = r##"
    #[newline] token NEWLINE; #[indent] token INDENT; #[dedent] token DEDENT;
    #[open] token OPEN ::= "«"; #[close] token CLOSE ::= "»";
    skip r"[ \t\f]+" | r"§[^\r\n]*" | "\\" NEWLINE;
"##;
const MADE: [&str; 3] = ["NEWLINE", "INDENT", "DEDENT"];

/// A token's name or a flaw's first word, and where an error about it would be.
type Found<'a> = (&'a str, usize);

/// The tokens of `text` up to the first flaw. Words stand apart, and a string may span lines.
fn reference(text: &str) -> Vec<Found<'_>> {
    let (mut found, mut margins) = (Vec::new(), vec![""]);
    let (mut rest, mut brackets) = (text.trim_start_matches('\u{feff}'), 0);
    let width = |margin: &str, tab: usize| {
        margin.chars().fold(0, |n, it| if it == '\t' { (n / tab + 1) * tab } else { n + 1 })
    };
    while !rest.is_empty() {
        let margin = &rest[..rest.len() - rest.trim_start_matches([' ', '\t', '\x0c']).len()];
        let (margin, mut line, mut is_continued) = (margin.rsplit('\x0c').next().unwrap(), Vec::new(), false);
        let end = loop {
            let at = text.len() - rest.len();
            let word_end = |ends: &[char]| rest.find(ends).unwrap_or(rest.len());
            let line_break = |text: &str| if text.starts_with("\r\n") { 2 } else { 1 };
            let Some(first) = rest.chars().next() else {
                break (brackets == 0 && !is_continued).then_some(at);
            };
            is_continued = first == '\\';
            let (length, is_token) = match first {
                '\n' | '\r' if brackets == 0 => {
                    rest = &rest[line_break(rest)..];
                    break Some(at);
                }
                ' ' | '\t' | '\x0c' | '\n' | '\r' => (1, false),
                '\\' => (1 + line_break(&rest[1..]), false),
                '§' => (word_end(&['\n', '\r']), false),
                '`' => (rest[1..].find('`').unwrap() + 2, true),
                _ => (word_end(&[' ', '\n', '\r']), true),
            };
            brackets = (brackets + i32::from(first == '«') - i32::from(first == '»')).max(0);
            line.extend(is_token.then(|| (&rest[..length], at)));
            rest = &rest[length..];
        };
        let Some(&(_, first)) = line.first() else { continue };
        let before = margins.len();
        margins.retain(|outer| width(outer, 8) <= width(margin, 8));
        let [wide, narrow] =
            [8, 1].map(|tab| width(margin, tab).cmp(&width(margins[margins.len() - 1], tab)));
        if margins.len() < before && wide.is_gt() {
            return [found, vec![("misaligned", first)]].concat();
        }
        found.extend(vec![("DEDENT", first); before - margins.len()]);
        if wide != narrow {
            return [found, vec![("tabs", first)]].concat();
        }
        if wide.is_gt() {
            margins.push(margin);
            found.push(("INDENT", first));
        }
        found.extend(line);
        let Some(end) = end else { return found };
        found.push(("NEWLINE", end));
    }
    [found, vec![("DEDENT", text.len()); margins.len() - 1]].concat()
}

/// The tokens of an input that parses, as the reference gives them, or else its first error.
fn parse<'a>(
    interpreter: &'a Interpreter,
    rule: usize,
    text: &'a str,
    context: &str,
) -> Result<Vec<(String, usize)>, Error> {
    let (tree, values) =
        (interpreter.tree(RuleId(rule as u32), text), interpreter.values(RuleId(rule as u32), text));
    assert_eq!(values.as_ref().err(), tree.errors().first(), "{context}");
    assert_eq!(String::from_iter(tree.tokens().map(Node::text)), text, "{context}");
    values?;
    let (mut found, mut next) = (Vec::new(), text.len());
    let tokens = Vec::from_iter(tree.tokens().filter(|token| !token.is_skipped()));
    for (index, token) in tokens.iter().enumerate().rev() {
        match token.kind() {
            NodeKind::Token("EOF") => continue,
            NodeKind::Token("DEDENT") => {
                let earlier = tokens[..index].iter().rfind(|it| it.kind() != NodeKind::Token("EOF")).unwrap();
                assert_eq!(token.span().start, earlier.span().end, "{context}");
            }
            _ => next = token.span().start,
        }
        let name = MADE.into_iter().find(|&name| token.kind() == NodeKind::Token(name));
        found.push((name.unwrap_or(token.text()).to_owned(), next));
    }
    found.reverse();
    Ok(found)
}

fn owned(tokens: &[Found]) -> Vec<(String, usize)> {
    tokens.iter().map(|&(name, at)| (name.to_owned(), at)).collect()
}

/// Tries texts of every shape on a grammar that takes any tokens, with modes and contextual tokens for some seeds.
pub fn check_texts(seed: u64) {
    let string = match seed % 2 {
        0 => r#"token STRING ::= r"`[^`]*`";"#,
        _ => {
            r#"#[push(note)] skip "§§"; mode note { #[pop] skip r"[^\r\n]+"; }
               #[push(string)] skip "`"; mode string { #[pop] token STRING ::= r"[^`]*`"; }"#
        }
    };
    // It would take each line whole, if it could come.
    let contextual =
        if seed % 4 < 2 { "" } else { r#"#[contextual] token REST ::= r"[^=]+|\n"; more ::= "=" REST;"# };
    let rules = r#"pub any ::= ("a" | OPEN | CLOSE | STRING | NEWLINE | INDENT | DEDENT)*;"#;
    let declarations = if seed.is_multiple_of(2) {
        DECLARATIONS.into()
    } else {
        DECLARATIONS.replace(r#"| r"§[^\r\n]*""#, "")
    };
    let grammar = format!("{rules} {declarations} {string} {contextual}");
    let Judgement::Unambiguous(subject) = Subject::judge("tree", &grammar, crate::thresholds(seed)) else {
        panic!("{grammar}")
    };
    assert_eq!(subject.analysis.needs_context(), !contextual.is_empty());
    let (interpreter, random) = (subject.interpreter(), &mut Rng::with_seed(seed));
    for _ in 0..200 {
        let text = text(random);
        let (mut wanted, context) = (reference(&text), format!("seed {seed}: {text:?}"));
        for token in wanted.iter_mut().filter(|token| seed % 2 == 1 && token.0.starts_with('`')) {
            // With modes the opening quote is skipped, so the string and all that leads to it lie a byte later.
            token.0 = &token.0[1..];
        }
        let shift = |at: usize| at + usize::from(seed % 2 == 1 && text[at..].starts_with('`'));
        wanted.iter_mut().for_each(|token| token.1 = shift(token.1));
        match (parse(&interpreter, 0, &text, &context), wanted.last()) {
            (Err(error), Some(&(flaw @ ("misaligned" | "tabs"), at))) => {
                let found = (error.kind(), error.span().start, error.message().contains("tabs"));
                assert_eq!(found, (ErrorKind::Lexical, at, flaw == "tabs"), "{context}");
            }
            (found, _) => assert_eq!(found, Ok(owned(&wanted)), "{context}"),
        }
    }
}

fn text(random: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
    let mut text = String::from(pick(&["", "", "", "\u{feff}"]));
    let margins = ["", "", "  ", "  ", "    ", "\t", "\t ", "        ", " \t", " \x0c", "\x0c  "];
    let margins = [pick(&margins), pick(&margins), pick(&margins), ""];
    loop {
        text += pick(&margins);
        while let part @ [_, ..] =
            pick(&["", "", "", "", "", "a ", "a ", "a ", "« ", "» ", "» ", "`\n a` ", "\\\n", "\\\r\n"])
                .as_bytes()
        {
            text += str::from_utf8(part).unwrap();
        }
        text += pick(&["", "", "", "§§ « a"]);
        match pick(&["\n", "\n", "\n", "\n", "\r\n", "\r", "\n\n", ""]) {
            "" => return text,
            line_break => text += line_break,
        }
    }
}

/// Lets some letters of `model` be the tokens of lines. Tells whether it could be used.
pub fn check_model(seed: u64, model: &Model) -> bool {
    let (oracle, random) = (Oracle::new(model), &mut Rng::with_seed(seed));
    let mut rules = model.notation(SYMBOLIC);
    if model.reads_state() || rules.contains("#[split]") {
        return false;
    }
    let symbols = oracle.productions.iter().flat_map(|production| &production.symbols);
    let all = BTreeSet::from_iter(
        symbols.filter_map(|it| if let Symbol::Token(letter) = it { Some(*letter) } else { None }),
    );
    let mut literals = Vec::from_iter(all.into_iter().filter(|&letter| letter != letters::NAME));
    random.shuffle(&mut literals);
    let special = ["NEWLINE", "INDENT", "DEDENT", "«", "»"];
    let words = Vec::from_iter(literals.iter().enumerate().map(|(index, &letter)| {
        (letter, special.get(index).map_or(letters::word(letter), |word| word.to_string()))
    }));
    for ((letter, _), name) in words.iter().zip(["NEWLINE", "INDENT", "DEDENT", "OPEN", "CLOSE"]) {
        rules = rules.replace(&letters::name(*letter), name);
    }
    let grammar = rules.replace("skip \" \";", "") + DECLARATIONS;
    let options = format!("tree, {}{FIRST_WINS}", if random.bool() { "contextual, " } else { "" });
    let Judgement::Unambiguous(subject) = Subject::judge(&options, &grammar, crate::thresholds(seed)) else {
        return false;
    };
    let interpreter = subject.interpreter();
    let word =
        |letter| words.iter().find(|it| it.0 == letter).map_or(letters::word(letter), |it| it.1.clone());
    for start in model.public_rules() {
        for input in
            generate::inputs(&oracle, start).into_iter().filter(|it| !it.contains(char::from(letters::HALF)))
        {
            let text = spell(&Vec::from_iter(input.bytes().map(word)));
            let (tokens, context) = (
                reference(&text),
                format!("seed {seed}: r{start} on {text:?}, with `{options}`:\n{grammar}"),
            );
            let letter = |name: &str| match words.iter().find(|it| it.1 == name) {
                Some(it) => it.0,
                None if MADE.contains(&name) => b'@',
                None => letters::of_word(name),
            };
            let read = String::from_iter(tokens.iter().map(|token| char::from(letter(token.0))));
            let chart = oracle.chart(start, &read, None);
            let stuck = tokens.get(chart.viable_length()).map_or(text.len(), |token| token.1);
            let wanted = if chart.accepts() { Ok(owned(&tokens)) } else { Err((stuck, stuck == text.len())) };
            let found = parse(&interpreter, start, &text, &context);
            assert_eq!(
                found.map_err(|error| (error.span().start, error.is_incomplete())),
                wanted,
                "{context}"
            );
        }
    }
    true
}

/// A text with about these tokens.
fn spell(words: &[String]) -> String {
    let (mut text, mut depth, mut starts_line) = (String::new(), 0_usize, true);
    for word in words {
        match &**word {
            "NEWLINE" => (text, starts_line) = (text + "\n § \n", true),
            "INDENT" => depth += 1,
            "DEDENT" => depth = depth.saturating_sub(1),
            _ => {
                (text, starts_line) =
                    (text + &" ".repeat(depth * usize::from(starts_line)) + word + " ", false)
            }
        }
    }
    text
}
