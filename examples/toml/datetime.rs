//! Dates and times, which must exist.

/// It has a date, a time or both, and an offset only with both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datetime {
    pub date: Option<Date>,
    pub time: Option<Time>,
    /// In minutes east of UTC.
    pub offset: Option<i16>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    pub hour: u8,
    pub minute: u8,
    pub second: u8,
    pub nanosecond: u32,
}

impl Datetime {
    /// `text` has the form of the token `DATETIME`.
    pub fn new(text: &str) -> Result<Self, &'static str> {
        let (date, rest) =
            if &text[2..3] == ":" { ("", text) } else { (&text[..10], text.get(11..).unwrap_or("")) };
        let (time, offset) = rest.split_at(rest.find(['Z', 'z', '+', '-']).unwrap_or(rest.len()));
        Ok(Self {
            date: part(date, Date::new, "there is no such date")?,
            time: part(time, Time::new, "there is no such time")?,
            offset: part(offset, minutes, "there is no such offset")?,
        })
    }
}

fn part<T>(
    text: &str,
    read: fn(&str) -> Option<T>,
    complaint: &'static str,
) -> Result<Option<T>, &'static str> {
    (!text.is_empty()).then(|| read(text).ok_or(complaint)).transpose()
}

impl Date {
    fn new(text: &str) -> Option<Self> {
        let (year, month): (u16, _) = (text[..4].parse().ok()?, number(&text[5..], 12)?);
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month {
            2 => 28 + u8::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        Some(Self { year, month, day: number(&text[8..], days)? }).filter(|date| month > 0 && date.day > 0)
    }
}

impl Time {
    fn new(text: &str) -> Option<Self> {
        // A leap second is the sixtieth, and digits past the ninth are cut off.
        let second = text.get(6..).map_or(Some(0), |rest| number(rest, 60))?;
        let digits = text.bytes().skip(9).chain([b'0'; 9]).take(9);
        let nanosecond = digits.fold(0, |sum, digit| 10 * sum + u32::from(digit - b'0'));
        Some(Self { hour: number(text, 23)?, minute: number(&text[3..], 59)?, second, nanosecond })
    }
}

fn minutes(offset: &str) -> Option<i16> {
    let (sign, clock) = offset.split_at(1);
    if clock.is_empty() {
        return Some(0);
    }
    let minutes = 60 * i16::from(number(clock, 23)?) + i16::from(number(&clock[3..], 59)?);
    Some(if sign == "-" { -minutes } else { minutes })
}

/// The two digits at the start of `text`, unless they are more than `most`.
fn number(text: &str, most: u8) -> Option<u8> {
    text[..2].parse().ok().filter(|&number| number <= most)
}
