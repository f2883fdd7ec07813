use std::fs;

use parsegen::{Error, ErrorKind};

fn run(text: &str) -> Result<String, Error> {
    let mut out = Vec::new();
    let value = crate::run(text, &mut out).map_err(|mut errors| errors.remove(0))?;
    Ok(format!("{}exit status {}\n", String::from_utf8_lossy(&out), value as u8))
}

fn run_main(body: &str) -> Result<String, Error> {
    run(&format!("int main(void) {{ int x = 1; {body} }}"))
}

/// `scripts/compare-minic` holds the `.out` files against gcc.
#[test]
fn programs_print_what_gcc_makes_them_print() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/minic/programs")).unwrap();
    let paths = folder.map(|file| file.unwrap().path()).filter(|path| path.extension() == Some("c".as_ref()));
    let programs = Vec::from_iter(paths);
    assert!(programs.len() >= 15);
    for path in programs {
        let expected = fs::read_to_string(path.with_extension("out")).unwrap();
        assert_eq!(run(&fs::read_to_string(&path).unwrap()), Ok(expected), "{}", path.display());
    }
}

#[test]
fn mistakes_and_faults_are_located() {
    for (text, place, message) in [
        ("int main() { return 1 }", "}", "missing"),
        ("int main() { T x; }", "x", "expected"),
        ("int main() { { typedef int T; } T y; }", "y", "expected"),
        ("int main() { return 09; }", "09", "not an int"),
        ("int main() { return 2147483648; }", "2147483648", "does not fit"),
        ("int main() { { int x; } return x; }", "x", "not defined"),
        ("int main() { int x, x; }", "x", "twice"),
        ("int main() { break; }", "break;", "loop"),
        ("int main() { int a = 1; a + 1 = 2; }", "a + 1", "changed"),
        ("int main() { int n = 2; int a[n]; }", "n", "constant"),
        ("int main() { int a[1] = {1, 2}; }", "a", "too many"),
        ("int a[2000000000]; int main() {}", "a", "more than"),
        ("int f(int a) { return a; } int main() { f(1, 2); }", "f(1, 2)", "expected 1"),
        ("void f() {} int main() { return f(); }", "f()", "no value"),
        ("int f() {} int main() { return f(); }", "f()", "no value"),
        (r#"int main() { printf("%s", 1); }"#, r#""%s""#, "format"),
        ("int main() { int z = 0; return 1 + 7 % z; }", "7 % z", "division by zero"),
        ("int main() { return 1 << 32; }", "1 << 32", "shift"),
        ("int main() { int u; return 1 + u; }", "u", "before it has a value"),
        ("int f(int v[]) { return v[2]; } int a[2]; int main() { f(a); }", "v[2]", "outside"),
        ("int f() { return 1 + f(); } int main() { f(); }", "f()", "stack overflow"),
        ("", "", "main"),
    ] {
        let error = run(text).unwrap_err();
        assert!(error.message().contains(message), "{text}: {error}");
        assert_eq!(&text[error.span().range()], place, "{text}: {error}");
    }
}

#[test]
fn all_syntax_errors_are_reported() {
    let text = "typedef int T;
        int f(int a) {
            T b = a + ;
            U c = 09;
            return (b * c;
        }
        int main() {
            int x = 1
            V y;
            return f(x);
        }";
    let errors = crate::run(text, &mut Vec::new()).unwrap_err();
    let places = Vec::from_iter(errors.iter().map(|error| (error.line(), &text[error.span().range()])));
    assert_eq!(places, [(3, ";"), (4, "c"), (4, "09"), (5, ";"), (9, "V"), (9, "y")]);
}

#[test]
fn comments_and_includes_end_at_every_kind_of_line_end() {
    let text = "#include <stdio.h>\nint main() {\n// continued \\\nreturn 1;\nreturn 2;\n}";
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(run(&text.replace('\n', line_end)).unwrap(), "exit status 2\n");
    }
}

#[test]
fn no_kind_of_line_end_stands_in_a_literal() {
    for line_end in ["\n", "\r\n", "\r"] {
        for body in [format!("return '{line_end}';"), format!("printf(\"a{line_end}b\");")] {
            assert_eq!(run_main(&body).unwrap_err().kind(), ErrorKind::Lexical);
        }
    }
}

#[test]
fn sizeof_takes_a_unary_expression() {
    assert_eq!(run_main("return sizeof -x + sizeof ++x + x;").unwrap(), "exit status 9\n");
    assert_eq!(run_main("return sizeof (int) - 1;").unwrap(), "exit status 3\n");
}

#[test]
fn long_chains_run() {
    assert_eq!(run_main(&format!("return x{};", " + x".repeat(25_600))).unwrap(), "exit status 1\n");
    assert_eq!(
        run_main(&format!("{} return 7;", "if (!x) return 0; else ".repeat(300))).unwrap(),
        "exit status 7\n"
    );
}

#[test]
fn deep_nesting_runs_or_is_refused() {
    for (opening, closing) in [("(", ")"), ("!", ""), ("x = ", ""), ("x ? x : ", "")] {
        let result = run_main(&format!("return {}x{};", opening.repeat(20_000), closing.repeat(20_000)));
        assert!(matches!(
            result.as_deref().map_err(Error::kind),
            Ok("exit status 1\n") | Err(ErrorKind::Limit)
        ));
    }
    assert_eq!(run_main(&"{".repeat(20_000)).unwrap_err().kind(), ErrorKind::Limit);
}
