//! Takes URIs apart. The parser is `uri.abnf`, and the typed views of its tree give the parts.
//!
//! ```sh
//! cargo run --example uri -- 'https://ann@example.com:8080/2025/caf%C3%A9?q=1&all#top'
//! ```

use std::env;
use std::process::ExitCode;

use parsegen::{Error, Node, View};

use self::grammar::tree::{Authority, Escape, Uri};

#[parsegen::grammar(file = "examples/uri/uri.abnf", start = "uri", tree)]
mod grammar {}

type Part = (&'static str, String);

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for text in env::args().skip(1) {
        match parts(&text) {
            Ok(parts) => parts.iter().for_each(|(name, value)| println!("{name:<10}{value:?}")),
            Err(error) => {
                eprintln!("{}", error.render(&text));
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

fn parts(text: &str) -> Result<Vec<Part>, Error> {
    let tree = grammar::tree::uri(text);
    if let Some(error) = tree.errors().first() {
        return Err(error.clone());
    }
    let uri = Uri::cast(tree.root()).expect("the root is of the start rule");
    let mut nodes = vec![("scheme", uri.scheme().node())];
    nodes.extend(uri.authority().into_iter().flat_map(parts_of_authority));
    let path = uri.rooted().map(View::node).or(uri.path().map(View::node));
    nodes.extend(path.into_iter().flat_map(segments).map(|segment| ("segment", segment)));
    for parameter in uri.query().into_iter().flat_map(|query| query.parameter()) {
        nodes.push(("key", parameter.key().node()));
        nodes.extend(parameter.value().map(|value| ("value", value.node())));
    }
    nodes.extend(uri.fragment().map(|fragment| ("fragment", fragment.node())));
    Ok(nodes.into_iter().map(|(name, node)| (name, unescaped(node))).collect())
}

fn parts_of_authority(authority: Authority<'_>) -> impl Iterator<Item = (&'static str, Node<'_>)> {
    let host = authority.host();
    let parts = [
        authority.user().map(|user| ("user", user.node())),
        authority.password().map(|password| ("password", password.node())),
        host.ipv4().map(|address| ("IPv4", address.node())),
        host.ipv6().map(|address| ("IPv6", address.node())),
        host.name().map(|name| ("host", name.node())),
        authority.port().map(|port| ("port", port.node())),
    ];
    parts.into_iter().flatten()
}

/// The slashes are a path's only leaves.
fn segments(path: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    path.children().filter(|child| !child.is_token())
}

/// One character may take several escapes, so the text is put together from bytes.
fn unescaped(part: Node<'_>) -> String {
    let mut bytes = Vec::new();
    for child in part.children() {
        match Escape::cast(child) {
            Some(escape) => bytes.extend(u8::from_str_radix(&escape.text()[1..], 16)),
            None => bytes.extend(child.text().bytes()),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::parts;

    fn shown(uri: &str) -> String {
        Vec::from_iter(parts(uri).unwrap().iter().map(|(name, value)| format!("{name} {value}"))).join(", ")
    }

    #[test]
    fn all_parts() {
        assert_eq!(
            shown("https://ann:a:b@example.com:8080/2025/caf%C3%A9?q=1=2&all#top"),
            "scheme https, user ann, password a:b, host example.com, port 8080, segment 2025, segment café, \
             key q, value 1=2, key all, fragment top"
        );
        assert_eq!(shown("mailto:ann@example.com"), "scheme mailto, segment ann@example.com");
    }

    #[test]
    fn an_address_is_a_name_once_anything_is_wrong_with_it() {
        assert_eq!(shown("a://10.0.0.255"), "scheme a, IPv4 10.0.0.255");
        assert_eq!(shown("a://10.0.0.256"), "scheme a, host 10.0.0.256");
        assert_eq!(shown("a://10.0.0.1@[::1]"), "scheme a, user 10.0.0.1, IPv6 ::1");
    }

    #[test]
    fn an_error_is_at_its_character() {
        assert_eq!(parts("http://example.com/50%off").unwrap_err().span().start, 22);
    }
}
