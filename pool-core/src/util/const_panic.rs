//! Compile errors whose messages are put together from several strings.

/// Panics with the `pieces` as one message. A constant cannot use `format!`, so they are joined
/// byte by byte.
#[track_caller]
pub(crate) const fn panic_with(mut pieces: &[&str]) {
    let (mut message, mut len) = ([0; 512], 0);
    while let [piece, later_pieces @ ..] = pieces {
        let mut rest = piece.as_bytes();
        while let [byte, later @ ..] = rest {
            (message[len], len, rest) = (*byte, len + 1, later);
        }
        pieces = later_pieces;
    }
    if let Ok(message) = core::str::from_utf8(message.split_at(len).0) {
        panic!("{}", message);
    }
}
