//! Attributes. One that the tables do not know passes as it is.

use crate::collections::{HashMap, HashSet};
use crate::dialect::conversion::{Conversion, Outcome, Unsupported};
use crate::dialect::survey::{Survey, place_of_properties};
use crate::dialect::walks::for_each_symbol;
use crate::ir::{
    AddrSpace, Attr, AttrKind, Attrs, Detail, IdSet, MemoryEffects, Module, NEWEST_RELEASE, Pools, Symbol,
};
use crate::llvm::{
    DEAD_BYTE_COUNTS, FUNCTION_ADDRESS_SPACES, LARGE_ALIGNMENTS, LARGEST_OLD_ALIGNMENT, Place, Releases,
};

/// What `null_pointer_is_valid` was before LLVM had a row for it.
const OLD_NULL_IS_VALID: &str = "null-pointer-is-valid";
/// The releases in which `uwtable` has an argument.
const UNWIND_TABLE_KINDS: Releases = Releases::since(15);

/// The releases that write an attribute as it is. Those that only gained a type have a rewrite of their own.
fn releases_of(pools: &Pools, place: Place, attr: Attr) -> Releases {
    match attr {
        Attr::String(key, _) if pools.is(key, OLD_NULL_IS_VALID) => {
            Releases::until(AttrKind::NullPointerIsValid.row().releases.first - 1)
        }
        Attr::Int(AttrKind::Alignment, bytes) if bytes > LARGEST_OLD_ALIGNMENT => LARGE_ALIGNMENTS,
        Attr::Int(AttrKind::UwTable, _) => UNWIND_TABLE_KINDS,
        Attr::Int(AttrKind::DeadOnReturn, _) => DEAD_BYTE_COUNTS,
        // The last release that has `nocapture` reads `captures` too, but its optimizer only uses `nocapture`.
        Attr::Int(AttrKind::Captures, _) => Releases::since(AttrKind::NoCapture.row().releases.last + 1),
        Attr::AddrSpace(_) => FUNCTION_ADDRESS_SPACES,
        Attr::Memory(effects) => effects.releases(),
        Attr::Text(property, _) | Attr::Data(property, _) => property.row().releases,
        // The rewrites for pointers drop `elementtype`, and those for NVVM may turn `alignstack` into an annotation.
        _ if attr.is_any(&[AttrKind::ElementType, AttrKind::StackAlignment]) => Releases::ALL,
        // The tables know the word, so its arguments are newer than they are.
        Attr::Unknown(..) if pools.named_kind(attr).is_some() => Releases::since(NEWEST_RELEASE + 1),
        _ => attr.kind().map_or(Releases::ALL, |kind| kind.releases_at(place)),
    }
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    Releases::common(
        survey
            .attributes(&module.pools)
            .map(|(place, attr)| releases_of(&module.pools, place, attr)),
    )
}

/// What `release` has in place of an attribute of `list` that it lacks: nothing, if that is only a hint.
fn replacement(
    pools: &mut Pools,
    place: Place,
    attr: Attr,
    list: &[Attr],
    release: u8,
) -> Result<Vec<Attr>, Unsupported> {
    if place == Place::Function && MemoryEffects::stated_by(attr).is_some() {
        // Several of the old attributes become one.
        let is_first = list.iter().find(|&&other| MemoryEffects::stated_by(other).is_some()) == Some(&attr);
        return Ok(if is_first {
            MemoryEffects::of(list.iter().copied()).attrs_for(release)
        } else {
            Vec::new()
        });
    }
    let new = match attr {
        Attr::String(_, Some(value)) if pools.is(value, "true") => Some(Attr::Enum(AttrKind::NullPointerIsValid)),
        Attr::String(..) | Attr::AddrSpace(AddrSpace::DEFAULT) => None,
        Attr::Enum(AttrKind::NullPointerIsValid) => {
            Some(Attr::String(pools.str(OLD_NULL_IS_VALID), Some(pools.str("true"))))
        }
        Attr::Enum(AttrKind::NoCapture) => Some(Attr::Int(AttrKind::Captures, 0)),
        Attr::Int(AttrKind::Captures, 0) => Some(Attr::Enum(AttrKind::NoCapture)),
        Attr::Int(AttrKind::UwTable, _) => Some(Attr::Enum(AttrKind::UwTable)),
        _ if pools
            .named_kind(attr)
            .is_some_and(|kind| kind.row().is_hint && kind != AttrKind::Alignment) =>
        {
            None
        }
        _ => {
            let what = match attr {
                Attr::AddrSpace(space) => format!("code in address space {}", space.0),
                Attr::Int(AttrKind::Alignment, bytes) => format!("an alignment of {bytes}"),
                _ => format!("`{}`", pools.attr_name(attr)),
            };
            return Err(Unsupported::since(releases_of(pools, place, attr).first, what));
        }
    };
    Ok(Vec::from_iter(new))
}

fn convert_list(pools: &mut Pools, place: Place, list: Attrs, release: u8) -> Result<Attrs, Unsupported> {
    let old = pools[list].to_vec();
    let mut new = Vec::new();
    for &attr in &old {
        // Later rows learn from `noundef` what needs no `freeze`, so it goes last, by `promises::drop_noundef`.
        if releases_of(pools, place, attr).contains(release) || attr.is(AttrKind::NoUndef) {
            new.push(attr);
        } else {
            new.extend(replacement(pools, place, attr, &old, release)?);
        }
    }
    Ok(pools.list(&new))
}

/// The lists that change.
#[derive(Default)]
struct Changes {
    /// The lists that change in any place. Most lists do not, and this set is quicker to ask than `lists`.
    changed: IdSet<Attrs>,
    lists: HashMap<(Place, Attrs), Attrs>,
}

impl Changes {
    fn set(&mut self, place: Place, old: Attrs, new: Attrs) {
        if old != new {
            self.changed.insert(old);
            self.lists.insert((place, old), new);
        }
    }

    #[inline]
    fn apply(&self, place: Place, list: &mut Attrs) {
        if self.changed.contains(*list) {
            *list = self.lists.get(&(place, *list)).copied().unwrap_or(*list);
        }
    }

    fn apply_to_symbol(&self, symbol: &mut Symbol) {
        self.apply(Place::Result, &mut symbol.result_attrs);
        self.apply(place_of_properties(symbol), &mut symbol.properties);
        if symbol.variable().is_some() {
            self.apply(Place::Param, symbol.attrs_mut());
        }
        let Some(function) = symbol.function_mut() else { return };
        function
            .params
            .iter_mut()
            .for_each(|param| self.apply(Place::Param, &mut param.attrs));
        for inst in function.insts.iter_mut().filter(|inst| inst.opcode.is_call()) {
            if let Detail::Call { result_attrs, .. } = &mut inst.detail {
                self.apply(Place::Result, result_attrs);
            }
            self.apply(Place::Function, &mut inst.attrs);
            let operands = &mut function.operands[inst.operands.range()];
            operands
                .iter_mut()
                .for_each(|operand| self.apply(Place::Param, &mut operand.attrs));
        }
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let release = conversion.release;
    change_lists(conversion, |pools, place, list| {
        convert_list(pools, place, list, release)
    })
}

/// Puts what `change` makes of each list of attributes in its place.
pub fn change_lists(
    conversion: &mut Conversion,
    change: impl Fn(&mut Pools, Place, Attrs) -> Result<Attrs, Unsupported>,
) -> Outcome {
    let mut changes = Changes::default();
    let lists = Vec::from_iter(conversion.survey.lists.clone());
    for &((place, list), user) in &lists {
        let new = change(&mut conversion.module.pools, place, list)
            .map_err(|unsupported| conversion.refusal(user.or_else(|| user_of_group(conversion, list)), unsupported))?;
        changes.set(place, list, new);
    }
    let mut emptied = HashSet::default();
    for (&number, group) in conversion
        .module
        .groups
        .iter_mut()
        .filter(|(_, group)| !group.attrs.is_empty())
    {
        changes.apply(Place::Function, &mut group.attrs);
        if group.attrs.is_empty() {
            emptied.insert(Attr::Group(number));
        }
    }
    if !emptied.is_empty() {
        for &((place, list), _) in &lists {
            let mut new = list;
            changes.apply(place, &mut new);
            new = conversion
                .module
                .pools
                .edited(new, |attrs, _| attrs.retain(|attr| !emptied.contains(attr)));
            changes.set(place, list, new);
        }
        conversion
            .module
            .groups
            .retain(|&number, _| !emptied.contains(&Attr::Group(number)));
    }
    for_each_symbol(conversion.module, conversion.threads, |symbol| {
        changes.apply_to_symbol(symbol)
    });
    Ok(())
}

/// The first symbol that uses a group with these attributes.
fn user_of_group(conversion: &Conversion, attrs: Attrs) -> crate::dialect::survey::User {
    let module = &*conversion.module;
    let is_the_group = |attr: &Attr| match attr {
        Attr::Group(number) => module.groups.get(number).is_some_and(|group| group.attrs == attrs),
        _ => false,
    };
    *conversion
        .survey
        .lists
        .iter()
        .find(|((_, list), _)| module.pools[*list].iter().any(is_the_group))?
        .1
}

/// Whether a parameter, an argument or a result has `alignstack`.
pub fn has_stack_alignments(module: &Module, survey: &Survey) -> bool {
    let pools = &module.pools;
    survey
        .attributes(pools)
        .any(|(place, attr)| place != Place::Function && attr.is(AttrKind::StackAlignment))
}

/// Whether a result has `alignstack`, which came later there.
pub fn has_aligned_results(module: &Module, survey: &Survey) -> bool {
    survey
        .attributes(&module.pools)
        .any(|(place, attr)| place == Place::Result && attr.is(AttrKind::StackAlignment))
}

/// Fails on an `alignstack` in a place where the target has none. It surveys the module again, because earlier rows
/// may have turned some into NVVM annotations.
pub fn refuse_stack_alignments(conversion: &mut Conversion) -> Outcome {
    let left = Survey::of(conversion.module, conversion.threads);
    let pools = &conversion.module.pools;
    for (&(place, list), &user) in &left.lists {
        let is_allowed = AttrKind::StackAlignment.releases_at(place).contains(conversion.release);
        if !is_allowed && pools.has_attr(list, &[AttrKind::StackAlignment]) {
            return Err(conversion.refusal(
                user,
                Unsupported::since(
                    AttrKind::StackAlignment.releases_at(place).first,
                    "`alignstack` on a parameter or a result",
                ),
            ));
        }
    }
    Ok(())
}
