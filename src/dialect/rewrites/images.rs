//! OpenCL's images, samplers and other objects: pointers to opaque structs up to LLVM 16, and `target("spirv...")` types
//! from LLVM 16 on.

use super::intrinsics::names::Names;
use crate::collections::HashMap;
use crate::dialect::conversion::{Conversion, Outcome};
use crate::dialect::substitution::substitute;
use crate::dialect::survey::Survey;
use crate::gpu::roots::is_reserved;
use crate::ir::{
    AddrSpace, AttrKind, Attrs, Constant, DebugKind, Field, Function, Inst, Mapping, Module, Name, NamedType, Operand,
    Pools, Primitive, SymbolId, Type, TypeId, Value, View, string,
};
use crate::llvm::MetadataKind;
use crate::llvm::OPAQUE_POINTERS;
use crate::llvm::Releases;

pub const SAMPLER_INITIALIZER: &str = "__translate_sampler_initializer";
const TARGET_TYPES_SINCE: u8 = 16;
/// The last release whose compilers wrote pointers.
const LAST_POINTERS: u8 = 16;

/// OpenCL's name and the mangled one, then SPIR-V's name with its numbers, and the address space of the pointer.
const OBJECTS: [(&str, &str, &str, &[u64], u32); 7] = [
    ("sampler", "ocl_sampler", "Sampler", &[], 2),
    ("event", "ocl_event", "Event", &[], 0),
    ("clk_event", "ocl_clkevent", "DeviceEvent", &[], 0),
    ("queue", "ocl_queue", "Queue", &[], 0),
    ("reserve_id", "ocl_reserveid", "ReserveId", &[], 0),
    ("pipe_ro", "", "Pipe", &[0], 1),
    ("pipe_wo", "", "Pipe", &[1], 1),
];

/// OpenCL's name; SPIR-V's dimension, and whether the image has depth, is an array and is multisampled.
const IMAGES: [(&str, [u64; 4]); 12] = [
    ("image1d", [0, 0, 0, 0]),
    ("image1d_array", [0, 0, 1, 0]),
    ("image1d_buffer", [5, 0, 0, 0]),
    ("image2d", [1, 0, 0, 0]),
    ("image2d_array", [1, 0, 1, 0]),
    ("image2d_depth", [1, 1, 0, 0]),
    ("image2d_array_depth", [1, 1, 1, 0]),
    ("image2d_msaa", [1, 0, 0, 1]),
    ("image2d_array_msaa", [1, 0, 1, 1]),
    ("image2d_msaa_depth", [1, 1, 0, 1]),
    ("image2d_array_msaa_depth", [1, 1, 1, 1]),
    ("image3d", [2, 0, 0, 0]),
];

/// In the order of SPIR-V's numbers.
const ACCESSES: [(&str, &str); 3] = [("ro", "read_only"), ("wo", "write_only"), ("rw", "read_write")];

/// The types that SPIR-V's names of structs may have.
const ELEMENTS: [(&str, Type); 9] = [
    ("void", Type::Primitive(Primitive::Void)),
    ("half", Type::Primitive(Primitive::Half)),
    ("float", Type::Primitive(Primitive::Float)),
    ("double", Type::Primitive(Primitive::Double)),
    ("bfloat16", Type::Primitive(Primitive::Bfloat)),
    ("char", Type::Int(8)),
    ("short", Type::Int(16)),
    ("int", Type::Int(32)),
    ("long", Type::Int(64)),
];

/// A target type, apart from any module.
#[derive(Clone, PartialEq)]
struct Object {
    /// Without `spirv.`
    name: String,
    element: Option<Type>,
    numbers: Vec<u64>,
}

impl Object {
    /// Each object that OpenCL has, with its name there.
    fn of_opencl() -> impl Iterator<Item = (String, Self)> {
        let others = OBJECTS.into_iter().map(|(opencl, _, name, numbers, _)| {
            (
                opencl.to_owned(),
                Self {
                    name: name.to_owned(),
                    element: None,
                    numbers: numbers.to_vec(),
                },
            )
        });
        let images = IMAGES.into_iter().flat_map(|(shape, numbers)| {
            (0..).zip(ACCESSES).map(move |(number, (access, _))| {
                let numbers = [&numbers[..], &[0, 0, number]].concat();
                (
                    format!("{shape}_{access}"),
                    Self {
                        name: "Image".to_owned(),
                        element: Some(ELEMENTS[0].1),
                        numbers,
                    },
                )
            })
        });
        others.chain(images)
    }

    /// The object that a struct of this name stands for. A link may have added a number.
    fn of_struct(name: &str) -> Option<Self> {
        let name = name
            .trim_end_matches(|end: char| end.is_ascii_digit())
            .strip_suffix('.')
            .unwrap_or(name);
        if let Some(own) = name.strip_prefix("opencl.") {
            return Self::of_opencl()
                .find(|(known, _)| own.strip_suffix("_t") == Some(known))
                .map(|(_, object)| object);
        }
        let own = name.strip_prefix("spirv.")?;
        let (name, parameters) = own.split_once("._").unwrap_or((own, ""));
        let mut parameters = parameters.split_terminator('_').peekable();
        let element = ELEMENTS.into_iter().find(|(known, _)| parameters.peek() == Some(known));
        if element.is_some() {
            parameters.next();
        }
        let numbers: Vec<u64> = parameters.map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let is_complete = match name {
            "Image" | "SampledImage" => element.is_some() && numbers.len() == 7,
            _ => OBJECTS
                .iter()
                .any(|&(_, _, known, own, _)| (known, own.len()) == (name, numbers.len())),
        };
        is_complete.then(|| Self {
            name: name.to_owned(),
            element: element.map(|(_, ty)| ty),
            numbers,
        })
    }

    fn of_target(pools: &Pools, ty: TypeId) -> Option<Self> {
        let Type::Target { name, params } = pools[ty] else {
            return None;
        };
        let element = pools[params]
            .iter()
            .find_map(|param| param.ty)
            .map(|element| pools[element]);
        let numbers = pools[params]
            .iter()
            .filter_map(|param| pools.as_u64(param.value))
            .collect();
        Some(Self {
            name: string::lossy(pools[name].strip_prefix(b"spirv.")?),
            element,
            numbers,
        })
    }

    fn target_type(&self, pools: &mut Pools) -> Type {
        let mut params = Vec::from_iter(
            self.element
                .map(|element| Field::typed(pools.ty(element), Value::Nothing)),
        );
        params.extend(self.numbers.iter().map(|&number| Field::bare(pools.int(number.into()))));
        Type::Target {
            name: pools.str(format!("spirv.{}", self.name)),
            params: pools.list(&params),
        }
    }

    fn struct_name(&self, in_opencl: bool) -> String {
        if in_opencl && let Some((name, _)) = Self::of_opencl().find(|(_, object)| object == self) {
            return format!("opencl.{name}_t");
        }
        let element = self.element.map(|own| {
            ELEMENTS
                .into_iter()
                .find(|(_, ty)| *ty == own)
                .map_or("type", |(name, _)| name)
        });
        let parameters = element
            .map(str::to_owned)
            .into_iter()
            .chain(self.numbers.iter().map(u64::to_string));
        let parameters: String = parameters.map(|parameter| format!("_{parameter}")).collect();
        format!(
            "spirv.{}{}{parameters}",
            self.name,
            if parameters.is_empty() { "" } else { "." }
        )
    }

    fn space(&self) -> AddrSpace {
        let listed = OBJECTS
            .into_iter()
            .find(|(_, _, name, ..)| *name == self.name)
            .map(|(.., space)| space);
        match listed {
            Some(space) => AddrSpace(space),
            // Intel's motion estimation objects are private, and all others are global.
            None if self.name.starts_with("Avc") => AddrSpace(0),
            None => AddrSpace(1),
        }
    }
}

/// The opaque struct of a name, which is made if need be.
fn opaque_struct(module: &mut Module, name: &str) -> TypeId {
    let name = Name::Named(module.pools.str(name));
    // Searching the newest first finds what was made here at once.
    let known = module
        .types
        .ids()
        .into_iter()
        .rev()
        .find(|&id| module.types[id].name == name);
    let id = known.unwrap_or_else(|| {
        module.types.push(NamedType {
            name,
            line: 0,
            body: None,
        })
    });
    module.pools.ty(Type::Named(id))
}

/// The typed pointer for the object that has this name in the name of a built-in.
pub fn pointer_for_mangled_name(module: &mut Module, mangled: &str) -> Option<TypeId> {
    let listed = OBJECTS
        .into_iter()
        .find(|(_, known, ..)| *known == mangled)
        .map(|(name, ..)| name);
    let name = listed.or(mangled.strip_prefix("ocl_"))?;
    let (_, object) = Object::of_opencl().find(|(known, _)| known == name)?;
    let pointee = Some(opaque_struct(module, &format!("opencl.{name}_t")));
    Some(module.pools.ty(Type::Pointer {
        pointee,
        space: object.space(),
    }))
}

/// Fills in the structs behind the parameters that a kernel's metadata calls images and samplers.
pub fn kernel_objects(module: &mut Module, kernel: SymbolId, pointees: &mut [Option<TypeId>]) {
    let words = |kind: &str| -> Vec<String> {
        let list = module
            .attachment(&module.symbols[kernel].attachments, kind)
            .map_or(&[][..], |list| module.fields(list));
        list.iter()
            .map(|word| string::lossy(module.metadata_string(word.value).unwrap_or_default()))
            .collect()
    };
    let (types, accesses) = (words("kernel_arg_base_type"), words("kernel_arg_access_qual"));
    for ((pointee, ty), access) in pointees.iter_mut().zip(types).zip(accesses) {
        let Some(name) = ty.strip_suffix("_t") else { continue };
        let access = ACCESSES.into_iter().find(|(_, long)| *long == access);
        let pointer = pointer_for_mangled_name(
            module,
            &access.map_or(format!("ocl_{name}"), |(short, _)| format!("ocl_{name}_{short}")),
        );
        *pointee = pointer.and_then(|pointer| module.pools.pointee(pointer));
    }
}

/// The pointer types that stand for objects, in a module for SPIR.
fn old_objects(module: &Module, survey: &Survey) -> HashMap<TypeId, Object> {
    let pools = &module.pools;
    if !module.triple().is_spir_or_spirv {
        return HashMap::default();
    }
    let object = |ty: TypeId| {
        let Type::Pointer {
            pointee: Some(pointee), ..
        } = pools[ty]
        else {
            return None;
        };
        let Type::Named(id) = pools[pointee] else { return None };
        let named = module.types.get(id).filter(|named| named.body.is_none())?;
        Object::of_struct(std::str::from_utf8(&pools[named.name.as_str()?]).ok()?)
    };
    survey.types.keys().filter_map(|&ty| Some((ty, object(ty)?))).collect()
}

pub fn releases(module: &Module, survey: &Survey) -> Releases {
    if survey
        .types
        .keys()
        .any(|&ty| Object::of_target(&module.pools, ty).is_some())
    {
        Releases::since(TARGET_TYPES_SINCE)
    } else if old_objects(module, survey).is_empty() {
        Releases::ALL
    } else {
        Releases::until(LAST_POINTERS)
    }
}

pub fn convert(conversion: &mut Conversion) -> Outcome {
    let names = Names::of(conversion.module);
    if conversion.release < TARGET_TYPES_SINCE {
        make_pointers(conversion);
    } else {
        make_target_types(conversion);
    }
    names.remangle(conversion.module);
    Ok(())
}

struct Swap(HashMap<Type, Type>);

impl Mapping for Swap {
    fn ty(&mut self, ty: Type, _: &mut Pools) -> Type {
        self.0.get(&ty).copied().unwrap_or(ty)
    }
}

fn make_pointers(conversion: &mut Conversion) {
    let module = &mut *conversion.module;
    let mentions = |part: &str| {
        module
            .symbols
            .iter()
            .any(|(id, _)| memchr::memmem::find(module.name_of(id), part.as_bytes()).is_some())
    };
    let in_opencl = mentions("ocl_") || !mentions("__spirv_");
    let is_typed = conversion.release < OPAQUE_POINTERS.first;
    let mut swap = HashMap::default();
    for &ty in conversion.survey.types.keys() {
        if let Some(object) = Object::of_target(&module.pools, ty) {
            let pointee = is_typed.then(|| opaque_struct(module, &object.struct_name(in_opencl)));
            swap.insert(
                module.pools[ty],
                Type::Pointer {
                    pointee,
                    space: object.space(),
                },
            );
        }
    }
    substitute(module, Swap(swap), conversion.threads);
}

/// Objects stay pointers if the module treats any of them as one.
fn make_target_types(conversion: &mut Conversion) {
    let objects = old_objects(conversion.module, &conversion.survey);
    let uses = Uses { objects: &objects };
    if uses.in_constants(conversion.module, &conversion.survey)
        || !conversion
            .find(|module, function, inst| uses.in_code(module, function, inst))
            .is_empty()
    {
        return;
    }
    let module = &mut *conversion.module;
    let mut swap = HashMap::default();
    for &ty in conversion.survey.types.keys() {
        if let Some(object) = objects.get(&ty) {
            swap.insert(module.pools[ty], object.target_type(&mut module.pools));
        }
    }
    drop_pointer_attributes(module, &objects);
    substitute(module, Swap(swap), conversion.threads);
}

/// Finds the uses of objects that only a pointer allows.
struct Uses<'a> {
    objects: &'a HashMap<TypeId, Object>,
}

impl Uses<'_> {
    fn is_object(&self, operand: &Operand) -> bool {
        self.objects.contains_key(&operand.value_type())
    }

    /// Whether an object has a value that only a pointer can have. A target type allows a local, an undefined value,
    /// and, unless it is an image, zero.
    fn is_address(&self, operand: &Operand) -> bool {
        self.objects
            .get(&operand.value_type())
            .is_some_and(|object| match operand.value {
                Value::Local(_) => false,
                Value::NULL => object.name == "Image",
                other => !other.is_undefined(),
            })
    }

    fn in_constants(&self, module: &Module, survey: &Survey) -> bool {
        let pools = &module.pools;
        let in_constant = |id| match pools[id] {
            Constant::Expr { operands, .. } => pools[operands].iter().any(|operand| self.is_object(operand)),
            Constant::AsMetadata(operand) => self.is_address(&operand),
            _ => pools
                .elements(Value::Constant(id))
                .iter()
                .any(|element| self.is_address(element)),
        };
        let in_vector = |&ty: &TypeId| pools.lanes(ty).is_some() && self.objects.contains_key(&pools.scalar_of(ty));
        let mut fields = module.nodes.iter().flat_map(|(_, node)| &node.fields);
        let mut symbols = module.symbols.iter().map(|(_, symbol)| symbol);
        pools.all_constants().any(in_constant)
            || survey.types.keys().any(in_vector)
            || fields.any(|field| {
                self.is_address(&Operand {
                    ty: field.ty,
                    ..Operand::bare(field.value)
                })
            })
            || symbols.any(|symbol| {
                symbol
                    .initializer()
                    .is_some_and(|value| self.is_address(&Operand::typed(symbol.ty, value)))
            })
    }

    fn in_code(&self, module: &Module, function: &Function, inst: &Inst) -> bool {
        let (view, operands) = (function.view(inst), function.operands(inst));
        let is_described = |operand: &Operand| match module.pools.as_constant(operand.value) {
            Some(Constant::AsMetadata(inner)) => self.is_object(&inner),
            _ => false,
        };
        let needs_pointers = match view {
            View::Cast { to, .. } if self.objects.contains_key(&to) => return true,
            View::Cast { .. } | View::Compare { .. } | View::CmpXchg { .. } | View::AtomicRmw { .. } => true,
            View::Call(call) => {
                is_reserved(module.callee_name(call.callee)) || module.pools.as_constant(call.callee).is_some()
            }
            _ => inst.atomic().is_some(),
        };
        operands
            .iter()
            .any(|operand| self.is_address(operand) || needs_pointers && self.is_object(operand))
            || view
                .dereferenced()
                .is_some_and(|(pointer, _)| self.is_object(&operands[pointer]))
            || module.debug_kind(function, inst) == Some(DebugKind::Declare) && operands.iter().any(is_described)
    }
}

fn drop_pointer_attributes(module: &mut Module, objects: &HashMap<TypeId, Object>) {
    const OF_POINTERS: [AttrKind; 11] = [
        AttrKind::NoAlias,
        AttrKind::NoCapture,
        AttrKind::Captures,
        AttrKind::NoFree,
        AttrKind::NonNull,
        AttrKind::Alignment,
        AttrKind::Dereferenceable,
        AttrKind::DereferenceableOrNull,
        AttrKind::ReadNone,
        AttrKind::ReadOnly,
        AttrKind::WriteOnly,
    ];
    const OF_LOADS: [MetadataKind; 4] = [
        MetadataKind::NonNull,
        MetadataKind::Align,
        MetadataKind::Dereferenceable,
        MetadataKind::DereferenceableOrNull,
    ];
    let clean = |pools: &mut Pools, attrs: &mut Attrs, ty: TypeId| {
        if objects.contains_key(&ty) {
            *attrs = pools.without_attrs(*attrs, &OF_POINTERS);
        }
    };
    for id in module.symbols.ids() {
        let Some((result, params, _)) = module.signature(module.symbols[id].ty) else {
            continue;
        };
        let params = params.to_vec();
        clean(&mut module.pools, &mut module.symbols[id].result_attrs, result);
        module.edit(id, |editor| {
            let mut own = std::mem::take(editor.params_mut());
            own.iter_mut()
                .zip(params)
                .for_each(|(param, ty)| clean(&mut editor.module.pools, &mut param.attrs, ty));
            *editor.params_mut() = own;
            for id in editor.ids() {
                match editor.parts(id).view() {
                    View::Load { ty, .. } if objects.contains_key(&ty) => editor.detach(id, &OF_LOADS),
                    View::Call(call) => {
                        let (mut args, mut result_attrs) = (call.args.to_vec(), editor.inst(id).result_attrs());
                        let (result, pools) = (editor.module.call_result(call), &mut editor.module.pools);
                        args.iter_mut()
                            .for_each(|arg| clean(pools, &mut arg.attrs, arg.ty.unwrap_or(TypeId::VOID)));
                        clean(pools, &mut result_attrs, result);
                        editor.inst_mut(id).set_result_attrs(result_attrs);
                        editor.replace(id, View::Call(crate::ir::Call { args: &args, ..call }));
                    }
                    _ => {}
                }
            }
        });
    }
}
