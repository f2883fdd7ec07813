//! The tokens of the models. An input is a string with one letter for each token, and most letters spell themselves.

/// In a grammar: the token `ID`, which the letters `x` and `y` are.
pub const NAME: u8 = b'I';
/// In an input: an `&` that touches the next. In a grammar: the split literal `&&`.
pub const HALF: u8 = b'h';

pub const DECLARATIONS: &str = "skip \" \"; #[allow(unused_token)] token ID ::= r\"[w-z]+\";\n";

pub fn word(letter: u8) -> String {
    match letter {
        NAME => "ID".into(),
        HALF => "&".into(),
        b'y' => "yy".into(),
        b'k' => "wz".into(),
        b'l' => "<=".into(),
        _ => char::from(letter).into(),
    }
}

/// What an error calls the token.
pub fn name(letter: u8) -> String {
    if letter == NAME { word(letter) } else { format!("\"{}\"", word(letter)) }
}

/// The letters of an input that a token of a grammar matches.
pub fn matched_by(token: u8) -> Vec<u8> {
    match token {
        NAME => vec![b'x', b'y'],
        b'&' => vec![b'&', HALF],
        _ => vec![token],
    }
}

/// The letter for a word of a sentence in a message.
pub fn of_word(text: &str) -> u8 {
    if text == "ID" {
        b'x'
    } else {
        *b"kl".iter().find(|&&letter| word(letter) == text).unwrap_or(&text.as_bytes()[0])
    }
}

/// The inputs that a sentence in a message may stand for, since it does not show which `&` touch.
pub fn spellings(sentence: &str) -> Vec<String> {
    let Some((before, after)) = sentence.split_once("&&") else { return vec![sentence.to_owned()] };
    let rests = spellings(&format!("&{after}"));
    rests.iter().flat_map(|rest| ['&', 'h'].map(|first| format!("{before}{first}{rest}"))).collect()
}

/// Whether a lexer could give these tokens.
pub fn can_be_spelled(input: &str) -> bool {
    input.split(char::from(HALF)).skip(1).all(|rest| rest.is_empty() || rest.starts_with('&'))
        && !input.ends_with('h')
}

/// The text of an input, and where each token and the end stand in it.
pub fn spell(input: &str) -> (String, Vec<usize>) {
    let (mut text, mut offsets) = (String::new(), Vec::new());
    for letter in input.bytes() {
        offsets.push(text.len());
        text += &word(letter);
        if !(b'a'..=HALF).contains(&letter) {
            text.push(' ');
        }
    }
    offsets.push(text.len());
    (text, offsets)
}

/// The letters that a grammar with the option `bytes` spells with other bytes, and how those are shown.
const AS_BYTES: [(&str, u8, &str); 4] =
    [("a", 0, r"\x00"), ("b", 0xff, r"\xff"), ("+", 0x80, r"\x80"), ("z", 0xfe, r"\xfe")];

/// The text of a grammar, for the option `bytes`.
pub fn grammar_in_bytes(text: &str) -> String {
    let text = text.replace("[w-z]", r"[w-y\xfe]").replace("\"wz\"", r#"b"w\xfe""#);
    let text = text.replace("next == ", "next == b").replace("next != ", "next != b");
    AS_BYTES.iter().fold(text, |text, (letter, _, shown)| {
        text.replace(&format!("\"{letter}\""), &format!("b\"{shown}\""))
    })
}

/// An input for such a grammar.
pub fn in_bytes(text: &str) -> Vec<u8> {
    text.bytes()
        .map(|byte| AS_BYTES.iter().find(|it| it.0.as_bytes() == [byte]).map_or(byte, |it| it.1))
        .collect()
}

/// What such a grammar has shown, as the one for text would.
pub fn from_bytes(shown: &str) -> String {
    let shown = shown.strip_prefix("b\"").map_or(shown.to_owned(), |rest| format!("\"{rest}"));
    AS_BYTES.iter().fold(shown, |text, (letter, _, shown)| text.replace(shown, letter))
}
