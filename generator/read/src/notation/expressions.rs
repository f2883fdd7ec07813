//! Parses what stands after `::=`: alternatives, their items, labels and operators.

use model::diagnostic::Parsed;
use model::grammar::{Action, Encoding, Label, MAX_NESTING, Preference, Times};
use proc_macro2::Delimiter;

use super::heads::is_at_declaration;
use super::marks::Marks;
use super::syntax::{Alternative, Condition, Item, Repeat, Term};
use super::words;
use super::{Cursor, Kind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// The outermost alternatives of a rule, which may have levels and names.
    Rule,
    /// Further inside a rule.
    Group,
    /// The body of a token, which has regexes and lazy repeats but no values.
    Pattern,
}

pub fn alternatives(cursor: &mut Cursor, context: Context) -> Parsed<Vec<Alternative>> {
    let mut all = vec![alternative(cursor, context, true)?];
    while let Some(at_separator) = next_separator(*cursor) {
        *cursor = at_separator;
        let follows_level = cursor.is_at(">");
        let separator = cursor.advance();
        if follows_level && context != Context::Rule {
            return Err(words::nested_level(separator).into());
        }
        all.push(Alternative { follows_level, ..alternative(cursor, context, follows_level)? });
    }
    // An only alternative has no sibling to be preferred to, so its mark is that of its first item.
    if let [only] = &mut all[..]
        && let Some(preference) = only.items.first_mut().and_then(|first| preference_of(&mut first.term))
        && only.preference != Preference::None
    {
        *preference = std::mem::take(&mut only.preference);
    }
    Ok(all)
}

pub fn action(cursor: &mut Cursor) -> Parsed<Option<Action>> {
    if !cursor.eat("=>") {
        return Ok(None);
    }
    let is_fallible = cursor.eat("?");
    Ok(Some(Action { block: cursor.block(is_fallible)?, is_fallible }))
}

fn alternative(cursor: &mut Cursor, context: Context, starts_level: bool) -> Parsed<Alternative> {
    let (before, start, unread) = (cursor.previous, cursor.location(), cursor.rest.len());
    let mut alternative = Alternative::of(Vec::new(), before);
    if cursor.depth == 0 && is_at_declaration(*cursor) {
        return Ok(alternative);
    }
    let mut marks = Marks::parse(cursor)?;
    if context != Context::Pattern {
        if is_at_guard(*cursor) {
            cursor.advance();
            alternative.guard = Some(cursor.block(false)?);
            marks.parse_more(cursor)?;
        }
        alternative.preference = marks.preference().unwrap_or_default();
    }
    if context == Context::Rule && starts_level {
        alternative.associativity = marks.associativity();
    }
    if context == Context::Rule && alternative.is_plain() && is_at_end_of_items(*cursor) {
        alternative.is_recovery = marks.flag("recover");
    }
    while !is_at_end_of_items(*cursor) {
        marks.parse_more(cursor)?;
        let sign = ["!", "&"].into_iter().find(|sign| context == Context::Pattern && cursor.eat(sign));
        let before = cursor.previous;
        let mut item = item(cursor, &mut marks, context)?;
        std::mem::take(&mut marks).finish()?;
        if let Some(sign) = sign {
            item.location = before.to(item.location);
            alternative.conditions.push(Condition { item, is_negated: sign == "!" });
        } else if let Some(condition) = alternative.conditions.last() {
            return Err(words::early_condition(condition.item.location).into());
        } else if item.label.is_some() || !is_empty(&item.term) {
            alternative.items.push(item);
        }
    }
    marks.finish()?;
    if context != Context::Pattern {
        alternative.action = action(cursor)?;
    }
    if is_at_name(*cursor) {
        let hash = cursor.advance();
        alternative.name = cursor.word().map(|name| name.text);
        if context != Context::Rule {
            return Err(words::nested_name(hash.to(cursor.previous)).into());
        }
        if alternative.action.is_none() {
            alternative.action = action(cursor)?;
        }
    }
    if cursor.rest.len() < unread {
        alternative.location = start.to(cursor.previous);
    }
    Ok(alternative)
}

/// The cursor at the `|` or `>` that comes next, past the doc comments of its alternative.
fn next_separator(mut cursor: Cursor) -> Option<Cursor> {
    while cursor.eat("#") {
        cursor.group(Delimiter::Bracket).filter(|contents| { *contents }.eat_word("doc"))?;
    }
    (cursor.is_at("|") || cursor.is_at(">")).then_some(cursor)
}

fn is_at_guard(mut cursor: Cursor) -> bool {
    cursor.eat_word("if") && cursor.is_at_group(Delimiter::Brace)
}

fn is_at_name(mut cursor: Cursor) -> bool {
    cursor.eat("#") && cursor.word().is_some()
}

fn is_at_end_of_items(cursor: Cursor) -> bool {
    cursor.is_at_end()
        || [";", "=>"].iter().any(|end| cursor.is_at(end))
        || next_separator(cursor).is_some()
        || is_at_name(cursor)
        || is_at_declaration(cursor)
}

fn is_empty(term: &Term) -> bool {
    matches!(term, Term::Group(inner) if matches!(&inner[..], [only] if only.is_plain() && only.items.is_empty()))
}

fn item<'a>(cursor: &mut Cursor<'a>, marks: &mut Marks<'a>, context: Context) -> Parsed<Item> {
    let label = label(cursor, context)?;
    marks.parse_more(cursor)?;
    let atom = atom(cursor, marks, context)?;
    let mut item = with_operator(cursor, atom, context)?;
    if let Term::Repeat(repeat) = &mut item.term {
        repeat.allows_trailing |= repeat.separator.is_some() && marks.flag("trailing");
    }
    if let Some(preference) = preference_of(&mut item.term).filter(|_| context != Context::Pattern) {
        *preference = marks.preference().unwrap_or(*preference);
    }
    Ok(labelled(item, label))
}

fn labelled(item: Item, label: Option<Label>) -> Item {
    let Some(label) = label else { return item };
    let location = item.location;
    let group_of = |item| Item::of(Term::Group(vec![Alternative::of(vec![item], location)]), location);
    let item = if item.label.is_some() { group_of(item) } else { item };
    Item { location: label.location.to(location), label: Some(label), ..item }
}

fn preference_of(term: &mut Term) -> Option<&mut Preference> {
    match term {
        Term::Optional(_, preference) => Some(preference),
        Term::Repeat(repeat) => Some(&mut repeat.preference),
        _ => None,
    }
}

fn label(cursor: &mut Cursor, context: Context) -> Parsed<Option<Label>> {
    let mut ahead = *cursor;
    let is_mutable =
        matches!(ahead.rest, [_, _, equals, ..] if equals.is_punct('=')) && ahead.eat_word("mut");
    let Some(name) = ahead.word().filter(|_| !ahead.is_at("=>") && ahead.eat("=")) else { return Ok(None) };
    if context == Context::Pattern {
        return Err(words::label_in_token(name.location).into());
    }
    let with_span = ahead.eat("@");
    *cursor = ahead;
    Ok(Some(Label { name: name.text, location: name.location, is_mutable, with_span }))
}

fn with_operator(cursor: &mut Cursor, mut item: Item, context: Context) -> Parsed<Item> {
    let start = item.location;
    let operator = ["**", "++", "*", "+", "?"].into_iter().find(|operator| cursor.eat(operator));
    let times = match operator {
        Some("?") => None,
        Some("*" | "**") => Some(Times::STAR),
        Some(_) => Some(Times::PLUS),
        None => match count(cursor)? {
            None => return Ok(item),
            times => times,
        },
    };
    let mut separator = None;
    if matches!(operator, Some("**" | "++")) {
        let mut marks = Marks::parse(cursor)?;
        let label = label(cursor, context)?;
        separator = Some(labelled(atom(cursor, &mut marks, context)?, label));
        marks.finish()?;
    }
    let is_lazy = context == Context::Pattern && cursor.eat("?");
    let preference = if is_lazy { Preference::Lazy } else { take_preference(&mut item) };
    if ["*", "+", "?"].iter().any(|operator| cursor.is_at(operator)) || count(&mut { *cursor })?.is_some() {
        return Err(words::stacked_operator(cursor.location()).into());
    }
    let term = match times {
        None => Term::Optional(Box::new(item), preference),
        Some(times) => {
            Term::Repeat(Box::new(Repeat { item, times, separator, allows_trailing: false, preference }))
        }
    };
    Ok(Item::of(term, start.to(cursor.previous)))
}

/// `{4}`, `{1,4}` or `{2,}`. Braces that start with anything but a digit or a comma are left alone.
fn count(cursor: &mut Cursor) -> Parsed<Option<Times>> {
    if !cursor.is_at_group(Delimiter::Brace) {
        return Ok(None);
    }
    let mut after = *cursor;
    let at = after.advance();
    // The lexemes of a macro leave out what stands between braces.
    let braces = after.code_since(*cursor, "a count")?.0.to_string();
    let inside = braces[1..braces.len() - 1].trim();
    if inside.starts_with(|first: char| first != ',' && !first.is_ascii_digit()) {
        return Ok(None);
    }
    *cursor = after;
    let number = |text: &str| {
        let digits = text.trim().replace('_', "");
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(Box::new(words::count_form(at)));
        }
        let number = digits.parse().ok().filter(|&number| number <= Times::LIMIT);
        number.ok_or_else(|| words::count_too_large(at, Times::LIMIT).into())
    };
    let (min, max) = inside.split_once(',').unwrap_or((inside, inside));
    let (min, max) = (number(min)?, if max.is_empty() { None } else { Some(number(max)?) });
    match max {
        Some(max) if max < min => Err(words::backward_count(at).into()),
        Some(0) => Err(words::zero_count(at).into()),
        _ => Ok(Some(Times { min, max })),
    }
}

/// Takes the mark out of `(#[prefer] a b)`, where it can only mean the option or repetition around it.
fn take_preference(item: &mut Item) -> Preference {
    match &mut item.term {
        Term::Group(inner) if inner.len() == 1 => std::mem::take(&mut inner[0].preference),
        _ => Preference::None,
    }
}

fn atom(cursor: &mut Cursor, marks: &mut Marks, context: Context) -> Parsed<Item> {
    let start = cursor.location();
    let mut item = if let Some(contents) = cursor.group(Delimiter::Parenthesis) {
        group(contents, context)?
    } else if let Some(contents) = cursor.group(Delimiter::Bracket) {
        let mut inner = group(contents, context)?;
        let preference = take_preference(&mut inner);
        Item::of(Term::Optional(Box::new(inner), preference), start)
    } else {
        Item::of(leaf(cursor, context)?, start.to(cursor.previous))
    };
    item.nocase |= marks.flag("nocase");
    if context != Context::Pattern {
        match &mut item.term {
            Term::Literal { text, is_split } if text.chars().count() > 1 => *is_split |= marks.flag("split"),
            Term::Bare(_) | Term::Angled(_) | Term::Call(..) => item.is_tighter |= marks.flag("tighter"),
            _ => {}
        }
    }
    Ok(item)
}

/// Parentheses around one item leave that item.
fn group(mut contents: Cursor, context: Context) -> Parsed<Item> {
    let location = contents.previous;
    within_limit(contents)?;
    let context = if context == Context::Rule { Context::Group } else { context };
    let mut inner = alternatives(&mut contents, context)?;
    if !contents.is_at_end() {
        return Err(
            contents.expected("`|` or the end of the group", "an action comes last in its alternative")
        );
    }
    Ok(match &mut inner[..] {
        [only] if only.is_plain() && only.items.len() == 1 => Item { location, ..only.items.remove(0) },
        _ => Item::of(Term::Group(inner), location),
    })
}

fn within_limit(contents: Cursor) -> Parsed<()> {
    let is_within = contents.depth <= MAX_NESTING;
    if is_within { Ok(()) } else { Err(words::too_deep(contents.previous, MAX_NESTING).into()) }
}

fn leaf(cursor: &mut Cursor, context: Context) -> Parsed<Term> {
    if let Some(range) = range(cursor)? {
        return Ok(range);
    }
    if is_at_guard(*cursor) {
        return Err(words::late_guard(cursor.advance()).into());
    }
    if cursor.is_at("!") || cursor.is_at("&") {
        let words =
            if context == Context::Pattern { words::early_condition } else { words::condition_in_rule };
        return Err(words(cursor.location()).into());
    }
    // A token calls no rule, so there `NAME !("a" | "b")` has a condition.
    let is_call = |ahead: &mut Cursor| ahead.eat("!") && ahead.is_at_group(Delimiter::Parenthesis);
    if context != Context::Pattern
        && let Some(name) = cursor.attempt(|ahead| ahead.name().filter(|_| is_call(ahead)))
    {
        return Ok(Term::Call(name, arguments(cursor, context)?));
    }
    if let Some(name) = cursor.angled_name() {
        return Ok(Term::Angled(name.text));
    }
    let term = match cursor.kind() {
        Some(Kind::Text { value, is_raw: true }) => Term::Regex(value.clone()),
        Some(Kind::Bytes { value, is_raw: true }) if cursor.encoding == Encoding::Bytes => {
            Term::Regex(value.clone())
        }
        Some(Kind::Word(word)) if word == "ε" => {
            Term::Group(vec![Alternative::of(vec![], cursor.location())])
        }
        Some(Kind::Word(word)) if word.starts_with("r#") => Term::Angled(word[2..].to_owned()),
        Some(Kind::Word(word) | Kind::Number(word)) => Term::Bare(word.clone()),
        other => {
            if let Some(literal) = cursor.literal() {
                return Ok(Term::Literal { text: literal.text, is_split: false });
            }
            let help = match other {
                Some(Kind::Group(..)) => "write `=> { ... }` for an action, or `( ... )*` for a repetition",
                Some(Kind::Punct(',')) => "items follow each other with no comma; a literal needs quotes",
                _ => r#"a literal needs quotes, as in `"+"`"#,
            };
            return Err(cursor.expected("a name, a literal or a group", help));
        }
    };
    cursor.advance();
    Ok(term)
}

fn arguments(cursor: &mut Cursor, context: Context) -> Parsed<Vec<Item>> {
    let help = r#"write `name!(a, ",")`, with parentheses around an argument of several items"#;
    let mut contents = cursor.group(Delimiter::Parenthesis).ok_or_else(|| cursor.expected("`(`", help))?;
    within_limit(contents)?;
    let mut arguments = Vec::new();
    while !contents.is_at_end() {
        let mut marks = Marks::parse(&mut contents)?;
        let argument = item(&mut contents, &mut marks, context)?;
        marks.finish()?;
        if let Some(label) = &argument.label {
            return Err(words::labelled_argument(label.location).into());
        }
        arguments.push(argument);
        if !contents.is_at_end() && !contents.eat(",") {
            return Err(contents.expected("`,`", help));
        }
    }
    Ok(arguments)
}

fn range(cursor: &mut Cursor) -> Parsed<Option<Term>> {
    let mut ahead = *cursor;
    ahead.advance();
    if !ahead.is_at("..") {
        return Ok(None);
    }
    let start = cursor.location();
    let (first, starts_with_byte) = bound(cursor)?;
    if !(cursor.eat("...") || cursor.eat("..=")) {
        return Err(cursor.expected("`...`", r#"a range includes both ends, and is written `"a"..."z"`"#));
    }
    let (last, ends_with_byte) = bound(cursor)?;
    let at = start.to(cursor.previous);
    if !first.is_ascii() && !last.is_ascii() && starts_with_byte != ends_with_byte {
        return Err(words::mixed_range(at).into());
    }
    if first > last {
        return Err(words::backward_range(at).into());
    }
    Ok(Some(if cursor.encoding == Encoding::Utf8 || last.is_ascii() || ends_with_byte {
        Term::Range(first, last)
    } else if first.is_ascii() {
        let parts = [Term::Range(first, '\x7f'), Term::Utf8Range('\u{80}', last)];
        Term::Group(parts.map(|part| Alternative::of(vec![Item::of(part, at)], at)).into())
    } else {
        Term::Utf8Range(first, last)
    }))
}

/// One end of a range, and whether it is written as a byte.
fn bound(cursor: &mut Cursor) -> Parsed<(char, bool)> {
    let (text, is_byte) = match cursor.kind() {
        Some(Kind::Text { value: text, .. } | Kind::Word(text) | Kind::Number(text)) => (&**text, false),
        Some(Kind::Bytes { value, .. }) if cursor.encoding == Encoding::Bytes => (&**value, true),
        _ => ("", false),
    };
    if let Ok(only) = text.parse() {
        cursor.advance();
        return Ok((only, is_byte));
    }
    Err(cursor.expected("one character", r#"write a range as `"a"..."z"`"#))
}
