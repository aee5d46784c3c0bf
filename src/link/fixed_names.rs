//! Finds the local symbols that something looks up by name, and that a clash must therefore not rename.

use petgraph::Direction;

use super::LinkInput;
use super::resolve::{Member, Resolution, place_of};
use crate::analysis::UseGraph;
use crate::collections::{HashMap, HashSet};
use crate::error::Error;
use crate::gpu;
use crate::ir::{Module, SymbolId};

/// Why a local symbol must keep its name.
#[derive(Clone, Copy)]
enum Lookup {
    Assembly,
    Launch,
}

impl Lookup {
    fn describe(self) -> &'static str {
        match self {
            Self::Assembly => "assembly names it",
            Self::Launch => "it is a kernel, which the host launches by name",
        }
    }
}

/// The local symbol that owns each such name. It is an error if another symbol must have that name too.
pub fn find<'a>(parts: &'a [LinkInput], resolution: &Resolution) -> Result<HashMap<&'a [u8], Member>, Error> {
    let mut owners: HashMap<&[u8], Member> = HashMap::default();
    let mut lookups: Vec<(Member, Lookup)> = Vec::new();
    let mut seen_module_asm = HashSet::default();
    for (index, LinkInput { module, .. }) in parts.iter().enumerate() {
        // The images of a split repeat the assembly of their one source, and the link keeps only the first copy.
        let texts: Vec<&[u8]> = module
            .asm
            .iter()
            .flat_map(|asm| &asm.texts)
            .map(|&text| &module.pools[text])
            .collect();
        let source = &module.pools[module.header.source_filename.unwrap_or_default()];
        let is_repeated = !texts.is_empty() && !source.is_empty() && !seen_module_asm.insert((source, texts.clone()));
        let module_asm = if is_repeated { Vec::new() } else { texts };
        lookups.extend(
            named_by_assembly(module, &module_asm)
                .into_iter()
                .map(|id| ((index, id), Lookup::Assembly)),
        );
        lookups.extend(
            launched_by_name(module)
                .into_iter()
                .map(|id| ((index, id), Lookup::Launch)),
        );
    }
    if lookups.is_empty() {
        return Ok(owners);
    }

    let name_of = |(part, id): Member| parts[part].module.name_of(id);
    let visible: HashMap<&[u8], Member> = resolution
        .contests
        .iter()
        .map(|contest| (name_of(contest.winner), contest.winner))
        .collect();
    for (member @ (part, id), lookup) in lookups {
        // What a losing comdat holds mostly goes.
        if resolution.optional[part].contains(id) {
            continue;
        }
        let name = name_of(member);
        let owner = visible
            .get(name)
            .copied()
            .unwrap_or_else(|| *owners.entry(name).or_insert(member));
        if owner != member {
            let module = &parts[part].module;
            let message = format!(
                "the local `@{}` cannot be renamed, since {}, and neither can the symbol of that name at {}",
                module.display_symbol(id),
                lookup.describe(),
                place_of(parts, owner),
            );
            return Err(parts[part].error(module.symbols[id].line, message));
        }
    }
    Ok(owners)
}

fn named_by_assembly(module: &Module, module_asm: &[&[u8]]) -> Vec<SymbolId> {
    let mut named = Vec::new();
    for text in module_asm {
        gpu::asm::operand_names(text, |name| named.extend(module.find_symbol(name)));
    }
    named.extend(gpu::asm::in_code(module));
    named.retain(|&id| module.symbols[id].linkage.is_local());
    named
}

/// The local kernels that nothing in the module refers to, so that only their names lead to them.
fn launched_by_name(module: &Module) -> Vec<SymbolId> {
    let is_local_and_named = |id: &SymbolId| module.symbols[*id].linkage.is_local() && !module.name_of(*id).is_empty();
    let mut kernels: Vec<SymbolId> = gpu::kernels::find(module).iter().filter(is_local_and_named).collect();
    if !kernels.is_empty() {
        let uses = UseGraph::new(module);
        kernels.retain(|&id| uses.neighbours(id, Direction::Incoming).is_empty());
    }
    kernels
}
