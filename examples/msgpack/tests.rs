use std::io::{self, ErrorKind, Read};

use fastrand::Rng;

use crate::grammar::Value::{self, *};
use crate::grammar::{Counts, msgpack};
use crate::reader::Reader;

/// Gives one chunk for each read. After the last it fails, as if the peer were silent.
struct Chunks<'a>(Vec<&'a [u8]>);

impl Read for Chunks<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.retain(|chunk| !chunk.is_empty());
        self.0.first_mut().ok_or(ErrorKind::WouldBlock)?.read(buffer)
    }
}

/// A value, which is also written to `out` in one of its forms.
fn any_value(random: &mut Rng, depth: u32, out: &mut Vec<u8>) -> Value {
    let length = random.usize(..4);
    let mut head = |short: Option<u8>, long: &[(u8, usize)], random: &mut Rng| {
        let (tag, width) = *random.choice(long).unwrap();
        match short.filter(|_| random.bool()) {
            Some(short) => out.push(short + length as u8),
            None => out.extend([&[tag], &(length as u64).to_be_bytes()[8 - width..]].concat()),
        }
    };
    let (value, bytes) = match random.u8(if depth == 0 { 0..5 } else { 0..10 }) {
        0 => (Nil, vec![0xc0]),
        1 => (Integer(length as i128 - 2), vec![(length as u8).wrapping_sub(2)]),
        2 => (Integer(0x9000), vec![0xcd, 0x90, 0]),
        3 => {
            head(Some(0xa0), &[(0xd9, 1), (0xda, 2), (0xdb, 4)], random);
            (String("\n".repeat(length)), vec![b'\n'; length])
        }
        4 => {
            head(None, &[(0xc4, 1), (0xc5, 2), (0xc6, 4)], random);
            let bytes = Vec::from_iter((0..length).map(|_| random.u8(..)));
            (Binary(bytes.clone()), bytes)
        }
        5..8 => {
            head(Some(0x90), &[(0xdc, 2), (0xdd, 4)], random);
            return Array((0..length).map(|_| any_value(random, depth - 1, out)).collect());
        }
        _ => {
            head(Some(0x80), &[(0xde, 2), (0xdf, 4)], random);
            return Map((0..length)
                .map(|_| (any_value(random, 0, out), any_value(random, depth - 1, out)))
                .collect());
        }
    };
    out.extend(bytes);
    value
}

#[test]
fn each_type_has_its_value() {
    let read = |bytes: &[u8]| msgpack::value(bytes, &mut Counts::default()).unwrap();
    assert_eq!(read(b"\x93\xc2\xc3\xe0"), Array(vec![Bool(false), Bool(true), Integer(-32)]));
    assert_eq!(read(b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff"), Integer(u64::MAX.into()));
    assert_eq!(read(b"\xd1\xfe\xff"), Integer(-257));
    assert_eq!(read(b"\xca\x3f\xc0\0\0"), Float(1.5));
    assert_eq!(read(b"\xcb\xc0\x04\0\0\0\0\0\0"), Float(-2.5));
    assert_eq!(read(b"\x81\xa2\xc3\xa9\x90"), Map(vec![(String("é".into()), Array(vec![]))]));
}

#[test]
fn a_stream_can_be_cut_at_every_offset() {
    for seed in 0..40 {
        let (random, mut stream) = (&mut Rng::with_seed(seed), Vec::new());
        let values = [(); 2].map(|()| (any_value(random, 3, &mut stream), stream.len()));
        for cut in 0..=stream.len() {
            let mut reader = Reader::new(Chunks(vec![&stream[..cut], &stream[cut..]]));
            for (value, _) in &values {
                assert_eq!(reader.read().unwrap().as_ref(), Some(value), "{stream:x?} at {cut}");
            }

            let mut reader = Reader::new(&stream[..cut]);
            for (value, _) in values.iter().filter(|(_, end)| *end <= cut) {
                assert_eq!(reader.read().unwrap().as_ref(), Some(value), "{stream:x?} up to {cut}");
            }
            let is_between = cut == 0 || values.iter().any(|(_, end)| *end == cut);
            let wanted = if is_between { Ok(None) } else { Err(ErrorKind::UnexpectedEof) };
            assert_eq!(reader.read().map_err(|error| error.kind()), wanted, "{stream:x?} up to {cut}");
        }
    }
}

#[test]
fn a_bad_stream_fails_without_waiting() {
    for (stream, message) in [
        (&b"\x01\x92\x91\x01\xc1"[..], r#"unrecognized text b"\xc1" at byte 4"#),
        (b"\x01\x92\xa1\xff", "invalid utf-8 sequence of 1 bytes from index 0 at byte 2"),
        (&[&[1][..], &[0x91; 5000]].concat(), "the input is nested too deeply"),
    ] {
        let mut reader =
            Reader::new(Chunks(stream.chunks(if stream.len() < 9 { 1 } else { 4096 }).collect()));
        assert_eq!(reader.read().unwrap(), Some(Integer(1)));
        let error = reader.read().unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidData && error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn long_values_and_long_streams_are_read() {
    let (entry, count) = (b"\x92\x01\x81\x02\x91\x03", 3000);
    let wanted = Array(vec![Integer(1), Map(vec![(Integer(2), Array(vec![Integer(3)]))])]);
    let entries = entry.repeat(count);
    let stream =
        [b"\xdc", &(count as u16).to_be_bytes()[..], &entries, &entries, b"\xc6\0\x10\0\0", &[7; 1 << 20]]
            .concat();
    let mut reader = Reader::new(&stream[..]);
    assert!(reader.read().unwrap() == Some(Array(vec![wanted.clone(); count])));
    (0..count).for_each(|_| assert_eq!(reader.read().unwrap().as_ref(), Some(&wanted)));
    assert!(reader.read().unwrap() == Some(Binary(vec![7; 1 << 20])));
}
