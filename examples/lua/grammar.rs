//! Lua 5.4, with the rules and their names as section 9 of the reference manual has them.
//!
//! The manual leaves two things to its prose. Precedence is given here by `>`, and `#[greedy]` says that
//! `a = f (g).x = 1` goes on with a call rather than starting a second statement.

#[parsegen::grammar(state = Ast<'input>)]
pub mod lua {
    use crate::ast::{Binop::*, Unop::*, *};
    use crate::strings::{long_bracket, long_string, short_string};

    bnf! {
        skip r"[ \t\r\n\x0B\x0C]+";
        // A short comment is any that does not go on with a long bracket.
        skip r"--([^\[\r\n][^\r\n]*|\[=*([^\[=\r\n][^\r\n]*)?)?";
        #[finish(long_bracket)]
        skip "--" OpeningBracket;

        #[name = "a name"]
        token Name ::= r"[a-zA-Z_][a-zA-Z0-9_]*";
        #[name = "a number"]
        token Numeral ::= Number;
        // `3x` and `1..2` are mistakes in Lua, not two tokens.
        #[allow(unused_token)]
        token MalformedNumeral ::= Number r"[a-zA-Z0-9_.]+";
        #[name = "a string"]
        token ShortString: Bytes<'input>
            ::= '"' (r#"[^"\\\r\n]"# | Escape)* '"' | "'" (r"[^'\\\r\n]" | Escape)* "'"
                =>? { short_string(text, span) };
        #[name = "a long string"]
        #[finish(long_bracket)]
        token LongString: Bytes<'input> ::= OpeningBracket => { long_string(text) };

        fragment Number ::= r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
                          | r"0[xX]([[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)([pP][+-]?[0-9]+)?";
        fragment Escape ::= r"\\(\r\n|\n\r|z[[:space:]]*|(?s:.))";
        fragment OpeningBracket ::= r"\[=*\[";

        pub chunk: BlockId ::= block;

        block: BlockId ::= stats=stat* returned=retstat? => { state.block(Block { stats, returned }) };

        stat: Stat<'input>
            ::= ";"                                    => { Stat::Empty }
              | targets=varlist "=" values=explist     => { Stat::Assign { targets, values } }
              | call=functioncall                      => { Stat::Call(call) }
              | name=label                             => { Stat::Label(name) }
              | "break"                                => { Stat::Break }
              | "goto" name=Name                       => { Stat::Goto(name) }
              | "do" body=block "end"                  => { Stat::Do(body) }
              | "while" test=exp "do" body=block "end" => { Stat::While { test, body } }
              | "repeat" body=block "until" until=exp  => { Stat::Repeat { body, until } }
              | "if" first=branch others=("elseif" branch)* otherwise=("else" block)? "end"
                    => { Stat::If { first, others, otherwise } }
              | "for" name=Name "=" start=exp "," limit=exp step=("," exp)? "do" body=block "end"
                    => { Stat::NumericFor { name, start, limit, step, body } }
              | "for" names=namelist "in" values=explist "do" body=block "end"
                    => { Stat::GenericFor { names, values, body } }
              | "function" name=funcname function=funcbody
                    => { Stat::Function { path: name.0, method: name.1, function } }
              | "local" "function" name=Name function=funcbody
                    => { Stat::LocalFunction { name, function } }
              | "local" locals=attnamelist values=("=" explist)?
                    => { Stat::Local { locals, values: values.unwrap_or_default() } };

        branch: Branch ::= test=exp "then" body=block => { Branch { test, body } };

        attnamelist: Vec<Local<'input>>
            ::= (name=Name attribute=attrib => { Local { name, attribute } }) ++ ",";

        attrib: Option<Name<'input>> ::= ("<" Name ">")?;

        retstat: Vec<ExpId> ::= "return" values=explist? ";"? => { values.unwrap_or_default() };

        label: Name<'input> ::= "::" Name "::";

        funcname: (Vec<Name<'input>>, Option<Name<'input>>) ::= Name ++ "." (":" Name)?;

        varlist: Vec<Var<'input>> ::= var ++ ",";

        var: Var<'input>
            ::= name=Name                       => { Var::Name(name) }
              | table=prefixexp "[" key=exp "]" => { Var::Index { table, key } }
              | table=prefixexp "." name=Name   => { Var::Field { table, name } };

        namelist: Vec<Name<'input>> ::= Name ++ ",";

        explist: Vec<ExpId> ::= exp ++ ",";

        exp: ExpId
            ::= "nil"                   => { state.exp(Exp::Nil) }
              | "false"                 => { state.exp(Exp::Boolean(false)) }
              | "true"                  => { state.exp(Exp::Boolean(true)) }
              | numeral=Numeral         => { state.exp(Exp::Numeral(numeral)) }
              | string=literalstring    => { state.exp(Exp::String(string)) }
              | "..."                   => { state.exp(Exp::Vararg) }
              | function=functiondef    => { state.exp(Exp::Function(function)) }
              | prefixexp
              | fields=tableconstructor => { state.exp(Exp::Table(fields)) }
              > #[right]
                l=exp "^" r=exp         => { state.exp(Exp::Binary(Power, l, r)) }
              > op=unop operand=exp     => { state.exp(Exp::Unary(op, operand)) }
              > l=exp op=mulop r=exp    => { state.exp(Exp::Binary(op, l, r)) }
              > l=exp op=addop r=exp    => { state.exp(Exp::Binary(op, l, r)) }
              > #[right]
                l=exp ".." r=exp        => { state.exp(Exp::Binary(Concatenate, l, r)) }
              > l=exp op=shiftop r=exp  => { state.exp(Exp::Binary(op, l, r)) }
              > l=exp "&" r=exp         => { state.exp(Exp::Binary(BitAnd, l, r)) }
              > l=exp "~" r=exp         => { state.exp(Exp::Binary(BitXor, l, r)) }
              > l=exp "|" r=exp         => { state.exp(Exp::Binary(BitOr, l, r)) }
              > l=exp op=relop r=exp    => { state.exp(Exp::Binary(op, l, r)) }
              > l=exp "and" r=exp       => { state.exp(Exp::Binary(And, l, r)) }
              > l=exp "or" r=exp        => { state.exp(Exp::Binary(Or, l, r)) };

        prefixexp: ExpId
            ::= var=var           => { state.exp(Exp::Var(var)) }
              | call=functioncall => { state.exp(Exp::Call(call)) }
              | "(" inner=exp ")" => { state.exp(Exp::Parenthesized(inner)) };

        functioncall: Call<'input>
            ::= #[greedy] callee=prefixexp arguments=args     => { Call { callee, method: None, arguments } }
              | callee=prefixexp ":" name=Name arguments=args => { Call { callee, method: Some(name), arguments } };

        args: Vec<ExpId>
            ::= "(" values=explist? ")" => { values.unwrap_or_default() }
              | fields=tableconstructor => { vec![state.exp(Exp::Table(fields))] }
              | string=literalstring    => { vec![state.exp(Exp::String(string))] };

        functiondef: Function<'input> ::= "function" funcbody;

        funcbody: Function<'input>
            ::= "(" parameters=parlist? ")" body=block "end"
                    => { Function { parameters: parameters.unwrap_or_default(), body } };

        parlist: Parameters<'input>
            ::= names=namelist ("," dots="...")? => { Parameters { names, is_variadic: dots.is_some() } }
              | "..."                            => { Parameters { names: Vec::new(), is_variadic: true } };

        tableconstructor: Vec<Field<'input>> ::= "{" fields=fieldlist? "}" => { fields.unwrap_or_default() };

        fieldlist: Vec<Field<'input>> ::= #[trailing] field ++ fieldsep;

        field: Field<'input>
            ::= "[" key=exp "]" "=" value=exp => { Field::Keyed { key, value } }
              | name=Name "=" value=exp       => { Field::Named { name, value } }
              | value=exp                     => { Field::Positional(value) };

        fieldsep ::= "," | ";";

        literalstring: Bytes<'input> ::= ShortString | LongString;

        unop: Unop     ::= "-" => { Negate } | "not" => { Not } | "#" => { Length } | "~" => { BitNot };
        mulop: Binop   ::= "*" => { Multiply } | "/" => { Divide } | "//" => { FloorDivide } | "%" => { Modulo };
        addop: Binop   ::= "+" => { Add } | "-" => { Subtract };
        shiftop: Binop ::= "<<" => { ShiftLeft } | ">>" => { ShiftRight };
        relop: Binop   ::= "<" => { Less } | "<=" => { AtMost } | "==" => { Equal }
                         | ">" => { Greater } | ">=" => { AtLeast } | "~=" => { Unequal };
    }
}
