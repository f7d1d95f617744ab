//! The thread that checks open files and publishes what it finds.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};

use lsp_server::{Message, Notification};
use serde_json::{Value, json};

use super::{Document, diagnostics, loader};
use crate::check::{self, Options, Report};

/// Every open file at one moment.
pub struct Job {
    pub documents: Vec<Document>,
    /// Set once a later job has made this one stale.
    pub cancelled: Arc<AtomicBool>,
}

/// What an editor was last told of one file.
#[derive(Default, PartialEq)]
struct Published {
    version: Value,
    diagnostics: Vec<Value>,
    has_errors: bool,
}

pub fn run(queue: &mpsc::Receiver<Job>, effort: u32, send: &dyn Fn(Message)) {
    let mut publisher = Publisher { send, published: BTreeMap::new() };
    for job in queue {
        publisher.clear_all_but(&job.documents);
        for document in job.documents.iter().take_while(|_| !job.cancelled.load(Ordering::Relaxed)) {
            let options = Options {
                effort,
                memory: Some(document.memory.clone()),
                cancelled: job.cancelled.clone(),
                ..Options::default()
            };
            let report = checked(document, &job, options, &mut publisher);
            if !job.cancelled.load(Ordering::Relaxed) {
                *document.report.lock().expect("no holder panics") = Some(report.clone());
                publisher.publish(document, &report);
            }
        }
    }
}

fn checked(document: &Document, job: &Job, mut options: Options, publisher: &mut Publisher) -> Report {
    let program = loader(&job.documents).load(std::slice::from_ref(&document.path));
    let unchecked = Report { errors: program.errors.clone(), ..Report::default() };
    // A mistake in the text shows, and goes, without waiting for any proof.
    if !program.errors.is_empty() || publisher.published.get(&document.uri).is_some_and(|last| last.has_errors) {
        publisher.publish(document, &unchecked);
    }
    if document.is_latex() {
        return check::run(&program, &options, &|_, _| {});
    }
    // Naming them leaves the imported results that they do not use unchecked.
    options.only =
        program.roots.iter().flat_map(|module| module.declarations()).map(|claim| claim.name.to_string()).collect();
    if options.only.is_empty() { unchecked } else { check::run(&program, &options, &|_, _| {}) }
}

struct Publisher<'a> {
    send: &'a dyn Fn(Message),
    published: BTreeMap<String, Published>,
}

impl Publisher<'_> {
    fn publish(&mut self, document: &Document, report: &Report) {
        let diagnostics = diagnostics::of_report(document, report);
        let next = Published { version: document.version.clone(), diagnostics, has_errors: !report.errors.is_empty() };
        if self.published.get(&document.uri) != Some(&next) {
            self.notify(json!({"uri": document.uri, "version": next.version, "diagnostics": next.diagnostics}));
            self.published.insert(document.uri.clone(), next);
        }
    }

    fn clear_all_but(&mut self, open: &[Document]) {
        let closed: Vec<String> =
            self.published.keys().filter(|uri| !open.iter().any(|it| it.uri == **uri)).cloned().collect();
        for uri in closed {
            self.published.remove(&uri);
            self.notify(json!({"uri": uri, "diagnostics": []}));
        }
    }

    fn notify(&self, params: Value) {
        (self.send)(Notification::new("textDocument/publishDiagnostics".into(), params).into());
    }
}
