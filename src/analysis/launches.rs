//! Each kernel as a launcher needs to know it.

use std::sync::Arc;

use super::{Roots, UseGraph};
use crate::error::{Error, ErrorKind};
use crate::gpu::bounds::{self, LaunchBounds};
use crate::gpu::families::Family;
use crate::gpu::roots::RootReason;
use crate::gpu::storage::is_work_group_local;
use crate::ir::{Architecture, AttrKind, DataLayout, Id, Layout, Module, SymbolId, Type, TypeId, TypeLayout, string};
use crate::text::spell_type;

/// What a module offers to the host.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernels {
    /// In the order of the module.
    pub kernels: Vec<Kernel>,
    /// The variables that the host can look up by name.
    pub variables: Vec<HostVariable>,
}

/// A kernel, as a launcher needs to know it. All sizes and offsets are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kernel {
    /// Its name, as the host looks it up.
    pub name: String,
    /// Those that it declares. A back end may add hidden ones after them.
    pub parameters: Vec<KernelParameter>,
    /// Where its last parameter ends.
    pub parameter_bytes: u64,
    /// What it demands of its launch.
    pub bounds: LaunchBounds,
    /// The size of the work-group variables that it reaches, laid out by falling alignment. A back end may lay them out otherwise, and
    /// may drop or add some.
    pub work_group_bytes: u64,
    /// Whether it also reaches work-group memory whose size the launch gives: an `extern __shared__` array, or a parameter that points
    /// there.
    pub has_dynamic_work_group_memory: bool,
}

/// A parameter of a kernel, as it lies in the buffer of arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelParameter {
    /// Empty if it has none.
    pub name: String,
    /// The type of what the host passes, as it is written. For `byval` and `byref` that is the type of the value, not a pointer.
    pub ty: String,
    /// How many bytes it takes.
    pub size: u64,
    /// What its offset is a multiple of.
    pub alignment: u64,
    /// Where it starts.
    pub offset: u64,
    /// Where it points, if the host passes a pointer.
    pub address_space: Option<u32>,
}

/// A variable that the host can look up by name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostVariable {
    /// That name.
    pub name: String,
    /// In bytes.
    pub size: u64,
    /// In bytes.
    pub alignment: u64,
    /// Where it lies.
    pub address_space: u32,
    /// Whether device code may not write it.
    pub is_constant: bool,
}

const WORK_GROUP_SPACE: u32 = 3;

struct Describer<'a> {
    module: &'a Module,
    /// `None` if nothing tells the sizes of types.
    layout: Option<Layout>,
}

pub fn describe(module: &Module, roots: &Roots, uses: &UseGraph) -> Result<Kernels, Error> {
    let mut describer = Describer {
        module,
        layout: layout_of(module),
    };
    let annotations = bounds::annotations(module);
    let has_work_group_memory = module
        .symbols
        .iter()
        .any(|(_, symbol)| is_work_group_local(module, symbol));
    let is_pointer_target = |&id: &SymbolId| {
        module.symbols[id].body().is_some() && !roots.kernels.contains(id) && uses.is_address_taken(id)
    };
    let pointer_targets: Vec<SymbolId> = module.symbols.ids().into_iter().filter(is_pointer_target).collect();

    let mut kernels = Vec::new();
    for id in roots
        .kernels
        .iter()
        .filter(|&id| module.symbols[id].body().is_some() && !roots.unchosen.contains(id))
    {
        let annotated = annotations.get(&id).map_or(&[][..], Vec::as_slice);
        let parameters = describer.parameters(id, annotated)?;
        let mut reached = Vec::new();
        if has_work_group_memory {
            reached = uses.reach_with_pointer_targets(&[id], &pointer_targets);
            reached.retain(|&id| is_work_group_local(module, &module.symbols[id]));
        }
        let is_dynamic = |&id: &SymbolId| !module.symbols[id].is_definition();
        kernels.push(Kernel {
            name: module.display_symbol(id),
            parameter_bytes: parameters
                .last()
                .map_or(0, |last| last.offset.saturating_add(last.size)),
            bounds: LaunchBounds::of(module, id, annotated),
            work_group_bytes: describer.work_group_bytes(&reached)?,
            has_dynamic_work_group_memory: reached.iter().any(is_dynamic)
                || parameters
                    .iter()
                    .any(|parameter| parameter.address_space == Some(WORK_GROUP_SPACE)),
            parameters,
        });
    }

    let mut variables = Vec::new();
    for (id, symbol) in module
        .symbols
        .iter()
        .filter(|(id, _)| roots.reasons.get(id) == Some(&RootReason::HostVariable))
    {
        let Some(variable) = symbol.variable() else { continue };
        let (size, alignment) = describer.size_and_alignment(id)?;
        variables.push(HostVariable {
            name: module.display_symbol(id),
            size,
            alignment,
            address_space: module.space_of(symbol).0,
            is_constant: variable.constant,
        });
    }
    Ok(Kernels { kernels, variables })
}

/// The layout that the back end will use.
fn layout_of(module: &Module) -> Option<Layout> {
    let usual = Family::of(module).usual_layout;
    if !module.data_layout().text().is_empty() {
        return Some(Layout::new(module));
    } else if usual.is_empty() {
        return None;
    }
    let pointers = if module.triple().is_64_bit { "" } else { "-p:32:32" };
    Some(Layout::under(Arc::new(DataLayout::parse(
        format!("{usual}{pointers}").as_bytes(),
    ))))
}

impl Describer<'_> {
    fn shape(&mut self, user: SymbolId, ty: TypeId) -> Result<TypeLayout, Error> {
        let module = self.module;
        let reason = match self.layout.as_mut().map(|layout| layout.of(module, ty)) {
            Some(Some(shape)) => return Ok(shape),
            // A back end for SPIR passes a handle for an image, a sampler and their like.
            Some(None) if matches!(module.pools[ty], Type::Target { .. }) => return self.shape(user, TypeId::PTR),
            Some(None) => "it has no fixed size",
            None => "the module states neither a data layout nor a GPU's triple",
        };
        let message = format!(
            "the size of `{}`, which `{}` has, is not known: {reason}",
            spell_type(module, ty),
            module.display_symbol(user)
        );
        Err(module.error_at(module.symbols[user].line, ErrorKind::Unsupported, message))
    }

    fn parameters(&mut self, id: SymbolId, annotated: &[(&[u8], u64)]) -> Result<Vec<KernelParameter>, Error> {
        let (module, pools) = (self.module, &self.module.pools);
        let (kernel, triple) = (&module.symbols[id], module.triple());
        let (Some(function), Some((_, types, _))) = (kernel.function(), module.signature(kernel.ty)) else {
            return Ok(Vec::new());
        };
        let (mut parameters, mut end) = (Vec::new(), first_offset(module));
        for (position, (param, &own_type)) in function.params.iter().zip(types).enumerate() {
            let passing = pools[param.attrs]
                .iter()
                .find(|attr| attr.is_any(&[AttrKind::ByVal, AttrKind::ByRef]));
            let ty = passing
                .and_then(|attr| attr.ty().or(pools.pointee(own_type)))
                .unwrap_or(own_type);
            let shape = self.shape(id, ty)?;
            let stated = pools.alignment(param.attrs).filter(|_| passing.is_some());
            let alignment = if triple.architecture == Architecture::Nvptx {
                // A key `align` has the position, counted from one, above its lowest 16 bits.
                let by_annotation = annotated
                    .iter()
                    .find(|&&(key, number)| key == b"align" && number >> 16 == position as u64 + 1);
                let forced = pools
                    .attr_number(param.attrs, AttrKind::StackAlignment)
                    .or(by_annotation.map(|(_, number)| number & 0xffff));
                forced.unwrap_or(shape.abi_align.min(128).max(stated.unwrap_or(1)))
            } else {
                stated.unwrap_or(shape.abi_align)
            };
            let offset = end.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX);
            end = offset.saturating_add(shape.alloc_size);
            let is_pointer = matches!(pools[ty], Type::Pointer { .. });
            parameters.push(KernelParameter {
                name: function.locals[param.local.index()]
                    .as_str()
                    .map_or(String::new(), |name| string::lossy(&pools[name])),
                ty: spell_type(module, ty),
                size: shape.alloc_size,
                alignment,
                offset,
                address_space: pools.pointer_space(ty).filter(|_| is_pointer).map(|space| space.0),
            });
        }
        Ok(parameters)
    }

    fn size_and_alignment(&mut self, variable: SymbolId) -> Result<(u64, u64), Error> {
        let symbol = &self.module.symbols[variable];
        let shape = self.shape(variable, symbol.ty)?;
        Ok((
            shape.alloc_size,
            self.module
                .pools
                .alignment(symbol.properties)
                .unwrap_or(shape.abi_align),
        ))
    }

    fn work_group_bytes(&mut self, variables: &[SymbolId]) -> Result<u64, Error> {
        const WIDEST_ACCESS: u64 = 16;
        // AMD's back end aligns each variable for the widest access that it could take, and makes one struct of them.
        let is_amd = self.module.triple().architecture == Architecture::Amdgpu;
        let (mut shapes, mut struct_alignment) = (Vec::new(), 1);
        for &id in variables.iter().filter(|&&id| self.module.symbols[id].is_definition()) {
            let (size, mut alignment) = self.size_and_alignment(id)?;
            if is_amd {
                alignment = alignment.max(size.min(WIDEST_ACCESS).next_power_of_two());
                struct_alignment = self
                    .shape(id, self.module.symbols[id].ty)?
                    .abi_align
                    .max(struct_alignment);
            }
            shapes.push((size, alignment));
        }
        shapes.sort_unstable_by_key(|&(size, alignment)| std::cmp::Reverse((alignment, size)));
        let aligned = |end: u64, alignment: u64| end.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX);
        let mut end = 0;
        for (size, alignment) in shapes {
            end = aligned(end, alignment).saturating_add(size);
        }
        Ok(aligned(end, struct_alignment))
    }
}

/// Without a system that has its own way, AMD's back end puts the sizes of the launch ahead of the arguments.
fn first_offset(module: &Module) -> u64 {
    const SIZES_OF_THE_LAUNCH: u64 = 36;
    let (triple, text) = (module.triple(), module.triple().to_string());
    let has_own_way = ["amdhsa", "amdpal", "mesa3d"]
        .iter()
        .any(|system| text.contains(system));
    if matches!(triple.architecture, Architecture::Amdgpu | Architecture::R600) && !has_own_way {
        SIZES_OF_THE_LAUNCH
    } else {
        0
    }
}
