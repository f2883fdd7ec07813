//! The values of number, character and string tokens.

pub fn number(token: &str) -> Result<i64, String> {
    let (digits, radix) = match token.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&token[2..], 16),
        [b'0', ..] => (token, 8),
        _ => (token, 10),
    };
    i64::from_str_radix(digits, radix).map_err(|_| format!("`{token}` is not an int"))
}

pub fn character(token: &str) -> Result<i64, &'static str> {
    match unquote(token)?[..] {
        [byte] => Ok(byte.cast_signed().into()),
        _ => Err("a character constant must hold one byte"),
    }
}

pub fn unquote(token: &str) -> Result<Vec<u8>, &'static str> {
    let (mut bytes, mut rest) = (Vec::new(), &token[1..token.len() - 1]);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (byte, after) = unescape(escape).ok_or("invalid escape sequence")?;
        bytes.extend(plain.bytes().chain([byte]));
        rest = after;
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// The escape that `text` begins with, its backslash gone, and the text after it.
fn unescape(text: &str) -> Option<(u8, &str)> {
    let byte = match text.bytes().next()? {
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        itself @ (b'\\' | b'\'' | b'"' | b'?') => itself,
        b'x' => return code(&text[1..], 16, usize::MAX),
        _ => return code(text, 8, 3),
    };
    Some((byte, &text[1..]))
}

fn code(text: &str, radix: u32, max_digits: usize) -> Option<(u8, &str)> {
    let length = text.chars().take(max_digits).take_while(|digit| digit.is_digit(radix)).count();
    Some((u8::from_str_radix(&text[..length], radix).ok()?, &text[length..]))
}
