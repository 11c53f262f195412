//! Whose the TCP sockets on this machine are.

use std::net::{IpAddr, SocketAddr, TcpStream};

const LISTENING: &str = "0A";

/// A row of the kernel's table of TCP sockets.
struct Socket {
    local: SocketAddr,
    remote: SocketAddr,
    is_listening: bool,
    user: u32,
    inode: u64,
}

fn address(text: &str) -> Option<SocketAddr> {
    let (words, port) = text.split_once(':')?;
    let word = |index: usize| u32::from_str_radix(words.get(index * 8..index * 8 + 8)?, 16).ok();
    let bytes: Vec<u8> = (0..4).map_while(word).flat_map(u32::to_ne_bytes).collect();
    let host = match <[u8; 4]>::try_from(bytes) {
        Ok(bytes) => IpAddr::from(bytes),
        Err(bytes) => IpAddr::from(<[u8; 16]>::try_from(bytes).ok()?),
    };
    let port = u16::from_str_radix(port, 16).ok()?;
    Some(SocketAddr::new(host.to_canonical(), port))
}

fn parse(table: &str) -> impl Iterator<Item = Socket> {
    table.lines().filter_map(|row| {
        let [_, local, remote, state, _, _, _, user, _, inode, ..] = row.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Socket {
            local: address(local)?,
            remote: address(remote)?,
            is_listening: state == LISTENING,
            user: user.parse().ok()?,
            inode: inode.parse().ok()?,
        })
    })
}

fn table() -> String {
    ["/proc/net/tcp", "/proc/net/tcp6"]
        .map(|path| std::fs::read_to_string(path).unwrap_or_default())
        .concat()
}

/// A peer on this machine must be this user. Any other has come through an address that the user opened.
pub fn is_peer_allowed(stream: &TcpStream) -> bool {
    let canonical = |address: SocketAddr| SocketAddr::new(address.ip().to_canonical(), address.port());
    let (Ok(own), Ok(peer)) = (stream.local_addr(), stream.peer_addr()) else {
        return false;
    };
    let user = rustix::process::geteuid().as_raw();
    allows(&table(), canonical(own), canonical(peer), user)
}

fn allows(table: &str, own: SocketAddr, peer: SocketAddr, user: u32) -> bool {
    match parse(table).find(|socket| socket.local == peer && socket.remote == own) {
        // A socket that its process has closed is listed as root's, with no inode.
        Some(socket) => socket.user == user && socket.inode != 0,
        None => !peer.ip().is_loopback() && !own.ip().is_loopback() && peer.ip() != own.ip(),
    }
}

/// The first of `ports` on which a process listens, found without connecting to any.
pub fn port_of_process(pid: u32, ports: &[u16]) -> Option<u16> {
    let files = std::fs::read_dir(format!("/proc/{pid}/fd")).ok()?;
    let links: Vec<_> = files.filter_map(|file| file.ok()?.path().read_link().ok()).collect();
    let is_held = |inode: u64| links.contains(&format!("socket:[{inode}]").into());
    let is_wanted =
        |socket: &Socket| socket.is_listening && ports.contains(&socket.local.port()) && is_held(socket.inode);
    parse(&table())
        .filter(is_wanted)
        .map(|socket| socket.local.port())
        .min()
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    const TABLE: &str = "sl local_address rem_address st tx_queue rx_queue tr tm->when retrnsmt uid timeout inode
        0: 0100007F:1001 0100007F:9808 01 0:0 0:0 0 1000 0 71
        1: 0100007F:1002 0100007F:9808 01 0:0 0:0 0 1001 0 72
        2: 0100007F:1003 0100007F:9808 05 0:0 0:0 0 0 0 0
        3: 0000000000000000FFFF00000100007F:1004 0000000000000000FFFF00000100007F:9808 01 0:0 0:0 0 1000 0 73";

    #[test]
    fn only_this_users_sockets_are_allowed_from_this_machine() {
        let local = |port| SocketAddr::from(([127, 0, 0, 1], port));
        let allowed = |user| (0x1001..=0x1005).filter(move |port| allows(TABLE, local(38920), local(*port), user));
        assert_eq!(allowed(1000).collect::<Vec<_>>(), [0x1001, 0x1004]);
        assert_eq!(allowed(0).count(), 0);
        assert!(allows(
            TABLE,
            ([192, 0, 2, 1], 38920).into(),
            ([192, 0, 2, 2], 5).into(),
            1000
        ));
    }
}
