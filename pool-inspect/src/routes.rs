//! The server's routes, and the checks that keep other websites from using them.

use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

use httparse::Request;

use crate::http::Response;
use crate::json;
use crate::link::PageEnd;
use crate::state::Query;

const FILES: [(&str, &str, &str); 5] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/main.js", "text/javascript", include_str!("page/main.js")),
    ("/view.js", "text/javascript", include_str!("page/view.js")),
    ("/chart.js", "text/javascript", include_str!("page/chart.js")),
];

const FORBIDDEN: &str = "403 Forbidden";

pub(crate) fn respond(request: &Request<'_, '_>, link: &PageEnd) -> Response {
    // Guard against DNS rebinding. Another site can point its own name at this machine, but its
    // requests then carry that name in `Host`.
    let Some(host) = header(request, "host").filter(|it| is_loopback(it)) else {
        return Response::refusal(FORBIDDEN, "open this page at `localhost` or `127.0.0.1`");
    };
    let is_own_page =
        header(request, "origin").and_then(|it| it.strip_prefix("http://")) == Some(host);
    let target = request.path.unwrap_or_default();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let file = FILES.iter().find(|file| file.0 == path);
    match (request.method.unwrap_or_default(), path, file) {
        ("GET", _, Some(&(_, media_type, text))) => Response::ok(media_type, text),
        ("GET", "/state", _) => state(query, link),
        ("POST", "/trace/on" | "/trace/off", _) if is_own_page => {
            link.set_switch(path == "/trace/on");
            Response::ok("text/plain", "")
        }
        ("POST", ..) => {
            Response::refusal(FORBIDDEN, "only the inspector's own page can switch tracing")
        }
        _ => Response::refusal("404 Not Found", "the inspector's page is at `/`"),
    }
}

/// Responds with the game's state as JSON, or with `null` while the game is paused.
fn state(query: &str, link: &PageEnd) -> Response {
    let query = Query {
        pool: parameter(query, "pool="),
        first_slot: parameter(query, "slot="),
        older_than: Duration::from_secs(parameter(query, "older=")),
    };
    Response::ok("application/json", link.ask(query).map(json::of).unwrap_or_default().to_string())
}

fn parameter<T: FromStr + Default>(query: &str, name: &str) -> T {
    query.split('&').find_map(|it| it.strip_prefix(name)?.parse().ok()).unwrap_or_default()
}

/// The header's value, if the request has that header exactly once.
fn header<'a>(request: &Request<'_, 'a>, name: &str) -> Option<&'a str> {
    let mut found = request.headers.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
    std::str::from_utf8(found.next().filter(|_| found.next().is_none())?.value).ok()
}

/// Whether a `Host` header names this machine. Any port is accepted, because a tunnel may change
/// it.
fn is_loopback(host: &str) -> bool {
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(host, |it| it.0);
    name.eq_ignore_ascii_case("localhost")
        || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
