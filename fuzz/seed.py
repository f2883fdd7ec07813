#!/usr/bin/env python3
"""usage: seed.py TARGET FOLDER
Fills FOLDER with first inputs for a fuzz target, taken from the tests and the examples."""
import re
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent


def files(*patterns):
    return [path.read_text(errors="replace") for pattern in patterns for path in PROJECT.glob(pattern)]


def strings(*patterns):
    """The string literals of some Rust files, in which the tests keep their small grammars and inputs."""
    literal = re.compile(r'r#"(.*?)"#|"((?:[^"\\]|\\.)*)"', re.S)
    return [raw or plain for text in files(*patterns) for raw, plain in literal.findall(text)]


def grammars():
    modules = files("tests/**/*.rs", "examples/*.rs", "docs/*.md")
    bodies = [body for text in modules for body in re.findall(r"bnf! \{(.*?)\n    \}", text, re.S)]
    tests = strings("generator/*/src/**/tests.rs", "generator/*/src/**/tests/*.rs")
    whole = files("tests/**/*.g4", "tests/**/*.abnf", "tests/**/*.cfg", "examples/**/*.abnf")
    return bodies + [text for text in tests if re.search(r"::=|grammar |%%|^\w+ (=|->) ", text)] + whole


def with_inputs(grammar):
    literals = re.findall(r"""["']([^"'\s]{1,8})["']""", grammar)
    return "\0".join(["\0" + grammar, " ".join(literals), "".join(reversed(literals))])


def in_each_form(grammar):
    """The first byte picks the attribute, the derive or `bnf!` and the kind of file, and the second the options."""
    forms = "\5\6" if re.search(r"grammar \w+;", grammar) else "\0\1\2"
    return [form + options + grammar for form in forms for options in "\1\13"]


SEEDS = {
    "readers": lambda: grammars() + files("examples/*.rs"),
    "expansion": lambda: [seed for grammar in grammars() for seed in in_each_form(grammar)]
    + ["\3\1mod g { #![a] use b; bnf! { s ::= 'x'; } }", '\4\0#[grammar(file = "G.bnf")] pub struct G;'],
    "pipeline": lambda: map(with_inputs, grammars()),
    "lua": lambda: strings("examples/lua/tests.rs"),
    "minic": lambda: files("examples/minic/programs/*.c"),
    "small_examples": lambda: strings("examples/*.rs"),
}

if len(sys.argv) != 3 or sys.argv[1] not in SEEDS:
    sys.exit(f"{__doc__}\nTARGET is one of: {', '.join(SEEDS)}")
folder = Path(sys.argv[2])
folder.mkdir(parents=True, exist_ok=True)
for index, text in enumerate(SEEDS[sys.argv[1]]()):
    (folder / f"seed{index}").write_text(text)
