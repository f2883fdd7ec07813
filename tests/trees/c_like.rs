//! A C-like language, and random valid files of it.

use fastrand::Rng;

#[parsegen::grammar(tree)]
pub mod c {
    bnf! {
        skip r"\s+";
        skip r"//[^\n]*";
        token ID ::= r"[a-zA-Z_][a-zA-Z0-9_]*";
        token NUM ::= r"[0-9]+";
        token STRING ::= r#""[^"\n]*""#;

        pub file    ::= (function | declaration)*;
        function    ::= type ID "(" parameter ** "," ")" block;
        parameter   ::= type ID;
        declaration ::= type ID ("[" NUM "]")? ("=" expr)? ";";
        type        ::= "int" | "char" | "void";
        block       ::= "{" statement* "}";
        statement   ::= block
                      | declaration
                      | "if" "(" expr ")" statement #[prefer] ("else" statement)?
                      | "while" "(" expr ")" statement
                      | "for" "(" expr? ";" expr? ";" expr? ")" statement
                      | "return" expr? ";"
                      | "break" ";"
                      | expr ";";
        expr        ::= ID | NUM | STRING | "(" expr ")"
                      > expr "(" expr ** "," ")" | expr "[" expr "]" | expr "++"
                      > ("-" | "!") expr
                      > expr ("*" | "/") expr
                      > expr ("+" | "-") expr
                      > expr ("<" | "==") expr
                      > expr ("&&" | "||") expr
                      > #[right] expr "=" expr;
    }
}

/// One of each token.
pub const VOCABULARY: &str =
    r#"x 1 "s" int char void if else while for return break ( ) [ ] { } , ; = ++ ! * / + - < == && ||"#;

/// What each placeholder may become. The first choice holds the least, and ends the recursion.
const TEMPLATES: &[(&str, &[&str])] = &[
    ("File", &["Item Item Item Item"]),
    ("Item", &["Declaration", "Type Name ( ) Block", "Type Name ( Type Name , Type Name ) Block"]),
    ("Declaration", &["Type Name ;", "Type Name = Expr ;", "Type Name [ 16 ] ;"]),
    ("Block", &["{ Statement }", "{ Statement Statement }", "{ Statement Statement Statement Statement }"]),
    ("Body", &["Statement", "Block", "Block", "Block"]),
    (
        "Statement",
        &[
            "Name = Expr ;",
            "Name [ Expr ] = Expr ;",
            "Name ( \"text\" , Expr ) ;",
            "Declaration",
            "if ( Test ) Body",
            "if ( Test ) Block else Body",
            "while ( Test ) Body",
            "for ( Name = 0 ; Test ; Name ++ ) Body",
            "return Expr ;",
            "break ;",
        ],
    ),
    ("Test", &["Expr < Expr", "Expr == Expr", "! Operand", "Test Logic Test"]),
    ("Expr", &["Operand", "Operand", "Operand Arithmetic Expr"]),
    ("Operand", &["Name", "Name", "42", "42", "- Name", "( Expr )", "Name ( Expr )", "Name [ Expr ]"]),
    ("Arithmetic", &["+", "-", "*", "/"]),
    ("Logic", &["&&", "||"]),
    ("Type", &["int", "char", "void"]),
    ("Name", &["i", "count", "total", "next"]),
];

/// The tokens of a valid file.
pub fn valid_file(random: &mut Rng) -> Vec<&'static str> {
    let (mut tokens, mut pending) = (Vec::new(), vec![("File", 0)]);
    while let Some((word, depth)) = pending.pop() {
        match TEMPLATES.iter().find(|(placeholder, _)| *placeholder == word) {
            Some((_, choices)) => {
                let choice = choices[if depth < 10 { random.usize(..choices.len()) } else { 0 }];
                pending.extend(choice.split(' ').rev().map(|word| (word, depth + 1)));
            }
            None => tokens.push(word),
        }
    }
    tokens
}

#[derive(Clone, Copy, Debug)]
pub enum Mutation {
    Deletion,
    Insertion,
    Replacement,
}

impl Mutation {
    pub const ALL: [Self; 3] = [Self::Deletion, Self::Insertion, Self::Replacement];

    pub fn apply(self, tokens: &mut Vec<&str>, random: &mut Rng) {
        let vocabulary: Vec<&str> = VOCABULARY.split(' ').collect();
        let (index, other) = (random.usize(..tokens.len()), vocabulary[random.usize(..vocabulary.len())]);
        match self {
            Self::Deletion => _ = tokens.remove(index),
            Self::Insertion => tokens.insert(index, other),
            Self::Replacement => tokens[index] = other,
        }
    }
}
