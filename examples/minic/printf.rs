//! `printf` formats: `%d`, `%i`, `%c` and `%%`, with the flags `-` and `0` and a width.

use std::io::{self, Write};

#[derive(Clone)]
pub struct Format(Vec<Piece>);

#[derive(Clone, Copy)]
enum Piece {
    Byte(u8),
    Conversion { is_character: bool, padding: Padding, width: u8 },
}

#[derive(Clone, Copy)]
enum Padding {
    Before,
    After,
    Zeros,
}

impl Format {
    /// `None` for a conversion that is not supported.
    pub fn parse(format: &[u8]) -> Option<Self> {
        let mut bytes = format.iter().copied().take_while(|&byte| byte != 0).peekable();
        let mut pieces = Vec::new();
        while let Some(byte) = bytes.next() {
            if byte != b'%' || bytes.next_if_eq(&b'%').is_some() {
                pieces.push(Piece::Byte(byte));
                continue;
            }
            let padding = match bytes.next_if(|flag| b"-0".contains(flag)) {
                Some(b'-') => Padding::After,
                Some(_) => Padding::Zeros,
                None => Padding::Before,
            };
            let mut width = 0u8;
            while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
                width = width.checked_mul(10)?.checked_add(digit - b'0')?;
            }
            let is_character = bytes.next_if(|conversion| b"dic".contains(conversion))? == b'c';
            pieces.push(Piece::Conversion { is_character, padding, width });
        }
        Some(Self(pieces))
    }

    pub fn conversions(&self) -> usize {
        self.0.iter().filter(|piece| matches!(piece, Piece::Conversion { .. })).count()
    }

    /// Prints with a value from `next` for each conversion, and gives the number of bytes.
    pub fn print(&self, out: &mut dyn Write, mut next: impl FnMut() -> i32) -> io::Result<usize> {
        let mut text = Vec::new();
        for &piece in &self.0 {
            match piece {
                Piece::Byte(byte) => text.push(byte),
                Piece::Conversion { is_character, padding, width } => {
                    let (value, width) = (next(), usize::from(width));
                    let others = width.saturating_sub(1);
                    match (is_character, padding) {
                        (false, Padding::Before) => write!(text, "{value:width$}")?,
                        (false, Padding::After) => write!(text, "{value:<width$}")?,
                        (false, Padding::Zeros) => write!(text, "{value:0width$}")?,
                        (true, Padding::After) => {
                            text.extend([vec![value as u8], vec![b' '; others]].concat())
                        }
                        (true, _) => text.extend([vec![b' '; others], vec![value as u8]].concat()),
                    }
                }
            }
        }
        out.write_all(&text).map(|()| text.len())
    }
}
