//! A yardstick only: its tape is the least that it builds. It needs a copy of the text, and converts numbers and strings.

pub fn tape(source: &str) -> Result<(), String> {
    simd_json::to_tape(&mut source.as_bytes().to_vec()).map(drop).map_err(|error| error.to_string())
}
