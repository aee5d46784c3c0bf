//! Warns where one part uses a symbol as something else than another part defines it.

use super::LinkInput;
use super::layouts::Layouts;
use super::resolve::{Member, Resolution, place_of};
use crate::collections::HashSet;
use crate::gpu::conventions;
use crate::ir::{AddrSpace, Call, Inst, Linkage, Module, SymbolId, Type, TypeId};
use crate::text::spell_type;
use crate::warning::{Warning, WarningKind};

/// One warning for each symbol and each part that gets it wrong.
pub fn find(parts: &[LinkInput], resolution: &Resolution) -> Vec<Warning> {
    let mut checker = Checker {
        parts,
        layouts: Layouts::new(parts),
    };
    let mut warnings = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let module = &part.module;
        let definition_of = |id: SymbolId| {
            let winner = resolution.contest((index, id))?.winner;
            (winner.0 != index && parts[winner.0].module.symbols[winner.1].is_definition()).then_some(winner)
        };
        let mut warn = |id: SymbolId, line: u32, definition: Member, Difference { here, there }: Difference| {
            let (name, place) = (module.display_symbol(id), part.place(line));
            warnings.push(WarningKind::Mismatch.saying(format!(
                "`{name}` is {here} at {place}, but defined {there} at {}",
                place_of(parts, definition)
            )));
        };
        let mut has_outside_callee = false;
        for (id, symbol) in module.symbols.iter() {
            let Some(definition) = definition_of(id) else { continue };
            has_outside_callee |= symbol.function().is_some();
            if let Some(difference) = checker.declaration((index, id), definition) {
                warn(id, symbol.line, definition, difference);
            }
        }
        if !has_outside_callee {
            continue;
        }
        let mut reported = HashSet::default();
        for body in module.symbols.iter().filter_map(|(_, symbol)| symbol.body()) {
            for (id, call) in body.calls() {
                let inst = &body[id];
                if let Some(callee) = module.pools.strip_casts(call.callee).as_symbol()
                    && let Some(definition) = definition_of(callee)
                    && !reported.contains(&callee)
                    && let Some(difference) = checker.call(index, inst, call, definition)
                {
                    reported.insert(callee);
                    warn(callee, inst.line, definition, difference);
                }
            }
        }
    }
    warnings
}

/// How a symbol is used, and how it is defined.
struct Difference {
    here: String,
    there: String,
}

struct Checker<'a> {
    parts: &'a [LinkInput],
    layouts: Layouts<'a>,
}

/// A type of one of the parts.
type PartType = (usize, TypeId);

impl Checker<'_> {
    fn size(&mut self, (part, ty): PartType) -> Option<u64> {
        self.layouts.size(part, ty)
    }

    fn declaration(&mut self, own: Member, definition: Member) -> Option<Difference> {
        let (here, there) = (&self.parts[own.0].module, &self.parts[definition.0].module);
        let (declared, defined) = (&here.symbols[own.1], &there.symbols[definition.1]);
        let differ = |here: String, there: String| {
            Some(Difference {
                here: format!("declared {here}"),
                there,
            })
        };
        let kind = |module: &Module, ty| {
            if module.signature(ty).is_some() {
                "as a function"
            } else {
                "as a variable"
            }
        };
        if kind(here, declared.ty) != kind(there, defined.ty) {
            return differ(kind(here, declared.ty).to_owned(), kind(there, defined.ty).to_owned());
        }
        declared.variable()?;
        let (AddrSpace(own_space), AddrSpace(other_space)) = (here.space_of(declared), there.space_of(defined));
        if own_space != other_space {
            return differ(
                format!("in address space {own_space}"),
                format!("in address space {other_space}"),
            );
        }
        // The largest of common variables is meant to win, and appending arrays are joined.
        if matches!(declared.linkage, Linkage::Common | Linkage::Appending) || ends_open(here, declared.ty) {
            return None;
        }
        let (own, other) = (self.size((own.0, declared.ty))?, self.size((definition.0, defined.ty))?);
        if own == other {
            None
        } else {
            differ(format!("with {own} bytes"), format!("with {other} bytes"))
        }
    }

    fn call(&mut self, part: usize, inst: &Inst, call: Call, definition: Member) -> Option<Difference> {
        let (here, there) = (&self.parts[part].module, &self.parts[definition.0].module);
        let defined = &there.symbols[definition.1];
        let (result, params, variadic) = there.signature(defined.ty)?;
        let own_result = here.call_result(call);
        let args = || call.args.iter().filter_map(|arg| arg.ty);
        let count_fits = if variadic {
            call.args.len() >= params.len()
        } else {
            call.args.len() == params.len()
        };
        let mut pairs = args().zip(params.iter().copied()).chain([(own_result, result)]);
        if !count_fits || !pairs.all(|(own, other)| self.passes_as((part, own), (definition.0, other))) {
            let args: Vec<String> = args().map(|ty| spell_type(here, ty)).collect();
            return Some(Difference {
                here: format!("called as `{} ({})`", spell_type(here, own_result), args.join(", ")),
                there: format!("as `{}`", spell_type(there, defined.ty)),
            });
        }
        // An alias states no convention.
        defined.function()?;
        let own = conventions::name(&here.pools, inst.convention(), inst.result_attrs());
        let other = conventions::name(&there.pools, defined.modifiers.convention, defined.result_attrs);
        (own != other).then(|| Difference {
            here: format!("called with the convention `{own}`"),
            there: format!("with `{other}`"),
        })
    }

    /// Whether a value of one type arrives whole as the other. What a pointer points at makes no difference.
    fn passes_as(&mut self, own: PartType, other: PartType) -> bool {
        let (here, there) = (&self.parts[own.0].module, &self.parts[other.0].module);
        match (here.resolved(own.1), there.resolved(other.1)) {
            (
                Type::Vector { len, element, .. },
                Type::Vector {
                    len: other_len,
                    element: other_element,
                    ..
                },
            ) => len == other_len && are_same_scalar(here.resolved(element), there.resolved(other_element)),
            (Type::Struct { .. }, Type::Struct { .. }) | (Type::Array { .. }, Type::Array { .. }) => {
                self.size(own) == self.size(other)
            }
            (Type::Target { name, .. }, Type::Target { name: other, .. }) => here.pools[name] == there.pools[other],
            (Type::Named(_), _) | (_, Type::Named(_)) => true,
            (own, other) => are_same_scalar(own, other),
        }
    }
}

fn are_same_scalar(own: Type, other: Type) -> bool {
    match (own, other) {
        (Type::Pointer { space: own, .. }, Type::Pointer { space: other, .. }) => own == other,
        _ => own == other,
    }
}

/// Whether a type is, or ends in, an array of no stated length, as in `extern int table[]`.
fn ends_open(module: &Module, ty: TypeId) -> bool {
    let last = match module.resolved(ty) {
        Type::Struct { fields, .. } => module.pools[fields].last().copied().unwrap_or(ty),
        _ => ty,
    };
    matches!(module.resolved(last), Type::Array { len: 0, .. })
}
