//! Reference rows only: `Value` converts numbers, copies strings and builds maps.

pub fn value(source: &str) -> Result<serde_json::Value, String> {
    serde_json::from_str(source).map_err(|error| error.to_string())
}

pub fn check(source: &str) -> Result<(), String> {
    serde_json::from_str::<serde::de::IgnoredAny>(source).map(drop).map_err(|error| error.to_string())
}
