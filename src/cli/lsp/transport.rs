//! Messages on standard input and output, each after a header that gives its length.

use std::io::{self, BufRead, Read, Write};

use gen_lsp_types::json_rpc::{Error, Id, RequestObject, ResponseObject};
use gen_lsp_types::{ErrorCodes, Notification};
use serde::Serialize;
use serde_json::Value;

use crate::syntax::limits;

/// Room for the largest file that leq reads, with its escapes.
const LONGEST_MESSAGE: u64 = 4 * limits::FILE_SIZE as u64;
const LONGEST_HEADER: u64 = 1024;

pub enum Incoming {
    /// A request, or a notification if it has no id.
    Call { method: String, id: Option<Id>, params: Value },
    /// The editor's answer to a request of the server's.
    Response,
    /// With the error that answers it.
    Malformed(ResponseObject),
}

/// The next message, or `None` at the end of the input. After a bad header, nothing says where the next one starts.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length = None;
    loop {
        let mut header = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut header)? == 0 {
            return Ok(None);
        }
        match header.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => length = value.trim().parse().ok(),
            Some(_) => {}
            None if header.trim().is_empty() => break,
            None => return Err(io::Error::other("a header has no colon")),
        }
    }
    let refusal = || io::Error::other(format!("Content-Length must be a number, and at most {LONGEST_MESSAGE}"));
    let mut body = Vec::new();
    input.take(length.filter(|length| *length <= LONGEST_MESSAGE).ok_or_else(refusal)?).read_to_end(&mut body)?;
    Ok(Some(match serde_json::from_slice(&body) {
        Ok(message) => sorted(message),
        Err(error) => Incoming::Malformed(failure(Id::Null, ErrorCodes::ParseError, error)),
    }))
}

fn sorted(mut message: Value) -> Incoming {
    let id = message.get("id").map(|id| serde_json::from_value(id.clone()).unwrap_or(Id::Null));
    match message["method"].as_str().map(String::from) {
        Some(method) => Incoming::Call { method, id, params: message["params"].take() },
        None if message.get("result").or(message.get("error")).is_some() => Incoming::Response,
        None => Incoming::Malformed(failure(id.unwrap_or(Id::Null), ErrorCodes::InvalidRequest, "it has no method")),
    }
}

pub fn failure(id: Id, code: ErrorCodes, message: impl ToString) -> ResponseObject {
    ResponseObject::from_error(id, Error { code, message: message.to_string(), data: None })
}

/// An editor that has gone closes the input too, which ends the server.
pub fn send(message: &impl Serialize) {
    let text = serde_json::to_string(message).expect("every key is a string");
    let mut out = io::stdout().lock();
    let _ = write!(out, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| out.flush());
}

pub fn notify<N: Notification>(params: N::Params) {
    send(&RequestObject::from_notification::<N>(params));
}
