//! `parsegen doc`: one page of railroad diagrams, with no script and nothing to load.

mod anchors;
mod entries;
mod patterns;
mod rails;
mod rules;

use std::fmt::{self, Write as _};
use std::io::Write;
use std::path::PathBuf;

use self::entries::{Entry, Section};
use crate::failure::Outcome;
use crate::layout::joined;
use crate::markup::xml;
use crate::{progress, subject};

/// Write a page of linked railroad diagrams, with the doc comments
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parsegen doc calc.bnf -o calc.html
  parsegen doc src/grammar.rs -o grammar.html")]
pub struct Arguments {
    #[command(flatten)]
    subject: subject::Arguments,
    /// The HTML file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Outcome {
    let subject = arguments.subject.load()?;
    let page = progress::during("drawing", || {
        Page { title: arguments.subject.file_name(), sections: entries::sections(&subject) }.to_string()
    });
    subject::deliver(&page, arguments.output.as_deref(), &arguments.subject, out)
}

struct Page {
    title: String,
    sections: Vec<Section>,
}

impl fmt::Display for Page {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (title, style) = (xml(&self.title), include_str!("page.css"));
        writeln!(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(page, r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#)?;
        writeln!(page, "<title>{title}</title>\n<style>\n{style}</style>\n</head>\n<body>\n<nav>")?;
        for Section { heading, entries } in &self.sections {
            writeln!(page, "<h2>{heading}</h2>")?;
            entries.iter().try_for_each(|entry| writeln!(page, "{}", link(&entry.anchor, &entry.name)))?;
        }
        writeln!(page, "</nav>\n<main>\n<h1>{title}</h1>")?;
        for Section { heading, entries } in &self.sections {
            writeln!(page, "<h2>{heading}</h2>")?;
            entries.iter().try_for_each(|entry| write!(page, "{entry}"))?;
        }
        writeln!(page, "</main>\n</body>\n</html>")
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, page: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(page, "<section id=\"{}\">\n<h3>{}", xml(&self.anchor), link(&self.anchor, &self.name))?;
        self.tags.iter().try_for_each(|tag| write!(page, " <small>{}</small>", xml(tag)))?;
        writeln!(page, "</h3>")?;
        write_docs(&self.docs, page)?;
        self.diagram.iter().try_for_each(|diagram| writeln!(page, "<figure>{diagram}</figure>"))?;
        self.notation
            .iter()
            .try_for_each(|text| writeln!(page, "<pre>{}</pre>", joined(text.lines().map(xml), "\n")))?;
        if !self.users.is_empty() {
            let links = self.users.iter().map(|(anchor, name)| link(anchor, name));
            writeln!(page, "<footer>Used by {}</footer>", joined(links, ", "))?;
        }
        writeln!(page, "</section>")
    }
}

fn link(anchor: &str, name: &str) -> String {
    format!("<a href=\"#{}\">{}</a>", xml(anchor), xml(name))
}

/// Of Markdown it knows paragraphs, items, `code` and fenced blocks. All else, HTML too, stays text.
fn write_docs(docs: &[String], page: &mut fmt::Formatter<'_>) -> fmt::Result {
    let lines = docs.iter().flat_map(|doc| doc.split('\n')).map(|line| line.trim_end().replace('\t', "    "));
    let lines = Vec::from_iter(lines);
    for (index, stretch) in lines.split(|line| line.trim_start().starts_with("```")).enumerate() {
        if index % 2 == 1 {
            let lines = stretch.iter().map(|line| xml(line.strip_prefix(' ').unwrap_or(line)));
            writeln!(page, "<pre>{}</pre>", joined(lines, "\n"))?;
            continue;
        }
        let continues = |_: &String, next: &String| !next.is_empty() && !next.trim_start().starts_with("- ");
        for paragraph in
            stretch.chunk_by(continues).map(|lines| joined(lines.iter().map(|line| line.trim()), " "))
        {
            if !paragraph.is_empty() {
                writeln!(page, "<p>{}</p>", with_code_spans(paragraph.trim()))?;
            }
        }
    }
    Ok(())
}

fn with_code_spans(mut text: &str) -> String {
    let mut html = String::new();
    while let Some((before, rest)) = text.split_once('`')
        && let Some((code, after)) = rest.split_once('`')
    {
        _ = write!(html, "{}<code>{}</code>", xml(before), xml(code));
        text = after;
    }
    html + &xml(text)
}
