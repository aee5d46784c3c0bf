//! Named metadata that makes roots of the symbols that it lists.

use super::kernels;
use super::marks::When;
use super::roots::RootReason;
use crate::collections::HashSet;
use crate::ir::{Module, SymbolId, Value};

const NVVM_ANNOTATIONS: &str = "nvvm.annotations";
const OFFLOAD_INFO: &str = "omp_offload.info";
const DIRECTX_ENTRY_POINTS: &str = "dx.entryPoints";

/// A table whose rows start with an entry point of another family than kernels.
struct ShaderTable {
    name: &'static str,
    when: When,
}

const SHADERS: [ShaderTable; 8] = [
    ShaderTable {
        name: DIRECTX_ENTRY_POINTS,
        when: When::Chosen,
    },
    ShaderTable {
        name: "air.kernel",
        when: When::Chosen,
    },
    ShaderTable {
        name: "air.vertex",
        when: When::Chosen,
    },
    ShaderTable {
        name: "air.fragment",
        when: When::Chosen,
    },
    ShaderTable {
        name: "air.mesh",
        when: When::Chosen,
    },
    ShaderTable {
        name: "air.object",
        when: When::Chosen,
    },
    ShaderTable {
        name: "air.intersection",
        when: When::Always,
    },
    ShaderTable {
        name: "air.visible",
        when: When::Always,
    },
];

/// The annotations of a variable that CUDA's driver binds or fills.
const HOST_ANNOTATIONS: [&str; 4] = ["managed", "texture", "surface", "sampler"];

/// A symbol that a table makes a root.
#[derive(Clone, Copy)]
pub struct Listing {
    pub id: SymbolId,
    pub reason: RootReason,
    pub when: When,
    /// The table, or the word in it.
    pub mark: &'static str,
}

/// Whether the roots depend on the named metadata `name`.
pub fn decides_roots(name: &[u8]) -> bool {
    let others = SHADERS
        .iter()
        .map(|table| &table.name)
        .chain(&[OFFLOAD_INFO, Module::FLAGS]);
    kernels::TABLES
        .iter()
        .chain(others)
        .any(|table| table.as_bytes() == name)
}

/// What the tables list, kernels first.
pub fn listings(module: &Module) -> Vec<Listing> {
    let mut found = Vec::new();
    for (id, mark) in kernels::in_tables(module) {
        found.push(Listing {
            id,
            reason: RootReason::Kernel,
            when: When::Chosen,
            mark,
        });
    }
    for ShaderTable { name: table, when } in SHADERS {
        for id in module.rows(table).iter().filter_map(|&row| module.row_symbol(row)) {
            found.push(Listing {
                id,
                reason: RootReason::Shader,
                when,
                mark: table,
            });
        }
    }
    let mut add = |id, reason, mark| {
        found.push(Listing {
            id,
            reason,
            when: When::Always,
            mark,
        })
    };
    for &row in module.rows(NVVM_ANNOTATIONS) {
        let has = |word: &&str| {
            module
                .fields(row)
                .iter()
                .any(|field| module.is_metadata_string(field.value, word))
        };
        if let Some(id) = module.row_symbol(row)
            && module.symbols[id].variable().is_some()
            && let Some(word) = HOST_ANNOTATIONS.into_iter().find(has)
        {
            add(id, RootReason::HostVariable, word);
        }
    }
    for id in declare_target_names(module)
        .iter()
        .filter_map(|name| module.find_symbol(name))
    {
        add(id, RootReason::HostVariable, OFFLOAD_INFO);
    }
    // A hull shader's second function, and the resources, stand deep in an entry point's row.
    for id in symbols_under(module, module.rows(DIRECTX_ENTRY_POINTS)) {
        add(id, RootReason::Listed, DIRECTX_ENTRY_POINTS);
    }
    found
}

/// The names of the variables that OpenMP's host side maps.
pub fn declare_target_names(module: &Module) -> Vec<Vec<u8>> {
    const VARIABLE_ROW: i128 = 1;
    let mut names = Vec::new();
    for &row in module.rows(OFFLOAD_INFO) {
        if let [kind, name, ..] = module.fields(row)
            && module.pools.as_int(kind.value) == Some(VARIABLE_ROW)
        {
            names.extend(module.metadata_string(name.value).map(Vec::from));
        }
    }
    names
}

fn symbols_under(module: &Module, rows: &[Value]) -> Vec<SymbolId> {
    let (mut work, mut seen, mut symbols) = (rows.to_vec(), HashSet::default(), Vec::new());
    while let Some(node) = work.pop() {
        for field in module.fields(node) {
            if field.ty.is_some() {
                symbols.extend(module.pools.symbols_in(field.value));
            } else if seen.insert(field.value) {
                work.push(field.value);
            }
        }
    }
    symbols
}
