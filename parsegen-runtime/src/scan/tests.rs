use alloc::string::String;

use super::*;

const fn bits(bytes: &[u8]) -> u128 {
    match bytes {
        [] => 0,
        [first, last, rest @ ..] => u128::MAX >> (127 - *last + *first) << *first | bits(rest),
        [_] => panic!("ranges come in pairs"),
    }
}

fn check<const ASCII: u128, const REST: bool>() {
    let is_member = |byte: u8| if byte < 128 { ASCII >> byte & 1 == 1 } else { REST };
    let member = (0..128).find(|&byte| is_member(byte)).unwrap();
    for byte in 0..=255 {
        assert_eq!(is_in::<ASCII, REST>(byte), is_member(byte));
        for index in 0..CHUNK {
            let mut chunk = [member; CHUNK];
            chunk[index] = byte;
            let expected = (!is_member(byte)).then_some(index);
            assert_eq!(first_outside::<ASCII, REST>(&chunk), expected, "{chunk:?}");
            assert_eq!(portable::first_outside::<ASCII, REST>(&chunk), expected, "{chunk:?}");
        }
    }

    let mut random = fastrand::Rng::with_seed(1);
    let mut pick = |wanted: bool| {
        let characters = core::iter::repeat_with(|| char::from(random.u8(..140)));
        characters.take(1000).find(|&character| is_member(character as u8) == wanted)
    };
    for (alignment, length) in
        (0..=CHUNK).flat_map(|alignment| (0..50).map(move |length| (alignment, length)))
    {
        for after in [0, 1, CHUNK] {
            let mut text = String::from_iter(core::iter::repeat_n('.', alignment));
            text.extend((0..length).filter_map(|_| pick(true)));
            let end = text.len();
            text.extend((0..after).filter_map(|_| pick(false)));
            let input = Input::new(&text);
            assert_eq!(input.run::<ASCII, REST>(alignment), end);
            assert_eq!(input.short_run::<ASCII, REST>(alignment), end);
            assert_eq!(input.bytewise_run::<ASCII, REST>(alignment), end);
            assert_eq!(input.run_by_chunks::<ASCII, REST>(alignment, first_outside::<ASCII, REST>), end);
            assert_eq!(
                input.run_by_chunks::<ASCII, REST>(alignment, portable::first_outside::<ASCII, REST>),
                end
            );
        }
    }
}

#[test]
fn runs_end_where_the_class_does_at_every_length_and_alignment() {
    check::<{ bits(b"09") }, false>();
    check::<{ bits(b"\t\n\r\r  ") }, false>();
    check::<{ bits(b"09AZ__az") }, false>();
    check::<{ bits(b"AFaz") }, false>();
    check::<{ bits(b"\0\0~\x7f") }, false>();
    check::<{ u128::MAX }, false>();
    check::<{ !bits(b"\0\x1f\"\"\\\\") }, true>();
    check::<{ !bits(b"EEee") }, true>();
    check::<{ bits(b"09AZaz") }, true>();
}

#[test]
fn a_class_of_many_ranges_goes_by_table() {
    const EVEN: u128 = u128::MAX / 3;
    assert!(Class::<EVEN, false>::RANGES.is_none());
    assert_eq!(Input::new("02468024680246802468135").run::<EVEN, false>(0), 20);
}

#[test]
fn words_are_padded_with_zeros() {
    let text = "abcdefghijklmnopqrstuvwxyz";
    for at in 0..text.len() + 2 {
        let input = Input::new(text);
        assert_eq!(input.word(at).to_le_bytes(), core::array::from_fn(|index| input.byte(at + index)));
    }
}

#[test]
fn a_slice_is_that_of_std_or_empty() {
    let text = "aé東😀z";
    for (start, end) in (0..14).flat_map(|start| (0..14).map(move |end| (start, end))) {
        assert_eq!(slice(text, start, end), text.get(start..end).unwrap_or_default());
    }
}
