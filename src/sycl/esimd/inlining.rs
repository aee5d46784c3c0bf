//! Which functions ESIMD code has inlined.

use super::intrinsics::Declarations;
use super::sides::with_callers;
use super::{is_kernel, marks};
use crate::Options;
use crate::error::Error;
use crate::gpu::sycl;
use crate::ir::{Attr, AttrIndex, AttrKind, IdSet, Module, SymbolId, Value};
use crate::report::Journal;
use crate::transform;

/// The namespaces of the ESIMD library, which works only when it is inlined.
const LIBRARY: [&str; 2] = ["4sycl3_V13ext5intel5esimd", "4sycl3_V13ext5intel12experimental5esimd"];

/// Inlines in `functions`. With `keeps_noinline`, a function of the program's own that asks to stay does.
pub fn run(
    module: &mut Module,
    functions: &[SymbolId],
    declarations: &Declarations,
    keeps_noinline: bool,
    options: &Options,
    journal: &mut Journal,
) -> Result<(), Error> {
    let reserving = if keeps_noinline {
        reserving_functions(module, declarations)
    } else {
        IdSet::default()
    };
    let (mut unwanted, mut callees) = (Vec::new(), IdSet::default());
    for &id in functions.iter().filter(|&&id| !stays_apart(module, id)) {
        let asks_to_stay = module.has_attr_at(&module.symbols[id], AttrIndex::Function, &[AttrKind::NoInline]);
        if keeps_noinline && asks_to_stay && !reserving.contains(id) && !is_of_library(module.name_of(id)) {
            continue;
        }
        unwanted.push(id);
        if !is_kernel(module, id) {
            callees.insert(id);
        }
    }
    let callers: IdSet<SymbolId> = functions.iter().copied().collect();
    transform::inline(module, options, journal, |_, site| {
        callers.contains(site.caller) && callees.contains(site.callee)
    })?;
    // What could not be inlined here is left for the back end to inline.
    unwanted.retain(|&id| module.symbols.get(id).is_some());
    module.remove_attrs(&unwanted, |_, attr| {
        attr.is_any(&[AttrKind::NoInline, AttrKind::OptimizeNone])
    });
    for id in unwanted.into_iter().filter(|&id| callees.contains(id)) {
        if !module.has_attr_at(&module.symbols[id], AttrIndex::Function, &[AttrKind::AlwaysInline]) {
            let always = Attr::Enum(AttrKind::AlwaysInline);
            module.add_attr(id, always);
        }
    }
    Ok(())
}

/// Whether the back end or the runtime needs the call itself.
fn stays_apart(module: &Module, id: SymbolId) -> bool {
    let (symbol, name) = (&module.symbols[id], module.name_of(id));
    module.has_string_attr(symbol, sycl::STACK_CALL)
        || module.has_string_attr(symbol, marks::PER_LANE)
        || name.starts_with(b"__assert_fail")
        || name.starts_with(crate::sycl::device_libraries::ASSERT_FAIL.as_bytes())
}

fn is_of_library(name: &[u8]) -> bool {
    // A lambda's name starts with that of the function around it, and a method's may start with its qualifiers.
    let nested = &name[name.iter().take_while(|byte| b"_ZNKRO".contains(byte)).count()..];
    LIBRARY.iter().any(|namespace| nested.starts_with(namespace.as_bytes()))
}

/// What leads to a reservation of local memory or named barriers, which only makes sense in a kernel.
fn reserving_functions(module: &Module, declarations: &Declarations) -> IdSet<SymbolId> {
    let mut declared = module.symbols.ids();
    declared.retain(|&id| declarations.reservation(Value::Symbol(id)).is_some());
    with_callers(module, declared)
}
