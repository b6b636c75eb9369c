//! A relay that loses datagrams in both directions, as a bad network does.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::thread;

/// Starts a relay to `server` for one client, and returns the loopback address to which that client
/// should send.
pub(crate) fn open(server: SocketAddr, loss: f32) -> io::Result<SocketAddr> {
    let near = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    let far = match server.ip() {
        ip if ip.is_loopback() => UdpSocket::bind((ip, 0)),
        ip if ip.is_ipv4() => UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)),
        _ => UdpSocket::bind((Ipv6Addr::UNSPECIFIED, 0)),
    }?;
    far.connect(server)?;
    let (address, back) = (near.local_addr()?, [far.try_clone()?, near.try_clone()?]);
    thread::spawn(move || {
        let (_, client) = near.peek_from(&mut [0; LARGEST_DATAGRAM])?;
        near.connect(client)?;
        thread::spawn(move || forward(back, loss));
        forward([near, far], loss);
        io::Result::Ok(())
    });
    Ok(address)
}

const LARGEST_DATAGRAM: usize = 2048;

/// A datagram that cannot be received or sent counts as lost too.
fn forward([from, to]: [UdpSocket; 2], loss: f32) {
    let mut buffer = [0; LARGEST_DATAGRAM];
    loop {
        if let Some(len) = from.recv(&mut buffer).ok().filter(|_| fastrand::f32() >= loss) {
            _ = to.send(&buffer[..len]);
        }
    }
}
