//! The grammar that a command works on: how it is named, read and analysed.

use std::collections::HashMap;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use parsegen_core::analysis::Analysis;
use parsegen_core::diagnostic::{self, Diagnostic, has_errors};
use parsegen_core::dialect::{Loaded, MAX_FILE_SIZE};
use parsegen_core::grammar::{Action, Grammar, RuleId};
use parsegen_core::{names, pipeline, readers, yacc};

use crate::failure::{Failure, Outcome};
use crate::offsets::Offsets;
use crate::progress;
use crate::report::{self, Places};

#[derive(clap::Args)]
#[group(id = "subject")]
pub struct Arguments {
    /// A .bnf, .abnf, .cfg, .g4 or .y file, or a .rs file that holds a grammar module
    pub grammar: PathBuf,
    /// The rule to start at [default: the first public one]
    #[arg(short, long, value_name = "RULE")]
    start: Option<String>,
    /// An option of the macro, such as `nocase` or `ambiguity="first"`; may repeat
    #[arg(short = 'O', long = "option", value_name = "OPTION")]
    options: Vec<String>,
    /// A further folder for the files that a .g4 grammar names; may repeat
    #[arg(long = "lib", value_name = "FOLDER")]
    libraries: Vec<PathBuf>,
}

pub struct Subject {
    pub grammar: Grammar,
    pub yacc: Option<yacc::Declarations>,
    pub places: Places,
    /// For the path of each file that was read.
    pub offsets: HashMap<String, Offsets>,
    /// Those that have not been shown yet.
    pub diagnostics: Vec<Diagnostic>,
    /// The rule of `--start`, or else the public ones.
    pub starts: Vec<RuleId>,
}

impl Arguments {
    /// Reads the grammar, which must have no mistake of syntax or of names.
    pub fn load(&self) -> Outcome<Subject> {
        self.read()?.without_errors()
    }

    /// The same, where a lexer with no parser will do.
    pub fn load_lexer(&self) -> Outcome<Subject> {
        let mut subject = self.read()?;
        let has_lexer = subject.grammar.lexer_rules().next().is_some();
        subject.diagnostics.retain(|mistake| !has_lexer || mistake.code != "missing-half");
        subject.without_errors()
    }

    /// Reads as much of the grammar as can be made out.
    pub fn read(&self) -> Outcome<Subject> {
        let path = self.grammar.to_string_lossy();
        let main = read_limited(&self.grammar).map_err(|error| unreadable(&self.grammar, &error))?;
        let (mut main, folder) = (Some(main), self.folder_of_imports());
        let mut offsets = HashMap::new();
        let files = &mut |path: &str| {
            let bytes = main.take().map_or_else(|| read_limited(&folder.join(path)), Ok)?;
            offsets.insert(path.to_owned(), Offsets::new(&bytes));
            Ok(bytes)
        };
        let (Loaded { grammar, sources, diagnostics }, yacc) = if yacc::is_yacc(&path) {
            readers::from_yacc_file(&self.macro_options(), &path, files)
        } else {
            (readers::from_file(&self.macro_options(), &path, files), None)
        };

        let places = Places::new(sources);
        let is_of_call = |mistake: &&Diagnostic| {
            places.of(mistake.location).is_none()
                && !matches!(mistake.code, "invalid-input" | "not-utf8" | "too-large")
        };
        if let Some(Diagnostic { message, help, .. }) = diagnostics.iter().find(is_of_call) {
            return Err(Failure::Call(format!("{message}\nhelp: {help}")));
        }
        let starts = match &self.start {
            Some(name) => Vec::from_iter(names::rule_named(&grammar, name)),
            None => grammar.public_rules().collect(),
        };
        Ok(Subject { grammar, yacc, places, offsets, diagnostics, starts })
    }

    pub fn is_rust(&self) -> bool {
        self.grammar.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rs"))
    }

    pub fn file_name(&self) -> String {
        self.grammar.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn macro_options(&self) -> String {
        let start = self.start.iter().map(|name| format!("start = {name:?}"));
        // The paths in the options of a module start at its crate, and these at the current folder.
        let base = if self.is_rust() { env::current_dir().unwrap_or_default() } else { PathBuf::new() };
        let libraries =
            self.libraries.iter().map(|folder| format!("lib = {:?}", base.join(folder).to_string_lossy()));
        Vec::from_iter(start.chain(libraries).chain(self.options.iter().cloned())).join(", ")
    }

    /// The `file` of a module is relative to its crate, or to the module where it is in none.
    fn folder_of_imports(&self) -> PathBuf {
        let Some(path) = std::path::absolute(&self.grammar).ok().filter(|_| self.is_rust()) else {
            return PathBuf::new();
        };
        let root = path.ancestors().find(|folder| folder.join("Cargo.toml").is_file());
        root.or(path.parent()).map(Path::to_owned).unwrap_or_default()
    }
}

impl Subject {
    fn without_errors(mut self) -> Outcome<Self> {
        if has_errors(&self.diagnostics) {
            self.report()?;
        }
        Ok(self)
    }

    /// Runs the macro's passes, which must find no error.
    pub fn analyze(&mut self) -> Outcome<Analysis> {
        let analysis = self.try_to_analyze();
        self.report()?;
        analysis.ok_or(Failure::Reported)
    }

    pub fn try_to_analyze(&mut self) -> Option<Analysis> {
        progress::during("analysing the grammar", || pipeline::analyze(&self.grammar, &mut self.diagnostics))
    }

    /// Analyses the grammar for the interpreter to build trees by. Warnings are left to `check`.
    pub fn analyze_for_trees(&mut self) -> Outcome<Analysis> {
        self.grammar.options.tree = true;
        // No guard is run here, and one that reads `state` could not stand beside `tree`.
        let guards =
            self.grammar.alternatives.values_mut().filter_map(|alternative| alternative.guard.as_mut());
        guards.for_each(|guard| guard.uses.state = false);
        let analysis = self.try_to_analyze();
        if analysis.is_none() {
            self.report()?;
        }
        analysis.ok_or(Failure::Reported)
    }

    /// The diagnostics to show, in the order of their places.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        diagnostic::settle(&self.grammar, &mut diagnostics);
        diagnostics.sort_by_key(|diagnostic| diagnostic.location);
        diagnostics
    }

    /// Shows the diagnostics so far, and fails if one is an error.
    pub fn report(&mut self) -> Outcome {
        let diagnostics = self.take_diagnostics();
        report::diagnostics(&diagnostics, &self.places);
        if has_errors(&diagnostics) { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// Those of the tokens and of the alternatives.
pub fn actions(grammar: &Grammar) -> impl Iterator<Item = &Action> {
    let of_tokens = grammar.tokens.values().flat_map(|token| &token.action);
    of_tokens.chain(grammar.alternatives.values().flat_map(|alternative| &alternative.action))
}

/// Writes a command's product to the file of `-o`, or else to `out`.
pub fn deliver(product: &str, file: Option<&Path>, source: &Arguments, out: &mut dyn Write) -> Outcome {
    let Some(file) = file else { return Ok(out.write_all(product.as_bytes())?) };
    if file
        .canonicalize()
        .is_ok_and(|file| source.grammar.canonicalize().is_ok_and(|grammar| grammar == file))
    {
        return Err(Failure::Call(format!("`{}` is the grammar itself: name another file", file.display())));
    }
    fs::write(file, product)
        .map_err(|error| Failure::Call(format!("cannot write `{}`: {error}", file.display())))
}

pub fn unreadable(path: &Path, error: &io::Error) -> Failure {
    Failure::Call(format!("cannot read `{}`: {error}", path.display()))
}

/// One byte more than the limit is enough for a refusal, and the path may be that of a device.
fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
