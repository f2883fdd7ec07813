//! Lines and indentation, in values, trees, prefixes and recovery.

use parsegen::{ErrorKind, Node, NodeKind};

#[deny(deprecated)]
#[parsegen::grammar(tree)]
mod python {
    bnf! {
        #[newline] token NEWLINE;
        #[indent]  token INDENT;
        #[dedent]  token DEDENT;
        #[open]    token "(";
        #[close]   token ")";
        skip r"[ \t]+" | r"#[^\r\n]*" | "\\" NEWLINE;
        token NAME ::= r"[a-z]+";

        pub file: Vec<&'input str> ::= statement*;
        pub statement: &'input str ::= (simple NEWLINE | "if" expr block ("else" block)?) => { text };
        block  ::= ":" NEWLINE INDENT statement+ DEDENT;
        simple ::= NAME "=" expr | "pass";
        expr   ::= NAME | NAME "(" expr ** "," ")" | "(" expr ")" > expr "+" expr > #[nonassoc] expr "<" expr;
    }
}

#[test]
fn a_block_ends_with_its_last_line() {
    let text = "if a:\n  # first\n  b = (c +\nd) # own\n\n  # next\n\ne = \\\n f";
    assert_eq!(python::file(text).unwrap(), ["if a:\n  # first\n  b = (c +\nd) # own\n", "e = \\\n f"]);
    let tree = python::tree::file(text);
    let statements = tree.root().preorder().filter(|node| node.kind() == NodeKind::Rule("statement"));
    let comments =
        statements.map(|node| (node.text().len(), Vec::from_iter(node.comments_before().map(Node::text))));
    assert_eq!(Vec::from_iter(comments), [(36, vec![]), (18, vec!["# first"]), (8, vec!["# next"])]);
    assert_eq!(
        python::tree::statement("if a:\n pass").to_sexpr(),
        r"(statement if (expr a) (block : \n <INDENT> (statement (simple pass) <NEWLINE>) <DEDENT>))"
    );
}

#[test]
fn a_text_with_no_token_has_no_line() {
    for text in ["", "\u{feff}", "\n\n", "  ", "\t# comment", "\r\n  # comment\r \x0c\n"] {
        assert_eq!(python::file(text), Ok(vec![]), "{text:?}");
    }
}

#[test]
fn errors_name_lines_and_blocks() {
    for (text, message) in [
        (
            "  a = b",
            r#"expected NAME, "if", "pass" or end of input, found an indented line at line 1, column 3"#,
        ),
        ("if a:\n\nb = c", r#"expected an indented line, found "b" at line 3, column 1"#),
        ("if a:\n  if b:\n\n# c\nd = e", "expected an indented line, found end of block at line 5, column 1"),
        ("a = \npass", r#"expected "(" or NAME, found end of line at line 1, column 5"#),
        ("pass a", r#"expected end of line, found "a" at line 1, column 6"#),
        ("if a:\n    pass\n  pass", "this line is indented like no block around it at line 3, column 3"),
        (
            "if a:\n\tpass\n        pass",
            "this line is indented with other tabs and spaces than its block at line 3, column 9",
        ),
    ] {
        let error = python::file(text).unwrap_err();
        assert_eq!((&*error.to_string(), error.is_incomplete()), (message, false));
        assert_eq!(error.kind() == ErrorKind::Lexical, message.starts_with("this"));
        assert_eq!(python::tree::file(text).errors(), [error]);
    }
}

#[test]
fn an_error_that_the_end_causes_is_incomplete() {
    for text in
        ["if a:\n", "if a:", "if a", "if a:\n  if b:\n\n  # c\n", "a = (b\n", "a = b \\\n", "if a:\n  b ="]
    {
        let error = python::file(text).unwrap_err();
        assert!(
            error.is_incomplete() && error.message().ends_with("found end of input"),
            "{text:?}: {error}"
        );
        assert_eq!(python::tree::file(text).errors(), [error]);
    }
}

#[test]
fn a_prefix_leaves_the_next_line_whole() {
    let first = "if a:\n  if b:\n    pass\n";
    for rest in ["", "\n# c\npass\n", "$"] {
        assert_eq!(python::prefix::statement(&format!("{first}{rest}")), Ok((first, rest)));
    }
    assert_eq!(python::prefix::file("pass\n  pass\n"), Ok((vec!["pass\n"], "  pass\n")));
}

#[test]
fn one_mistake_gives_one_error_and_leaves_the_other_lines_alone() {
    for faulty in [
        "a = (b + c\n",
        "a = f(g(b, c\n",
        "a = f(b $ $ $ $\n",
        "a = b + c)\n",
        "a = b\n    c = d\n    if e:\n      pass\n",
        "if a:\n",
        "if a\n    pass\n",
        "if = = = = a:\n    pass\n",
        "if a:\n      pass\n     pass\n     pass\n      pass\n",
        "if a:\n      pass\n   else:\n      pass\n",
        "if a:\n    pass\n    else:\n      pass\n",
    ] {
        let text = format!("if x:\n  {faulty}  if y:\n    z = z\n  z = z\nz = z\n");
        let tree = python::tree::file(&text);
        assert_eq!(tree.errors().len(), 1, "{text}{:?}", tree.errors());
        assert_eq!(String::from_iter(tree.tokens().map(Node::text)), text);
        let last = tree.root().preorder().filter(|node| node.text() == "z = z\n");
        assert_eq!(Vec::from_iter(last.map(|node| node.ancestors().count())), [5, 3, 1], "{text}{tree:?}");
    }
}

#[parsegen::grammar(tree)]
mod settings {
    bnf! {
        #[newline] token NEWLINE;
        #[indent]  token INDENT;
        #[dedent]  token DEDENT;
        skip r" +" | r"#[^\r\n]*";
        #[contextual] token KEY   ::= r"[a-z]+";
        #[contextual] token ITEM  ::= r"[a-z][^\r\n]*";
        #[contextual] token TITLE ::= r"##[^\r\n]*";

        pub file ::= (KEY ":" NEWLINE INDENT (TITLE NEWLINE)? (ITEM NEWLINE)+ DEDENT)*;
    }
}

#[test]
fn the_first_token_of_a_line_is_read_after_its_indent_or_dedents() {
    let tokens = |text| {
        let tree = settings::tree::file(text);
        assert_eq!(settings::file(text).err().as_ref(), tree.errors().first());
        let read = tree.tokens().filter(|token| !token.is_skipped() && !token.text().trim().is_empty());
        (Vec::from_iter(read.map(Node::text)).join("|"), tree.errors().len())
    };
    let text = "a:\n## no\n  ## title\n  b: c\n  ## no\nd:\n  e:";
    assert_eq!(tokens(text), ("a|:|## title|b: c|d|:|e:".into(), 0));
    assert_eq!(tokens("a\n  ## title\n  b: c\nd:\n  e:"), ("a|## title|b: c|d|:|e:".into(), 1));
}

#[parsegen::grammar(state = str)]
mod outline {
    bnf! {
        #[newline] token NEWLINE;
        #[indent]  token INDENT;
        #[dedent]  token DEDENT;
        token TEXT ::= r"\S[^\r\n]*";

        pub item ::= TEXT NEWLINE (INDENT item+ end)?;
        end      ::= if { next == state } DEDENT;
    }
}

#[test]
fn a_guard_sees_no_text_in_an_empty_token() {
    assert_eq!(outline::prefix::item("a b\n c\n  d\ne", &mut String::new()), Ok(((), "e")));
    assert!(outline::prefix::item("a\n b\nc", &mut "c".to_owned()).is_err());
}

#[parsegen::grammar]
mod shell {
    bnf! {
        #[newline] token END;
        #[open]    token "<";
        #[close]   token ">";
        skip " " | END r" *" &"|";
        token WORD ::= r"[a-z]+";

        pub script: Vec<usize> ::= (words=word+ END => { words.len() })*;
        word ::= WORD | "|" | "<" word* ">" | "shift" #[split] ">>";
    }
}

#[test]
fn lines_need_no_indentation() {
    assert_eq!(shell::script("    a b\n\n  c <<d\n\te>>\nf"), Ok(vec![2, 2, 1]));
    assert_eq!(shell::script("a\n  | b\r\n| c\n d"), Ok(vec![5, 1]));
}
