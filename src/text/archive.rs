//! Takes one file out of a ZIP archive that is in memory.

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipResult;

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// At most `limit` bytes of the first file with that extension, or of the only file.
pub fn unpack(bytes: &[u8], extension: &str, limit: usize) -> ZipResult<Option<Vec<u8>>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let is_wanted = |&at: &usize| {
        let name = archive.name_for_index(at).and_then(Result::ok).unwrap_or_default().to_lowercase();
        name.ends_with(extension) && !name.starts_with("__macosx")
    };
    let Some(at) = (0..archive.len()).find(is_wanted).or((archive.len() == 1).then_some(0)) else { return Ok(None) };
    let mut unpacked = Vec::new();
    archive.by_index(at)?.take(limit as u64).read_to_end(&mut unpacked)?;
    Ok(Some(unpacked))
}
