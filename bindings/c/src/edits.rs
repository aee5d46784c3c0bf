//! Edits of symbols. Each either succeeds or leaves the module as it was.

use std::mem::MaybeUninit;

use llpost::SymbolId;

use crate::arguments::{Text, array, required};
use crate::error::{Error, Failure, guarded};
use crate::jobs::Module;

pub fn edit(
    module: Option<&mut Module>,
    symbol: &Text,
    change: impl FnOnce(&mut llpost::Module, SymbolId) -> Result<(), Failure>,
) -> *mut Error {
    guarded(|| {
        let module = required(module, "module")?.get_mut();
        let id = symbol.symbol_in(module, "symbol")?.id();
        change(module, id)
    })
}

/// Gives a symbol another name.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_rename(module: Option<&mut Module>, symbol: Text, name: Text) -> *mut Error {
    edit(module, &symbol, |module, id| Ok(module.rename(id, name.get("name")?)?))
}

/// Sets a symbol's linkage, written as in IR.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_set_linkage(module: Option<&mut Module>, symbol: Text, linkage: Text) -> *mut Error {
    edit(module, &symbol, |module, id| {
        Ok(module.set_linkage(id, linkage.get("linkage")?.parse()?)?)
    })
}

/// Gives a symbol an attribute, written as in IR, in place of any with the same key. It is not checked that LLVM
/// allows it there.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_add_attribute(
    module: Option<&mut Module>,
    symbol: Text,
    attribute: Text,
) -> *mut Error {
    edit(module, &symbol, |module, id| {
        Ok(module.add_attribute(id, attribute.get("attribute")?)?)
    })
}

/// Takes from a symbol the attribute with this key. `had_one` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_remove_attribute(
    module: Option<&mut Module>,
    symbol: Text,
    key: Text,
    had_one: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    let had_one = had_one.map(|place| place.write(false));
    edit(module, &symbol, |module, id| {
        let is_removed = module.remove_attribute(id, key.get("key")?)?;
        if let Some(place) = had_one {
            *place = is_removed;
        }
        Ok(())
    })
}

/// Makes everything that mentions `symbol` mention `replacement` instead. A call keeps its signature and its calling
/// convention.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_replace_uses(
    module: Option<&mut Module>,
    symbol: Text,
    replacement: Text,
) -> *mut Error {
    edit(module, &symbol, |module, old| {
        let new = replacement.symbol_in(module, "replacement")?.id();
        Ok(module.replace_uses(old, new)?)
    })
}

/// Removes symbols that nothing else uses. This takes a pass over the module, so remove many at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_module_remove(
    module: Option<&mut Module>,
    symbols: *const Text,
    symbol_count: usize,
) -> *mut Error {
    guarded(|| {
        let (module, mut ids) = (required(module, "module")?.get_mut(), Vec::new());
        // SAFETY: the caller promises an array of this length.
        for name in unsafe { array(symbols, symbol_count, "symbols") }? {
            ids.push(name.symbol_in(module, "symbols[i]")?.id());
        }
        Ok(module.remove(&ids)?)
    })
}
