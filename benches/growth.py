#!/usr/bin/env python3
"""usage: growth.py SCRATCH_FOLDER
How the macro's time and the generated code grow with the grammar, and what Unicode identifiers cost."""
import re
import statistics
import sys
from pathlib import Path

from probe import BENCHES, PARSEGEN, Probe, empty_program_bytes, print_header, print_row

SOURCE = (BENCHES / "src/ours/stmts.rs").read_text(encoding="utf-8")
HEAD, RULES = re.fullmatch(r"(.*)pub program[^\n]*\n(.*;)\s*}\s*}\s*", SOURCE, re.S).groups()
RULE_NAMES = re.findall(r"^ {8}(\w+):", RULES, re.M)


def grammar(copies):
    """The stmts-ast grammar `copies` times over, each copy with its own rules and keywords."""
    starts = " | ".join(f'"dialect{copy}" block{copy}' for copy in range(copies))
    rules = f"pub program: Vec<Stmt<'input>> ::= {starts};\n"
    for copy in range(copies):
        renamed = re.sub(rf"\b({'|'.join(RULE_NAMES)})\b", rf"\g<1>{copy}", RULES)
        rules += re.sub(r'"([a-z]+)"', rf'"\g<1>{copy}"', renamed) + "\n"
    return f"mod model;\nmod stmts {{\n{HEAD}{rules}}} }} }}"


def rustc(probe, flag):
    """Only nightly flags look inside the compiler, so unlock them for this one crate."""
    (probe.folder / "src/main.rs").touch()
    return probe.cargo("rustc", "--offline", "--profile", "check", "--", flag, RUSTC_BOOTSTRAP="probe")


def expansion_seconds(probe):
    return float(re.search(r"time: +([\d.]+).*\bmacro_expand_crate", rustc(probe, "-Ztime-passes").stderr)[1])


def measure(label, items, probe, empty_bytes):
    probe.write_main(items, "stmts::grammar::program(&source)")
    seconds = statistics.median(expansion_seconds(probe) for _ in range(3))
    code = "".join(rustc(probe, "-Zunpretty=expanded").stdout.split())
    added = probe.release_bytes("dialect0 { int0 x = f(1) + 2; }") - empty_bytes
    print_row(label, items.count("::="), f"{seconds:.2f} s", f"{len(code) // 1000} KB", f"{added // 1000} KB")


def main():
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    scratch = Path(sys.argv[1]).resolve()
    empty_bytes = empty_program_bytes(scratch)
    probe = Probe(scratch / "growth", PARSEGEN)
    probe.write("src/model.rs", (BENCHES / "src/model.rs").read_text(encoding="utf-8"))
    unicode = grammar(1).replace("[a-zA-Z_][a-zA-Z0-9_]*", r"[\p{XID_Start}_]\p{XID_Continue}*")
    probe.write_main("", "Ok::<_, ()>(source)")
    probe.cargo("fetch")
    print_header("Grammar", "Definitions", "Expansion", "Expanded code, less spaces", "Added to the program")
    measure("stmts-ast", grammar(1), probe, empty_bytes)
    measure("ten times over", grammar(10), probe, empty_bytes)
    measure("with Unicode identifiers", unicode, probe, empty_bytes)


main()
