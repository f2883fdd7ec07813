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
