//! MessagePack without its extension types.

use parsegen::Finish;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nil,
    Bool(bool),
    Integer(i128),
    Float(f64),
    String(String),
    Binary(Vec<u8>),
    Array(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

/// How many elements each open array or map has yet to get.
#[derive(Default)]
pub struct Counts(Vec<u64>);

impl Counts {
    fn is_full(&self) -> bool {
        self.0.last() == Some(&0)
    }

    fn count_one(&mut self) {
        self.0.last_mut().into_iter().for_each(|left| *left -= 1);
    }
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn signed(bytes: &[u8]) -> i64 {
    let unused = 64 - 8 * bytes.len();
    (unsigned(bytes) << unused).cast_signed() >> unused
}

/// The length in a head: in the bytes after the first, or else in the low bits of that.
fn length(head: &[u8]) -> u64 {
    match head {
        [first @ 0xa0..=0xbf] => u64::from(first & 0x1f),
        [first] => u64::from(first & 0x0f),
        _ => unsigned(&head[1..]),
    }
}

/// A string or a binary value goes on for as many bytes as its head says.
fn payload(head: &[u8], _rest: &[u8]) -> Finish {
    length(head).try_into().map_or(Finish::Invalid, Finish::Take)
}

fn without_head(token: &[u8]) -> &[u8] {
    match token[0] {
        0xc4 | 0xd9 => &token[2..],
        0xc5 | 0xda => &token[3..],
        0xc6 | 0xdb => &token[5..],
        _ => &token[1..],
    }
}

#[parsegen::grammar(bytes, state = Counts)]
pub mod msgpack {
    use super::{Counts, Value, length, payload, signed, unsigned, without_head};

    bnf! {
        fragment BYTE ::= b'\0'...b'\xff';

        token SMALL: i64    ::= b'\0'...b'\x7f' | b'\xe0'...b'\xff'  => { signed(text) };
        token UNSIGNED: u64 ::= b'\xcc' BYTE | b'\xcd' BYTE{2} | b'\xce' BYTE{4} | b'\xcf' BYTE{8}
                                => { unsigned(&text[1..]) };
        token SIGNED: i64   ::= b'\xd0' BYTE | b'\xd1' BYTE{2} | b'\xd2' BYTE{4} | b'\xd3' BYTE{8}
                                => { signed(&text[1..]) };
        token SINGLE: f32   ::= b'\xca' BYTE{4}  =>? { text[1..].try_into().map(f32::from_be_bytes) };
        token DOUBLE: f64   ::= b'\xcb' BYTE{8}  =>? { text[1..].try_into().map(f64::from_be_bytes) };

        #[finish(payload)]
        token STRING: &'input str  ::= b'\xa0'...b'\xbf' | b'\xd9' BYTE | b'\xda' BYTE{2} | b'\xdb' BYTE{4}
                                       =>? { str::from_utf8(without_head(text)) };
        #[finish(payload)]
        token BINARY: &'input [u8] ::= b'\xc4' BYTE | b'\xc5' BYTE{2} | b'\xc6' BYTE{4}
                                       => { without_head(text) };

        token ARRAY: () ::= b'\x90'...b'\x9f' | b'\xdc' BYTE{2} | b'\xdd' BYTE{4} => { state.0.push(length(text)) };
        token MAP: ()   ::= b'\x80'...b'\x8f' | b'\xde' BYTE{2} | b'\xdf' BYTE{4} => { state.0.push(length(text)) };

        pub value: Value ::= b'\xc0'                  => { Value::Nil }
                           | b'\xc2'                  => { Value::Bool(false) }
                           | b'\xc3'                  => { Value::Bool(true) }
                           | n=(SMALL | SIGNED)       => { Value::Integer(n.into()) }
                           | n=UNSIGNED               => { Value::Integer(n.into()) }
                           | x=SINGLE                 => { Value::Float(x.into()) }
                           | x=DOUBLE                 => { Value::Float(x) }
                           | s=STRING                 => { Value::String(s.to_owned()) }
                           | b=BINARY                 => { Value::Binary(b.to_vec()) }
                           | ARRAY all=counted!(value) => { Value::Array(all) }
                           | MAP all=counted!(entry)   => { Value::Map(all) };
        entry: (Value, Value) ::= value value;

        counted!(x): Vec<x> ::= all=(if { !state.is_full() } one=x => { state.count_one(); one })*
                                (if { state.is_full() } ())
                                => { state.0.pop(); all };
    }
}
