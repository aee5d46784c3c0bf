//! Guards AMDGPU's table of `printf` formats. Lowered code prints by a format's number, which must stay unique.

use super::LinkInput;
use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::records::{PRINTF_FORMATS, printf_format_id};
use crate::ir::string;

/// Refuses parts that give one number to two formats, and drops the rows that repeat an earlier part's.
pub fn reconcile(parts: &mut [LinkInput]) -> Result<(), Error> {
    struct Format {
        text: Vec<u8>,
        part: usize,
    }
    let mut by_id: HashMap<u32, Format> = HashMap::default();
    for index in 0..parts.len() {
        let module = &parts[index].module;
        let Some(list) = module.pools.find_str(PRINTF_FORMATS) else {
            continue;
        };
        let mut kept = Vec::new();
        for &row in module.rows(PRINTF_FORMATS) {
            let text = module
                .fields(row)
                .first()
                .and_then(|field| module.metadata_string(field.value));
            let text = text.unwrap_or_default();
            let Some(id) = printf_format_id(text) else {
                kept.push(row);
                continue;
            };
            let first = by_id.entry(id).or_insert_with(|| Format {
                text: text.to_vec(),
                part: index,
            });
            if first.part == index {
                kept.push(row);
            } else if first.text != *text {
                let message = format!(
                    "the printf format {id} is {:?} here and {:?} in {}; link the modules before printf is lowered",
                    string::lossy(text),
                    string::lossy(&first.text),
                    parts[first.part].module.name
                );
                return Err(parts[index].error(module.named_metadata[&list].line, message));
            }
        }
        if let Some(list) = parts[index].module.named_metadata.get_mut(&list) {
            list.rows = kept;
        }
    }
    Ok(())
}
