//! Replaces each call of an `__esimd_*` function by what its row in the table says.

use super::genx::{self, IntrinsicCall};
use super::row::{Address, Alignment, Effect, Intrinsic, Lowering, Naming, Reservation, Source, Variant};
use super::{LOCAL_SPACE, refusal, table};
use crate::collections::HashMap;
use crate::error::Error;
use crate::gpu::itanium::Instance;
use crate::gpu::sycl;
use crate::ir::{
    AddrSpace, CallingConv, Convention, Editor, InstId, IntPredicate, Keyword, Layout, Module, Opcode, Operand,
    Primitive, SymbolId, Type, TypeId, Value, View,
};
use crate::llvm::intrinsics::Intrinsic as LlvmIntrinsic;

/// What the declarations of one module stand for.
pub struct Declarations(HashMap<SymbolId, Declared>);

enum Declared {
    Esimd {
        lowering: Lowering,
        template: Vec<Option<i128>>,
    },
    /// An `__esimd_*` function that has no row.
    Unknown,
    /// `llvm.assume`, which the vector back end does not take.
    Assumption,
    /// `llvm.fmuladd`, likewise.
    MultiplyAdd,
    /// One of [`BFLOAT16_CONVERSIONS`].
    Bfloat16(&'static Bfloat16Conversion),
}

/// A function that only a library of ordinary code defines, and the built-in of SPIR-V that stands for it.
struct Bfloat16Conversion {
    /// It takes a reference.
    function: &'static str,
    /// It takes the value.
    built_in: &'static str,
    source: Type,
    align: u64,
}

const BFLOAT16_CONVERSIONS: [Bfloat16Conversion; 2] = [
    Bfloat16Conversion {
        function: "__devicelib_ConvertFToBF16INTEL",
        built_in: "__spirv_ConvertFToBF16INTEL",
        source: Type::Primitive(Primitive::Float),
        align: 4,
    },
    Bfloat16Conversion {
        function: "__devicelib_ConvertBF16ToFINTEL",
        built_in: "__spirv_ConvertBF16ToFINTEL",
        source: Type::Int(16),
        align: 2,
    },
];

impl Declarations {
    pub fn new(module: &Module) -> Self {
        let mut found = HashMap::default();
        for (id, symbol) in module.symbols.iter() {
            let name = module.name_of(id);
            if symbol.function().is_none() || symbol.is_definition() {
                continue;
            } else if module.intrinsic_of(id) == Some(LlvmIntrinsic::Assume) {
                found.insert(id, Declared::Assumption);
            } else if module.intrinsic_of(id) == Some(LlvmIntrinsic::Fmuladd) {
                found.insert(id, Declared::MultiplyAdd);
            } else if let Some(conversion) = BFLOAT16_CONVERSIONS.iter().find(|it| it.function.as_bytes() == name) {
                found.insert(id, Declared::Bfloat16(conversion));
            } else if sycl::has_prefix(name, &[table::PREFIX]) {
                let with_row = |instance: Instance| {
                    let lowering = table::find(instance.name)?.lowering;
                    Some(Declared::Esimd {
                        lowering,
                        template: instance.arguments,
                    })
                };
                found.insert(
                    id,
                    Instance::parse(name).and_then(with_row).unwrap_or(Declared::Unknown),
                );
            }
        }
        Self(found)
    }

    pub fn is_esimd(&self, id: SymbolId) -> bool {
        matches!(self.0.get(&id), Some(Declared::Esimd { .. } | Declared::Unknown))
    }

    /// What a call of `callee` reserves, if anything.
    pub fn reservation(&self, callee: Value) -> Option<Reservation> {
        match self.0.get(&callee.as_symbol()?)? {
            Declared::Esimd {
                lowering: Lowering::Reserve(reservation),
                ..
            } => Some(*reservation),
            _ => None,
        }
    }

    /// Lowers the calls of a function, but for the reservations. Returns how many there were.
    pub fn lower_calls(&self, editor: &mut Editor, layout: &mut Layout) -> Result<usize, Error> {
        let mut calls = Vec::new();
        for (id, call) in editor.function().calls() {
            if let Value::Symbol(callee) = call.callee
                && let Some(declared) = self.0.get(&callee)
                && call.opcode == Opcode::Call
                && self.reservation(call.callee).is_none()
            {
                calls.push((id, callee, declared));
            }
        }
        for &(id, callee, declared) in &calls {
            lower_call(editor, layout, id, declared).map_err(|reason| {
                let name = editor.module.name_of(callee);
                let name = Instance::parse(name).map_or(editor.module.display_symbol(callee), |it| it.name.to_owned());
                refusal(
                    editor.module,
                    editor.symbol,
                    &format!("calls `{name}`, which cannot be lowered: {reason}"),
                )
            })?;
        }
        Ok(calls.len())
    }
}

fn lower_call(editor: &mut Editor, layout: &mut Layout, id: InstId, declared: &Declared) -> Result<(), String> {
    let parts = editor.parts(id);
    let Some(call) = parts.call() else { return Ok(()) };
    let result = editor.module.call_result(call);
    let mut site = CallLowering {
        editor: editor.before(id),
        args: call.args,
        template: &[],
        result,
    };
    let value = match declared {
        Declared::Esimd { lowering, template } => CallLowering { template, ..site }.lower(*lowering, layout)?,
        Declared::Unknown => return Err("llpost does not know it".to_owned()),
        Declared::Assumption => Operand::typed(TypeId::VOID, Value::Nothing),
        Declared::MultiplyAdd => site.multiply_and_add()?,
        Declared::Bfloat16(conversion) => site.convert_bfloat16(conversion)?,
    };
    if value.value_type() != result {
        return Err("its result has an unexpected type".to_owned());
    }
    if let Some(old) = editor.inst(id).result {
        editor.replace_uses(old, value.value);
    }
    editor.remove(id);
    Ok(())
}

/// One call, ahead of which new instructions go. Errors say what is wrong with it.
struct CallLowering<'a, 'm> {
    editor: &'a mut Editor<'m>,
    args: &'a [Operand],
    template: &'a [Option<i128>],
    result: TypeId,
}

impl CallLowering<'_, '_> {
    fn lower(mut self, lowering: Lowering, layout: &mut Layout) -> Result<Operand, String> {
        match lowering {
            Lowering::Call(intrinsic) => self.call(intrinsic, self.result),
            Lowering::Test(intrinsic) => {
                let verdict = self.call(intrinsic, TypeId::I1)?;
                self.resized(verdict, self.result)
            }
            Lowering::Load(address, alignment) => {
                let [place] = self.exactly()?;
                let (pointer, align) = (
                    self.pointer(place, address)?,
                    self.align(alignment, self.result, layout)?,
                );
                Ok(self.editor.insert_aligned(
                    View::Load {
                        ty: self.result,
                        pointer,
                    },
                    align,
                ))
            }
            Lowering::Store(address, alignment) => {
                let [place, value] = self.exactly()?;
                let pointer = self.pointer(place, address)?;
                let align = self.align(alignment, value.value_type(), layout)?;
                Ok(self.editor.insert_aligned(View::Store { value, pointer }, align))
            }
            Lowering::Gather(space) => {
                let [addresses, mask, otherwise] = self.exactly()?;
                let pointers = self.pointers(addresses, space)?;
                let args = [pointers, self.alignment_operand(layout)?, self.mask(mask)?, otherwise];
                self.call_llvm(
                    LlvmIntrinsic::MaskedGather,
                    &[self.result, pointers.value_type()],
                    Effect::Reads,
                    &args,
                )
            }
            Lowering::Scatter(space) => {
                let [values, addresses, mask] = self.exactly()?;
                let pointers = self.pointers(addresses, space)?;
                let args = [values, pointers, self.alignment_operand(layout)?, self.mask(mask)?];
                let overloads = [values.value_type(), pointers.value_type()];
                self.call_llvm(LlvmIntrinsic::MaskedScatter, &overloads, Effect::Writes, &args)
            }
            Lowering::FusedMultiplyAdd => {
                let args: [Operand; 3] = self.exactly()?;
                self.call_llvm(LlvmIntrinsic::Fma, &[self.result], Effect::Pure, &args)
            }
            Lowering::PackMask => {
                let [numbers] = self.exactly()?;
                let (mask, bits) = (self.mask(numbers)?, self.bit_for_each_lane(numbers.value_type())?);
                let packed = self.editor.cast(Opcode::BitCast, mask, bits);
                self.resized(packed, self.result)
            }
            Lowering::UnpackMask => {
                let [number] = self.exactly()?;
                let bits = self.bit_for_each_lane(self.result)?;
                let (packed, mask_type) = (
                    self.resized(number, bits)?,
                    self.editor.with_scalar(self.result, Type::Int(1)),
                );
                let mask = self.editor.cast(Opcode::BitCast, packed, mask_type);
                self.resized(mask, self.result)
            }
            Lowering::Reserve(_) => Err("it is lowered with its kernel".to_owned()),
        }
    }

    fn call(&mut self, intrinsic: Intrinsic, result: TypeId) -> Result<Operand, String> {
        let pools = &self.editor.module.pools;
        let is_float = pools.float_width(result).is_some();
        let mut overloads = Vec::from_iter(pools.lanes(result).map(|_| result));
        let mut args = Vec::new();
        for argument in intrinsic.head.iter().chain(intrinsic.tail) {
            let operand = self.operand(argument.source)?;
            args.push(operand);
            match argument.naming {
                Naming::Always => overloads.push(operand.value_type()),
                Naming::IfResultIsFloat if is_float => overloads.push(operand.value_type()),
                Naming::IfResultIsFloat | Naming::Never => {}
            }
        }
        let mut stem = [genx::PREFIX, intrinsic.name].concat();
        match intrinsic.variant {
            Variant::Only => {}
            Variant::ByElement => stem.push(if is_float { 'f' } else { 'i' }),
            Variant::ByAtomicOperation => {
                stem.push('.');
                stem += table::atomic_operation(self.template(0)?).ok_or("it has no such atomic operation")?;
            }
        }
        IntrinsicCall {
            stem: &stem,
            overloads: &overloads,
            effect: intrinsic.effect,
            result,
            args: &args,
        }
        .insert(self.editor)
    }

    fn call_llvm(
        &mut self,
        intrinsic: LlvmIntrinsic,
        overloads: &[TypeId],
        effect: Effect,
        args: &[Operand],
    ) -> Result<Operand, String> {
        IntrinsicCall {
            stem: intrinsic.name(),
            overloads,
            effect,
            result: self.result,
            args,
        }
        .insert(self.editor)
    }

    fn multiply_and_add(&mut self) -> Result<Operand, String> {
        let [left, right, addend] = self.exactly()?;
        let product = self.editor.binary(Opcode::FMul, left, right);
        Ok(self.editor.binary(Opcode::FAdd, product, addend))
    }

    fn convert_bfloat16(&mut self, conversion: &Bfloat16Conversion) -> Result<Operand, String> {
        let [reference] = self.exactly()?;
        let pointer = self.pointer(reference, Address::Pointer)?;
        let ty = self.editor.module.pools.ty(conversion.source);
        let value = self.editor.insert_aligned(View::Load { ty, pointer }, conversion.align);
        let module = &mut *self.editor.module;
        let signature = module.function_type(self.result, &[ty], false);
        let convention = CallingConv::named(Convention::SpirFunc);
        let built_in = module.declare(conversion.built_in.as_bytes(), signature, convention, Module::LAST_LINE);
        if module.symbols[built_in].ty != signature {
            return Err(format!("`{}` is used with other types too", conversion.built_in));
        }
        Ok(self.editor.insert_call(built_in, &[value]))
    }

    fn operand(&mut self, source: Source) -> Result<Operand, String> {
        Ok(match source {
            Source::Passed(position) => self.passed(position)?,
            Source::LikeResult(position) if self.passed(position)?.ty == Some(self.result) => self.passed(position)?,
            Source::LikeResult(_) => return Err("its intrinsic cannot change the type".to_owned()),
            Source::Mask(position) => self.mask(self.passed(position)?)?,
            Source::Template { position, width } => self.int(width, self.template(position)?),
            Source::Fixed { number, width } => self.int(width, number.into()),
            Source::Undefined if self.result == TypeId::VOID => return Err("it has no result".to_owned()),
            Source::Undefined => Operand::typed(self.result, Value::Keyword(Keyword::Undef)),
        })
    }

    fn passed(&self, position: usize) -> Result<Operand, String> {
        Ok(self.args.get(position).ok_or("it has too few arguments")?.plain())
    }

    fn exactly<const COUNT: usize>(&self) -> Result<[Operand; COUNT], String> {
        let args = <[Operand; COUNT]>::try_from(self.args).map_err(|_| format!("it must have {COUNT} arguments"))?;
        Ok(args.map(Operand::plain))
    }

    fn template(&self, position: usize) -> Result<i128, String> {
        let number = self.template.get(position).copied().flatten();
        number.ok_or_else(|| format!("its template argument {} is no number", position + 1))
    }

    fn int(&mut self, width: u32, number: i128) -> Operand {
        let pools = &mut self.editor.module.pools;
        Operand::typed(pools.ty(Type::Int(width)), pools.wrapped_int(width, number))
    }

    fn width(&self, ty: TypeId) -> Result<u32, String> {
        Ok(self
            .editor
            .module
            .pools
            .int_width(ty)
            .ok_or("it has another type where integers belong")?)
    }

    fn bit_for_each_lane(&mut self, vector: TypeId) -> Result<TypeId, String> {
        let pools = &mut self.editor.module.pools;
        match pools.lanes(vector) {
            Some(lanes) if (1..=32).contains(&lanes.len) => Ok(pools.ty(Type::Int(lanes.len as u32))),
            _ => Err("a mask has from 1 to 32 lanes".to_owned()),
        }
    }

    /// An unsigned number, or a vector of them, in another width.
    fn resized(&mut self, value: Operand, to: TypeId) -> Result<Operand, String> {
        self.width(value.value_type()).and(self.width(to))?;
        Ok(self.editor.resize(Opcode::ZExt, value, to))
    }

    fn mask(&mut self, numbers: Operand) -> Result<Operand, String> {
        self.width(numbers.value_type())?;
        let pools = &mut self.editor.module.pools;
        let zero = Operand {
            value: pools.zero(pools[numbers.value_type()]),
            ..numbers
        };
        Ok(self.editor.compare(IntPredicate::Ne, numbers, zero))
    }

    fn pointer(&mut self, place: Operand, address: Address) -> Result<Operand, String> {
        match address {
            Address::LocalOffset => self.pointers(place, LOCAL_SPACE),
            Address::Pointer if matches!(self.editor.module.pools[place.value_type()], Type::Pointer { .. }) => {
                Ok(place)
            }
            Address::Pointer => Err("its address is no pointer".to_owned()),
        }
    }

    /// A number as a pointer, or a vector of numbers as one of pointers.
    fn pointers(&mut self, numbers: Operand, space: u32) -> Result<Operand, String> {
        let wide_type = self.editor.with_scalar(numbers.value_type(), Type::Int(64));
        let wide = self.resized(numbers, wide_type)?;
        let to = self.editor.with_scalar(
            wide_type,
            Type::Pointer {
                pointee: None,
                space: AddrSpace(space),
            },
        );
        Ok(self.editor.cast(Opcode::IntToPtr, wide, to))
    }

    fn alignment_operand(&mut self, layout: &mut Layout) -> Result<Operand, String> {
        let bytes = self.align(Alignment::Stated, self.result, layout)?;
        Ok(self.int(32, bytes.into()))
    }

    fn align(&self, alignment: Alignment, ty: TypeId, layout: &mut Layout) -> Result<u64, String> {
        const LARGEST: u64 = 1 << 30;
        let bytes = match alignment {
            Alignment::OfTheVector => layout.of(self.editor.module, ty).map(|shape| shape.abi_align),
            Alignment::Stated => u64::try_from(self.template(2)?).ok(),
        };
        Ok(bytes
            .filter(|&bytes| bytes.is_power_of_two() && bytes <= LARGEST)
            .ok_or("it has no valid alignment")?)
    }
}
