//! Writes a lexer's table, as the runtime's `format` module lays it out.

use model::grammar::{Encoding, ModeChange, ModeId, Side};
use model::id::{Id, IdVec};
use model::lexicon::{Automata, Keywords, Rules, StateId, Test};
use model::lists::CollectVec;
use parsegen_runtime::__private::lexer::format::*;

use super::contests::Contests;
use super::expression::Expression;
use super::fragments::Fragments;
use super::nfa::{Count, Entry, Fork, Nfa, Node, NodeId};

/// `admitted` tells for each node of the `searched` rules and conditions whether it can go on with each class.
pub fn write(
    rules: &Rules,
    automata: &Automata,
    fragments: &Fragments,
    searched: &Nfa,
    admitted: &IdVec<NodeId, Vec<bool>>,
    contests: Option<&Contests>,
) -> Vec<u8> {
    let Automata { alphabet, dfa, keywords, .. } = automata;
    let encoding = rules.grammar.options.encoding;
    let mut table = Writer(vec![match encoding {
        Encoding::Bytes => READS_BYTES,
        Encoding::Utf8 if starts_with_byte_order_mark(rules, automata) => READS_TEXT,
        Encoding::Utf8 => SKIPS_BYTE_ORDER_MARK,
    }]);

    table.bytes(('\0'..='\x7f').map(|character| alphabet.class(character).0 as u8));
    let mut ranges = alphabet.beyond_ascii().to_vec();
    ranges.dedup_by_key(|(_, class)| *class);
    if encoding == Encoding::Bytes {
        ranges = ('\u{80}'..='\u{ff}').map(|byte| (byte.into(), alphabet.class(byte))).collect_vec();
    }
    table.records(ranges.iter().map(|&(first, class)| [first as usize, class.index()]));
    table.records([[alphabet.class_count]]);

    let mut states = Vec::new();
    for (state, row) in dfa.rows.iter() {
        states.extend_from_slice(&dfa.accepted[state].map_or(NO_RULE, |rule| rule.0 as u16).to_le_bytes());
        for next in row {
            states.push(next.0 as u8);
            states.push((next.0 >> 8) as u8);
        }
    }
    table.section(&states);

    let is_counted = |entry: &&Entry| automata.counted.iter().any(|&(rule, _)| rule == entry.rule);
    let (counted, recursive): (Vec<_>, Vec<_>) = searched.entries.iter().partition(is_counted);
    let recursive_before = |rule| recursive.partition_point(|entry| entry.rule < rule);
    table.records(rules.of_mode.iter().map(|(mode, own)| {
        let start = dfa.starts[mode];
        // Any other empty match would be found again and again.
        let empty_rule = dfa.accepted[start].filter(|&rule| !rules.all[rule].mode_changes.is_empty());
        let empty_rule = empty_rule.map_or(NO_RULE.into(), Id::index);
        [start.index(), own.start.index(), empty_rule, recursive_before(own.start), recursive_before(own.end)]
    }));
    write_rules(&mut table, rules, automata);
    table.section(&bits(&rules.grammar.tokens.values().map(|token| token.is_skipped).collect_vec()));
    let roles = rules.grammar.tokens.values().map(|token| token.line_role.map_or(0, |role| role as u8));
    table.bytes(roles.take(if rules.grammar.has_lines() { usize::MAX } else { 0 }));
    write_keywords(&mut table, keywords, encoding);

    table.records(recursive.iter().map(|entry| [entry.rule.index(), entry.node.index()]));
    table.records(searched.nodes.values().map(|node| match *node {
        Node::Read(_, next) => [READ, next.index(), 0],
        Node::Fork(first, second, Fork::Plain) => [FORK, first.index(), second.index()],
        Node::Fork(first, second, Fork::Nesting) => [NESTING_FORK, first.index(), second.index()],
        Node::Fork(first, second, Fork::Lazy) => [LAZY_FORK, first.index(), second.index()],
        Node::Jump(next) => [JUMP, next.index(), 0],
        Node::Call { callee, next } => [CALL, callee.index(), next.index()],
        Node::Return => [RETURN, 0, 0],
        Node::Check(condition, holds, next) => {
            [if holds { IF } else { UNLESS }, next.index(), condition.index()]
        }
        Node::Enter(Count::Exactly(rounds), next) => [EXACTLY, next.index(), rounds as usize],
        Node::Enter(Count::AtMost(rounds), next) => [AT_MOST, next.index(), rounds as usize],
        Node::Again(next) => [AGAIN, next.index(), 0],
        Node::Leave(count, next) => [LEAVE, next.index(), matches!(count, Count::Exactly(_)).into()],
    }));
    table.bytes(admitted.values().flat_map(|classes| bits(classes)));
    write_conditions(&mut table, rules, automata, fragments, searched);
    table.records(counted.iter().map(|Entry { rule, node, .. }| {
        [rules.mode_of[*rule].index(), rule.index(), node.index(), searched.is_lazy(*node).into()]
    }));
    table.records(dfa.uncounted_starts.values().map(|start| [start.index(), automata.horizon]));
    match contests {
        Some(contests) => write_contests(&mut table, rules, automata, contests),
        None => {
            for _ in 0..4 {
                table.section(&[]);
            }
        }
    }
    table.0
}

fn write_contests(table: &mut Writer, rules: &Rules, automata: &Automata, contests: &Contests) {
    let tokens = &rules.grammar.tokens;
    table.section(&bits(&tokens.values().map(|token| token.is_contextual).collect_vec()));
    table.section(&bits(&tokens.ids().map(|token| contests.sure_skips.contains(token)).collect_vec()));
    let mut lists = Vec::new();
    table.records(contests.prospects.iter().map(|(state, prospects)| {
        let start = lists.len();
        lists.extend(automata.dfa.tied(state).map(|rule| rule.0 as u16));
        let middle = lists.len();
        lists.extend(prospects.iter().map(|token| token.kind()));
        [start, middle, lists.len()]
    }));
    table.bytes(lists.into_iter().flat_map(u16::to_le_bytes));
}

fn write_conditions(
    table: &mut Writer,
    rules: &Rules,
    automata: &Automata,
    fragments: &Fragments,
    searched: &Nfa,
) {
    let conditions = &fragments.expressions.conditions;
    table.records(conditions.iter().map(|(id, condition)| {
        if let Some(hook) = condition.hook {
            let is_predicate = rules.grammar.hooks.all[hook].role.is_predicate();
            return [if is_predicate { PREDICATE } else { ACTION }, hook.index()];
        }
        let node = searched.conditions[id];
        let method = match (condition.side, &condition.body) {
            (Side::Behind, Expression::Read(_)) => CHARACTER_BEHIND,
            (Side::Behind, _) => BYTES_BEHIND,
            (Side::Ahead, Expression::Read(_)) => CHARACTER_AHEAD,
            (Side::Ahead, body) if fragments.is_recursive(body) && searched.is_lazy(node) => SEARCH_AHEAD,
            (Side::Ahead, _) => TEXT_AHEAD,
        };
        [method, node.index()]
    }));
    let tests = automata.dfa.tests.values().filter(|_| !conditions.is_empty()).map(|test| match test {
        None => NO_TEST,
        Some(Test::Class(Side::Behind)) => TESTS_BEHIND,
        Some(Test::Class(Side::Ahead)) => TESTS_AHEAD,
        Some(Test::Holds(condition)) => TESTS_CONDITION + condition.0 as u16,
    });
    table.bytes(tests.flat_map(u16::to_le_bytes));
}

/// Whether the grammar has a token for a byte-order mark, and not just one for almost any character.
fn starts_with_byte_order_mark(rules: &Rules, automata: &Automata) -> bool {
    let Automata { alphabet, dfa, .. } = automata;
    let after = |character| dfa.after(&[dfa.starts[ModeId(0)]], alphabet.class(character));
    // The other two are unassigned, so only a wide range or a negation takes them in.
    let is_singled_out = ['\u{fefe}', '\u{ff00}'].map(after) != ['\u{feff}'; 2].map(after);
    after('\u{feff}') != [StateId::DEAD] && (is_singled_out || rules.grammar.policies.reads_byte_order_mark)
}

fn write_rules(table: &mut Writer, rules: &Rules, automata: &Automata) {
    let mut hiders = automata.keywords.hiders();
    if !automata.keywords.0.is_empty() {
        hiders.extend(automata.recursive.iter().chain(&automata.counted).map(|&(rule, _)| rule));
    }
    let (mut finishers, mut changes) = (0, 0);
    table.records(rules.all.iter().map(|(id, rule)| {
        let flags = [
            (HIDES_KEYWORDS, hiders.contains(&id)),
            (CONTINUES, rule.continues),
            (HIDES_TOKEN, rule.hides_next),
            (KEEPS, rule.keeps.is_some()),
            (FINISHES, rule.finisher.is_some()),
            (CHANGES_MODE, !rule.mode_changes.is_empty()),
        ];
        let flags = flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum();
        let (finisher, first_change) = (finishers, changes);
        finishers += usize::from(rule.finisher.is_some());
        changes += rule.mode_changes.len();
        [rule.token.index(), flags, rule.keeps.unwrap_or(0), finisher, first_change, changes]
    }));
    table.records(rules.all.values().flat_map(|rule| &rule.mode_changes).map(|change| match change {
        ModeChange::Push(mode) => [PUSH, mode.index()],
        ModeChange::Pop => [POP, 0],
        ModeChange::Set(mode) => [SET, mode.index()],
    }));
}

fn write_keywords(table: &mut Writer, keywords: &Keywords, encoding: Encoding) {
    let mut slots = vec![NO_KEYWORD; (2 * keywords.0.len()).next_power_of_two()];
    let (mut records, mut spellings) = (Vec::new(), Vec::new());
    for (keyword, number) in keywords.0.iter().zip(0..) {
        let (bytes, free_bits) = keyword.bytes(encoding);
        let mut slot = keyword_hash(&bytes) % slots.len();
        while slots[slot] != NO_KEYWORD {
            slot = (slot + 1) % slots.len();
        }
        slots[slot] = number;
        records.push([keyword.rule.index(), bytes.len(), spellings.len()]);
        spellings.extend(bytes.into_iter().chain(free_bits));
    }
    table.bytes(slots.into_iter().flat_map(u16::to_le_bytes));
    table.records(records);
    table.section(&spellings);
}

fn bits(members: &[bool]) -> Vec<u8> {
    members.chunks(8).map(|bits| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect_vec()
}

struct Writer(Vec<u8>);

impl Writer {
    fn section(&mut self, bytes: &[u8]) {
        self.0.extend((bytes.len() as u32).to_le_bytes());
        self.0.extend(bytes);
    }

    fn bytes(&mut self, bytes: impl Iterator<Item = u8>) {
        self.section(&bytes.collect_vec());
    }

    fn records<const FIELDS: usize>(&mut self, records: impl IntoIterator<Item = [usize; FIELDS]>) {
        self.bytes(records.into_iter().flatten().flat_map(|field| (field as u32).to_le_bytes()));
    }
}
