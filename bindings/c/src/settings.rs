//! What a JIT sets on a module. Each call either succeeds or leaves the module as it was.

use llpost::MetadataItem;

use crate::arguments::{Text, array, required};
use crate::edits::edit;
use crate::error::{Error, Failure, guarded};
use crate::jobs::Module;

fn item(module: &llpost::Module, text: &str) -> Result<MetadataItem, Failure> {
    if let Some(name) = text.strip_prefix('@') {
        let symbol = module
            .symbol(name)
            .ok_or_else(|| Failure::Argument(format!("there is no symbol `{name}`")))?;
        Ok(MetadataItem::Symbol(symbol.id()))
    } else if let Some(string) = text.strip_prefix('!') {
        Ok(MetadataItem::String(string.into()))
    } else {
        let number = text.parse().map(MetadataItem::Int);
        number.map_err(|_| Failure::Argument(format!("`{text}` is no `i32`, and starts with neither `@` nor `!`")))
    }
}

/// Sets the target triple. The code stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_set_triple(module: Option<&mut Module>, triple: Text) -> *mut Error {
    guarded(|| {
        required(module, "module")?.get_mut().set_triple(triple.get("triple")?);
        Ok(())
    })
}

/// Sets the data layout. The code stays as it is, so its types may get other sizes.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_set_data_layout(module: Option<&mut Module>, layout: Text) -> *mut Error {
    guarded(|| {
        Ok(required(module, "module")?
            .get_mut()
            .set_data_layout(layout.get("layout")?)?)
    })
}

/// Gives the module flag `key` a value, which is an item as for llpost_module_add_named_metadata. `behavior` says what a
/// link does with two different values: `error`, `warning`, `override`, `max` or `min`.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_set_flag(
    module: Option<&mut Module>,
    behavior: Text,
    key: Text,
    value: Text,
) -> *mut Error {
    guarded(|| {
        let module = required(module, "module")?.get_mut();
        let value = item(module, value.get("value")?)?;
        Ok(module.set_flag(behavior.get("behavior")?.parse()?, key.get("key")?, value)?)
    })
}

/// Adds a row to the named metadata `name`, which is given without `!`. An item is an `i32` in decimal, `@` and the name
/// of a symbol, or `!` and a string. Names and strings have no quotes or escapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_module_add_named_metadata(
    module: Option<&mut Module>,
    name: Text,
    items: *const Text,
    item_count: usize,
) -> *mut Error {
    guarded(|| {
        let (module, mut row) = (required(module, "module")?.get_mut(), Vec::new());
        // SAFETY: the caller promises an array of this length.
        for text in unsafe { array(items, item_count, "items") }? {
            row.push(item(module, text.get("items[i]")?)?);
        }
        Ok(module.add_named_metadata(name.get("name")?, &row)?)
    })
}

/// Takes away the named metadata `name` with all its rows, if the module has it.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_remove_named_metadata(module: Option<&mut Module>, name: Text) -> *mut Error {
    guarded(|| {
        required(module, "module")?
            .get_mut()
            .remove_named_metadata(name.get("name")?);
        Ok(())
    })
}

/// Gives a function and its direct calls a calling convention, written as in IR.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_set_calling_convention(
    module: Option<&mut Module>,
    symbol: Text,
    convention: Text,
) -> *mut Error {
    edit(module, &symbol, |module, id| {
        Ok(module.set_calling_convention(id, convention.get("convention")?.parse()?)?)
    })
}
