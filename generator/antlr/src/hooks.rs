//! Turns each piece of code into a hook, and gathers the methods that the hooks call.

use model::grammar::{Argument, Hook, HookCode, HookId, HookRole, Hooks, Method, MethodId, RuleId};
use model::hashed::HashMap;
use model::lists::CollectVec;
use model::names::{Taken, snake_case};

use super::calls;
use super::syntax::{ForeignCode, Name, Role};

/// The trait's own method, and the words that no method can be named.
const RESERVED: [&str; 4] = ["filter", "self", "super", "crate"];

/// A name as it is written, what it is used as, and the types of its arguments.
type Use = (String, HookRole, Vec<&'static str>);

#[derive(Default)]
pub struct Collector {
    pub hooks: Hooks,
    methods: HashMap<Use, MethodId>,
    names: Taken,
    /// By the code, and its rule unless it means the same in all.
    known: HashMap<(String, HookRole, Option<String>), HookId>,
}

impl Collector {
    /// The hook for `piece`, which stands in `rule`. Only a parser rule has an `id`.
    pub fn hook(&mut self, piece: &ForeignCode, rule: &Name, id: Option<RuleId>) -> HookId {
        let role = match (id, piece.role) {
            (None, Role::Predicate) => HookRole::LexerPredicate,
            (None, _) => HookRole::LexerAction,
            (Some(_), Role::Predicate) => HookRole::ParserPredicate,
            (Some(_), _) => HookRole::ParserAction,
        };
        let mut method = |name: &str, arguments: &[Argument]| self.method(name, role, arguments, piece);
        let calls = Some(&piece.body).filter(|_| piece.role != Role::Arguments);
        let calls = calls.and_then(|body| calls::parse(body, role.is_predicate(), &mut method));
        let text = piece.text.split_whitespace().collect_vec().join(" ");
        let key = (piece.text.clone(), role, calls.is_none().then(|| rule.text.clone()));
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let scope = id.filter(|_| calls.is_none() && piece.body.contains('$'));
        let code = calls.unwrap_or_else(|| {
            let name = format!("{}_{}", snake_case(&rule.text), piece.role.noun());
            HookCode::Call(self.add_method(name, role, Vec::new(), piece), Vec::new())
        });
        let hides_predicates = piece.role == Role::Action;
        let hook =
            self.hooks.all.push(Hook { role, code, text, location: piece.location, hides_predicates, scope });
        self.known.insert(key, hook);
        hook
    }

    fn method(
        &mut self,
        name: &str,
        role: HookRole,
        arguments: &[Argument],
        piece: &ForeignCode,
    ) -> MethodId {
        let key = (name.to_owned(), role, arguments.iter().map(|it| it.parameter().1).collect_vec());
        if let Some(&known) = self.methods.get(&key) {
            return known;
        }
        let parameters = arguments.iter().map(Argument::parameter).zip(1..).map(|((name, kind), number)| {
            (if arguments.len() > 1 { format!("{name}_{number}") } else { name.to_owned() }, kind)
        });
        let method = self.add_method(snake_case(name), role, parameters.collect_vec(), piece);
        self.methods.insert(key, method);
        method
    }

    fn add_method(
        &mut self,
        wanted: String,
        role: HookRole,
        parameters: Vec<(String, &'static str)>,
        piece: &ForeignCode,
    ) -> MethodId {
        let name = self.names.unique(&wanted, &|name| RESERVED.contains(&name));
        self.hooks.methods.push(Method { name, role, parameters, origin: piece.text.clone() })
    }
}
