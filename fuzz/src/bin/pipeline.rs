//! A byte that picks the options, a grammar, and after each NUL an input for it.
#![no_main]

use parsegen::__private::Slice;
use parsegen::ErrorKind;
use parsegen_core::diagnostic::has_errors;
use parsegen_core::emit::{self, Form};
use parsegen_core::grammar::{Grammar, RuleId};
use parsegen_core::interpret::Interpreter;
use parsegen_core::pipeline;
use parsegen_core::dialect::Loaded;

const OPTIONS: [&str; 6] = ["tree", r#"tree, ambiguity = "first""#, "tree, linear", "tree, nocase", "tree, bytes", "tree, contextual"];

libfuzzer_sys::fuzz_target!(|data: (u8, &str)| {
    let mut parts = data.1.split('\0');
    let text = parts.next().unwrap_or_default();
    let signs = [("grammar G", "G.g4"), ("::=", "G.bnf"), ("->", "G.cfg"), ("=", "G.abnf")];
    let path = signs.into_iter().find(|(sign, _)| text.contains(sign)).map_or("G.bnf", |(_, path)| path);
    let options = OPTIONS[usize::from(data.0) % OPTIONS.len()];
    let Loaded { grammar, sources, mut diagnostics, .. } = fuzz::read(options, path, text.as_bytes());
    let analysis = pipeline::analyze(&grammar, &mut diagnostics);
    fuzz::check_diagnostics(&diagnostics, &sources);
    assert_eq!(analysis.is_none(), has_errors(&diagnostics));
    let Some(analysis) = analysis else { return drop(emit::stubs(&grammar, &sources, &Form::Module)) };

    let code = emit::parser(&grammar, &sources, &analysis, &Form::Module);
    if !has_user_code(&grammar) {
        syn::parse2::<syn::File>(code).expect("the generated code is Rust");
    }
    let Some(interpreter) = Interpreter::new(&grammar, &analysis) else { return };
    for input in parts {
        // A character gives its lowest byte, so that any bytes can occur.
        let bytes = Vec::from_iter(input.chars().map(|character| character as u8));
        let input = if options.contains("bytes") { Slice::from(&bytes[..]) } else { input.into() };
        grammar.public_rules().take(2).for_each(|rule| parse(&interpreter, rule, input));
    }
});

fn has_user_code(grammar: &Grammar) -> bool {
    grammar.rules.values().any(|rule| rule.value_type.is_some())
        || grammar.alternatives.values().any(|it| it.action.is_some() || it.guard.is_some())
        || grammar.tokens.values().any(|token| token.action.is_some() || token.value_type.is_some())
}

fn parse(interpreter: &Interpreter, rule: RuleId, input: Slice) {
    let (tree, result) = (interpreter.tree(rule, input), interpreter.values(rule, input));
    let tokens = tree.tokens().flat_map(|token| input.get(token.span().range()).as_bytes());
    assert!(tokens.eq(input.as_bytes()));
    tree.errors().iter().for_each(|error| fuzz::check_error(error, input));
    if tree.errors().iter().chain(result.as_ref().err()).all(|error| error.kind() != ErrorKind::Limit) {
        assert_eq!(tree.errors().first(), result.as_ref().err());
    }
}
