//! Which of two readings wins, as docs/ambiguity.md says it.
//!
//! A reading is first written out as a *script* of what happens from left to right. An alternative is chosen where
//! it starts, or if it is left-recursive after its first operand.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::earley::{Derivation, Symbol};
use crate::levels::Stance;
use crate::meaning::{Reading, Role};
use crate::oracle::{Mention, Oracle};

type Tree = Rc<Derivation<Reading>>;

#[derive(Clone, PartialEq)]
pub enum Event {
    Call {
        callee: usize,
        is_operand: bool,
        claims: bool,
    },
    Return,
    Choose(Choice),
    Guard(usize),
    Token {
        claims: bool,
    },
    /// A node ends, or the action of a group runs.
    Close(usize),
}

#[derive(Clone, Default, PartialEq)]
pub struct Choice {
    /// Each choice with the option that was taken. Ending a left-recursive chain takes none.
    options: Vec<(usize, usize)>,
    twins: Vec<usize>,
    mark: Mark,
    stance: Option<Stance>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    Guard,
    Prefer,
    #[default]
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    Wins,
    Loses,
    /// The grammar is ambiguous.
    Open,
    /// The manual says only that one of them is taken.
    Either,
}

/// What the build has said of a grammar.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Mode {
    Proven,
    /// The warning `not-proven`, which also stands for claims that come too late for a decision to heed them.
    InDoubt,
    FirstWins,
}

/// One part of a node, with its groups and repetitions spelled out.
enum Part<'a> {
    Own(Event),
    Child(&'a Tree, &'a Mention, bool),
}

pub fn script(oracle: &Oracle, root: &Tree) -> Vec<Event> {
    let mut events = Vec::new();
    call(oracle, root, &mut events);
    events
}

fn call(oracle: &Oracle, tree: &Tree, events: &mut Vec<Event>) {
    node(oracle, tree, false, events);
    events.extend([Event::Choose(Choice::default()), Event::Return]);
}

fn node(oracle: &Oracle, tree: &Tree, inherits_mark: bool, events: &mut Vec<Event>) {
    let mut parts = Vec::new();
    flatten(oracle, tree, inherits_mark, &mut parts);
    let choices = parts.iter().take_while(|part| matches!(part, Part::Own(Event::Choose(_)))).count();
    if let Some(&Part::Child(child, mention @ Mention { is_corner: true, .. }, claims)) = parts.get(choices) {
        node(oracle, child, mention.is_unit && claims, events);
        let mut whole = Choice { stance: mention.stance, ..Choice::default() };
        for part in parts.drain(..=choices) {
            if let Part::Own(Event::Choose(Choice { options, twins, mark, .. })) = part {
                whole.options.extend(options);
                whole.twins.extend(twins);
                whole.mark = whole.mark.min(mark);
            }
        }
        if whole.stance == Some(Stance::TakesReluctantly) {
            whole.mark = Mark::None;
        }
        events.push(Event::Choose(whole));
    }
    for part in parts {
        match part {
            Part::Own(event) => events.push(event),
            Part::Child(child, mention, claims) => {
                events.push(Event::Call { callee: mention.callee, is_operand: mention.is_operand, claims });
                call(oracle, child, events);
            }
        }
    }
}

fn flatten<'a>(oracle: &'a Oracle, tree: &'a Tree, inherits_mark: bool, parts: &mut Vec<Part<'a>>) {
    let notes = &oracle.notes[tree.production];
    let claims = notes.claims || inherits_mark;
    if let Some(mention) = &notes.mention {
        return parts.push(Part::Child(&tree.children[0], mention, claims));
    }
    let mark = [(notes.is_guarded, Mark::Guard), (notes.is_marked, Mark::Prefer)].into_iter().find(|it| it.0);
    let choose = |option| Choice {
        options: vec![option],
        twins: notes.twins.clone(),
        mark: mark.map_or(Mark::None, |it| it.1),
        stance: None,
    };
    parts.extend(notes.option.map(|option| Part::Own(Event::Choose(choose(option)))));
    let (mut children, role) = (tree.children.iter(), &oracle.roles[tree.production]);
    for symbol in &oracle.productions[tree.production].symbols {
        match (symbol, role) {
            (Symbol::Token(_), _) => parts.push(Part::Own(Event::Token { claims })),
            (Symbol::Rule(_), _) => {
                flatten(oracle, children.next().expect("each rule has one"), inherits_mark, parts)
            }
            (Symbol::Guard(_), Role::Alternative { id, .. }) => parts.push(Part::Own(Event::Guard(*id))),
            _ => {}
        }
    }
    if let Role::Alternative { id, rule, action, .. } = role {
        parts.extend((rule.is_some() || action.is_some()).then_some(Part::Own(Event::Close(*id))));
    }
}

/// How the reading `ours` fares against `theirs`. Both scripts start inside the same call, and run to the end.
pub fn compare(ours: &[Event], theirs: &[Event], mode: Mode) -> Verdict {
    let shared = ours.iter().zip(theirs).take_while(|(one, other)| one == other).count();
    let scripts = [&ours[shared..], &theirs[shared..]];
    let [Some(Event::Choose(one)), Some(Event::Choose(other))] = scripts.map(<[_]>::first) else {
        return Verdict::Either;
    };
    let by_mark = (one.mark.min(other.mark) != Mark::None)
        .then(|| by(one.mark.cmp(&other.mark)).unwrap_or(by_order(one, other)));
    let by_level = by_level(scripts).or(by_level([scripts[1], scripts[0]]).map(Verdict::reversed));
    if by_level.is_some() || mode == Mode::FirstWins {
        return by_mark.or(by_claim(scripts)).or(by_level).unwrap_or(by_order(one, other));
    }
    let are_twins = matches!((&one.options[..], &other.options[..]), (&[ours], &[theirs]) if ours.0 == theirs.0 && one.twins.contains(&theirs.1));
    match (by_mark, side_by_side(scripts, by_mark, mode)) {
        // Two marks that contradict each other.
        (Some(outer), Some(inner)) if outer != inner && !are_twins => Verdict::Either,
        // So do a later claim and a guard.
        (None, Some(late))
            if by_claim(scripts).is_none() && ![late, Verdict::Open].contains(&by_guards(scripts)) =>
        {
            Verdict::Either
        }
        (_, verdict) => verdict.unwrap_or_else(|| by_guards(scripts)),
    }
}

/// Follows two readings that have made different choices for as long as they build the same tree.
fn side_by_side(mut scripts: [&[Event]; 2], by_mark: Option<Verdict>, mode: Mode) -> Option<Verdict> {
    let is_visible = |event: &Event| matches!(event, Event::Guard(_) | Event::Token { .. } | Event::Close(_));
    let mut is_late = false;
    loop {
        if let (None, Some(verdict)) = (by_mark, by_claim(scripts)) {
            return Some(if is_late && mode == Mode::InDoubt { Verdict::Either } else { verdict });
        }
        let gaps = scripts.map(|script| script.iter().position(is_visible).unwrap_or(script.len()));
        let calls = |side: usize| {
            let callee = |(index, event): (usize, &Event)| match *event {
                Event::Call { callee, is_operand, .. } => Some((index, callee, is_operand)),
                _ => None,
            };
            scripts[side][..gaps[side]].iter().enumerate().filter_map(callee)
        };
        let partner = |ours: (usize, usize, bool)| {
            Some([ours, calls(1).find(|it| it.1 == ours.1 || (it.2 && ours.2))?])
        };
        let common = match calls(0).find_map(partner) {
            // Operands of different levels.
            Some([ours, theirs]) if ours.1 != theirs.1 => return by_mark,
            common => common.map(|calls| calls.map(|call| call.0)),
        };
        let lengths = if let Some(starts) = common {
            // A choice inside a call that both make comes first.
            let inside = [0, 1].map(|side| &scripts[side][starts[side] + 1..]);
            let length = length_of_call(inside[0]);
            if inside[1].get(..length) != Some(&inside[0][..length]) {
                let inner = compare(inside[0], inside[1], mode);
                return match inner {
                    Verdict::Open if mode == Mode::InDoubt => by_mark.and(Some(Verdict::Either)),
                    Verdict::Open => by_mark,
                    _ => Some(inner),
                };
            }
            starts.map(|start| start + 1 + length)
        } else {
            match [0, 1].map(|side| scripts[side].get(gaps[side])) {
                [Some(Event::Token { .. }), Some(Event::Token { .. })] => {}
                [Some(one), Some(other)] if one == other => {}
                _ => return by_mark,
            }
            gaps.map(|gap| gap + 1)
        };
        is_late = true;
        scripts = [0, 1].map(|side| &scripts[side][lengths[side]..]);
    }
}

/// Up to and with the return from the call that `script` starts in.
fn length_of_call(script: &[Event]) -> usize {
    let mut depth = 1;
    let ends = |event: &Event| {
        depth += i32::from(matches!(event, Event::Call { .. })) - i32::from(*event == Event::Return);
        depth == 0
    };
    1 + script.iter().position(ends).expect("every call returns")
}

/// Where the first reading goes on with a left-recursive chain, and the second ends it.
fn by_level([going_on, ending]: [&[Event]; 2]) -> Option<Verdict> {
    if !matches!(&ending[0], Event::Choose(choice) if choice.options.is_empty()) {
        return None;
    }
    let before_token =
        going_on.iter().take_while(|event| matches!(event, Event::Choose(_) | Event::Close(_)));
    let mut choices =
        before_token.filter_map(|event| if let Event::Choose(choice) = event { Some(choice) } else { None });
    choices.find_map(|choice| match choice.stance {
        Some(Stance::Takes) => Some(Verdict::Wins),
        Some(Stance::TakesReluctantly) => Some(Verdict::Loses),
        _ => (choice.mark != Mark::None).then_some(Verdict::Wins),
    })
}

fn by_claim(scripts: [&[Event]; 2]) -> Option<Verdict> {
    let [ours, theirs] = scripts.map(|script| {
        let mut open_calls = Vec::new();
        for event in script {
            match *event {
                Event::Call { claims, .. } => open_calls.push(claims),
                Event::Return => _ = open_calls.pop(),
                Event::Guard(_) => return true,
                Event::Token { claims } => return claims || open_calls.contains(&true),
                Event::Choose(_) | Event::Close(_) => {}
            }
        }
        false
    });
    by(theirs.cmp(&ours))
}

/// A reading that passes a guard wins over one that passes no guard of its own.
fn by_guards(scripts: [&[Event]; 2]) -> Verdict {
    let [ours, theirs] = scripts.map(|script| {
        let position =
            |index: usize| script[..index].iter().filter(|it| matches!(it, Event::Token { .. })).count();
        let guard = |(index, event): (usize, &Event)| {
            if let Event::Guard(guard) = event { Some((*guard, position(index))) } else { None }
        };
        Vec::from_iter(script.iter().enumerate().filter_map(guard))
    });
    let has_own =
        |own: &[(usize, usize)], other: &[_]| own.iter().any(|guard| guard.1 == 0 || !other.contains(guard));
    match (has_own(&ours, &theirs), has_own(&theirs, &ours)) {
        (false, false) => Verdict::Open,
        (true, true) => Verdict::Either,
        _ if ours.iter().chain(&theirs).any(|guard| guard.1 == 0) => Verdict::Either,
        (ours, _) => {
            if ours {
                Verdict::Wins
            } else {
                Verdict::Loses
            }
        }
    }
}

fn by_order(one: &Choice, other: &Choice) -> Verdict {
    match (one.options.first(), other.options.first()) {
        (Some(ours), Some(theirs)) if ours.0 != theirs.0 => Verdict::Either,
        (Some(_), Some(_)) => by(one.options.cmp(&other.options)).unwrap_or(Verdict::Either),
        (ours, _) => {
            if ours.is_some() {
                Verdict::Wins
            } else {
                Verdict::Loses
            }
        }
    }
}

fn by(ordering: Ordering) -> Option<Verdict> {
    ordering.is_ne().then(|| if ordering.is_lt() { Verdict::Wins } else { Verdict::Loses })
}

impl Verdict {
    fn reversed(self) -> Self {
        if self == Verdict::Wins { Verdict::Loses } else { Verdict::Wins }
    }
}
