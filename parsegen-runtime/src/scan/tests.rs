use alloc::vec::Vec;

use super::*;

const fn bits(bytes: &[u8]) -> u128 {
    match bytes {
        [] => 0,
        [first, last, rest @ ..] => u128::MAX >> (127 - *last + *first) << *first | bits(rest),
        [_] => panic!("ranges come in pairs"),
    }
}

fn check<const LOW: u128, const HIGH: u128>() {
    let is_member = |byte: u8| (if byte < 128 { LOW } else { HIGH }) >> (byte % 128) & 1 == 1;
    let member = (0..=255).find(|&byte| is_member(byte)).unwrap();
    for byte in 0..=255 {
        assert_eq!(is_in::<LOW, HIGH>(byte), is_member(byte));
        for index in 0..CHUNK {
            let mut chunk = [member; CHUNK];
            chunk[index] = byte;
            let expected = (!is_member(byte)).then_some(index);
            assert_eq!(first_outside(&ranges::<LOW, HIGH>(), &chunk), expected, "{chunk:?}");
            assert_eq!(portable::first_outside(&ranges::<LOW, HIGH>(), &chunk), expected, "{chunk:?}");
        }
    }

    let mut random = fastrand::Rng::with_seed(1);
    let mut pick = |wanted: bool| {
        core::iter::repeat_with(|| random.u8(..)).take(1000).find(|&byte| is_member(byte) == wanted)
    };
    for (alignment, length) in
        (0..=CHUNK).flat_map(|alignment| (0..50).map(move |length| (alignment, length)))
    {
        for after in [0, 1, CHUNK] {
            let mut text = Vec::from_iter(core::iter::repeat_n(b'.', alignment));
            text.extend((0..length).filter_map(|_| pick(true)));
            let end = text.len();
            text.extend((0..after).filter_map(|_| pick(false)));
            let input = Input::new(text[..].into());
            assert_eq!(input.run::<LOW, HIGH>(alignment), end);
            assert_eq!(input.short_run::<LOW, HIGH>(alignment), end);
            assert_eq!(input.bytewise_run::<LOW, HIGH>(alignment), end);
            assert_eq!(Head::<LOW, HIGH>::new(input, 0).run(input, alignment), end);
            assert_eq!(portable::Head::<LOW, HIGH>::new(input, 0).run(input, alignment), end);
            assert_eq!(Windows::new().run::<0, LOW, HIGH>(&input, alignment), end);
            assert_eq!(
                input.run_by_chunks::<LOW, HIGH>(alignment, |chunk| first_outside(
                    &ranges::<LOW, HIGH>(),
                    chunk
                )),
                end
            );
            assert_eq!(
                input.run_by_chunks::<LOW, HIGH>(alignment, |chunk| portable::first_outside(
                    &ranges::<LOW, HIGH>(),
                    chunk
                )),
                end
            );
        }
    }

    // A window is asked forwards and backwards, across its ends and past that of the text.
    let lengths = [0, 1, 2, 7, 55, 56, 57, 63, 64, 65, 130, 2100, 0, 0, 3, 4500, 31, 9];
    let mut text = Vec::new();
    for length in lengths {
        text.extend((0..=length).filter_map(|index| pick(index < length)));
    }
    let (input, mut windows) = (Input::new(text[..text.len() - 1].into()), Windows::new());
    for at in (0..=text.len()).chain((0..text.len()).rev().step_by(97)) {
        let end = portable::Windows::new().run::<1, LOW, HIGH>(&input, at);
        assert_eq!(windows.run::<1, LOW, HIGH>(&input, at), end);
    }
}

#[test]
fn runs_end_where_the_class_does_at_every_length_and_alignment() {
    check::<{ bits(b"09") }, 0>();
    check::<{ bits(b"\t\n\r\r  ") }, 0>();
    check::<{ bits(b"09AZ__az") }, 0>();
    check::<{ bits(b"AFaz") }, 0>();
    check::<{ bits(b"\0\0~\x7f") }, 0>();
    check::<{ u128::MAX }, 0>();
    check::<{ !bits(b"\0\x1f\"\"\\\\") }, { !0 }>();
    check::<{ !bits(b"EEee") }, { !0 }>();
    check::<{ bits(b"09AZaz") }, { !0 }>();
    check::<0, { bits(b"\0\x3f") }>();
    check::<{ bits(b"09\x7f\x7f") }, { bits(b"\0\0AZaz") }>();
    check::<{ !0 }, { bits(b"\0\x7e") }>();
    check::<{ !1 }, { !bits(b"\x40\x40\x5b\x5b") }>();
}

#[test]
fn a_class_of_many_ranges_goes_by_table() {
    const EVEN: u128 = u128::MAX / 3;
    assert!(Class::<EVEN, 0>::RANGES.is_none());
    assert_eq!(Input::new("02468024680246802468135".into()).run::<EVEN, 0>(0), 20);
}

#[test]
fn words_are_padded_with_zeros() {
    let text = "abcdefghijklmnopqrstuvwxyz";
    for at in 0..text.len() + 2 {
        let input = Input::new(text.into());
        assert_eq!(input.word(at).to_le_bytes(), core::array::from_fn(|index| input.byte(at + index)));
    }
}

fn ranges<const LOW: u128, const HIGH: u128>() -> Ranges {
    Class::<LOW, HIGH>::RANGES.unwrap()
}
