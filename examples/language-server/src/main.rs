//! A language server for a toy language, with diagnostics, quick fixes and completion. It talks over stdio:
//!
//! ```sh
//! cargo run --manifest-path examples/language-server/Cargo.toml
//! ```
//!
//! `grammar` has the language, `scopes` its names, and `document` turns what parsegen finds into the protocol's terms.

mod document;
mod grammar;
mod scopes;

use std::collections::HashMap;
use std::error::Error;

use document::Document;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

/// The protocol's number for sending the whole text with each change.
const FULL_SYNC: u8 = 1;

#[derive(Default)]
struct Server {
    documents: HashMap<String, Document>,
}

impl Server {
    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let document = uri(&params).and_then(|uri| self.documents.get_key_value(uri));
        let result = match &*method {
            "textDocument/codeAction" => document.and_then(|(uri, it)| it.quick_fixes(uri, &params["range"])),
            "textDocument/completion" => document.and_then(|(_, it)| it.completions(&params["position"])),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("no method {method}"),
                );
            }
        };
        match result {
            Some(result) => Response::new_ok(id, result),
            None => {
                Response::new_err(id, ErrorCode::InvalidParams as i32, "no such document or place".into())
            }
        }
    }

    /// Gives the new diagnostics, if a document has changed.
    fn note(&mut self, Notification { method, params }: Notification) -> Option<Notification> {
        let uri = uri(&params)?;
        let text = match &*method {
            "textDocument/didOpen" => Some(params["textDocument"]["text"].as_str()?),
            "textDocument/didChange" => Some(params["contentChanges"].as_array()?.last()?["text"].as_str()?),
            "textDocument/didClose" => None,
            _ => return None,
        };
        self.documents.remove(uri);
        self.documents.extend(text.map(|text| (uri.to_owned(), Document::new(text))));
        let diagnostics = self.documents.get(uri).map(Document::diagnostics).unwrap_or_default();
        let params = json!({ "uri": uri, "diagnostics": diagnostics });
        Some(Notification::new("textDocument/publishDiagnostics".into(), params))
    }
}

fn uri(params: &Value) -> Option<&str> {
    params["textDocument"]["uri"].as_str()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(
        json!({ "textDocumentSync": FULL_SYNC, "codeActionProvider": true, "completionProvider": {} }),
    )?;
    let mut server = Server::default();
    for message in &connection.receiver {
        let reply = match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => Some(server.answer(request).into()),
            Message::Notification(notification) => server.note(notification).map(Message::from),
            Message::Response(_) => None,
        };
        reply.map(|reply| connection.sender.send(reply)).transpose()?;
    }
    drop(connection);
    Ok(threads.join()?)
}
