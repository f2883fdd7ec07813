//! The grammar: text in, a syntax tree out.
//!
//! `(T) - x` is a cast or a subtraction according to what `T` was declared as. So actions note each
//! declaration in [`Context`], and a guard asks it whether the next name is a type.
//!
//! `#[recover]` gives the grammar the function that reports every error. A broken item becomes an empty one.

use parsegen::Span;

use crate::ast::{Ast, Expr, ExprId, Stmt, StmtId};
use crate::scopes::Scopes;

#[derive(Default)]
pub struct Context<'input> {
    pub ast: Ast<'input>,
    is_type: Scopes<'input, bool>,
}

impl<'input> Context<'input> {
    fn expr(&mut self, span: Span, expr: Expr<'input>) -> ExprId {
        self.ast.exprs.push((expr, span));
        ExprId(self.ast.exprs.len() - 1)
    }

    fn stmt(&mut self, span: Span, stmt: Stmt<'input>) -> StmtId {
        self.ast.stmts.push((stmt, span));
        StmtId(self.ast.stmts.len() - 1)
    }
}

#[parsegen::grammar(state = Context<'input>)]
pub mod c {
    use super::Context;
    use crate::ast::{BinaryOp::*, UnaryOp::*, *};
    use crate::literals;

    bnf! {
        skip r"[[:space:]]+";
        skip r"//([^\r\n]|\\(\r\n?|\n))*" | r"/\*(?s:.)*?\*/";
        skip r"#[ \t]*include[^\r\n]*";

        #[name = "a name"]
        token NAME ::= r"[a-zA-Z_][a-zA-Z0-9_]*";
        #[name = "a number"]
        token NUMBER: i64 ::= r"[0-9][a-zA-Z0-9_.]*" =>? { literals::number(text) };
        #[name = "a character"]
        token CHARACTER: i64 ::= r"'([^'\\\r\n]|\\.)+'" =>? { literals::character(text) };
        #[name = "a string"]
        token STRING: Vec<u8> ::= r#""([^"\\\r\n]|\\.)*""# =>? { literals::unquote(text) };

        pub program: Vec<Item<'input>> ::= item*;
        item: Item<'input>
            ::= declaration=declaration => { Item::Declaration(declaration) }
              | returns=type_name name=@NAME parameters=parameters "{" body=block_item* "}" leave
                    => { Item::Function(Function { returns, name, parameters, body }) }
              | #[recover] => { Item::Declaration(state.stmt(span, Stmt::Expr(None))) };

        declaration: StmtId
            ::= base=type_name variables=variable ++ "," ";"     => { state.stmt(span, Stmt::Variables(base, variables)) }
              | "typedef" base=type_name names=alias ++ "," ";"  => { state.stmt(span, Stmt::Typedef(base, names)) }
              | type_name NAME parameters ";" leave              => { state.stmt(span, Stmt::Prototype) };
        type_name: Type<'input>
            ::= "int"  => { Type::Int }
              | "void" => { Type::Void }
              | if { state.is_type.get(next) == Some(true) } name=@NAME => { Type::Named(name) };
        variable: Variable<'input>
            ::= declarator=object initializer=("=" initializer)? => { Variable { declarator, initializer } };
        object: Declarator<'input> ::= it=declarator => { state.is_type.declare(it.name.0, false); it };
        alias: Declarator<'input>  ::= it=declarator => { state.is_type.declare(it.name.0, true); it };
        declarator: Declarator<'input>
            ::= name=@NAME                         => { Declarator { name, shape: Shape::Plain } }
              | name=@NAME "[" length=operand? "]" => { Declarator { name, shape: Shape::Array { length } } };
        initializer: Initializer
            ::= value=operand                               => { Initializer::Value(value) }
              | "{" values=(#[trailing] operand ** ",") "}" => { Initializer::List(values) };

        // Their scope stays open for the function's body.
        parameters: Vec<Parameter<'input>> ::= "(" enter parameter ** "," ")";
        parameter: Parameter<'input>
            ::= base=type_name (name=@NAME)? brackets=("[" operand? "]")? => {
                    name.inspect(|(name, _)| _ = state.is_type.declare(name, false));
                    Parameter { base, name, is_array: brackets.is_some(), span }
                };

        enter ::= () => { state.is_type.enter() };
        leave ::= () => { state.is_type.leave() };

        block_item: StmtId ::= declaration | statement;
        statement: StmtId  ::= simple | kind=structured => { state.stmt(span, kind) };
        simple: StmtId     ::= expr=expr? ";" => { state.stmt(span, Stmt::Expr(expr)) };
        structured: Stmt<'input>
            ::= "{" enter items=block_item* "}" leave => { Stmt::Block(items) }
              | "if" test=condition then=statement otherwise=#[prefer] ("else" statement)?
                    => { Stmt::If { test, then, otherwise } }
              | "while" test=condition body=statement          => { Stmt::While { test, body } }
              | "do" body=statement "while" test=condition ";" => { Stmt::Do { body, test } }
              | "for" "(" enter start=(declaration | simple) test=expr? ";" step=expr? ")" body=statement leave
                    => { Stmt::For { start, test, step, body } }
              | "break" ";"              => { Stmt::Break }
              | "continue" ";"           => { Stmt::Continue }
              | "return" value=expr? ";" => { Stmt::Return(value) };
        condition: ExprId ::= "(" expr ")";

        expr: ExprId ::= l=expr "," r=operand => { state.expr(span, Expr::Comma(l, r)) } | operand;
        postfix: ExprId
            ::= number=(NUMBER | CHARACTER)      => { state.expr(span, Expr::Number(number)) }
              | pieces=STRING+                   => { state.expr(span, Expr::String(pieces.concat())) }
              | name=NAME                        => { state.expr(span, Expr::Variable(name)) }
              | "(" expr ")"
              | function=@NAME "(" arguments=operand ** "," ")"
                    => { state.expr(span, Expr::Call { function, arguments }) }
              | array=postfix "[" index=expr "]" => { state.expr(span, Expr::Index { array, index }) }
              | target=postfix op=step           => { state.expr(span, Expr::Step { op, target, is_postfix: true }) };
        prefixed: ExprId ::= postfix | operation;
        operation: ExprId
            ::= op=step target=prefixed          => { state.expr(span, Expr::Step { op, target, is_postfix: false }) }
              | op=unary value=cast              => { state.expr(span, Expr::Unary(op, value)) }
              | "sizeof" "(" of=type_name ")"    => { state.expr(span, Expr::SizeOfType(of)) }
              | "sizeof" value=postfix           => { state.expr(span, Expr::SizeOf(value)) }
              | "sizeof" value=operation         => { state.expr(span, Expr::SizeOf(value)) };
        cast: ExprId
            ::= "(" to=type_name ")" value=cast  => { state.expr(span, Expr::Cast(to, value)) }
              | prefixed;
        operand: ExprId
            ::= cast
              > l=operand op=product r=operand   => { state.expr(span, Expr::Binary(op, l, r)) }
              > l=operand op=sum r=operand       => { state.expr(span, Expr::Binary(op, l, r)) }
              > l=operand op=shift r=operand     => { state.expr(span, Expr::Binary(op, l, r)) }
              > l=operand op=order r=operand     => { state.expr(span, Expr::Binary(op, l, r)) }
              > l=operand op=equality r=operand  => { state.expr(span, Expr::Binary(op, l, r)) }
              > l=operand "&" r=operand          => { state.expr(span, Expr::Binary(BitAnd, l, r)) }
              > l=operand "^" r=operand          => { state.expr(span, Expr::Binary(BitXor, l, r)) }
              > l=operand "|" r=operand          => { state.expr(span, Expr::Binary(BitOr, l, r)) }
              > l=operand "&&" r=operand         => { state.expr(span, Expr::And(l, r)) }
              > l=operand "||" r=operand         => { state.expr(span, Expr::Or(l, r)) }
              > #[right] test=operand "?" then=expr ":" otherwise=operand
                    => { state.expr(span, Expr::Conditional { test, then, otherwise }) }
              > #[right] target=operand op=assign value=operand
                    => { state.expr(span, Expr::Assign { op, target, value }) };

        step: BinaryOp     ::= "++" => { Add } | "--" => { Subtract };
        unary: UnaryOp     ::= "+" => { Plus } | "-" => { Minus } | "!" => { Not } | "~" => { Complement };
        product: BinaryOp  ::= "*" => { Multiply } | "/" => { Divide } | "%" => { Remainder };
        sum: BinaryOp      ::= "+" => { Add } | "-" => { Subtract };
        shift: BinaryOp    ::= "<<" => { ShiftLeft } | ">>" => { ShiftRight };
        order: BinaryOp    ::= "<" => { Less } | ">" => { Greater } | "<=" => { AtMost } | ">=" => { AtLeast };
        equality: BinaryOp ::= "==" => { Equal } | "!=" => { Unequal };
        assign: Option<BinaryOp>
            ::= "="   => { None }
              | "*="  => { Some(Multiply) }  | "/="  => { Some(Divide) }   | "%=" => { Some(Remainder) }
              | "+="  => { Some(Add) }       | "-="  => { Some(Subtract) }
              | "<<=" => { Some(ShiftLeft) } | ">>=" => { Some(ShiftRight) }
              | "&="  => { Some(BitAnd) }    | "^="  => { Some(BitXor) }   | "|=" => { Some(BitOr) };
    }
}
