//! Loopback ports for fixtures.
//! A server lets a test act at a known point of a run, with no guessing at times.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::atomic::{AtomicU16, Ordering};
use std::thread;

/// A free port for a fixture to bind. It lies below the range that systems hand out by themselves.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 500) as u16 * 20;
    let mut candidates = std::iter::repeat_with(|| first + TAKEN.fetch_add(1, Ordering::Relaxed));
    candidates.find(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok()).unwrap()
}

/// The port of a server that reads a Java `int` from each connection, and sends back a byte.
pub fn serve(mut answer: impl FnMut(i32) -> u8 + Send + 'static) -> u16 {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut number = [0; 4];
            if client.read_exact(&mut number).is_ok() {
                // The client may have been killed meanwhile.
                let _ = client.write_all(&[answer(i32::from_be_bytes(number))]);
            }
        }
    });
    port
}
