"""Throw-away crates, built to measure what a parser costs at compile time."""
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
PARSEGEN = f"parsegen = {{ path = '{BENCHES.parent}' }}\n"


class Probe:
    """A crate with one program, in a folder of its own."""

    def __init__(self, folder, dependencies):
        self.folder = folder
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "src").mkdir(parents=True)
        # Cargo compiles a dependency incrementally, which takes longer, only if it is given by its path.
        self.write("Cargo.toml", '[package]\nname = "probe"\nedition = "2024"\n[workspace]\n'
                   '[profile.dev.package."*"]\nincremental = false\n'
                   f"[profile.release]\nstrip = true\n[dependencies]\n{dependencies}")

    def write(self, path, text):
        (self.folder / path).write_text(text, encoding="utf-8")

    def write_main(self, items, call):
        """A program that parses its standard input, `source`, by `call`."""
        self.write("src/main.rs", f"""#![allow(unused)]
{items}
fn main() {{
    let source = std::io::read_to_string(std::io::stdin()).unwrap();
    assert!(std::hint::black_box({call}).is_ok());
}}
""")

    def cargo(self, *arguments, **variables):
        environment = {**os.environ, "CARGO_TARGET_DIR": "target", **variables}
        done = subprocess.run(["cargo", *arguments], cwd=self.folder, env=environment, capture_output=True,
                              encoding="utf-8")
        if done.returncode:
            sys.exit(done.stderr)
        return done

    def build_seconds(self):
        start = time.perf_counter()
        self.cargo("build", "--offline")
        return time.perf_counter() - start

    def release_bytes(self, sentence):
        """The size of the stripped program, once it has shown that it parses `sentence`."""
        self.cargo("build", "--offline", "--release")
        program = self.folder / "target/release/probe"
        subprocess.run([program], input=sentence.encode(), check=True)
        return program.stat().st_size


def empty_program_bytes(scratch):
    probe = Probe(scratch / "empty", "")
    probe.write_main("", "Ok::<_, ()>(source)")
    return probe.release_bytes("")


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells):
    print_row(*cells)
    print_row("---", *["--:"] * (len(cells) - 1))
