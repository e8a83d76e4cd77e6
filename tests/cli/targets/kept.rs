//! Whether a file keeps all that it held, by the definition in docs/convert.md.

use std::io::Read;

use serde_json::Value;

fn unpacked(bytes: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(bytes).read_to_end(&mut plain).map_or(bytes.to_vec(), |_| plain)
}

/// Whether bytes are a picture or a certificate, of whatever maker.
pub fn is_product(bytes: &[u8]) -> bool {
    let openings: [&[u8]; 4] = [b"<svg", b"\x89PNG", b"GIF8", b"sokosolve certificate"];
    openings.iter().any(|opening| unpacked(bytes).starts_with(opening))
}

pub fn keeps_all(old: &[u8], new: &[u8]) -> bool {
    let (old, new) = (unpacked(old), unpacked(new));
    if let (Ok(old), Ok(new)) = (serde_json::from_slice(&old), serde_json::from_slice(&new)) {
        return keeps_values(&old, &new);
    }
    // A character for each byte, so that a change of encoding shows. UTF-16 has its zeros marked.
    let text = |bytes: &[u8]| {
        let text = String::from_iter(bytes.iter().map(|&byte| char::from(byte)));
        (text.contains('\0'), text.replace('\0', ""))
    };
    let (old, new) = (text(&old), text(&new));
    (old.0 == new.0 || old.1.is_empty()) && keeps_lines(&old.1, &new.1)
}

fn keeps_lines(old: &str, new: &str) -> bool {
    let mut new = new.split_inclusive(['\n', '\r']);
    let is_proof = |line: &str| line.trim_start().starts_with("Optimality: proven");
    old.split_inclusive(['\n', '\r']).all(|old| {
        new.any(|new| {
            new == old
                || new.trim_end_matches(['\n', '\r']) == old
                || is_proof(old) && is_proof(new)
        })
    })
}

fn keeps_values(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) => {
            let mut new = new.iter();
            old.iter().all(|old| new.any(|new| keeps_values(old, new)))
        }
        (Value::Object(old), Value::Object(_)) => {
            old.iter().all(|(key, old)| match (old, &new[key]) {
                (Value::String(old), Value::String(new)) if key == "notes" => keeps_lines(old, new),
                (old, new) => keeps_values(old, new),
            })
        }
        _ => old == new || old.is_null(),
    }
}
