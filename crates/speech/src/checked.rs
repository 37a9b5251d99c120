//! Values in files that say what they hold, and whether they are whole.

use crate::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::path::Path;

pub(crate) fn encode(signature: &[u8], value: &impl Serialize) -> Vec<u8> {
    let body = postcard::to_stdvec(value).expect("every length is known");
    [signature, &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}

pub(crate) fn decode<T: DeserializeOwned>(signature: &[u8], bytes: &[u8]) -> Option<T> {
    let (checksum, body) = bytes.strip_prefix(signature)?.split_first_chunk()?;
    (*checksum == crc32fast::hash(body).to_le_bytes()).then(|| postcard::from_bytes(body).ok())?
}

pub(crate) fn write(path: &Path, signature: &[u8], value: &impl Serialize) -> Result<()> {
    crate::write_atomically(path, |out| out.write_all(&encode(signature, value)).map_err(Error::file(path)))
}

/// `what` names the contents, for the message.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, signature: &[u8], what: &str) -> Result<T> {
    decode(signature, &std::fs::read(path).map_err(Error::file(path))?).ok_or_else(|| {
        let why = format!("is damaged, or holds no {what} that this release can read; transcribe its audio again");
        Error::Invalid(format!("{} {why}", path.display()))
    })
}
