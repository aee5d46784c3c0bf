//! Aliases, and kernels that are not visible. PTX has aliases only of ordinary functions, and libNVVM deletes a local kernel.

use super::annotations::LIST;
use crate::collections::HashMap;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::rewrites::intrinsics::declarations::remove;
use crate::dialect::rewrites::stricter::new_function;
use crate::gpu::roots::USED;
use crate::gpu::{asm, kernels};
use crate::ir::{
    AddrSpace, Attr, Attrs, Field, IdSet, Linkage, Module, Name, Operand, Property, Replacements, Symbol, SymbolId,
    SymbolKind, Type, TypeId, Value, Variable, View,
};

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let module = &mut *conversion.module;
    let mut aliases = module.symbols.ids();
    aliases.retain(|&id| matches!(module.symbols[id].kind, SymbolKind::Alias(_)));
    if aliases.is_empty() {
        return Ok(());
    }
    let entries = kernels::find(module);
    let named_by_assembly: IdSet<SymbolId> = asm::in_module(module).into_iter().chain(asm::in_code(module)).collect();
    let (mut replacements, mut new_names) = (HashMap::default(), Vec::new());
    let mut renamed = IdSet::default();
    for alias in aliases {
        let module = &mut *conversion.module;
        let (linkage, address) = (module.symbols[alias].linkage, module.address_type(alias));
        let Some(mut target) = target_of(module, alias) else {
            return Err(conversion.refusal(Some(alias), Unsupported::in_libnvvm("an alias of a part of a variable")));
        };
        let can_be_renamed = module.symbols[target].linkage.is_local() && !named_by_assembly.contains(target);
        if linkage.is_local() && !named_by_assembly.contains(alias) {
            // Only its uses need it.
        } else if (linkage == Linkage::External || linkage.is_local()) && can_be_renamed && !renamed.contains(target) {
            renamed.insert(target);
            new_names.push((target, alias));
        } else if entries.contains(target) {
            target = forwarding_kernel(module, target);
            new_names.push((target, alias));
        } else if module.symbols[target].function().is_some() {
            continue;
        } else {
            let what = if linkage.is_local() {
                "a second name for a variable, in assembly"
            } else {
                "a second visible name for a variable"
            };
            return Err(conversion.refusal(Some(alias), Unsupported::in_libnvvm(what)));
        }
        replacements.insert(Value::Symbol(alias), module.address_as(target, address));
    }
    let module = &mut *conversion.module;
    module.rewrite(Replacements(&replacements));
    let mut heirs = Vec::new();
    for (target, alias) in new_names {
        let Symbol {
            name,
            linkage,
            modifiers,
            ..
        } = module.symbols[alias];
        module.symbols[target].set_linkage(linkage);
        module.symbols[target].modifiers.visibility = modifiers.visibility;
        heirs.extend(name.as_str().map(|name| (target, name)));
    }
    for alias in replacements.keys().filter_map(|alias| alias.as_symbol()) {
        remove(module, alias);
    }
    for (target, name) in heirs {
        module.rename_symbol(target, name);
    }
    conversion.survey_again();
    Ok(())
}

/// The function or the variable that an alias names, through casts and other aliases.
fn target_of(module: &Module, alias: SymbolId) -> Option<SymbolId> {
    let mut id = alias;
    // An invalid module may have a cycle.
    for _ in 0..module.symbols.bound() {
        match module.symbols[id].kind {
            SymbolKind::Alias(target) => id = module.pools.strip_casts(target.value).as_symbol()?,
            _ => return Some(id),
        }
    }
    None
}

/// A new kernel with the parameters and the annotations of `kernel`, which it calls.
fn forwarding_kernel(module: &mut Module, kernel: SymbolId) -> SymbolId {
    let (signature, attrs) = (module.symbols[kernel].ty, module.symbols[kernel].properties);
    let params = module.symbols[kernel]
        .function()
        .into_iter()
        .flat_map(|function| &function.params);
    let params: Vec<Attrs> = params.map(|param| param.attrs).collect();
    let new = new_function(module, kernel, "_alias", signature);
    module.symbols[new].properties = attrs;
    let (symbol, pools) = (&mut module.symbols[new], &mut module.pools);
    symbol.leave_comdat(pools);
    forward(module, new, kernel, &params);
    for row in module.rows(LIST).to_vec() {
        if module.row_symbol(row) == Some(kernel) {
            let mut fields = module.fields(row).to_vec();
            fields[0] = Field::typed(module.address_type(new), Value::Symbol(new));
            let copy = module.add_tuple(&fields);
            module.rows_mut(LIST).push(copy);
        }
    }
    new
}

/// Makes `stub`, whose parameters get `param_attrs`, pass them on to `callee` and return what that gives.
pub fn forward(module: &mut Module, stub: SymbolId, callee: SymbolId, param_attrs: &[Attrs]) {
    let types = module
        .signature(module.symbols[stub].ty)
        .map_or(Vec::new(), |(_, params, _)| params.to_vec());
    let callees_params = module.symbols[callee]
        .function()
        .map_or(Vec::new(), |function| function.params.clone());
    module.edit(stub, |editor| {
        let mut args = Vec::new();
        for (position, own) in editor.params_mut().iter_mut().enumerate() {
            own.attrs = param_attrs[position];
            let attrs = callees_params[position].attrs;
            args.push(Operand {
                attrs,
                ..Operand::typed(types[position], Value::Local(own.local))
            });
        }
        let end = editor.ids()[1];
        let result = editor.before(end).insert_call(callee, &args);
        let value = Some(result).filter(|result| result.value_type() != TypeId::VOID);
        editor.replace(end, View::Return { value });
    });
}

/// Lists each local kernel in `@llvm.used`. It then becomes an entry that is not visible, as it does with LLVM's back end.
pub fn keep_local_kernels(module: &mut Module) {
    let is_local = |&id: &SymbolId| module.symbols[id].linkage.is_local();
    let local: Vec<SymbolId> = kernels::find(module).iter().filter(is_local).collect();
    if local.is_empty() {
        return;
    }
    let old = module.find_symbol(USED);
    let listed = old.and_then(|id| module.symbols[id].initializer());
    let mut rows = listed.map_or(Vec::new(), |list| module.pools.elements(list).to_vec());
    let known: IdSet<SymbolId> = rows
        .iter()
        .filter_map(|row| module.pools.strip_casts(row.value).as_symbol())
        .collect();
    let element = match rows.first() {
        Some(row) => row.value_type(),
        None => module.pointer_to(TypeId::I8, AddrSpace::DEFAULT),
    };
    for id in local {
        // A private name would get a prefix.
        module.symbols[id].linkage = Linkage::Internal;
        if !known.contains(id) {
            rows.push(Operand::typed(element, module.address_as(id, element)));
        }
    }
    old.into_iter().for_each(|id| remove(module, id));
    let ty = module.pools.ty(Type::Array {
        len: rows.len() as u64,
        element,
    });
    let variable = Variable {
        constant: false,
        initializer: Some(module.aggregate(ty, &rows)),
        attrs: Default::default(),
    };
    let name = Name::Named(module.pools.str(USED));
    let mut list = Symbol::new(
        name,
        Module::LAST_LINE,
        Linkage::Appending,
        ty,
        SymbolKind::Variable(variable),
    );
    let section = Attr::Text(Property::Section, module.pools.str("llvm.metadata"));
    list.properties = module.pools.list(&[section]);
    module.add_symbol(list);
}
