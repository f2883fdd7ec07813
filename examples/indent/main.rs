//! A small language with Python's lines and blocks.
//!
//! `cargo run --example indent -- examples/indent/primes.txt` runs a program.

mod grammar;
mod interpreter;

use std::process::ExitCode;
use std::{env, fs, io};

fn main() -> ExitCode {
    let text = env::args_os().nth(1).map_or_else(|| io::read_to_string(io::stdin()), fs::read_to_string);
    let Ok(text) = text.inspect_err(|error| eprintln!("cannot read the program: {error}")) else {
        return ExitCode::from(2);
    };
    let Err(error) = interpreter::run(&text, &mut io::stdout()) else { return ExitCode::SUCCESS };
    eprintln!("{}", error.render(&text));
    ExitCode::FAILURE
}

#[cfg(test)]
mod tests {
    use parsegen::{Error, ErrorKind};

    fn output(text: &str) -> Result<String, Error> {
        let mut out = Vec::new();
        super::interpreter::run(text, &mut out).map(|()| String::from_utf8(out).unwrap())
    }

    #[test]
    fn indentation_makes_the_blocks() {
        let primes = include_str!("primes.txt");
        let [crlf, cr] = ["\r\n", "\r"].map(|line_end| primes.replace('\n', line_end));
        for text in [primes, &crlf, &cr, &primes.replace("    ", "\t"), primes.trim_end()] {
            assert_eq!(output(text).unwrap(), "1 2\n2 3\n3 5\n4 7\n5 11\n6 13\n7 17\n8 19\n");
        }
        assert_eq!(output("if 0:\n  if 1:\n    print(1)\nelif 0: pass\nelse:\n  print(2)").unwrap(), "2\n");
        assert_eq!(output("x = 1 + \\\n2\nprint(x)").unwrap(), "3\n");
    }

    #[test]
    fn mistakes_are_located() {
        for (text, kind, place) in [
            ("if 1:\nx = 1\n", ErrorKind::Syntax, (2, 1)),
            ("x = 1\n  x = 2\n", ErrorKind::Syntax, (2, 3)),
            ("x = 1 < 2 < 3\n", ErrorKind::Syntax, (1, 11)),
            ("if 1:\n    x = 1\n  x = 2\n", ErrorKind::Lexical, (3, 3)),
            ("x = 1 $ 2\n", ErrorKind::Lexical, (1, 7)),
            ("x = 1\nprint(x + y)\n", ErrorKind::Action, (2, 11)),
            ("def f():\n  return f()\nprint(f())\n", ErrorKind::Action, (2, 10)),
        ] {
            let error = output(text).unwrap_err();
            assert_eq!((error.kind(), (error.line(), error.column())), (kind, place), "{error}");
        }
    }

    #[test]
    fn whatever_depth_parses_can_be_run() {
        let nested = |depth| {
            String::from_iter((0..depth).map(|level| " ".repeat(level) + "if 1:\n"))
                + &" ".repeat(depth)
                + "print(1)"
        };
        let depths = Vec::from_iter(0..2_000);
        assert!(depths.partition_point(|&depth| output(&nested(depth)).is_ok()) > 100);
        assert_eq!(output(&format!("print({})", vec!["1"; 30_000].join("+"))).unwrap(), "30000\n");
    }
}
