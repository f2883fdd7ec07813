//! The C-like language, to a boxed AST.

use super::class::{CommentBody, Digit, NameTail, Space};
use super::cursor::{self, Parsed, Trivia};
use crate::model::{Expr, Op, Stmt, UnOp, binary, int, unary};

type Cursor<'a> = cursor::Cursor<'a, SpacesAndComments>;

// Token kinds that are not simply their first byte. A two-byte operator is its first byte | TWO.
const NAME: u8 = b'a';
const INT: u8 = 1;
const IF: u8 = 2;
const ELSE: u8 = 3;
const WHILE: u8 = 4;
const RETURN: u8 = 5;
const TWO: u8 = 0x80;

/// The level and meaning of each kind of binary operator. Other kinds have level 0.
#[rustfmt::skip]
const OPERATORS: [(u8, Op); 256] = {
    let operators = [
        (b'|' | TWO, 1, Op::Or), (b'&' | TWO, 2, Op::And), (b'=' | TWO, 3, Op::Eq), (b'!' | TWO, 3, Op::Ne),
        (b'<', 4, Op::Lt), (b'<' | TWO, 4, Op::Le), (b'>', 4, Op::Gt), (b'>' | TWO, 4, Op::Ge),
        (b'+', 5, Op::Add), (b'-', 5, Op::Sub), (b'*', 6, Op::Mul), (b'/', 6, Op::Div), (b'%', 6, Op::Rem),
    ];
    let (mut table, mut index) = ([(0, Op::Or); 256], 0);
    while index < operators.len() {
        let (kind, level, operator) = operators[index];
        table[kind as usize] = (level, operator);
        index += 1;
    }
    table
};

struct SpacesAndComments;

impl Trivia for SpacesAndComments {
    #[inline(always)]
    fn skip(cursor: &Cursor, at: usize) -> usize {
        let at = cursor.gap_end::<Space>(at);
        if cursor.byte(at) == b'/' { comments_end(cursor, at) } else { at }
    }
}

#[inline(never)]
fn comments_end(cursor: &Cursor, mut at: usize) -> usize {
    while cursor.byte(at) == b'/' && cursor.byte(at + 1) == b'/' {
        at = cursor.run_end::<CommentBody>(at + 2);
        while cursor.byte(at) == 0 && at < cursor.text.len() {
            at = cursor.run_end::<CommentBody>(at + 1);
        }
        at = cursor.gap_end::<Space>(at);
    }
    at
}

/// The kind and end of the next token if it is a name or keyword, or else its first byte and its start.
#[inline(always)]
fn peek_word(cursor: &Cursor) -> (u8, usize) {
    let (first, start) = (cursor.peek(), cursor.position);
    if !(first.is_ascii_alphabetic() || first == b'_') {
        return (if first <= RETURN { 0 } else { first }, start);
    }
    let end = cursor.run_end::<NameTail>(start + 1);
    // SAFETY: a run ends within the text.
    let kind = match unsafe { cursor.text.as_bytes().get_unchecked(start..end) } {
        b"int" => INT,
        b"if" => IF,
        b"else" => ELSE,
        b"while" => WHILE,
        b"return" => RETURN,
        _ => NAME,
    };
    (kind, end)
}

/// The kind and end of the next token if it is an operator.
#[inline(always)]
fn peek_operator(cursor: &Cursor) -> (u8, usize) {
    let start = cursor.position;
    match cursor.peek() {
        first @ (b'=' | b'!' | b'<' | b'>') if cursor.byte(start + 1) == b'=' => (first | TWO, start + 2),
        first @ (b'|' | b'&') if cursor.byte(start + 1) == first => (first | TWO, start + 2),
        first @ (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%') => (first, start + 1),
        _ => (0, start),
    }
}

pub fn parse(source: &str) -> Result<Vec<Stmt<'_>>, String> {
    Cursor::run(source, |cursor| statements_until(cursor, 0))
}

fn statements_until<'a>(cursor: &mut Cursor<'a>, close: u8) -> Parsed<Vec<Stmt<'a>>> {
    let mut statements = Vec::new();
    while cursor.peek() != close {
        statements.push(statement(cursor)?);
    }
    Ok(statements)
}

// `eat(b'=')` also takes the first half of `==`; the other half then fails as an operand.
#[inline(always)]
fn statement<'a>(cursor: &mut Cursor<'a>) -> Parsed<Stmt<'a>> {
    let statement = match peek_word(cursor) {
        (NAME, end) => {
            // SAFETY: the name ends at `end`.
            let name = unsafe { cursor.take(end) };
            if cursor.eat(b'=') {
                Stmt::Assign(name, expr(cursor, 1)?)
            } else {
                Stmt::Call(name, arguments(cursor)?)
            }
        }
        (INT, end) => {
            cursor.advance(end);
            let (NAME, end) = peek_word(cursor) else { return Err(cursor.expected("name")) };
            // SAFETY: the name ends at `end`.
            let name = unsafe { cursor.take(end) };
            Stmt::Decl(name, if cursor.eat(b'=') { Some(expr(cursor, 1)?) } else { None })
        }
        (RETURN, end) => {
            cursor.advance(end);
            Stmt::Return(if cursor.peek() == b';' { None } else { Some(expr(cursor, 1)?) })
        }
        (WHILE, end) => {
            cursor.advance(end);
            return Ok(Stmt::While(parenthesized(cursor)?, block(cursor)?));
        }
        (IF, end) => return branch(cursor, end),
        (b'{', _) => return Ok(Stmt::Block(block(cursor)?)),
        _ => return Err(cursor.expected("statement")),
    };
    cursor.expect(";")?;
    Ok(statement)
}

fn branch<'a>(cursor: &mut Cursor<'a>, keyword_end: usize) -> Parsed<Stmt<'a>> {
    cursor.advance(keyword_end);
    let (condition, then) = (parenthesized(cursor)?, block(cursor)?);
    let mut otherwise = None;
    if cursor.peek() == b'e'
        && let (ELSE, end) = peek_word(cursor)
    {
        cursor.advance(end);
        otherwise = Some(Box::new(match peek_word(cursor) {
            (IF, end) => cursor.nested(|cursor| branch(cursor, end))?,
            _ => Stmt::Block(block(cursor)?),
        }));
    }
    Ok(Stmt::If(condition, then, otherwise))
}

#[inline(always)]
fn block<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Stmt<'a>>> {
    cursor.expect("{")?;
    let statements = cursor.nested(|cursor| statements_until(cursor, b'}'))?;
    cursor.bump();
    Ok(statements)
}

/// Precedence climbing over the operators of level `floor` and tighter.
fn expr<'a>(cursor: &mut Cursor<'a>, floor: u8) -> Parsed<Expr<'a>> {
    let mut left = atom(cursor)?;
    loop {
        let (kind, end) = peek_operator(cursor);
        let (level, operator) = OPERATORS[kind as usize];
        if level < floor {
            return Ok(left);
        }
        cursor.advance(end);
        left = binary(operator, left, expr(cursor, level + 1)?);
    }
}

#[inline(always)]
fn atom<'a>(cursor: &mut Cursor<'a>) -> Parsed<Expr<'a>> {
    match peek_word(cursor) {
        (NAME, end) => {
            // SAFETY: the name ends at `end`.
            let name = unsafe { cursor.take(end) };
            Ok(if cursor.peek() == b'(' {
                Expr::Call(name, cursor.nested(arguments)?)
            } else {
                Expr::Var(name)
            })
        }
        (b'0'..=b'9', start) => {
            let end = cursor.run_end::<Digit>(start + 1);
            // SAFETY: the number ends at `end`.
            Ok(Expr::Num(int(unsafe { cursor.take(end) }.as_bytes())))
        }
        (sign @ (b'-' | b'!'), _) => {
            cursor.bump();
            Ok(unary(if sign == b'-' { UnOp::Neg } else { UnOp::Not }, cursor.nested(atom_out_of_line)?))
        }
        (b'(', _) => cursor.nested(parenthesized),
        _ => Err(cursor.expected("operand")),
    }
}

#[inline(never)]
fn atom_out_of_line<'a>(cursor: &mut Cursor<'a>) -> Parsed<Expr<'a>> {
    atom(cursor)
}

fn arguments<'a>(cursor: &mut Cursor<'a>) -> Parsed<Vec<Expr<'a>>> {
    let mut arguments = Vec::new();
    cursor.expect("(")?;
    if cursor.peek() != b')' {
        loop {
            arguments.push(expr(cursor, 1)?);
            if !cursor.eat(b',') {
                break;
            }
        }
    }
    cursor.expect(")")?;
    Ok(arguments)
}

fn parenthesized<'a>(cursor: &mut Cursor<'a>) -> Parsed<Expr<'a>> {
    cursor.expect("(")?;
    let inner = expr(cursor, 1)?;
    cursor.expect(")")?;
    Ok(inner)
}
