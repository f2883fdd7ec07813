//! Finds the bytes of a file that a place in its text stands for.
//!
//! A reader gets the text with `\n` for each line end, and U+FFFD for what is not UTF-8.

/// Each offset in the text from which it is in step with the file again, and that offset in the file.
pub struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    /// Both count from after a byte-order mark.
    pub fn new(file: &[u8]) -> Self {
        let (mut marks, mut in_text, mut in_file) = (vec![(0, 0)], 0, 0);
        for chunk in file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file).utf8_chunks() {
            let lines = chunk.valid().split_inclusive("\r\n");
            let lines = lines.map(|line| (line.len() - usize::from(line.ends_with("\r\n")), line.len()));
            let invalid = (char::REPLACEMENT_CHARACTER.len_utf8(), chunk.invalid().len());
            for (text_length, file_length) in lines.chain((invalid.1 > 0).then_some(invalid)) {
                (in_text, in_file) = (in_text + text_length, in_file + file_length);
                marks.push((in_text, in_file));
            }
        }
        Self(marks)
    }

    pub fn in_file(&self, offset: usize) -> usize {
        let (in_text, in_file) = self.0[self.0.partition_point(|&(in_text, _)| in_text <= offset) - 1];
        in_file + (offset - in_text)
    }
}
