//! Runs the command as a user would.

mod antlr;
mod calls;
mod check;
mod doc;
mod explain;
mod generate;
mod lr;
mod parse;
mod printed;
mod trace;
mod yacc;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, thread};

use expect_test::Expect;

struct Run {
    status: i32,
    out: String,
    errors: String,
}

/// The command with these words as its arguments, in the folder of the grammars.
fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_parsegen"));
    command
        .args(words.split_whitespace())
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/grammars"));
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // The command need not read it.
    thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), errors: text(output.stderr) }
}

fn run(words: &str, input: impl AsRef<[u8]>) -> Run {
    finish(&mut command(words), input)
}

/// Runs the command in a folder that holds only these files.
fn run_with(files: &[(&str, &str)], words: &str, input: &str) -> Run {
    let folder = scratch();
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    }
    finish(command(words).current_dir(folder), input)
}

/// An empty folder for the running test.
fn scratch() -> PathBuf {
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(thread::current().name().unwrap().replace("::", "-"));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

impl Run {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    fn output(self) -> String {
        assert_eq!(self.status, 0, "{}", self.errors);
        self.out
    }

    /// Compares the standard output, followed by the standard error.
    #[track_caller]
    fn shows(self, status: i32, expected: Expect) {
        expected.assert_eq(&(self.out + &self.errors));
        assert_eq!(self.status, status);
    }
}
