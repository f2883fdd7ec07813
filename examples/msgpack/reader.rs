//! Reads one value after another from a stream, as its bytes arrive.

use std::io::{self, ErrorKind, Read};

use crate::grammar::{Counts, Value, msgpack};

/// The least room for a read. It grows with what is waiting, since each read starts the parse of a value again.
const CHUNK: usize = 4096;
/// A head can promise gigabytes.
const MAX_VALUE: usize = 64 << 20;

pub struct Reader<R> {
    source: R,
    buffer: Vec<u8>,
    /// How much of the buffer the values so far have used, and how much of the stream came before it.
    used: usize,
    dropped: usize,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Self { source, buffer: Vec::new(), used: 0, dropped: 0 }
    }

    /// The next value, unless the stream ends before it.
    pub fn read(&mut self) -> io::Result<Option<Value>> {
        loop {
            let error = match msgpack::prefix::value(&self.buffer[self.used..], &mut Counts::default()) {
                Ok((value, rest)) => {
                    self.used = self.buffer.len() - rest.len();
                    return Ok(Some(value));
                }
                Err(error) => error,
            };
            let message =
                format!("{} at byte {}", error.message(), self.dropped + self.used + error.span().start);
            if !error.is_incomplete() {
                return Err(io::Error::new(ErrorKind::InvalidData, message));
            }
            if self.fill()? == 0 {
                return if self.buffer.is_empty() {
                    Ok(None)
                } else {
                    Err(io::Error::new(ErrorKind::UnexpectedEof, message))
                };
            }
        }
    }

    /// Drops what is used, reads once, and tells how many bytes came.
    fn fill(&mut self) -> io::Result<usize> {
        self.buffer.drain(..self.used);
        self.dropped += std::mem::take(&mut self.used);
        let waiting = self.buffer.len();
        if waiting >= MAX_VALUE {
            return Err(io::Error::new(
                ErrorKind::InvalidData,
                format!("a value is longer than {MAX_VALUE} bytes"),
            ));
        }
        self.buffer.resize(waiting + waiting.max(CHUNK).min(MAX_VALUE - waiting), 0);
        let count = loop {
            match self.source.read(&mut self.buffer[waiting..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                count => break count,
            }
        };
        self.buffer.truncate(waiting + count.as_ref().unwrap_or(&0));
        count
    }
}
