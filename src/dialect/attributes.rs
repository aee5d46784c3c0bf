//! Attributes, flags and calling conventions. A word that is not listed here passes as it is.

use super::conversion::{Conversion, Lack, Outcome, for_each_symbol};
use super::survey::{Context, Survey};
use super::table::Span;
use crate::collections::{HashMap, HashSet};
use crate::ir::{
    AddrSpace, Attr, Attrs, FAST_MATH_FLAGS, IdSet, Memory, Module, NEWEST_RELEASE, Opcode, Pools, Symbol, convention,
    string,
};

/// What may be dropped, by the first release that has it.
#[rustfmt::skip]
const HINTS: &[(u8, &[&str])] = &[
    (9, &["immarg", "willreturn", "nosync", "sanitize_memtag"]),
    (11, &["nomerge", "noundef"]),
    (12, &["mustprogress", "nocallback", "hot", "noprofile"]),
    (13, &["vscale_range", "nosanitize_coverage"]),
    (14, &["disable_sanitizer_instrumentation"]),
    (15, &[
        "nosanitize_bounds", "allocalign", "allocptr", "allockind", "no_sanitize_address", "no_sanitize_hwaddress",
        "sanitize_address_dyninit",
    ]),
    (16, &["skipprofile"]),
    (17, &["nofpclass"]),
    (18, &["optdebug", "writable", "dead_on_unwind", "coro_only_destroy_when_complete"]),
    (19, &["range", "initializes", "sanitize_numerical_stability"]),
    (20, &[
        "sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext", "nodivergencesource",
        "sanitize_type",
    ]),
    (21, &["dead_on_return"]),
    (22, &["sanitize_alloc_token", "nocreateundeforpoison"]),
    (23, &["nooutline", "nofreeobj", "prefalign"]),
];

/// What changes the ABI or the meaning of the code, by the first release that has it.
#[rustfmt::skip]
const ESSENTIALS: &[(u8, &[&str])] = &[
    (8, &["speculative_load_hardening"]),
    (9, &["partition"]),
    (11, &["preallocated"]),
    (12, &["byref"]),
    (13, &["swiftasync"]),
    (15, &["presplitcoroutine", "fn_ret_thunk_extern"]),
    (18, &["code_model"]),
    (19, &["hybrid_patchable"]),
    (23, &["noipa", "denormal_fpenv", "elementwise"]),
];

const MEMORY_SINCE: u8 = 16;
const OLD_ACCESSES: [&str; 3] = ["readnone", "readonly", "writeonly"];
const OLD_LOCATIONS: [(&str, &[usize]); 3] = [
    ("argmemonly", &[Memory::ARGUMENTS]),
    ("inaccessiblememonly", &[Memory::INACCESSIBLE]),
    ("inaccessiblemem_or_argmemonly", &[Memory::ARGUMENTS, Memory::INACCESSIBLE]),
];
const NULL_IS_VALID: &str = "null_pointer_is_valid";
const OLD_NULL_IS_VALID: &str = "null-pointer-is-valid";
/// Until this release, a `nonnull` that fails is undefined behaviour even without `noundef`.
const LAST_STRICT_NONNULL: u8 = 11;

/// The first release that has a flag on an instruction or a constant expression. All flags are hints.
pub fn flag_since(opcode: Opcode, flag: &[u8]) -> Option<u8> {
    use Opcode::*;
    let is_fast_math = || FAST_MATH_FLAGS.iter().any(|word| word.as_bytes() == flag);
    match (opcode, flag) {
        (Or, b"disjoint") | (ZExt, b"nneg") => Some(18),
        (UiToFp, b"nneg") | (Trunc, b"nuw" | b"nsw") | (GetElementPtr, b"nuw" | b"nusw" | b"inrange") => Some(19),
        (ICmp, b"samesign") => Some(20),
        (Select, _) if is_fast_math() => Some(9),
        (Phi, _) if is_fast_math() => Some(10),
        (FpExt | FpTrunc, _) if is_fast_math() => Some(20),
        (SiToFp | UiToFp, _) if is_fast_math() => Some(NEWEST_RELEASE + 1),
        _ => None,
    }
}

/// What becomes of a word in a release that lacks it.
enum Fate {
    Dropped,
    Refused,
    Respelled,
}

fn listed(list: &[(u8, &[&str])], word: &[u8]) -> Option<u8> {
    list.iter().find(|(_, words)| words.iter().any(|known| known.as_bytes() == word)).map(|(since, _)| *since)
}

fn is_old_memory(pools: &Pools, attr: Attr) -> bool {
    pools.attr_is(attr, &OLD_ACCESSES) || OLD_LOCATIONS.iter().any(|(word, _)| pools.attr_is(attr, &[word]))
}

/// `None` for what every release has, and for what we do not know.
fn classify(pools: &Pools, context: Context, attr: Attr) -> Option<(Span, Fate)> {
    let from = |since: u8, fate: Fate| Some((Span::from(since), fate));
    match attr {
        Attr::String(key, _) if pools.is(key, OLD_NULL_IS_VALID) => return Some((Span::until(10), Fate::Respelled)),
        Attr::String(..) => return None,
        Attr::Align(bytes) if bytes > 1 << 29 => return from(14, Fate::Refused),
        Attr::AddrSpace(space) if matches!(context, Context::Function | Context::Flags(_)) => {
            return from(8, if space == AddrSpace::DEFAULT { Fate::Dropped } else { Fate::Refused });
        }
        _ => {}
    }
    let word = &pools[attr.key()?];
    if let Context::Flags(opcode) = context
        && let Some(since) = flag_since(opcode, word)
    {
        return from(since, Fate::Dropped);
    }
    let has_arguments = matches!(attr, Attr::Applied(..));
    match word {
        b"nocapture" => Some((Span::until(20), Fate::Respelled)),
        b"captures" => from(21, Fate::Respelled),
        b"memory" => from(memory_since(pools, attr), Fate::Respelled),
        _ if context == Context::Function && is_old_memory(pools, attr) => {
            Some((Span::until(MEMORY_SINCE - 1), Fate::Respelled))
        }
        b"uwtable" if has_arguments => from(15, Fate::Respelled),
        b"dead_on_return" if has_arguments => from(NEWEST_RELEASE + 1, Fate::Dropped),
        b"nofree" => from(if context == Context::Function { 9 } else { 10 }, Fate::Dropped),
        b"sanitize_memtag" if context == Context::Variable => from(15, Fate::Dropped),
        b"webkit_jscc" => Some((Span::until(17), Fate::Respelled)),
        b"riscv_vls_cc" => from(21, Fate::Refused),
        _ if word == NULL_IS_VALID.as_bytes() => from(11, Fate::Respelled),
        _ => {
            let mut conventions = convention::NAMED.iter().filter(|(.., since)| *since <= NEWEST_RELEASE);
            let convention = conventions.find(|(name, ..)| name.as_bytes() == word).map(|(.., since)| *since);
            match listed(HINTS, word) {
                Some(since) => from(since, Fate::Dropped),
                None => from(listed(ESSENTIALS, word).or(convention)?, Fate::Refused),
            }
        }
    }
}

fn memory_since(pools: &Pools, attr: Attr) -> u8 {
    if Memory::of(pools, attr).is_none() {
        return NEWEST_RELEASE + 1;
    }
    let is_named =
        |name: &str| pools.attr_words(attr).any(|word| !name.is_empty() && word.starts_with(name.as_bytes()));
    Memory::LOCATIONS.iter().filter(|(name, _)| is_named(name)).map(|(_, since)| *since).max().unwrap_or(MEMORY_SINCE)
}

pub fn span(module: &Module, survey: &Survey) -> Span {
    let pools = &module.pools;
    Span::common(survey.words(pools).filter_map(|(context, attr)| Some(classify(pools, context, attr)?.0)))
}

/// What the words of releases before 16 allow together.
fn old_memory(pools: &Pools, attrs: &[Attr]) -> Memory {
    let has = |word: &str| attrs.iter().any(|&attr| pools.attr_is(attr, &[word]));
    let reads = !has("readnone") && !has("writeonly");
    let writes = !has("readnone") && !has("readonly");
    let mut memory = Memory([u8::from(reads) | u8::from(writes) << 1; Memory::LOCATIONS.len()]);
    for (_, allowed) in OLD_LOCATIONS.iter().filter(|(word, _)| has(word)) {
        for (location, access) in memory.0.iter_mut().enumerate() {
            if !allowed.contains(&location) {
                *access = 0;
            }
        }
    }
    memory
}

/// The strongest words of `release` that allow all that `memory` does.
fn spell_memory(pools: &mut Pools, mut memory: Memory, release: u8) -> Vec<Attr> {
    for (location, &(name, since)) in Memory::LOCATIONS.iter().enumerate() {
        if release < since.min(NEWEST_RELEASE) && since > MEMORY_SINCE {
            let holder = if name.starts_with("target") { Memory::INACCESSIBLE } else { Memory::OTHER };
            memory.0[holder] |= std::mem::take(&mut memory.0[location]);
        }
    }
    if release >= MEMORY_SINCE {
        return vec![memory.attr(pools, release)];
    }
    let access = memory.0.iter().fold(0, |all, access| all | access);
    let touched: Vec<usize> = (0..memory.0.len()).filter(|&location| memory.0[location] != 0).collect();
    let location = OLD_LOCATIONS.iter().find(|(_, allowed)| *allowed == touched).map(|(word, _)| word);
    location.into_iter().chain(OLD_ACCESSES.get(usize::from(access))).map(|word| pools.word(word)).collect()
}

/// The words of `release` for one of `list` that it spells otherwise.
fn respell(pools: &mut Pools, attr: Attr, list: &[Attr], release: u8) -> Vec<Attr> {
    if is_old_memory(pools, attr) {
        let is_first = list.iter().find(|&&other| is_old_memory(pools, other)) == Some(&attr);
        return if is_first { spell_memory(pools, old_memory(pools, list), release) } else { Vec::new() };
    }
    if let Some(memory) = Memory::of(pools, attr) {
        return spell_memory(pools, memory, release);
    }
    let new = match attr {
        Attr::String(_, value) => value.filter(|&value| pools.is(value, "true")).map(|_| pools.word(NULL_IS_VALID)),
        _ if pools.attr_is(attr, &[NULL_IS_VALID]) => {
            Some(Attr::String(pools.str(OLD_NULL_IS_VALID), Some(pools.str("true"))))
        }
        _ if pools.attr_is(attr, &["nocapture"]) => Some(pools.applied("captures", "none")),
        _ if pools.is_no_capture(attr) => Some(pools.word("nocapture")),
        _ if pools.attr_is(attr, &["uwtable"]) => Some(pools.word("uwtable")),
        _ => pools.convention_number(attr).and_then(|number| pools.convention(number, release)),
    };
    Vec::from_iter(new)
}

fn fit_list(conversion: &mut Conversion, context: Context, list: Attrs) -> Result<Attrs, Lack> {
    let (pools, release) = (&mut conversion.module.pools, conversion.release);
    let old = pools[list].to_vec();
    let loses_nonnull = release <= LAST_STRICT_NONNULL
        && conversion.source > LAST_STRICT_NONNULL
        && !pools.has_attr(list, &["noundef"]);
    let mut new = Vec::new();
    for &attr in &old {
        match classify(pools, context, attr).filter(|(span, _)| !span.contains(release)) {
            None if loses_nonnull && pools.attr_is(attr, &["nonnull"]) => {}
            None => new.push(attr),
            Some((_, Fate::Dropped)) => {}
            Some((_, Fate::Respelled)) => new.extend(respell(pools, attr, &old, release)),
            Some((span, Fate::Refused)) => {
                let what = match attr {
                    Attr::AddrSpace(space) => format!("code in address space {}", space.0),
                    Attr::Align(bytes) => format!("an alignment of {bytes}"),
                    _ => format!("`{}`", string::lossy(&pools[attr.key().unwrap_or_default()])),
                };
                return Err(Lack::since(span.first, what));
            }
        }
    }
    Ok(pools.list(&new))
}

/// The lists that change.
#[derive(Default)]
struct Changes {
    /// Most lists do not, and this is quicker to ask.
    changed: IdSet<Attrs>,
    lists: HashMap<(Context, Attrs), Attrs>,
}

impl Changes {
    fn set(&mut self, context: Context, old: Attrs, new: Attrs) {
        if old != new {
            self.changed.insert(old);
            self.lists.insert((context, old), new);
        }
    }

    #[inline]
    fn apply(&self, context: Context, list: &mut Attrs) {
        if self.changed.contains(*list) {
            *list = self.lists.get(&(context, *list)).copied().unwrap_or(*list);
        }
    }

    fn apply_to_symbol(&self, symbol: &mut Symbol) {
        self.apply(Context::Value, &mut symbol.modifiers);
        self.apply(Context::of_properties(symbol), &mut symbol.properties);
        if symbol.variable().is_some() {
            self.apply(Context::Value, symbol.attrs_mut());
        }
        let Some(function) = symbol.function_mut() else { return };
        function.params.iter_mut().for_each(|param| self.apply(Context::Value, &mut param.attrs));
        for inst in &mut function.insts {
            self.apply(Context::Flags(inst.opcode), &mut inst.flags);
            self.apply(Context::of_suffix(inst.opcode), &mut inst.suffix);
            if inst.opcode.is_call() {
                let operands = &mut function.operands[inst.operands.range()];
                operands.iter_mut().for_each(|operand| self.apply(Context::Value, &mut operand.attrs));
            }
        }
    }
}

pub fn fit(conversion: &mut Conversion) -> Outcome {
    let mut changes = Changes::default();
    let lists = Vec::from_iter(conversion.survey.lists.clone());
    for &((context, list), user) in &lists {
        let new = fit_list(conversion, context, list)
            .map_err(|lack| conversion.refusal(user.or_else(|| user_of_group(conversion, list)), lack))?;
        changes.set(context, list, new);
    }
    let mut emptied = HashSet::default();
    for (&number, group) in conversion.module.groups.iter_mut().filter(|(_, group)| !group.attrs.is_empty()) {
        changes.apply(Context::Function, &mut group.attrs);
        if group.attrs.is_empty() {
            emptied.insert(Attr::Group(number));
        }
    }
    if !emptied.is_empty() {
        for &((context, list), _) in &lists {
            let mut new = list;
            changes.apply(context, &mut new);
            new = conversion.module.pools.edited(new, |attrs, _| attrs.retain(|attr| !emptied.contains(attr)));
            changes.set(context, list, new);
        }
        conversion.module.groups.retain(|&number, _| !emptied.contains(&Attr::Group(number)));
    }
    for_each_symbol(conversion.module, conversion.threads, |symbol| changes.apply_to_symbol(symbol));
    Ok(())
}

/// The first symbol that uses a group with these attributes.
fn user_of_group(conversion: &Conversion, attrs: Attrs) -> super::survey::User {
    let module = &*conversion.module;
    let is_the_group = |attr: &Attr| match attr {
        Attr::Group(number) => module.groups.get(number).is_some_and(|group| group.attrs == attrs),
        _ => false,
    };
    *conversion.survey.lists.iter().find(|((_, list), _)| module.pools[*list].iter().any(is_the_group))?.1
}

/// Whether a parameter, an argument or a result has `alignstack`.
pub fn has_stack_alignments(module: &Module, survey: &Survey) -> bool {
    let pools = &module.pools;
    survey.words(pools).any(|(context, attr)| context != Context::Function && pools.attr_is(attr, &["alignstack"]))
}

/// Refuses those that have not become NVVM annotations.
pub fn refuse_stack_alignments(conversion: &mut Conversion) -> Outcome {
    let left = Survey::of(conversion.module, conversion.threads);
    let pools = &conversion.module.pools;
    for (&(context, list), &user) in &left.lists {
        if context != Context::Function && pools.has_attr(list, &["alignstack"]) {
            return Err(conversion.refusal(user, Lack::since(13, "`alignstack` on a parameter or a result")));
        }
    }
    Ok(())
}
