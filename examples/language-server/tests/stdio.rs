//! Talks to the server as an editor does.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const URI: &str = "file:///a.toy";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn new() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_language-server"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        assert_eq!(editor.ask("initialize", json!({}))["result"]["capabilities"]["codeActionProvider"], true);
        editor.tell("initialized", json!({}));
        editor
    }

    fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": URI });
        Message::from(Request::new(1.into(), method.into(), params))
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
        self.reply()
    }

    fn reply(&mut self) -> Value {
        json!(Message::read(&mut self.replies).unwrap().unwrap())
    }

    /// Gives the diagnostics.
    fn open(&mut self, text: &str) -> Vec<Value> {
        self.tell("textDocument/didOpen", json!({ "textDocument": { "uri": URI, "text": text } }));
        list(&self.reply()["params"]["diagnostics"])
    }

    /// The labels that are offered where `marked` has a `|`.
    fn complete(&mut self, marked: &str) -> Vec<Value> {
        self.open(&marked.replace('|', ""));
        let lines = Vec::from_iter(marked[..marked.find('|').unwrap()].split('\n'));
        let position =
            json!({ "line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count() });
        let items = list(&self.ask("textDocument/completion", json!({ "position": position }))["result"]);
        items.iter().map(|item| item["label"].clone()).collect()
    }

    fn quit(mut self) {
        self.ask("shutdown", json!({}));
        self.tell("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().unwrap().clone()
}

fn start(ranged: &Value) -> [usize; 2] {
    ["line", "character"].map(|field| ranged["range"]["start"][field].as_u64().unwrap() as usize)
}

#[test]
fn all_errors_are_shown_with_the_undefined_names_of_the_broken_text() {
    let mut editor = Editor::new();
    let diagnostics =
        editor.open("let a = ;\r\nlet b = 99999999999;\r\nprint \"😀\" + a + b + c\r\nprint a;");
    assert_eq!(Vec::from_iter(diagnostics.iter().map(start)), [[0, 7], [1, 8], [2, 22], [2, 21]]);
    assert_eq!(diagnostics[3]["message"], "`c` is not defined");
    editor.quit();
}

#[test]
fn the_quick_fixes_leave_no_error() {
    let (mut editor, text) = (Editor::new(), "let a = (1 + 2;\nprint a\nlet b = 1);\n");
    let mut lines = Vec::from_iter(text.lines().map(str::to_owned));
    for diagnostic in editor.open(text) {
        let actions =
            list(&editor.ask("textDocument/codeAction", json!({ "range": diagnostic["range"] }))["result"]);
        let [action] = &actions[..] else { panic!("{diagnostic} has the fixes {actions:?}") };
        let edit = &action["edit"]["changes"][URI][0];
        let ([line, from], to) = (start(edit), edit["range"]["end"]["character"].as_u64().unwrap());
        lines[line].replace_range(from..to as usize, edit["newText"].as_str().unwrap());
    }
    assert_eq!(lines, ["let a = (1 + 2);", "print a;", "let b = 1;"]);
    let change = json!({ "textDocument": { "uri": URI }, "contentChanges": [{ "text": lines.join("\n") }] });
    editor.tell("textDocument/didChange", change);
    assert_eq!(editor.reply()["params"]["diagnostics"], json!([]));
    editor.quit();
}

#[test]
fn completion_offers_keywords_and_the_names_in_scope() {
    let mut editor = Editor::new();
    assert_eq!(editor.complete("if 1 { } e|"), ["let", "fn", "if", "else", "print", "return"]);
    assert_eq!(editor.complete("let é = (1;\nfn g(x) { }\nfn f(n) {\n  print 1 + |\n"), ["f", "g", "n", "é"]);
    assert_eq!(editor.complete("let a = 1; let b = a|; let c = 2;"), ["a"]);
    assert!(editor.complete("let a = 1; let |").is_empty());
    editor.quit();
}

#[test]
fn a_bad_request_gets_an_error() {
    let mut editor = Editor::new();
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.ask("textDocument/completion", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.open(&"if 1 {".repeat(10_000)).len(), 1);
    editor.quit();
}
