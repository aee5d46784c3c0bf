//! Constants that older releases lack, and constant expressions that newer releases removed.

use super::expressions::{
    Removed, expand_in_code, move_initializers_to_constructors, releases_in_constants, removed_from_constants,
};
use crate::collections::HashMap;
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::Survey;
use crate::ir::{
    AttrKind, Constant, Detail, Float, Keyword, Mapping, Module, NEWEST_RELEASE, Opcode, Operand, Pools, Primitive,
    Type, Value, View, string,
};
use crate::llvm::Releases;
use crate::transform::Folder;

const POISON_SINCE: u8 = 12;
/// The last release in which `inrange` marks an index.
const LAST_INRANGE_ON_INDEX: u8 = 18;

/// The word and the first release of a constant that older ones have nothing like.
fn without_older_form(pools: &Pools, constant: Constant) -> Option<(String, u8)> {
    match constant {
        Constant::WrappedSymbol { word, .. } => Some((
            string::lossy(&pools[word]),
            if pools.is(word, "no_cfi") { 14 } else { 13 },
        )),
        Constant::Expr {
            opcode: Opcode::PtrAuth,
            operands,
            ..
        } if pools[operands].len() > 4 => Some(("ptrauth".to_owned(), 22)),
        Constant::Expr {
            opcode: opcode @ (Opcode::Splat | Opcode::PtrAuth),
            ..
        } => Some((opcode.word().to_owned(), releases_in_constants(opcode).first)),
        _ => None,
    }
}

fn releases_of(pools: &Pools, constant: Constant) -> Releases {
    let mut releases = without_older_form(pools, constant).map_or(Releases::ALL, |(_, since)| Releases::since(since));
    if let Constant::Expr {
        opcode,
        flags,
        attrs,
        operands,
        ..
    } = constant
    {
        releases = releases
            .and(releases_in_constants(opcode))
            .and(flags.releases_on(opcode));
        if pools.has_attr(attrs, &[AttrKind::InRange]) {
            releases = releases.and(Releases::since(LAST_INRANGE_ON_INDEX + 1));
        }
        if pools[operands].iter().any(|operand| !operand.attrs.is_empty()) {
            releases = releases.and(Releases::until(LAST_INRANGE_ON_INDEX));
        }
    }
    releases
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    let releases = Releases::common(
        survey
            .constants
            .keys()
            .map(|&id| releases_of(&module.pools, module.pools[id])),
    );
    if survey.has_poison {
        releases.and(Releases::since(POISON_SINCE))
    } else {
        releases
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let (pools, release) = (&conversion.module.pools, conversion.release);
    for (&id, &user) in &conversion.survey.constants {
        if let Some((word, since)) = without_older_form(pools, pools[id]).filter(|(_, since)| release < *since) {
            return Err(conversion.refusal(user, Unsupported::since(since, format!("this `{word}` constant"))));
        }
    }
    let has_removed = releases(conversion.module, &conversion.survey).last < release;
    substitute(
        conversion.module,
        Respelling {
            release,
            keeps_inrange_on_indices: release <= LAST_INRANGE_ON_INDEX,
        },
        conversion.threads,
    );
    if !has_removed {
        return Ok(());
    }
    fold_numbers(conversion);
    let removed = Removed::new(&conversion.module.pools, release);
    move_initializers_to_constructors(conversion, &removed);
    expand_in_code(conversion, &removed, Err)?;
    for (id, symbol) in conversion.module.symbols.iter() {
        if let Some(opcode) = removed.in_header(&conversion.module.pools, symbol) {
            return Err(conversion.refusal(Some(id), removed_from_constants(opcode)));
        }
    }
    // Any removed expression that is left is in metadata, where `undef` can stand for it.
    substitute(conversion.module, RemovedAsUndef { release }, conversion.threads);
    Ok(())
}

/// Makes instructions of the constant expressions in code that any release lacks, and drops `inrange` from indices.
pub fn expand_for_every_release(conversion: &mut Conversion) -> Outcome {
    if releases(conversion.module, &conversion.survey).last >= NEWEST_RELEASE {
        return Ok(());
    }
    substitute(
        conversion.module,
        Respelling {
            release: u8::MAX,
            keeps_inrange_on_indices: false,
        },
        conversion.threads,
    );
    fold_numbers(conversion);
    let removed = Removed::new(&conversion.module.pools, NEWEST_RELEASE);
    // The target itself takes what cannot be expanded.
    expand_in_code(conversion, &removed, |_| Ok(()))
}

/// Works out the expressions that only have numbers, as LLVM's reader does.
fn fold_numbers(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let (mut folder, mut by_id, mut folded) = (Folder::new(module), HashMap::default(), Folded::default());
    // A constant is interned after its parts.
    for id in module.pools.all_constants() {
        let Constant::Expr {
            opcode,
            flags,
            predicate,
            attrs,
            ty,
            operands,
        } = module.pools[id]
        else {
            continue;
        };
        let mut parts = module.pools[operands].to_vec();
        parts
            .iter_mut()
            .for_each(|part| part.value = by_id.get(&part.value).copied().unwrap_or(part.value));
        let is_on_numbers = parts
            .iter()
            .all(|part| module.pools.pointer_space(part.value_type()).is_none());
        let view = View::new(opcode, predicate.map_or(Detail::None, Detail::Compare), ty, &parts);
        if is_on_numbers && let Some(value) = folder.expression(module, view) {
            by_id.insert(Value::Constant(id), value);
            folded.0.insert(
                Constant::Expr {
                    opcode,
                    flags,
                    predicate,
                    attrs,
                    ty,
                    operands: module.pools.list(&parts),
                },
                value,
            );
        }
    }
    if !by_id.is_empty() {
        substitute(module, folded, conversion.threads);
    }
}

#[derive(Default)]
struct Folded(HashMap<Constant, Value>);

impl Mapping for Folded {
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        self.0
            .get(&constant)
            .copied()
            .unwrap_or_else(|| pools.constant(constant))
    }
}

struct Respelling {
    release: u8,
    keeps_inrange_on_indices: bool,
}

impl Mapping for Respelling {
    fn poison(&self) -> Keyword {
        if self.release < POISON_SINCE {
            Keyword::Undef
        } else {
            Keyword::Poison
        }
    }

    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        let Constant::Expr {
            mut opcode,
            flags,
            predicate,
            mut attrs,
            ty,
            operands,
        } = constant
        else {
            return pools.constant(constant);
        };
        let mut operands = pools[operands].to_vec();
        let flags = flags.for_release(opcode, self.release);
        if self.release <= LAST_INRANGE_ON_INDEX {
            attrs = pools.without_attrs(attrs, &[AttrKind::InRange]);
        }
        if !self.keeps_inrange_on_indices {
            operands.iter_mut().for_each(|operand| *operand = operand.plain());
        }
        match (opcode, &operands[..]) {
            _ if self.release >= releases_in_constants(opcode).first => {}
            (Opcode::PtrToAddr, _) => opcode = Opcode::PtrToInt,
            (Opcode::FNeg, &[value]) => {
                if let Some(zero) = negative_zero(pools, value) {
                    (opcode, operands) = (Opcode::FSub, vec![zero, value]);
                }
            }
            _ => {}
        }
        let operands = pools.list(&operands);
        pools.constant(Constant::Expr {
            opcode,
            flags,
            predicate,
            attrs,
            ty,
            operands,
        })
    }
}

/// `-0.0` in the type of `like`.
pub fn negative_zero(pools: &mut Pools, like: Operand) -> Option<Operand> {
    let ty = like.value_type();
    let scalar = pools.scalar_of(ty);
    let Type::Primitive(format) = pools[scalar] else {
        return None;
    };
    // A `ppc_fp128` is two doubles, and takes its sign from the one in the low 64 bits.
    let sign = if format == Primitive::PpcFp128 {
        63
    } else {
        format.float_width()? - 1
    };
    let zero = pools.float(Float {
        format,
        bits: 1 << sign,
    });
    let lanes = pools
        .lanes(ty)
        .and_then(|lanes| pools.splat(lanes.len, Operand::typed(scalar, zero)));
    Some(Operand::typed(ty, lanes.unwrap_or(zero)))
}

struct RemovedAsUndef {
    release: u8,
}

impl Mapping for RemovedAsUndef {
    fn constant(&mut self, constant: Constant, pools: &mut Pools) -> Value {
        match constant {
            Constant::Expr { opcode, .. } if releases_in_constants(opcode).last < self.release => {
                Value::Keyword(Keyword::Undef)
            }
            _ => pools.constant(constant),
        }
    }
}
