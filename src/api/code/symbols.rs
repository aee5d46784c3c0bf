//! Functions, variables and aliases: what their headers say, and how they are made.

use super::{AddrSpace, Builder, Modifiers, SelectionKind, Type, TypeId, ValueId};
use crate::api::edit::refusal;
use crate::api::view::Scope;
use crate::ir::{self, Attr, Operand, Property, string};
use crate::llvm::intrinsics::Intrinsic;
use crate::llvm::{CodeModel, NEWEST_RELEASE, OLDEST_RELEASE};
use crate::verify::pieces::check_header;
use crate::{Error, Instruction, Linkage, Symbol, SymbolId, Value};

/// What the header of a symbol says beside its name, type, linkage, [modifiers](Modifiers) and attributes. Start from the default,
/// which says nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Properties<V = ValueId> {
    /// Whether a variable is `constant`.
    pub is_constant: bool,
    /// In bytes.
    pub alignment: Option<u64>,
    /// The name of its comdat, and how a link chooses among those of that name.
    pub comdat: Option<(String, SelectionKind)>,
    /// `section`
    pub section: Option<String>,
    /// `partition`
    pub partition: Option<String>,
    /// A variable's `code_model`.
    pub code_model: Option<String>,
    /// A function's `gc`.
    pub gc: Option<String>,
    /// A function's `prefix`.
    pub prefix: Option<V>,
    /// A function's `prologue`.
    pub prologue: Option<V>,
    /// A function's `personality`.
    pub personality: Option<V>,
}

impl<V> Default for Properties<V> {
    fn default() -> Self {
        Self {
            is_constant: false,
            alignment: None,
            comdat: None,
            section: None,
            partition: None,
            code_model: None,
            gc: None,
            prefix: None,
            prologue: None,
            personality: None,
        }
    }
}

impl<V> Properties<V> {
    /// The same properties, with what `convert` makes of each value.
    ///
    /// # Errors
    /// The first that `convert` returns.
    pub fn try_map<W, E>(self, mut convert: impl FnMut(V) -> Result<W, E>) -> Result<Properties<W>, E> {
        Ok(Properties {
            is_constant: self.is_constant,
            alignment: self.alignment,
            comdat: self.comdat,
            section: self.section,
            partition: self.partition,
            code_model: self.code_model,
            gc: self.gc,
            prefix: self.prefix.map(&mut convert).transpose()?,
            prologue: self.prologue.map(&mut convert).transpose()?,
            personality: self.personality.map(&mut convert).transpose()?,
        })
    }
}

impl<'a> Symbol<'a> {
    /// The type of its value; for a function, its signature.
    pub fn value_type(self) -> Type<'a> {
        Type::known(self.module, self.data().ty)
    }

    /// Its address, as code and data use it.
    pub fn address(self) -> Value<'a> {
        Scope::of_module(self.module).value(None, ir::Value::Symbol(self.id))
    }

    /// Its visibility, address space, calling convention and the like.
    pub fn modifiers(self) -> Modifiers {
        self.data().modifiers
    }

    /// Its alignment, section, comdat and the like.
    pub fn properties(self) -> Properties<Value<'a>> {
        let (module, symbol, pools) = (self.module, self.data(), &self.module.pools);
        let text = |property| Some(string::lossy(&pools[pools.property_text(symbol.properties, property)?]));
        let data = |property| {
            let data = pools.property_data(symbol.properties, property)?;
            Some(Scope::of_module(module).value(data.ty, data.value))
        };
        let comdat = symbol.comdat(pools).map(|id| &module.comdats[id]);
        Properties {
            is_constant: symbol.variable().is_some_and(|variable| variable.constant),
            alignment: pools.alignment(symbol.properties),
            comdat: comdat.map(|comdat| (string::lossy(&pools[comdat.name]), comdat.selection)),
            section: text(Property::Section),
            partition: text(Property::Partition),
            code_model: text(Property::CodeModel),
            gc: text(Property::Gc),
            prefix: data(Property::Prefix),
            prologue: data(Property::Prologue),
            personality: data(Property::Personality),
        }
    }

    /// The instructions of all of a function's blocks, without debug records.
    pub fn instructions(self) -> impl Iterator<Item = Instruction<'a>> {
        self.blocks().flat_map(|block| block.instructions())
    }
}

/// Symbols. A new one is `external`, until [`Module::set_linkage`](crate::Module::set_linkage) says otherwise. An empty name
/// makes one that has only a number.
impl Builder<'_> {
    /// The symbol of this name, if the module has one.
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<SymbolId> {
        Some(SymbolId::new(self.module, self.module.find_symbol(name)?))
    }

    /// Declares a function. [`Module::edit`](crate::Module::edit) gives it a body.
    ///
    /// # Errors
    /// If the name is taken, or `signature` is none.
    pub fn add_function(&mut self, name: impl AsRef<[u8]>, signature: TypeId) -> Result<SymbolId, Error> {
        self.add_function_in(name, signature, None)
    }

    /// Like [`Builder::add_function`], in this address space. `None` stands for the one that the data layout has for code.
    ///
    /// # Errors
    /// As that, and if there is no such address space.
    pub fn add_function_in(
        &mut self,
        name: impl AsRef<[u8]>,
        signature: TypeId,
        space: Option<AddrSpace>,
    ) -> Result<SymbolId, Error> {
        if let Some(space) = space {
            self.pointer(signature, space)?;
        }
        let ty = self.own_type(signature)?;
        let (_, params, _) = self
            .module
            .signature(ty)
            .ok_or_else(|| refusal("the type is no signature".to_owned()))?;
        let function = ir::Function::declared(params.iter().map(|_| ir::Attrs::EMPTY));
        self.add_symbol(name.as_ref(), ty, ir::SymbolKind::Function(function), space)
    }

    /// Declares a variable. [`Builder::set_initializer`] makes it a definition.
    ///
    /// # Errors
    /// If the name is taken, or no variable can have the type.
    pub fn add_variable(&mut self, name: impl AsRef<[u8]>, ty: TypeId, space: AddrSpace) -> Result<SymbolId, Error> {
        // This checks the address space, and that something can point at the type.
        self.pointer(ty, space)?;
        let ty = self.own_type(ty)?;
        if matches!(ty, ir::TypeId::VOID | ir::TypeId::METADATA) {
            return Err(refusal("a variable cannot have this type".to_owned()));
        }
        let variable = ir::Variable {
            constant: false,
            initializer: None,
            attrs: ir::Attrs::EMPTY,
        };
        self.add_symbol(
            name.as_ref(),
            ty,
            ir::SymbolKind::Variable(variable),
            Some(space).filter(|&space| space != AddrSpace::DEFAULT),
        )
    }

    /// Adds another name for the address `target`, at which a value of type `ty` lies.
    ///
    /// # Errors
    /// If the name is taken, or `target` is no pointer to `ty` that is made from a symbol's address.
    pub fn add_alias(&mut self, name: impl AsRef<[u8]>, ty: TypeId, target: ValueId) -> Result<SymbolId, Error> {
        let (ty, target) = (self.own_type(ty)?, self.own_value(target, None)?);
        let pools = &self.module.pools;
        let points_at_type = matches!(pools[target.value_type()], ir::Type::Pointer { pointee, .. } if pointee.is_none_or(|own| own == ty));
        if !points_at_type || pools.first_symbol(target.value).is_none() {
            return Err(refusal(
                "the target of an alias must be a symbol's address, and point at the alias's type".to_owned(),
            ));
        }
        // The text has no type before an expression.
        let target = if pools.view(target.value).is_some() {
            Operand::bare(target.value)
        } else {
            target
        };
        let name = self.free_name(name.as_ref())?;
        let symbol = ir::Symbol::new(
            name,
            ir::Module::LAST_LINE,
            Linkage::External,
            ty,
            ir::SymbolKind::Alias(target),
        );
        // Its target may be defined later, so the rest is for `verify` to check.
        let id = self.module.add_symbol(symbol);
        Ok(SymbolId::new(self.module, id))
    }

    /// Adds a function that the function `resolver` picks at load time.
    ///
    /// # Errors
    /// If the name is taken, or `resolver` is no function.
    pub fn add_ifunc(
        &mut self,
        name: impl AsRef<[u8]>,
        signature: TypeId,
        resolver: SymbolId,
    ) -> Result<SymbolId, Error> {
        let (ty, resolver) = (self.own_type(signature)?, self.own_symbol(resolver)?);
        if self.module.symbols[resolver].function().is_none() {
            return Err(refusal("a resolver must be a function".to_owned()));
        }
        let resolver = Operand::typed(self.module.address_type(resolver), ir::Value::Symbol(resolver));
        self.add_symbol(name.as_ref(), ty, ir::SymbolKind::Ifunc(resolver), None)
    }

    /// The declaration of the intrinsic `name` with these types, which is added if the module lacks it. `name` has no suffix for
    /// types: `llvm.fma`, not `llvm.fma.f32`.
    ///
    /// # Errors
    /// If no release that the module may be meant for has that intrinsic with those types. llpost's table lacks the intrinsics of
    /// CPUs and of vendors' forks, which [`Builder::add_function`] declares.
    pub fn intrinsic(&mut self, name: &str, result: TypeId, params: &[TypeId]) -> Result<SymbolId, Error> {
        const LAST_WITH_TYPED_POINTERS: u8 = 14;
        let intrinsic = Intrinsic::resolve(name.as_bytes()).filter(|found| found.name() == name);
        let intrinsic = intrinsic.ok_or_else(|| refusal(format!("llpost knows no intrinsic `{name}`")))?;
        let signature = self.signature(result, params)?;
        let ty = self.own_type(signature)?;
        let module = &*self.module;
        let releases = match module.dialect.release {
            Some(release) => release..=release,
            None if module.dialect.has_typed_pointers() => OLDEST_RELEASE..=LAST_WITH_TYPED_POINTERS,
            None => OLDEST_RELEASE..=NEWEST_RELEASE,
        };
        let mut mismatch = ir::Mismatch::NotInRelease;
        for release in releases.rev().filter(|&release| intrinsic.exists_in(release)) {
            match module.match_intrinsic(intrinsic, ty, release) {
                Ok(overloads) => {
                    let whole_name = module.intrinsic_name(intrinsic, &overloads, release);
                    return match module.find_symbol(&whole_name) {
                        Some(id) if module.symbols[id].ty == ty => Ok(SymbolId::new(module, id)),
                        _ => self.add_function(whole_name, signature),
                    };
                }
                Err(found) if mismatch == ir::Mismatch::NotInRelease => mismatch = found,
                Err(_) => {}
            }
        }
        Err(refusal(format!("`{name}` cannot be declared so: {mismatch}")))
    }

    /// The address of a symbol.
    ///
    /// # Errors
    /// If it is not in this module.
    pub fn address_of(&mut self, symbol: SymbolId) -> Result<ValueId, Error> {
        let id = self.own_symbol(symbol)?;
        Ok(Symbol {
            module: self.module,
            id,
        }
        .address()
        .id())
    }

    /// Gives a variable the value that it starts with. One of LLVM's own lists, such as `llvm.used`, becomes `appending`.
    ///
    /// # Errors
    /// If the symbol is no variable, or the constant has another type.
    pub fn set_initializer(&mut self, variable: SymbolId, initializer: ValueId) -> Result<(), Error> {
        let initializer = self.own_value(initializer, None)?;
        self.change_header(variable, |builder, id| {
            let is_array = matches!(builder.module.pools[initializer.value_type()], ir::Type::Array { .. });
            let is_list = is_array && crate::gpu::roots::is_reserved(builder.module.name_of(id));
            let symbol = &mut builder.module.symbols[id];
            if is_list && !symbol.is_definition() {
                symbol.linkage = Linkage::Appending;
            }
            match &mut symbol.kind {
                ir::SymbolKind::Variable(variable) if initializer.ty == Some(symbol.ty) => {
                    variable.initializer = Some(initializer.value)
                }
                _ => return Err(refusal("an initializer needs a variable of its own type".to_owned())),
            }
            Ok(())
        })
    }

    /// Sets a symbol's visibility, calling convention and the like. The calls of a function keep their own convention, unlike with
    /// [`Module::set_calling_convention`](crate::Module::set_calling_convention).
    ///
    /// # Errors
    /// If they would change its address space, or if such a symbol cannot have one of them.
    pub fn set_modifiers(&mut self, symbol: SymbolId, modifiers: Modifiers) -> Result<(), Error> {
        self.change_header(symbol, |builder, id| {
            let module = &mut *builder.module;
            let space = module.space_of(&module.symbols[id]);
            module.symbols[id].modifiers = modifiers;
            let symbol = &module.symbols[id];
            let (is_function, is_variable) = (symbol.function().is_some(), symbol.variable().is_some());
            if module.space_of(symbol) != space || modifiers.space.is_some() && !is_function && !is_variable {
                Err(refusal(
                    "the address space of a symbol cannot change, since its uses state it".to_owned(),
                ))
            } else if modifiers.is_externally_initialized && !is_variable
                || modifiers.convention != ir::CallingConv::C && !is_function
                || modifiers.thread_local.is_some() && is_function
            {
                Err(refusal("this kind of symbol cannot have those modifiers".to_owned()))
            } else {
                Ok(())
            }
        })
    }

    /// Sets a symbol's alignment, section, comdat and the like, in place of those that it has.
    ///
    /// # Errors
    /// If such a symbol cannot have one of them. Only a definition can be in a comdat.
    pub fn set_properties(&mut self, symbol: SymbolId, properties: Properties) -> Result<(), Error> {
        let properties = properties.try_map(|value| self.own_value(value, None))?;
        let id = self.own_symbol(symbol)?;
        let own = &self.module.symbols[id];
        let (is_function, is_variable) = (own.function().is_some(), own.variable().is_some());
        let is_object = is_function || is_variable;
        let is_known_model = properties
            .code_model
            .as_ref()
            .is_none_or(|word| CodeModel::from_word(word.as_bytes()).is_some());
        let (new_comdat, comdat) = self.comdat(properties.comdat)?;
        let pools = &mut self.module.pools;
        let mut text = |property, text: Option<String>| Some(Attr::Text(property, pools.str(text?)));
        let data = |property, data: Option<Operand>| Some(Attr::Data(property, data?));
        // In the order of the text, each with whether this symbol may have it.
        let attrs = [
            (text(Property::Section, properties.section), is_object),
            (text(Property::Partition, properties.partition), true),
            (
                text(Property::CodeModel, properties.code_model),
                is_variable && is_known_model,
            ),
            (comdat.map(Attr::Comdat), is_object),
            (properties.alignment.map(Attr::align), is_object),
            (text(Property::Gc, properties.gc), is_function),
            (data(Property::Prefix, properties.prefix), is_function),
            (data(Property::Prologue, properties.prologue), is_function),
            (data(Property::Personality, properties.personality), is_function),
        ];
        let outcome = self.change_header(symbol, |builder, id| {
            if attrs.iter().any(|(attr, is_allowed)| attr.is_some() && !is_allowed)
                || properties.is_constant && !is_variable
            {
                return Err(refusal("this symbol cannot have those properties".to_owned()));
            }
            let ir::Module { symbols, pools, .. } = &mut *builder.module;
            symbols[id].properties = pools.edited(symbols[id].properties, |own, _| {
                own.retain(|attr| attr.is_function_attribute());
                own.extend(attrs.iter().filter_map(|(attr, _)| *attr));
            });
            if let ir::SymbolKind::Variable(variable) = &mut symbols[id].kind {
                variable.constant = properties.is_constant;
            }
            Ok(())
        });
        if let (Err(_), true, Some(comdat)) = (&outcome, new_comdat, comdat) {
            self.module.comdats.remove(comdat);
            self.tables.comdats.clear();
        }
        outcome
    }

    /// Whether a comdat had to be added, and its id.
    fn comdat(&mut self, wanted: Option<(String, SelectionKind)>) -> Result<(bool, Option<ir::ComdatId>), Error> {
        let Some((name, selection)) = wanted else {
            return Ok((false, None));
        };
        let name = self.name(name.as_bytes())?;
        let (comdats, known) = (&mut self.module.comdats, &mut self.tables.comdats);
        if known.is_empty() {
            known.extend(comdats.iter().map(|(id, comdat)| (comdat.name, id)));
        }
        let is_new = !known.contains_key(&name);
        let id = *known.entry(name).or_insert_with(|| {
            comdats.push(ir::Comdat {
                name,
                line: 0,
                selection,
            })
        });
        if comdats[id].selection != selection {
            return Err(refusal(
                "the module has that comdat with another selection kind".to_owned(),
            ));
        }
        Ok((is_new, Some(id)))
    }

    pub(super) fn own_symbol(&self, symbol: SymbolId) -> Result<ir::SymbolId, Error> {
        symbol
            .find_in(self.module)
            .ok_or_else(|| refusal("the symbol is not in this module".to_owned()))
    }

    pub(super) fn free_name(&mut self, name: &[u8]) -> Result<ir::Name, Error> {
        if name.is_empty() {
            Ok(ir::Name::Unnamed)
        } else if self.module.find_symbol(name).is_some() {
            Err(refusal(format!("the name `{}` is taken", string::lossy(name))))
        } else {
            self.name(name).map(ir::Name::Named)
        }
    }

    fn add_symbol(
        &mut self,
        name: &[u8],
        ty: ir::TypeId,
        kind: ir::SymbolKind,
        space: Option<AddrSpace>,
    ) -> Result<SymbolId, Error> {
        let name = self.free_name(name)?;
        let mut symbol = ir::Symbol::new(name, ir::Module::LAST_LINE, Linkage::External, ty, kind);
        symbol.modifiers.space = space;
        let id = self.module.add_symbol(symbol);
        if let Err(error) = check_header(self.module, id) {
            self.module.symbols.remove(id);
            self.module.symbol_table.swap_remove(&name.as_str().unwrap_or_default());
            return Err(error);
        }
        Ok(SymbolId::new(self.module, id))
    }

    /// Lets `change` work on all of a symbol but its body, and undoes that if it fails or leaves the header invalid.
    pub(super) fn change_header(
        &mut self,
        symbol: SymbolId,
        change: impl FnOnce(&mut Self, ir::SymbolId) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let id = self.own_symbol(symbol)?;
        if self.edited == Some(id) {
            return Err(refusal(
                "the header of a function cannot change while its body is edited".to_owned(),
            ));
        }
        let old = &self.module.symbols[id];
        let (linkage, modifiers) = (old.linkage, old.modifiers);
        let (result_attrs, properties) = (old.result_attrs, old.properties);
        let (variable, params) = (
            old.variable().copied(),
            old.function().map(|function| function.params.clone()),
        );
        // What an alias points at is not its header's to answer for.
        let is_alias = matches!(old.kind, ir::SymbolKind::Alias(_));
        let outcome = change(self, id).and_then(|()| {
            if is_alias {
                Ok(())
            } else {
                check_header(self.module, id)
            }
        });
        if outcome.is_err() {
            let symbol = &mut self.module.symbols[id];
            (symbol.linkage, symbol.modifiers) = (linkage, modifiers);
            (symbol.result_attrs, symbol.properties) = (result_attrs, properties);
            match (&mut symbol.kind, variable, params) {
                (ir::SymbolKind::Variable(own), Some(old), _) => *own = old,
                (ir::SymbolKind::Function(own), _, Some(old)) => own.params = old,
                _ => {}
            }
        }
        outcome
    }
}
