//! `leq lsp`: the Language Server Protocol over standard input and output.
//!
//! This thread answers requests at once from what is known. Another checks, and drops its work when an edit arrives.

mod diagnostics;
mod lookup;
mod papers;
mod position;
mod publisher;
mod worker;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};

use clap::Args;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::publisher::Publisher;
use super::Status;
use crate::check::{Memory, Report, on_large_stack};
use crate::elaborate::{Kept, Loader};
use crate::syntax::{Diagnostic, Source};

/// Serve an editor over the Language Server Protocol
#[derive(Args)]
#[command(after_help = "An editor starts this, and talks to it over standard input and output. See docs/editors.md.")]
pub struct Arguments {
    /// Give each step N times the default budget of work
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    effort: u32,
    /// Accepted because some editors pass it; there is no other transport
    #[arg(long)]
    stdio: bool,
}

/// One version of an open file.
#[derive(Clone)]
struct Document {
    uri: String,
    path: PathBuf,
    version: Value,
    source: Arc<Source>,
    /// Kept from one version to the next.
    memory: Arc<Memory>,
    /// Empty until this version is checked.
    report: Arc<Mutex<Option<Report>>>,
}

impl Document {
    fn is_latex(&self) -> bool {
        Loader::is_latex(&self.path)
    }
}

/// A loader that reads open files as the editor has them.
fn loader<'a>(documents: impl IntoIterator<Item = &'a Document>, kept: &Arc<Kept>) -> Loader {
    let loader = Loader::default().keeping(kept);
    documents.into_iter().fold(loader, |loader, open| loader.with_text(&open.path, open.source.text()))
}

struct Server {
    documents: BTreeMap<String, Document>,
    kept: Arc<Kept>,
    jobs: mpsc::Sender<worker::Job>,
    cancelled: Arc<AtomicBool>,
}

impl Arguments {
    pub fn run(self) -> Status {
        let failed = |cause: String| vec![Diagnostic::unplaced(format!("the editor's connection failed: {cause}"))];
        let (connection, threads) = Connection::stdio();
        let (id, editor) = connection.initialize_start().map_err(|error| failed(error.to_string()))?;
        connection.initialize_finish(id, introduction()).map_err(|error| failed(error.to_string()))?;
        let (jobs, queue) = mpsc::channel();
        let sender = connection.sender.clone();
        let shows_progress = editor["capabilities"]["window"]["workDoneProgress"] == true;
        let worker = std::thread::spawn(move || {
            let send = |message| drop(sender.send(message));
            on_large_stack(move || worker::run(&queue, self.effort, Publisher::new(&send, shows_progress)));
        });
        let is_orderly = Server { documents: BTreeMap::new(), kept: Arc::default(), jobs, cancelled: Arc::default() }
            .serve(&connection);
        drop((worker.join(), connection));
        threads.join().map_err(|error| failed(error.to_string()))?;
        Ok(u8::from(!is_orderly))
    }
}

fn introduction() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "serverInfo": {"name": "leq", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": "utf-16",
            "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
            "hoverProvider": true,
            "definitionProvider": true,
            "documentSymbolProvider": true,
            "completionProvider": {},
        },
    })
}

impl Server {
    /// Gives whether the editor asked for a shutdown before it left.
    fn serve(mut self, connection: &Connection) -> bool {
        let mut is_shut_down = false;
        for message in &connection.receiver {
            let response = match message {
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Request(request) if is_shut_down => {
                    Response::new_err(request.id, ErrorCode::InvalidRequest as i32, "the server is shut down".into())
                }
                Message::Request(request) if request.method == "shutdown" => {
                    is_shut_down = true;
                    self.cancelled.store(true, Ordering::Relaxed);
                    Response::new_ok(request.id, Value::Null)
                }
                Message::Request(request) => self.answer(request),
                Message::Notification(notification) => {
                    self.take_note(&notification);
                    continue;
                }
                Message::Response(_) => continue,
            };
            let _ = connection.sender.send(response.into());
        }
        self.cancelled.store(true, Ordering::Relaxed);
        is_shut_down
    }

    fn answer(&self, request: Request) -> Response {
        let query = match request.method.as_str() {
            "textDocument/hover" => lookup::Query::hover,
            "textDocument/definition" => lookup::Query::definition,
            "textDocument/completion" => lookup::Query::completion,
            "textDocument/documentSymbol" => lookup::Query::symbols,
            method => {
                return Response::new_err(
                    request.id,
                    ErrorCode::MethodNotFound as i32,
                    format!("leq has no `{method}`"),
                );
            }
        };
        let Some(uri) = request.params["textDocument"]["uri"].as_str() else {
            return Response::new_err(
                request.id,
                ErrorCode::InvalidParams as i32,
                "the request names no document".into(),
            );
        };
        let found = self.documents.get(uri).and_then(|document| {
            query(&lookup::Query::new(
                document,
                loader(self.documents.values(), &self.kept),
                &request.params["position"],
            ))
        });
        Response::new_ok(request.id, found)
    }

    /// A notification that is malformed, or about a file that is not open, is passed over.
    fn take_note(&mut self, Notification { method, params }: &Notification) -> Option<()> {
        let uri = params["textDocument"]["uri"].as_str();
        let version = &params["textDocument"]["version"];
        match method.as_str() {
            "textDocument/didOpen" => self.update(uri?, version, params["textDocument"]["text"].as_str()?),
            "textDocument/didChange" if self.documents.contains_key(uri?) => {
                self.update(uri?, version, params["contentChanges"].as_array()?.last()?["text"].as_str()?);
            }
            "textDocument/didClose" => drop(self.documents.remove(uri?)),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return None,
        }
        std::mem::take(&mut self.cancelled).store(true, Ordering::Relaxed);
        // Any open file may import the one that changed, which goes first.
        let mut documents: Vec<Document> = self.documents.values().cloned().collect();
        documents.sort_by_key(|document| Some(document.uri.as_str()) != uri);
        self.jobs.send(worker::Job { documents, kept: self.kept.clone(), cancelled: self.cancelled.clone() }).ok()
    }

    fn update(&mut self, uri: &str, version: &Value, text: &str) {
        // A buffer that is not yet a file has only a name.
        let path = url::Url::parse(uri).ok().and_then(|url| url.to_file_path().ok()).unwrap_or_else(|| uri.into());
        let memory = self.documents.get(uri).map_or_else(Arc::default, |old| old.memory.clone());
        let source = Arc::new(Source::new(path.display().to_string(), text));
        let document =
            Document { uri: uri.to_string(), path, version: version.clone(), source, memory, report: Arc::default() };
        self.documents.insert(uri.to_string(), document);
    }
}
