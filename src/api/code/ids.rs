//! The ids that users hold. Each knows its module, so that no other takes it.

use crate::api::edit::refusal;
use crate::api::view::Scope;
use crate::ir::{self, PointerStyle, Tag, ValueType};
use crate::{Error, Value};

/// Names a type of one module. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId {
    tag: Tag,
    ty: ValueType,
}

/// Names a constant, a symbol's address or some metadata of one module, or else a parameter, a block or a result of one of its
/// functions. Equal constants have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueId {
    ty: TypeId,
    pub(super) value: ir::Value,
    /// The function whose locals it is or holds.
    pub(super) function: Option<ir::SymbolId>,
}

/// Names an instruction or a debug record, until the next [edit](crate::Module::edit) of its function has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstId {
    tag: Tag,
    pub(super) function: ir::SymbolId,
    /// How often the function had been edited.
    edits: u32,
    id: ir::InstId,
}

fn foreign(what: &str) -> Error {
    refusal(format!(
        "the {what} is of another module, or from before a pass or a conversion"
    ))
}

/// How pointers are spelled in a module, or will be once it gets its first.
pub(super) fn pointer_style(module: &ir::Module) -> PointerStyle {
    const FIRST_WITH_OPAQUE_POINTERS: u8 = 15;
    match (module.dialect.pointers, module.dialect.release) {
        (Some(style), _) => style,
        (None, Some(..FIRST_WITH_OPAQUE_POINTERS)) => PointerStyle::Typed,
        (None, _) => PointerStyle::Opaque,
    }
}

impl TypeId {
    pub(super) fn new(module: &ir::Module, ty: ValueType) -> Self {
        let mut ty = ty.canonical(&module.pools);
        if let ValueType::Built {
            scalar: ir::Type::Pointer { pointee, .. },
            ..
        } = &mut ty
            && pointer_style(module) == PointerStyle::Opaque
        {
            *pointee = None;
        }
        Self {
            tag: module.identity.of_values,
            ty,
        }
    }

    pub(super) fn known(module: &ir::Module, ty: ir::TypeId) -> Self {
        Self::new(module, ValueType::Known(ty))
    }

    pub(super) fn find_in(self, module: &ir::Module) -> Result<ValueType, Error> {
        if self.tag == module.identity.of_values {
            Ok(self.ty)
        } else {
            Err(foreign("type"))
        }
    }
}

impl ValueId {
    pub(super) fn new(ty: TypeId, value: ir::Value, function: Option<ir::SymbolId>) -> Self {
        Self { ty, value, function }
    }

    /// Its type. That of a block is `label`.
    pub fn ty(self) -> TypeId {
        self.ty
    }

    /// The value as it stands in `scope`.
    pub(super) fn find_in(self, scope: Scope) -> Result<Value, Error> {
        let ty = self.ty.find_in(scope.module).map_err(|_| foreign("value"))?;
        if let Some(owner) = self.function.filter(|&owner| Some(owner) != scope.function) {
            let name = scope.module.display_symbol(owner);
            return Err(refusal(format!(
                "the value belongs to the body of `{name}`, and cannot stand outside it"
            )));
        }
        let is_metadata = ty.find(&scope.module.pools) == Some(ir::TypeId::METADATA);
        Ok(Value {
            implied: Some(ty),
            ..scope.value(ty.find(&scope.module.pools).filter(|_| !is_metadata), self.value)
        })
    }
}

impl InstId {
    pub(super) fn new(module: &ir::Module, function: ir::SymbolId, id: ir::InstId) -> Self {
        Self {
            tag: module.identity.of_values,
            function,
            edits: module.identity.edits_of(function),
            id,
        }
    }

    /// Its position in the body of its function.
    pub(super) fn find_in(self, module: &ir::Module) -> Result<ir::InstId, Error> {
        if self.tag != module.identity.of_values {
            Err(foreign("instruction"))
        } else if self.edits != module.identity.edits_of(self.function) {
            Err(refusal(
                "the instruction's id is from before its function was last edited".to_owned(),
            ))
        } else {
            Ok(self.id)
        }
    }
}
