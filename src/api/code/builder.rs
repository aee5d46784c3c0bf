//! What all parts of the builder share.

use super::ids::pointer_style;
use super::{Type, TypeId, ValueId};
use crate::api::edit::refusal;
use crate::api::view::Scope;
use crate::collections::HashMap;
use crate::ir::{self, MAX_NESTING, Operand, PointerStyle, ValueType};
use crate::{Error, ErrorKind, Module, Value};

/// Adds types, constants, metadata and symbols to a module. The [`Editor`](super::Editor) writes the bodies of functions.
///
/// A call that fails leaves the module as it was. A module that is built may still break a rule that spans several of its parts,
/// such as that an alias must point at a definition. [`Module::verify`] tells.
///
/// ```
/// use llpost::code::{AddrSpace, Constant, TypeKind};
///
/// let mut module = llpost::Module::empty("table");
/// let mut builder = module.builder();
/// let element = builder.ty(TypeKind::Int(16))?;
/// let array = builder.ty(TypeKind::Array { len: 2, element })?;
/// let elements = vec![builder.int(element, 3)?, builder.int(element, 5)?];
/// let primes = builder.constant(array, Constant::Aggregate(elements))?;
/// let table = builder.add_variable("primes", array, AddrSpace(4))?;
/// builder.set_initializer(table, primes)?;
/// assert_eq!(module.to_bytes(), b"@primes = addrspace(4) global [2 x i16] [i16 3, i16 5]\n");
/// # Ok::<(), llpost::Error>(())
/// ```
pub struct Builder<'m> {
    pub(super) module: &'m mut ir::Module,
    pub(super) tables: &'m mut Tables,
    /// The function whose body an editor has taken out of the module.
    pub(super) edited: Option<ir::SymbolId>,
}

impl Module {
    /// A module that holds nothing, and has opaque pointers. `name` is what messages call it.
    pub fn empty(name: impl Into<String>) -> Self {
        Self::new(ir::Module {
            name: name.into(),
            // Nothing in it has a line to be ordered by.
            merged: true,
            ..ir::Module::default()
        })
    }

    /// Like [`Module::empty`], with the typed pointers of LLVM 14 and earlier. No dialect needs that, since a conversion can add them.
    pub fn empty_with_typed_pointers(name: impl Into<String>) -> Self {
        let mut module = Self::empty(name);
        module.0.dialect.pointers = Some(PointerStyle::Typed);
        module
    }

    /// Whether its pointer types name what they point at.
    pub fn has_typed_pointers(&self) -> bool {
        pointer_style(&self.0) == PointerStyle::Typed
    }

    /// Starts to add to the module.
    pub fn builder(&mut self) -> Builder<'_> {
        let style = pointer_style(self.edited());
        self.0.dialect.pointers = Some(style);
        self.1.holders.take();
        Builder {
            module: &mut self.0,
            tables: &mut self.1.tables,
            edited: None,
        }
    }
}

impl<'m> Builder<'m> {
    /// The module, for a change that may add mentions of symbols and pointers to it.
    pub(in crate::api) fn into_module(self) -> &'m mut ir::Module {
        self.module
    }

    /// A view of a type.
    ///
    /// # Errors
    /// If the id is not of this module.
    pub fn view_type(&self, ty: TypeId) -> Result<Type<'_>, Error> {
        Ok(Type::new(self.module, ty.find_in(self.module)?))
    }

    /// A view of a value that belongs to no function.
    ///
    /// # Errors
    /// If the id is not of this module, or is that of a local.
    pub fn view_value(&self, value: ValueId) -> Result<Value<'_>, Error> {
        value.find_in(Scope::of_module(self.module))
    }

    /// The name of a symbol, a type, a local or some metadata.
    pub(super) fn name(&mut self, name: &[u8]) -> Result<ir::Str, Error> {
        if name.is_empty() || name.contains(&0) {
            return Err(refusal("a name cannot be empty, or hold a zero byte".to_owned()));
        }
        Ok(self.module.pools.str(name))
    }

    pub(super) fn own_type(&mut self, ty: TypeId) -> Result<ir::TypeId, Error> {
        Ok(ty.find_in(self.module)?.intern(&mut self.module.pools))
    }

    /// A value with its type, as it may stand in the body of `function`, or outside all functions.
    pub(super) fn own_value(&mut self, value: ValueId, function: Option<ir::SymbolId>) -> Result<Operand, Error> {
        value.find_in(Scope {
            function,
            ..Scope::of_module(self.module)
        })?;
        Ok(Operand::typed(self.own_type(value.ty())?, value.value))
    }

    /// Like [`Self::own_value`], for several.
    pub(super) fn own_values(
        &mut self,
        values: &[ValueId],
        function: Option<ir::SymbolId>,
    ) -> Result<Vec<Operand>, Error> {
        values.iter().map(|&value| self.own_value(value, function)).collect()
    }

    pub(super) fn give(&self, operand: Operand, function: Option<ir::SymbolId>) -> ValueId {
        let ty = TypeId::new(self.module, ValueType::Known(operand.value_type()));
        ValueId::new(ty, operand.value, function)
    }
}

/// What builders remember of a module, so that each call costs what it touches.
#[derive(Clone, Default)]
pub struct Tables {
    /// These two are filled when they are first needed.
    pub(super) named_types: HashMap<ir::Name, ir::NamedTypeId>,
    pub(super) comdats: HashMap<ir::Str, ir::ComdatId>,
    /// How deeply the types and constants nest that were asked about. All recursion in llpost relies on a limit to that.
    types: HashMap<ir::TypeId, u32>,
    constants: HashMap<ir::ConstId, u32>,
}

impl Tables {
    pub(super) fn type_depth(&mut self, pools: &ir::Pools, ty: ir::TypeId) -> Result<u32, Error> {
        if let Some(&depth) = self.types.get(&ty) {
            return Ok(depth);
        }
        let mut depth = 0;
        for member in pools.members(pools[ty]) {
            depth = depth.max(self.type_depth(pools, member)? + 1);
        }
        self.types.insert(ty, within_limit(depth)?);
        Ok(depth)
    }

    pub(super) fn constant_depth(&mut self, pools: &ir::Pools, value: ir::Value) -> Result<u32, Error> {
        let ir::Value::Constant(id) = value else { return Ok(0) };
        if let Some(&depth) = self.constants.get(&id) {
            return Ok(depth);
        }
        let mut depth = 0;
        if let ir::Constant::Aggregate { elements: parts, .. } | ir::Constant::Expr { operands: parts, .. } = pools[id]
        {
            for part in &pools[parts] {
                depth = depth.max(self.constant_depth(pools, part.value)? + 1);
            }
        }
        self.constants.insert(id, within_limit(depth)?);
        Ok(depth)
    }
}

fn within_limit(depth: u32) -> Result<u32, Error> {
    if depth > MAX_NESTING {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("nesting is deeper than {MAX_NESTING}"),
        ));
    }
    Ok(depth)
}
