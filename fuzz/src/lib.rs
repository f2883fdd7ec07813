//! What the fuzz targets share.

use parsegen::__private::Slice;
use parsegen::Error;
use parsegen_core::diagnostic::Diagnostic;
use parsegen_core::dialect::Loaded;
use parsegen_core::{expand, readers, yacc};
use parsegen_core::source::Sources;

/// Reads `text` as the only file there is.
pub fn read(options: &str, path: &str, text: &[u8]) -> Loaded {
    forget_spans();
    let files = &mut |wanted: &str| {
        if wanted == path { Ok(text.to_vec()) } else { Err(std::io::ErrorKind::NotFound.into()) }
    };
    if yacc::is_yacc(path) {
        readers::from_yacc_file(options, path, files).0
    } else {
        readers::from_file(options, path, files)
    }
}

/// `proc_macro2` keeps every text that it has ever parsed.
pub fn forget_spans() {
    proc_macro2::extra::invalidate_current_thread_spans();
}

/// Every diagnostic must print, with a suggested fix.
pub fn check_diagnostics(diagnostics: &[Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics {
        assert!(!diagnostic.help.is_empty());
        expand::render(diagnostic, sources, &|_| None);
    }
}

/// An error must lie in the text, and print.
pub fn check_error<'input>(error: &Error, text: impl Into<Slice<'input>>) {
    let (text, span) = (text.into(), error.span());
    assert!(span.start <= span.end && text.is_char_boundary(span.start) && text.is_char_boundary(span.end));
    assert!(!error.to_string().contains('\n'));
    error.render(&text).to_string();
}
