//! Compressed offload bundles.

use std::io::Read;

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush, MZStatus};

use super::{Member, Search, is_container, number};
use crate::bitcode::Bytes;
use crate::error::Error;

pub const MAGIC: &[u8] = b"CCOB";
const WHAT: &str = "compressed bundle";

// The methods.
const ZLIB: u64 = 0;
const ZSTD: u64 = 1;

impl<'a> Search<'a, '_> {
    /// Reads the compressed bundle that `outer` starts with, and returns its length.
    pub(super) fn compressed_bundle(&mut self, outer: &Member<'a>) -> Result<usize, Error> {
        let bytes = outer.bytes.as_ref();
        let field = |offset: u64, width: usize| number(bytes, offset, width).ok_or_else(|| outer.cut_off(WHAT));
        // The first version does not state its length, so it ends where its stream does.
        let (stated_length, size, header) = match field(4, 2)? {
            1 => (None, field(8, 4)?, 20),
            2 => (Some(field(8, 4)?), field(12, 4)?, 24),
            3 => (Some(field(8, 8)?), field(16, 8)?, 32),
            _ => return Err(outer.damaged(WHAT, "its version is not 1, 2 or 3")),
        };
        let hash = field(header as u64 - 8, 8)?;
        let end = stated_length.map_or(bytes.len(), |length| usize::try_from(length).unwrap_or(usize::MAX));
        let mut packed = bytes.get(header..end).ok_or_else(|| outer.cut_off(WHAT))?;
        if size > self.room as u64 {
            return Err(Error::too_large(&outer.name));
        }
        let unpacked = match field(6, 2)? {
            ZLIB => from_zlib(&mut packed, size as usize),
            ZSTD => from_zstd(&mut packed, size as usize),
            _ => Err("it is compressed neither with zlib nor with zstd".to_owned()),
        };
        let unpacked = unpacked.map_err(|cause| outer.damaged(WHAT, cause))?;
        if unpacked.len() as u64 != size {
            return Err(outer.damaged(WHAT, "its contents do not have the size that it states"));
        } else if md5::compute(&unpacked).0[..8] != hash.to_le_bytes() {
            return Err(outer.damaged(WHAT, "its contents do not fit its hash"));
        } else if !is_container(&unpacked) {
            return Err(outer.damaged(WHAT, "it holds no bundle"));
        }
        self.room -= unpacked.len();
        self.container(&outer.inner("", Bytes::new(unpacked)))?;
        Ok(if stated_length.is_some() {
            end
        } else {
            end - packed.len()
        })
    }
}

/// Takes one stream from the start of `packed`. It stops soon after `size` bytes.
fn from_zlib(packed: &mut &[u8], size: usize) -> Result<Vec<u8>, String> {
    let (mut state, mut buffer, mut unpacked) =
        (InflateState::new_boxed(DataFormat::Zlib), vec![0; 1 << 16], Vec::new());
    while unpacked.len() <= size {
        let step = inflate(&mut state, packed, &mut buffer, MZFlush::None);
        *packed = &packed[step.bytes_consumed..];
        unpacked.extend_from_slice(&buffer[..step.bytes_written]);
        if step.status.map_err(|_| "its zlib stream is broken or cut off")? == MZStatus::StreamEnd {
            break;
        }
    }
    Ok(unpacked)
}

/// Like [`from_zlib`].
fn from_zstd(packed: &mut &[u8], size: usize) -> Result<Vec<u8>, String> {
    let decoder = ruzstd::decoding::StreamingDecoder::new(packed).map_err(|cause| cause.to_string())?;
    let mut unpacked = Vec::new();
    decoder
        .take(size as u64 + 1)
        .read_to_end(&mut unpacked)
        .map_err(|cause| cause.to_string())?;
    Ok(unpacked)
}
