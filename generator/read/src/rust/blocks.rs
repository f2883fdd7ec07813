//! Finds which of the parser's variables a block uses, by Rust's rules of scope, and where it returns.

use model::lists::CollectVec;
use model::rust::{Block, Uses};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self as walk, VisitMut};
use syn::{Expr, ExprLit, Item, Lit, Token};

use super::{Written, guarded_pattern, leaves, stack};

/// A block that `syn` refuses is no error here, since rustc words that mistake better.
pub fn block((mut tokens, location): Written, is_fallible: bool) -> Block {
    let mut scope = Scope { wraps_returns: is_fallible, ..Scope::default() };
    let has = |text: &str| leaves(&tokens).any(|leaf| leaf.to_string() == text);
    let exits_early = if stack::is_shallow(&tokens)
        && let Ok(mut block) = syn::parse2(tokens.clone())
    {
        scope.visit_block_mut(&mut block);
        let exits_early = is_fallible && (scope.wrapped > 0 || has("?"));
        if scope.wrapped > 0 {
            tokens = block.into_token_stream();
        }
        exits_early
    } else {
        scope.visit_token_stream_mut(&mut tokens.clone());
        // A `return` that is not wrapped needs the plain form.
        is_fallible && has("?") && !has("return")
    };
    Block { tokens, location, uses: scope.uses, exits_early }
}

#[derive(Default)]
struct Scope {
    uses: Uses,
    /// The names that the block has bound itself.
    shadowed: Uses,
    /// Whether a `return` here would leave a fallible action.
    wraps_returns: bool,
    wrapped: usize,
}

fn flag<'a>(uses: &'a mut Uses, name: &str) -> Option<&'a mut bool> {
    match name {
        "state" => Some(&mut uses.state),
        "next" => Some(&mut uses.next),
        "span" => Some(&mut uses.span),
        "text" => Some(&mut uses.text),
        _ => None,
    }
}

impl Scope {
    fn read(&mut self, name: &str) {
        if let (Some(is_used), Some(false)) = (flag(&mut self.uses, name), flag(&mut self.shadowed, name)) {
            *is_used = true;
        }
    }

    fn bind(&mut self, name: &Ident) {
        if let Some(is_shadowed) = flag(&mut self.shadowed, &name.unraw().to_string()) {
            *is_shadowed = true;
        }
    }

    /// What `visit` binds ends with it.
    fn nested(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = (self.shadowed, self.wraps_returns);
        visit(self);
        (self.shadowed, self.wraps_returns) = outer;
    }

    /// Reads the names in `{name}` and `{:>name$}`.
    fn format_string(&mut self, text: &str) {
        for placeholder in text.replace("{{", "").split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
            let (name, format) = placeholder.0.split_once(':').unwrap_or((placeholder.0, ""));
            self.read(name.trim_end());
            for before_dollar in format.rsplit('$').skip(1) {
                let word = before_dollar.rsplit(|next| !unicode_ident::is_xid_continue(next)).next();
                self.read(word.unwrap_or_default().trim_start_matches('0'));
            }
        }
    }

    /// Any string among them may be a format string, and any `name = value` after that a named argument.
    fn macro_arguments(&mut self, arguments: &mut Punctuated<Expr, Token![,]>) {
        let (mut formats, mut names) = (Vec::new(), Vec::new());
        for mut argument in arguments {
            while let Expr::Group(group) = argument {
                argument = &mut group.expr;
            }
            match argument {
                Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => formats.push(text.value()),
                Expr::Assign(named) if !formats.is_empty() && variable(&named.left).is_some() => {
                    names.extend(variable(&named.left).cloned());
                    self.visit_expr_mut(&mut named.right);
                }
                other => self.visit_expr_mut(other),
            }
        }
        self.nested(|scope| {
            for name in names.iter() {
                scope.bind(name);
            }
            for text in formats.iter() {
                scope.format_string(text);
            }
        });
    }
}

fn variable(expression: &Expr) -> Option<&Ident> {
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = expression else { return None };
    path.get_ident()
}

impl VisitMut for Scope {
    fn visit_expr_mut(&mut self, expression: &mut Expr) {
        if let Some(name) = variable(expression) {
            self.read(&name.unraw().to_string());
        }
        match expression {
            Expr::Let(binding) => {
                self.visit_expr_mut(&mut binding.expr);
                self.visit_pat_mut(&mut binding.pat);
            }
            Expr::If(choice) => {
                self.nested(|scope| {
                    scope.visit_expr_mut(&mut choice.cond);
                    scope.visit_block_mut(&mut choice.then_branch);
                });
                for (_, branch) in choice.else_branch.iter_mut() {
                    self.visit_expr_mut(branch);
                }
            }
            Expr::ForLoop(each) => self.nested(|scope| {
                scope.visit_expr_mut(&mut each.expr);
                scope.visit_pat_mut(&mut each.pat);
                scope.visit_block_mut(&mut each.body);
            }),
            Expr::While(_) => self.nested(|scope| walk::visit_expr_mut(scope, expression)),
            Expr::Closure(_) | Expr::Async(_) => self.nested(|scope| {
                scope.wraps_returns = false;
                walk::visit_expr_mut(scope, expression);
            }),
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) if self.wraps_returns => {
                self.visit_expr_mut(value);
                **value = Expr::Verbatim(quote!(__rt::Result::Ok(__exit.with(#value).settle())));
                self.wrapped += 1;
            }
            _ => walk::visit_expr_mut(self, expression),
        }
    }

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        self.nested(|scope| walk::visit_block_mut(scope, block));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.nested(|scope| walk::visit_arm_mut(scope, arm));
    }

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        for value in local.init.iter_mut() {
            self.visit_local_init_mut(value);
        }
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_pat_ident_mut(&mut self, pattern: &mut syn::PatIdent) {
        self.bind(&pattern.ident);
        walk::visit_pat_ident_mut(self, pattern);
    }

    /// Of all items, only a macro sees the variables around it.
    fn visit_item_mut(&mut self, item: &mut Item) {
        if let Item::Macro(definition) = item {
            self.visit_token_stream_mut(&mut definition.mac.tokens);
        }
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let of_matches = |input: ParseStream| {
            let (value, _) = (input.parse()?, input.parse::<Token![,]>()?);
            Ok((value, guarded_pattern(input)?, input.parse::<Option<Token![,]>>()?))
        };
        let of_repeat =
            |input: ParseStream| Ok((input.parse()?, input.parse::<Token![;]>()?, input.parse()?));
        let wrapped_before = self.wrapped;
        let tokens = if call.path.segments.last().is_some_and(|name| name.ident == "matches")
            && let Ok((mut value, (mut pattern, mut guard), _)) = call.parse_body_with(of_matches)
        {
            self.nested(|scope| {
                scope.visit_expr_mut(&mut value);
                scope.visit_pat_mut(&mut pattern);
                for guard in guard.iter_mut() {
                    scope.visit_expr_mut(guard);
                }
            });
            let guard = guard.iter();
            quote!(#value, #pattern #(if #guard)*)
        } else if let Ok(mut arguments) = call.parse_body_with(Punctuated::parse_terminated) {
            self.macro_arguments(&mut arguments);
            arguments.into_token_stream()
        } else if let Ok((mut element, _, mut count)) = call.parse_body_with(of_repeat) {
            self.visit_expr_mut(&mut element);
            self.visit_expr_mut(&mut count);
            quote!(#element; #count)
        } else {
            return self.visit_token_stream_mut(&mut call.tokens);
        };
        if self.wrapped > wrapped_before {
            call.tokens = tokens;
        }
    }

    /// Where the syntax is unknown, each word may be a variable unless it follows `.` or stands beside `::`.
    fn visit_token_stream_mut(&mut self, tokens: &mut TokenStream) {
        let mut work = vec![tokens.clone()];
        while let Some(stream) = work.pop() {
            let trees = stream.into_iter().collect_vec();
            let mark = |index: Option<usize>| match index.and_then(|index| trees.get(index)) {
                Some(TokenTree::Punct(punct)) => punct.as_char(),
                _ => ' ',
            };
            for (index, tree) in trees.iter().enumerate() {
                match (tree, [-2, -1, 1, 2].map(|offset| mark(index.checked_add_signed(offset)))) {
                    (TokenTree::Group(group), _) => work.push(group.stream()),
                    (TokenTree::Literal(text), _) => self.format_string(&text.to_string()),
                    (_, [':', ':', ..] | [.., ':', ':']) => {}
                    (_, [before, '.', ..]) if before != '.' => {}
                    (other, _) => self.read(other.to_string().trim_start_matches("r#")),
                }
            }
        }
    }
}
