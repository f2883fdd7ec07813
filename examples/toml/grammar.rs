//! The grammar of TOML 1.1. Its tokens are contextual, so `1979-05-27`, `3.14` and `true` are keys before a `=`.

// With the limit on the parts of a key, this keeps a value shallow enough to print and to drop.
#[parsegen::grammar(contextual, max_depth = 80)]
pub(crate) mod toml {
    use std::borrow::Cow;

    use crate::datetime::Datetime;
    use crate::scalars;
    use crate::value::{Key, Name, Pair, Section, Table, Value};

    bnf! {
        pub document: Table<'input> ::= NEWLINE* pairs=pairs              =>? { Table::new(pairs) }
                                      | mut root=document section=section =>? { root.add(section).map(|()| root) };

        section: Section<'input> ::= "[" key=key "]" end pairs=pairs   => { Section { key, is_element: false, pairs } }
                                   | "[[" key=key "]]" end pairs=pairs => { Section { key, is_element: true, pairs } };

        pairs: Vec<Pair<'input>> ::= (pair end)*;
        end                      ::= NEWLINE+ | EOF;
        pair: Pair<'input>       ::= key "=" value;

        key: Key<'input>   ::= last=name            => { Key { parents: Vec::new(), last } }
                             | key=key "." last=name =>? { key.then(last) };
        name: Name<'input> ::= name=(BARE | BASIC | LITERAL) => { (name, span) };

        value: Value<'input> ::= string=(BASIC | LITERAL | LONG_BASIC | LONG_LITERAL) => { Value::String(string) }
                               | integer=INTEGER   => { Value::Integer(integer) }
                               | float=FLOAT       => { Value::Float(float) }
                               | moment=DATETIME   => { Value::Datetime(moment) }
                               | "true"            => { Value::Boolean(true) }
                               | "false"           => { Value::Boolean(false) }
                               | "[" items=list!(value) "]" => { Value::Array(items) }
                               | "{" pairs=list!(pair) "}"  =>? { Table::new(pairs).map(Value::Table) };

        list!(item): Vec<item> ::= gap #[trailing] (item gap) ** ("," gap);
        gap                    ::= NEWLINE*;

        skip r"[ \t]+" | "#" r"[^\x00-\x08\n-\x1f\x7f]*";
        #[name = "a line break"] token NEWLINE ::= r"\r?\n";

        fragment DIGITS  ::= r"[0-9]+(_[0-9]+)*";
        fragment DECIMAL ::= r"[+-]?(0|[1-9][0-9]*(_[0-9]+)*)";
        #[name = "an integer"]
        token INTEGER: i64 ::= DECIMAL | r"0x[0-9a-fA-F]+(_[0-9a-fA-F]+)*" | r"0o[0-7]+(_[0-7]+)*" | r"0b[01]+(_[01]+)*"
            =>? { scalars::integer(text) };

        fragment EXPONENT ::= r"[eE][+-]?" DIGITS;
        #[name = "a float"]
        token FLOAT: f64 ::= DECIMAL ("." DIGITS EXPONENT? | EXPONENT) | r"[+-]?(inf|nan)" =>? { scalars::float(text) };

        fragment DATE   ::= r"[0-9]{4}-[0-9]{2}-[0-9]{2}";
        fragment TIME   ::= r"[0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?";
        fragment OFFSET ::= r"[Zz]|[+-][0-9]{2}:[0-9]{2}";
        #[name = "a date or a time"]
        token DATETIME: Datetime ::= DATE (r"[Tt ]" TIME OFFSET?)? | TIME =>? { Datetime::new(text) };

        #[name = "a key"]
        token BARE: Cow<'input, str> ::= r"[A-Za-z0-9_-]+" => { Cow::Borrowed(text) };

        fragment ESCAPE       ::= r#"\\(["\\befnrt]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})"#;
        fragment BASIC_PART   ::= r#"[^"\\\x00-\x08\n-\x1f\x7f]"# | ESCAPE;
        fragment LITERAL_PART ::= r"[^'\x00-\x08\n-\x1f\x7f]";
        #[name = "a string"]
        token BASIC: Cow<'input, str> ::= '"' BASIC_PART* '"' =>? { scalars::unescape(scalars::inside(text, 1)) };
        #[name = "a string"]
        token LITERAL: Cow<'input, str> ::= "'" LITERAL_PART* "'" => { Cow::Borrowed(scalars::inside(text, 1)) };
        #[name = "a string"]
        token LONG_BASIC: Cow<'input, str> ::= '"'{3} ('"'{0,2} (BASIC_PART | r"(\\[ \t]*)?" NEWLINE))* '"'{3,5}
            =>? { scalars::unescape(scalars::inside(text, 3)) };
        #[name = "a string"]
        token LONG_LITERAL: Cow<'input, str> ::= "'"{3} ("'"{0,2} (LITERAL_PART | NEWLINE))* "'"{3,5}
            => { Cow::Borrowed(scalars::inside(text, 3)) };
    }
}
