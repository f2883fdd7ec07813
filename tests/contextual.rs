//! A contextual token competes only where the parser can take it.

use parsegen::{ErrorKind, Tree};

macro_rules! grammar {
    ($name:ident $(($($option:tt)*))? { $($rules:tt)* }) => {
        #[deny(deprecated)]
        #[parsegen::grammar(tree $(, $($option)*)?)]
        mod $name {
            bnf! { $($rules)* }
        }
    };
}

/// Each input with its tokens, or with the offset of its error.
macro_rules! check {
    ($grammar:ident :: $rule:ident { $($input:literal => $wanted:expr),* $(,)? }) => {$(
        let tree = $grammar::tree::$rule($input);
        assert_eq!($grammar::$rule($input).err().as_ref(), tree.errors().first(), "{}", $input);
        let found = tree.errors().first().map_or_else(|| tokens(&tree), |error| error.span().start.to_string());
        assert_eq!(found, $wanted.to_string(), "{}", $input);
    )*};
}

fn tokens(tree: &Tree) -> String {
    Vec::from_iter(tree.tokens().filter(|token| !token.is_skipped()).map(|token| token.text())).join("|")
}

grammar!(ini {
    skip " ";
    token KEY ::= r"[a-z]+";
    #[contextual] token VALUE ::= r"[^ \n][^\n]*";
    pub file: Vec<(&'input str, &'input str)> ::= line ++ "\n";
    line: (&'input str, &'input str) ::= KEY "=" VALUE;
});

#[test]
fn a_value_is_whatever_follows_the_sign() {
    assert_eq!(ini::file("a = b=c d\ne=f"), Ok(vec![("a", "b=c d"), ("e", "f")]));
    check!(ini::file { "a=b" => "a|=|b", "a b" => 2, "a=\nb=c" => 2 });
    assert_eq!(ini::prefix::file("a=b\nc d"), Ok((vec![("a", "b")], "\nc d")));
}

#[test]
fn recovery_reads_the_text_again_after_each_repair() {
    let tree = ini::tree::file("a=1\nb 2 3\nc=x=y\n=4\nd=5");
    assert_eq!(Vec::from_iter(tree.errors().iter().map(|error| error.line())), [2, 4]);
    assert_eq!(tokens(&tree), "a|=|1|\n|b||2 3|\n|c|=|x=y|\n||=|4|\n|d|=|5");
}

grammar!(pairs(contextual) {
    skip " ";
    token DATE ::= r"[0-9]{4}-[0-9]{2}-[0-9]{2}";
    token FLOAT ::= r"[0-9]+\.[0-9]+";
    token BARE ::= r"[A-Za-z0-9_-]+";
    token TEXT ::= r"'[^']*'";
    pub pair ::= BARE ++ "." "=" (DATE | FLOAT | TEXT | "true");
});

#[test]
fn the_option_makes_every_token_contextual() {
    check!(pairs::pair { "3.14 = 3.14" => "3|.|14|=|3.14", "true = true" => "true|=|true", "a = trueb" => 8 });
}

#[test]
fn an_error_names_the_token_that_stands_there() {
    let error = pairs::pair("a = bad").unwrap_err();
    assert_eq!((error.kind(), error.span().range()), (ErrorKind::Syntax, 4..7));
    assert!(pairs::pair("a = 'open").unwrap_err().is_incomplete());
    assert!(!pairs::pair("a 'open").unwrap_err().is_incomplete());
}

grammar!(script {
    skip " ";
    token ID ::= r"[a-z]+";
    #[contextual] token REGEX ::= r"/[^/]+/[a-z]*";
    #[contextual] token "async";
    pub statement ::= e ";" | "if" "(" e ")" statement | "{" "async" ID "}";
    e ::= ID | REGEX | "(" e ")" | "(" ID ** "," ")" "=>" ID > e "/" e;
});

#[test]
fn lookahead_gets_the_same_tokens_as_the_parser() {
    check!(script::statement { "(a) /x/ g;" => "(|a|)|/|x|/|g|;", "if (a) /x/g;" => "if|(|a|)|/x/g|;" });
}

#[test]
fn other_keywords_stay_reserved() {
    check!(script::statement { "async / a;" => "async|/|a|;", "{ async async }" => "{|async|async|}", "a / if;" => 4 });
}

grammar!(callers {
    skip " ";
    token UNIT ::= r"[x-z]+";
    #[contextual] token NUM ::= r"[0-9]+";
    #[contextual] token CODE ::= r"[0-9][0-9x-z]*";
    pub s ::= "a" n NUM UNIT | "b" n CODE | "(" s ")";
    n ::= "k" "m"?;
});

#[test]
fn the_caller_decides_which_token_follows_a_rule() {
    check!(callers::s { "a k 12z" => "a|k|12|z", "((b k 12z))" => "(|(|b|k|12z|)|)", "a k 12" => 6 });
}

grammar!(template {
    skip r"[ \n]";
    token ID ::= r"[a-z]+";
    #[contextual] token END ::= r"\n";
    #[push(string)] token OPEN ::= '"';
    #[contextual] #[push(string)] token FORMAT ::= "f\"";
    mode string {
        #[contextual] token HOLE ::= r"\{[a-z]+\}";
        token CHARACTER ::= r#"[^"]"#;
        #[pop] token CLOSE ::= '"';
    }
    pub line ::= "say" FORMAT (HOLE | CHARACTER)* CLOSE END | "tag" ID OPEN CHARACTER* CLOSE END;
});

#[test]
fn modes_change_only_for_the_token_that_wins() {
    check!(template::line { "say\nf\"{a}b\"\n" => "say|f\"|{a}|b|\"|\n", "tag f\"{a}\"\n\n" => "tag|f|\"|{|a|}|\"|\n" });
}

grammar!(guarded {
    skip " ";
    token LETTER ::= r"[a-z]";
    #[contextual] token WORD ::= r"[a-z]{2,}";
    pub s ::= (if { next.starts_with('w') } WORD | LETTER)*;
});

#[test]
fn a_token_that_a_guard_refuses_leaves_its_text_to_others() {
    check!(guarded::s { "abwe go" => "a|b|we|g|o" });
}

grammar!(far {
    #[contextual] token A ::= "a";
    #[contextual] token CLOSED ::= r"a+b";
    #[contextual] token REST ::= r"[a-z]+";
    pub s ::= (A | CLOSED)* | ":" REST;
});

#[test]
fn a_token_that_reads_far_in_vain_is_not_read_again_for_each_token() {
    let text = "a".repeat(100_000);
    assert_eq!(far::tree::s(&text).root().tokens().count(), text.len());
}

#[parsegen::grammar(contextual)]
mod conditional {
    bnf! {
        skip " ";
        token KEY ::= r"\b[a-z]+" &(" "* "=");
        token WORD ::= r"[a-z]{1,100}";
        token HASH ::= r"[0-9a-f]{70}";
        token REST ::= r"[^ =][^;]*" &";";

        pub line: (&'input str, &'input str) ::= KEY "=" REST ";" | WORD ":" HASH | HASH "!" WORD;
    }
}

#[test]
fn contextual_tokens_may_have_conditions_and_large_counts() {
    assert_eq!(conditional::line("a = b = c;"), Ok(("a", "b = c")));
    assert!(conditional::line("a = b").unwrap_err().is_incomplete());
    let (hash, word) = ("a".repeat(69) + "0", "a".repeat(70));
    assert_eq!(conditional::line(&format!("{hash}!{word}")), Ok((&*hash, &*word)));
    assert_eq!(conditional::line(&format!("{word}:{word}")), Ok((&*word, &*word)));
    assert_eq!(conditional::line(&format!("a:{word}a")).unwrap_err().span().start, 72);
}
