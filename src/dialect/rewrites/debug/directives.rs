//! Compile units that ask only for line directives. LLVM has them from release 8, and libNVVM in both its readers.

use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::survey::{Content, Survey};
use crate::gpu::libnvvm;
use crate::ir::{Module, Value};
use crate::llvm::Releases;

pub const DIRECTIVES_ONLY: &str = "DebugDirectivesOnly";
const SINCE: u8 = 8;

fn is_used(module: &Module, survey: &Survey) -> bool {
    let mut contents = survey.debug_fields.iter().map(|field| field.content);
    contents.any(|content| matches!(content, Content::Enumerators(word) if module.pools.is(word, DIRECTIVES_ONLY)))
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    if is_used(module, survey) && !libnvvm::is_written_for(module) {
        Releases::since(SINCE)
    } else {
        Releases::ALL
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let is_read = conversion.release >= SINCE || conversion.is_for_libnvvm || conversion.is_linked_later;
    if is_read || !is_used(conversion.module, &conversion.survey) {
        return Ok(());
    }
    let module = &mut *conversion.module;
    let [old, new] = [DIRECTIVES_ONLY, "LineTablesOnly"].map(|word| Value::Word(module.pools.str(word)));
    for (_, node) in module.nodes.iter_mut() {
        for field in node.fields.iter_mut().filter(|field| field.value == old) {
            field.value = new;
        }
    }
    Ok(())
}
