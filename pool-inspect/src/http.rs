//! A minimal HTTP server's work on one connection: reading a request and writing its response.
//!
//! `httparse` parses the request. No complete server crate is used, because those without an async
//! runtime fall short. They either accept a header of any length, or can neither disconnect a stuck
//! client nor free their port.

use std::borrow::Cow;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use httparse::{EMPTY_HEADER, Error, Request, Status};

/// The limit on the request line and headers, in bytes. It is generous, because a browser sends
/// every cookie that any program on `localhost` has set.
const LONGEST_HEAD: usize = 32 * 1024;
const TIMEOUT: Duration = Duration::from_secs(5);

const COMMON_HEADERS: &str = "Connection: close\r\nCache-Control: no-store\r\n\
    X-Content-Type-Options: nosniff\r\n\
    Content-Security-Policy: default-src 'self'; img-src data:; frame-ancestors 'none'\r\n";

pub(crate) struct Response {
    status: &'static str,
    media_type: &'static str,
    body: Cow<'static, str>,
}

impl Response {
    pub(crate) fn ok(media_type: &'static str, body: impl Into<Cow<'static, str>>) -> Self {
        Self { status: "200 OK", media_type, body: body.into() }
    }

    pub(crate) fn refusal(status: &'static str, why: &'static str) -> Self {
        Self { status, ..Self::ok("text/plain", why) }
    }
}

pub(crate) fn serve(
    mut stream: &TcpStream,
    respond: impl Fn(&Request<'_, '_>) -> Response,
) -> io::Result<()> {
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let (Response { status, media_type, body }, is_head) = read(stream, respond)?;
    let mut response = format!(
        "HTTP/1.1 {status}\r\n{COMMON_HEADERS}Content-Type: {media_type}; charset=utf-8\r\n\
         Content-Length: {}\r\n\r\n",
        body.len()
    );
    if !is_head {
        response += &body;
    }
    stream.write_all(response.as_bytes())?;
    // Read the rest of the input. Closing with unread input would reset the connection, and the
    // client might lose the response.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(1 << 20), &mut io::sink()).map(drop)
}

/// Reads the request line and headers, and returns the response and whether the method was `HEAD`.
/// It ignores the request's body, which no route needs.
fn read(
    mut stream: &TcpStream,
    respond: impl Fn(&Request<'_, '_>) -> Response,
) -> io::Result<(Response, bool)> {
    let (mut head, mut length) = (vec![0; LONGEST_HEAD], 0);
    loop {
        let more = stream.read(&mut head[length..])?;
        length += more;
        let mut headers = [EMPTY_HEADER; 100];
        let mut request = Request::new(&mut headers);
        let response = match request.parse(&head[..length]) {
            Ok(Status::Complete(_)) => respond(&request),
            Ok(Status::Partial) if more > 0 && length < LONGEST_HEAD => continue,
            Ok(Status::Partial) | Err(Error::TooManyHeaders) if more > 0 => Response::refusal(
                "431 Request Header Fields Too Large",
                "the request is too long; clear this browser's cookies for localhost",
            ),
            _ => Response::refusal("400 Bad Request", "this is not an HTTP request"),
        };
        return Ok((response, request.method == Some("HEAD")));
    }
}
