//! Intrinsics that came, went, or changed their name or their signature.

mod amdgpu;
pub mod floats;
pub mod forms;
pub mod integers;
pub mod names;
pub mod nvptx;
mod releases;
mod vectors;

use super::builder::{Builder, NOTHING, boolean};
use super::conversion::{Conversion, Lack, Outcome};
use super::survey::Survey;
use super::table::Span;
use crate::collections::{HashMap, IndexMap};
use crate::ir::{Call, IdSet, InstId, Module, Name, Opcode, Operand, SymbolId, TypeId, Value, View, string};

/// From this release, an intrinsic needs no declaration.
const UNDECLARED_SINCE: u8 = 18;

/// One call of an intrinsic.
pub struct Site<'a> {
    pub id: InstId,
    /// Without `llvm.`
    pub name: &'a str,
    /// The name without its types, if it is an intrinsic of every target.
    pub base: &'a str,
    pub result: TypeId,
    /// Without their attributes.
    pub args: &'a [Operand],
}

impl Site<'_> {
    /// Whether the intrinsic is `family`, or one of it.
    pub fn is(&self, family: &str) -> bool {
        names::after(self.name, family).is_some()
    }
}

/// Each declared intrinsic, with its name less `llvm.`. Those of debug info have rows of their own.
pub fn declared(module: &Module) -> impl Iterator<Item = (SymbolId, &str)> {
    let functions = module.symbols.iter().filter(|(_, symbol)| symbol.function().is_some() && !symbol.is_definition());
    functions.filter_map(|(id, _)| Some((id, short_name(module.name_of(id))?)))
}

fn short_name(name: &[u8]) -> Option<&str> {
    std::str::from_utf8(name.strip_prefix(b"llvm.")?).ok().filter(|name| !name.starts_with("dbg."))
}

fn span_of(module: &Module, name: &str, result: TypeId, params: &[TypeId]) -> Span {
    let listed = releases::find(name).map_or(Span::ALL, |(_, span)| span);
    // A vendor may have had the name earlier.
    if module.dialect.release.is_some_and(|own| own < listed.first) {
        return Span::ALL;
    }
    listed.and(forms::span(&module.pools, name, result, params))
}

fn span_of_declared(module: &Module, id: SymbolId, name: &str) -> Span {
    module
        .signature(module.symbols[id].ty)
        .map_or(Span::ALL, |(result, params, _)| span_of(module, name, result, params))
}

pub fn span(module: &Module, _: &Survey) -> Span {
    Span::common(declared(module).map(|(id, name)| span_of_declared(module, id, name)))
}

pub fn undeclared_span(module: &Module, survey: &Survey) -> Span {
    let mut span = Span::ALL;
    for (name, result, params) in &survey.undeclared {
        let own = short_name(&module.pools[*name]).map_or(Span::ALL, |name| span_of(module, name, *result, params));
        span = span.and(Span::from(UNDECLARED_SINCE.max(own.first)));
    }
    span
}

/// Declares the intrinsics that are only called, so that the later rows find them.
pub fn declare_all(conversion: &mut Conversion) -> Outcome {
    if conversion.survey.undeclared.is_empty() {
        return Ok(());
    }
    conversion.edit_each(
        |_, function, inst| function.call(inst).is_some_and(|call| matches!(call.callee, Value::Undeclared(_))),
        |builder, id| {
            let parts = builder.editor.parts(id);
            let Some(call) = parts.call() else { return Ok(()) };
            let (line, module) = (builder.editor.inst(id).line, builder.module());
            let (mut name, signature) = (module.callee_name(call.callee).to_vec(), module.call_signature(call));
            // Without its suffix, one name can stand for several overloads.
            while module.find_symbol(&name).is_some_and(|other| module.symbols[other].ty != signature) {
                name.push(b'.');
                names::mangle(module, signature, &mut name);
            }
            let callee = module.declare(&name, signature, None, line);
            builder.editor.set_callee(id, Value::Symbol(callee));
            Ok(())
        },
    )
}

/// Lets `rewrite` work on each call of the `chosen` intrinsics. It returns whether the call is gone or has another
/// callee. The declarations that are then unused go, and the others are returned.
pub fn rewrite_calls(
    conversion: &mut Conversion,
    chosen: &[SymbolId],
    mut rewrite: impl FnMut(&mut Builder, SymbolId, &Site) -> Result<bool, Lack>,
) -> Result<Vec<SymbolId>, crate::Error> {
    if chosen.is_empty() {
        return Ok(Vec::new());
    }
    let module = &mut *conversion.module;
    let mut old_names = HashMap::default();
    for &id in chosen {
        let name = string::lossy(module.name_of(id));
        let base = short_name(name.as_bytes()).and_then(releases::find).map_or("", |(base, _)| base);
        // A new form may have the name of the old one.
        let freed = module.symbols[id].name.as_str().unwrap_or_default();
        module.symbol_table.swap_remove(&freed);
        old_names.insert(id, (name, base));
    }
    let is_chosen: IdSet<SymbolId> = chosen.iter().copied().collect();
    let mut still_called = IdSet::default();
    conversion.edit_each(
        |_, function, inst| {
            inst.opcode == Opcode::Call
                && function.call(inst).and_then(|call| call.callee.as_symbol()).is_some_and(|id| is_chosen.contains(id))
        },
        |builder, id| {
            let View::Call(call @ Call { callee: Value::Symbol(callee), .. }) = builder.editor.view(id) else {
                return Ok(());
            };
            let args: Vec<Operand> = call.args.iter().map(|arg| arg.plain()).collect();
            let ((name, base), result) = (&old_names[&callee], builder.editor.module.call_result(call));
            if !rewrite(builder, callee, &Site { id, name: &name["llvm.".len()..], base, result, args: &args })? {
                still_called.insert(callee);
            }
            Ok(())
        },
    )?;

    let module = &mut *conversion.module;
    let mut kept = Vec::new();
    for &id in chosen {
        let mut name = old_names[&id].0.clone();
        module.symbols[id].name = Name::Unnamed;
        if still_called.contains(id) || conversion.survey.escaping.contains(id) {
            while module.find_symbol(&name).is_some() {
                name.push_str(".old");
            }
            let name = module.pools.str(name);
            module.rename_symbol(id, name);
            kept.push(id);
        } else {
            names::remove(module, id);
        }
    }
    Ok(kept)
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    let (module, release) = (&*conversion.module, conversion.release);
    let mut misfits = IndexMap::default();
    for (id, name) in declared(module) {
        let span = span_of_declared(module, id, name);
        let is_nvidias_own =
            conversion.is_for_libnvvm && name.starts_with("nvvm.") && span.contains(conversion.dialect.release);
        if !span.contains(release) && !is_nvidias_own {
            misfits.insert(id, span);
        }
    }
    // Typed pointers were the default until 14, and such a module's own release may not have known the name either.
    let may_be_own_release = release >= 14 && module.dialect.has_typed_pointers() && module.dialect.release.is_none();
    let mut markers = forms::Markers::default();
    let chosen: Vec<SymbolId> = misfits.keys().copied().collect();
    let kept = rewrite_calls(conversion, &chosen, |builder, callee, site| {
        let span = misfits[&callee];
        if forms::rewrite(builder, site, &mut markers).is_some() {
            return Ok(true);
        }
        let stand_in = if release < span.first { expand(builder, site) } else { renew(builder, site) };
        match stand_in {
            Some(value) => builder.replace_with(site.id, value),
            None if release < span.first && !may_be_own_release => {
                return Err(Lack::since(span.first, format!("the intrinsic `llvm.{}`", site.name)));
            }
            None => {}
        }
        Ok(stand_in.is_some())
    })?;
    if !kept.is_empty() {
        let names: Vec<String> = kept.iter().map(|&id| format!("`{}`", conversion.module.display_symbol(id))).collect();
        conversion.warn(format!(
            "{} lacks these intrinsics, which stay as they are: {}",
            conversion.dialect,
            names.join(", ")
        ));
    }
    Ok(())
}

/// What stands in for an intrinsic that is too new.
pub fn expand(builder: &mut Builder, site: &Site) -> Option<Operand> {
    // No release that lacks a generic intrinsic can take scalable vectors apart.
    let mut types = site.args.iter().map(|arg| arg.value_type()).chain([site.result]);
    if types.any(|ty| builder.pools().lanes(ty).is_some_and(|lanes| lanes.scalable)) {
        return None;
    }
    let families = [hint, integers::expand, floats::expand, vectors::expand, nvptx::expand, amdgpu::expand];
    families.into_iter().find_map(|family| family(builder, site))
}

/// What stands in for an intrinsic that is gone.
fn renew(builder: &mut Builder, site: &Site) -> Option<Operand> {
    [vectors::renew, nvptx::renew, amdgpu::renew].into_iter().find_map(|family| family(builder, site))
}

/// Intrinsics that only tell the optimiser something, and those that are an older one with a hint.
fn hint(builder: &mut Builder, site: &Site) -> Option<Operand> {
    match (site.base, site.args) {
        ("experimental.noalias.scope.decl" | "pseudoprobe" | "fake.use" | "objc.clang.arc.noop.use", _) => {
            Some(NOTHING)
        }
        ("expect.with.probability" | "threadlocal.address" | "preserve.static.offset", &[value, ..]) => Some(value),
        ("is.constant", _) => Some(boolean(false)),
        ("allow.runtime.check" | "allow.ubsan.check" | "experimental.widenable.condition", _) => Some(boolean(true)),
        ("ubsantrap", _) => builder.call("trap", &[], TypeId::VOID, &[]),
        ("memcpy.inline", &[to, from, size, _]) => {
            let overloads = [to, from, size].map(Operand::value_type);
            builder.call("memcpy", &overloads, TypeId::VOID, &builder.args_of(site.id))
        }
        ("memset.inline", &[to, _, size, _]) => {
            builder.call("memset", &[to.value_type(), size.value_type()], TypeId::VOID, &builder.args_of(site.id))
        }
        _ => None,
    }
}
