//! Makes a digest that depends on a secret safe to publish.
//! A fast digest lets a reader test billions of guesses a second; Argon2id allows some tens for each core.

use std::collections::BTreeMap;
use std::sync::Mutex;

use argon2::Argon2;

/// By digest and salt, since each takes tens of milliseconds.
static HARDENED_DIGESTS: Mutex<BTreeMap<(u64, u64), u64>> = Mutex::new(BTreeMap::new());

/// `salt` must be the same on every machine that compares the result.
pub fn harden_digest(digest: u64, salt: u64) -> u64 {
    *HARDENED_DIGESTS.lock().unwrap().entry((digest, salt)).or_insert_with(|| {
        let mut output = [0; 8];
        let result =
            Argon2::default().hash_password_into(&digest.to_le_bytes(), &salt.to_le_bytes(), &mut output);
        result.expect("8 bytes is a valid length for the salt and the output");
        u64::from_le_bytes(output)
    })
}
