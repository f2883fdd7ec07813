//! Lines of arithmetic, evaluated as they are read.

use super::class::{Blank, Digit};
use super::cursor::{self, Parsed, Trivia};
use crate::model::{div, int};

type Cursor<'a> = cursor::Cursor<'a, Blanks>;

struct Blanks;

impl Trivia for Blanks {
    #[inline(always)]
    fn skip(cursor: &Cursor, at: usize) -> usize {
        cursor.gap_end::<Blank>(at)
    }
}

pub fn parse(source: &str) -> Result<Vec<i64>, String> {
    Cursor::run(source, |cursor| {
        let mut lines = Vec::new();
        while cursor.peek() != 0 {
            lines.push(sum(cursor)?);
            cursor.expect("\n")?;
        }
        Ok(lines)
    })
}

fn sum(cursor: &mut Cursor) -> Parsed<i64> {
    let mut left = term(cursor)?;
    while let operator @ (b'+' | b'-') = cursor.peek() {
        cursor.bump();
        let right = term(cursor)?;
        left = if operator == b'+' { left.wrapping_add(right) } else { left.wrapping_sub(right) };
    }
    Ok(left)
}

#[inline(always)]
fn term(cursor: &mut Cursor) -> Parsed<i64> {
    let mut left = atom(cursor)?;
    while let operator @ (b'*' | b'/') = cursor.peek() {
        cursor.bump();
        let right = atom(cursor)?;
        left = if operator == b'*' { left.wrapping_mul(right) } else { div(left, right) };
    }
    Ok(left)
}

#[inline(always)]
fn atom(cursor: &mut Cursor) -> Parsed<i64> {
    if cursor.peek().is_ascii_digit() {
        let end = cursor.run_end::<Digit>(cursor.position + 1);
        // SAFETY: the number ends at `end`.
        Ok(int(unsafe { cursor.take(end) }.as_bytes()))
    } else if cursor.eat(b'(') {
        let value = cursor.nested(sum)?;
        cursor.expect(")").map(|()| value)
    } else if cursor.eat(b'-') {
        Ok(cursor.nested(atom_out_of_line)?.wrapping_neg())
    } else {
        Err(cursor.expected("operand"))
    }
}

#[inline(never)]
fn atom_out_of_line(cursor: &mut Cursor) -> Parsed<i64> {
    atom(cursor)
}
