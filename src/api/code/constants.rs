//! Constants: their views, and how they are made.

use super::{Builder, Flags, Type, TypeId, ValueId, View};
use crate::api::edit::refusal;
use crate::ir::{self, Float, Id, Keyword, Operand, string};
use crate::verify::pieces::check_constant;
use crate::{Error, SymbolId, Value};

/// What a constant is made of. [`Value::constant`] gives it with views of its parts, and [`Builder::constant`] takes it with their ids.
///
/// Each constant has one form, as in LLVM. So an aggregate of zeros is `Zero`, however it was made.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Constant<V = ValueId, T = TypeId> {
    /// An integer, which is read as signed, except that `true` is 1. The builder takes its low bits.
    Int(i128),
    /// An integer that needs more than 128 bits, in two's complement, with the lowest byte first.
    WideInt(Vec<u8>),
    /// The bits of a floating-point number.
    Float(u128),
    /// `null`, `zeroinitializer`, or the token `none`. The builder takes it for a number too.
    Zero,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// The address of a symbol.
    Symbol(SymbolId),
    /// An array of `i8`.
    Bytes(Vec<u8>),
    /// The elements of an array, a struct or a vector.
    Aggregate(Vec<V>),
    /// A vector that has this number in every lane.
    Splat(V),
    /// A constant expression, with its flags.
    Expression(Box<View<V, T>>, Flags),
    /// `blockaddress`. The builder takes it once the function has been given that block.
    BlockAddress {
        /// The function.
        function: SymbolId,
        /// The name of the block, or the number that it was read with.
        block: String,
    },
    /// `dso_local_equivalent`
    DsoLocalEquivalent(SymbolId),
    /// `no_cfi`
    NoCfi(SymbolId),
    /// Inline assembly, as a callee. Its type is any pointer.
    Asm {
        /// The instructions.
        text: Vec<u8>,
        /// How the operands are passed.
        constraints: Vec<u8>,
        /// `sideeffect` and its like.
        flags: Flags,
    },
}

const DSO_LOCAL_EQUIVALENT: &str = "dso_local_equivalent";
const NO_CFI: &str = "no_cfi";

impl<'a> Value<'a> {
    /// What it is made of, if it is a constant. An `inrange` on an expression, and an intrinsic that is called without being
    /// declared, have no such form.
    pub fn constant(self) -> Option<Constant<Value<'a>, Type<'a>>> {
        let (scope, module, pools) = (self.scope, self.scope.module, &self.scope.module.pools);
        let symbol = |value: ir::Value| Some(SymbolId::new(module, value.as_symbol()?));
        let is_typed = self.field.ty.is_some() || self.implied.is_some();
        let constant = match self.field.value {
            ir::Value::Symbol(id) => return Some(Constant::Symbol(SymbolId::new(module, id))),
            ir::Value::Constant(id) => pools[id],
            _ if !is_typed => return None,
            ir::Value::Keyword(Keyword::Null | Keyword::Zero | Keyword::None) => return Some(Constant::Zero),
            ir::Value::Keyword(Keyword::Undef) => return Some(Constant::Undef),
            ir::Value::Keyword(Keyword::Poison) => return Some(Constant::Poison),
            ir::Value::WideInt(bytes) if pools[bytes].len() > size_of::<i128>() => {
                return Some(Constant::WideInt(pools[bytes].to_vec()));
            }
            other => return pools.as_int(other).map(Constant::Int),
        };
        Some(match constant {
            ir::Constant::Float(float) => Constant::Float(float.bits),
            ir::Constant::Bytes(bytes) => Constant::Bytes(pools[bytes].to_vec()),
            ir::Constant::Splat { element, .. } => Constant::Splat(scope.value(element.ty, element.value)),
            ir::Constant::Aggregate { elements, .. } => Constant::Aggregate(scope.operands(&pools[elements]).collect()),
            ir::Constant::Expr {
                flags, attrs, operands, ..
            } => {
                if !attrs.is_empty() || pools[operands].iter().any(|operand| !operand.attrs.is_empty()) {
                    return None;
                }
                Constant::Expression(Box::new(scope.view(pools.view(self.field.value)?, None)), flags)
            }
            ir::Constant::BlockAddress { function, block } => Constant::BlockAddress {
                function: symbol(function)?,
                block: module.display(block),
            },
            ir::Constant::WrappedSymbol { word, symbol: inner } if pools.is(word, NO_CFI) => {
                Constant::NoCfi(symbol(inner)?)
            }
            ir::Constant::WrappedSymbol { symbol: inner, .. } => Constant::DsoLocalEquivalent(symbol(inner)?),
            ir::Constant::Asm {
                flags,
                text,
                constraints,
                ..
            } => Constant::Asm {
                text: pools[text].to_vec(),
                constraints: pools[constraints].to_vec(),
                flags,
            },
            _ => return None,
        })
    }

    /// The number, if it is a floating-point constant that a `double` holds exactly.
    pub fn float(self) -> Option<f64> {
        self.scope.module.pools.as_float(self.field.value)?.to_double()
    }
}

/// Constants.
impl Builder<'_> {
    /// The constant of type `ty` that is made so.
    ///
    /// # Errors
    /// If it has another type, or if a part of it is no constant.
    pub fn constant(&mut self, ty: TypeId, constant: Constant) -> Result<ValueId, Error> {
        let ty = self.own_type(ty)?;
        let shape = self.module.resolved(ty);
        if matches!(ty, ir::TypeId::VOID | ir::TypeId::LABEL | ir::TypeId::METADATA)
            || matches!(shape, ir::Type::Function { .. })
        {
            return Err(refusal(format!(
                "there are no constants of type `{}`",
                Type::known(self.module, ty)
            )));
        }
        let value = self.constant_value(ty, constant)?;
        self.tables.constant_depth(&self.module.pools, value)?;
        check_constant(self.module, Operand::typed(ty, value))?;
        let value = self.module.pools.canonical(shape, value);
        Ok(self.give(Operand::typed(ty, value), None))
    }

    fn constant_value(&mut self, ty: ir::TypeId, constant: Constant) -> Result<ir::Value, Error> {
        let shape = self.module.resolved(ty);
        let pools = &mut self.module.pools;
        let compound = match (constant, shape) {
            (Constant::Int(number), ir::Type::Int(width)) => return Ok(pools.wrapped_int(width, number)),
            (Constant::Int(number), _) => return Ok(pools.int(number)),
            (Constant::WideInt(bytes), _) => return Ok(pools.int_from_bytes(&bytes)),
            (Constant::Zero, ir::Type::Primitive(ir::Primitive::Token)) => {
                return Ok(ir::Value::Keyword(Keyword::None));
            }
            (Constant::Zero, _) => return Ok(pools.zero(shape)),
            (Constant::Undef, _) => return Ok(ir::Value::Keyword(Keyword::Undef)),
            (Constant::Poison, _) => return Ok(ir::Value::Keyword(Keyword::Poison)),
            (Constant::Symbol(symbol), _) => return Ok(ir::Value::Symbol(self.own_symbol(symbol)?)),
            (Constant::Float(bits), ir::Type::Primitive(format))
                if format
                    .float_width()
                    .is_some_and(|width| bits.checked_shr(width).unwrap_or(0) == 0) =>
            {
                ir::Constant::Float(Float { format, bits })
            }
            (Constant::Float(_), _) => {
                return Err(refusal("these are not the bits of a number of that type".to_owned()));
            }
            (Constant::Bytes(bytes), _) => ir::Constant::Bytes(pools.list(&bytes)),
            (Constant::Aggregate(elements), _) => {
                let elements = self.own_values(&elements, None)?;
                return Ok(self.module.aggregate(ty, &elements));
            }
            (Constant::Splat(element), _) => {
                let operands = vec![element];
                let splat = View::Other {
                    opcode: ir::Opcode::Splat,
                    ty: None,
                    operands,
                };
                return self.expression(splat, Flags::NONE);
            }
            (Constant::Expression(view, flags), _) => return self.expression(*view, flags),
            (Constant::BlockAddress { function, block }, _) => self.block_address(function, &block)?,
            (Constant::DsoLocalEquivalent(symbol), _) => self.wrapped(DSO_LOCAL_EQUIVALENT, symbol)?,
            (Constant::NoCfi(symbol), _) => self.wrapped(NO_CFI, symbol)?,
            (Constant::Asm { flags, .. }, _) if flags.iter().any(|flag| flag.use_on(ir::Opcode::Asm).is_none()) => {
                return Err(refusal("inline assembly has no such flag".to_owned()));
            }
            (
                Constant::Asm {
                    text,
                    constraints,
                    flags,
                },
                _,
            ) => ir::Constant::Asm {
                flags,
                attrs: ir::Attrs::EMPTY,
                text: pools.list(&text),
                constraints: pools.list(&constraints),
            },
        };
        Ok(self.module.pools.constant(compound))
    }

    fn expression(&mut self, view: View, flags: Flags) -> Result<ir::Value, Error> {
        let lowered = self.lower(view, None)?;
        if lowered.opcode.row().in_constants.is_none() {
            return Err(refusal(format!(
                "no release has `{}` in a constant",
                lowered.opcode.word()
            )));
        }
        Ok(self.module.pools.expr(flags, lowered.view()))
    }

    fn wrapped(&mut self, word: &str, symbol: SymbolId) -> Result<ir::Constant, Error> {
        Ok(ir::Constant::WrappedSymbol {
            symbol: ir::Value::Symbol(self.own_symbol(symbol)?),
            word: self.module.pools.str(word),
        })
    }

    fn block_address(&mut self, function: SymbolId, wanted: &str) -> Result<ir::Constant, Error> {
        let id = self.own_symbol(function)?;
        let module = &*self.module;
        if let Some(body) = module.symbols[id].body() {
            for label in body.blocks().skip(1).filter_map(|block| block[0].result) {
                let block = body.locals[label.index()];
                if block != ir::Name::Unnamed && module.display(block) == wanted {
                    return Ok(ir::Constant::BlockAddress {
                        function: ir::Value::Symbol(id),
                        block,
                    });
                }
            }
        }
        let name = string::lossy(module.name_of(id));
        Err(refusal(format!(
            "`{name}` has no block `{wanted}` after its entry, or is being edited"
        )))
    }

    /// The integer of type `ty` that has the low bits of `number`, or the vector of it.
    ///
    /// # Errors
    /// If `ty` has no integers.
    pub fn int(&mut self, ty: TypeId, number: i128) -> Result<ValueId, Error> {
        self.in_every_lane(ty, |_| Ok(Constant::Int(number)))
    }

    /// The floating-point number of type `ty` that is nearest to `number`, or the vector of it.
    ///
    /// # Errors
    /// If `ty` has no floating-point numbers, or ones that are wider than a `double`.
    pub fn float(&mut self, ty: TypeId, number: f64) -> Result<ValueId, Error> {
        self.in_every_lane(ty, |scalar| match scalar {
            ir::Type::Primitive(format) if let Some(float) = Float::nearest(format, number) => {
                Ok(Constant::Float(float.bits))
            }
            _ => Err(refusal(
                "the type has no numbers of at most 64 bits with a floating point".to_owned(),
            )),
        })
    }

    fn in_every_lane(
        &mut self,
        ty: TypeId,
        make: impl FnOnce(ir::Type) -> Result<Constant, Error>,
    ) -> Result<ValueId, Error> {
        let whole = self.own_type(ty)?;
        let scalar = self.module.pools.scalar_of(whole);
        let lane = self.constant(TypeId::known(self.module, scalar), make(self.module.pools[scalar])?)?;
        if scalar == whole {
            Ok(lane)
        } else {
            self.constant(ty, Constant::Splat(lane))
        }
    }
}
