//! The server's routes, and the checks that keep other websites from using them.

use std::net::IpAddr;
use std::time::Duration;

use httparse::Request;

use crate::http::Response;
use crate::leaks::LeakSearch;
use crate::link::PageEnd;
use crate::listing::{Listing, Wanted};
use crate::objects::Detail;
use crate::overview::Overview;
use crate::query::Query;
use crate::task::Task;

const SCRIPT: &str = "text/javascript";
const FILES: &[(&str, &str, &str)] = &[
    ("/", "text/html", include_str!("page/index.html")),
    ("/style.css", "text/css", include_str!("page/style.css")),
    ("/address.js", SCRIPT, include_str!("page/address.js")),
    ("/chart.js", SCRIPT, include_str!("page/chart.js")),
    ("/dom.js", SCRIPT, include_str!("page/dom.js")),
    ("/game.js", SCRIPT, include_str!("page/game.js")),
    ("/leaks.js", SCRIPT, include_str!("page/leaks.js")),
    ("/list.js", SCRIPT, include_str!("page/list.js")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/object.js", SCRIPT, include_str!("page/object.js")),
    ("/pools.js", SCRIPT, include_str!("page/pools.js")),
    ("/sizes.js", SCRIPT, include_str!("page/sizes.js")),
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
        ("GET" | "HEAD", _, Some(&(_, media_type, text))) => Response::ok(media_type, text),
        ("GET" | "HEAD", _, None) => match task_for(path, Query(query), link.run()) {
            // The answer is `null` while the game is paused.
            Some(task) => Response::ok("application/json", link.ask(task).to_string()),
            None => not_found(),
        },
        ("POST", "/trace/on" | "/trace/off", _) if is_own_page => {
            link.set_switch(path == "/trace/on");
            Response::ok("text/plain", "")
        }
        ("POST", ..) => {
            Response::refusal(FORBIDDEN, "only the inspector's own page can switch tracing")
        }
        _ => not_found(),
    }
}

fn not_found() -> Response {
    Response::refusal("404 Not Found", "the inspector's page is at `/`")
}

/// The work that the game must do to answer a request, if `path` is one of the page's questions.
fn task_for(path: &str, query: Query<'_>, run: &str) -> Option<Box<dyn Task>> {
    let pool = query.text("pool");
    Some(match path {
        "/state" => {
            // The samples that a page has from an earlier run are of no use to it.
            let is_same_run = query.text("run").is_some_and(|it| it == run);
            let first_sample = query.number("since").filter(|_| is_same_run);
            Box::new(Overview::new(pool, first_sample.unwrap_or(0), query.text("sizes")))
        }
        "/leaks" => {
            Box::new(LeakSearch::new(Duration::from_secs(query.number("older").unwrap_or(0))))
        }
        "/objects" => {
            let wanted = match (query.handles("only"), query.number("before")) {
                (Some(handles), _) => Wanted::Only(handles),
                (None, Some(slot)) => Wanted::Before(slot),
                (None, None) => Wanted::From(query.number("from").unwrap_or(0)),
            };
            Box::new(Listing::new(pool, wanted, Detail::ROW))
        }
        "/object" => {
            let wanted = Wanted::Only(query.handles("id").unwrap_or_default());
            Box::new(Listing::new(pool, wanted, Detail::WHOLE))
        }
        _ => return None,
    })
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
