//! JSON, to a borrowed value and merely checked.

#[parsegen::grammar]
pub mod build {
    use crate::model::Json;

    bnf! {
        skip r"[ \t\r\n]+";
        token NUMBER ::= r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?";
        token STRING: &'input str ::= r#""([^"\\\x00-\x1F]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*""#
            => { &text[1..text.len() - 1] };

        pub value: Json<'input>
            ::= "null"                        => { Json::Null }
              | "true"                        => { Json::Bool(true) }
              | "false"                       => { Json::Bool(false) }
              | number=NUMBER                 => { Json::Num(number) }
              | string=STRING                 => { Json::Str(string) }
              | "[" items=value ** "," "]"    => { Json::Array(items) }
              | "{" members=member ** "," "}" => { Json::Object(members) };
        member: (&'input str, Json<'input>) ::= STRING ":" value;
    }
}

#[parsegen::grammar]
pub mod check {
    bnf! {
        skip r"[ \t\r\n]+";
        token NUMBER ::= r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?";
        token STRING ::= r#""([^"\\\x00-\x1F]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*""#;

        pub value ::= "null" | "true" | "false" | NUMBER | STRING
                    | "[" value ** "," "]"
                    | "{" member ** "," "}";
        member    ::= STRING ":" value;
    }
}
