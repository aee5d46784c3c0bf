//! Linkage, comdats, aliases, initializers and signatures.

use super::{Checked, Problem, Verifier, require};
use crate::analysis::Aliases;
use crate::gpu;
use crate::ir::{
    Attr, Convention, Function, Linkage, Operand, Primitive, Property, Symbol, SymbolId, SymbolKind, Type, TypeId,
    Value, Variable, Visibility,
};
use crate::llvm::Place;

impl Verifier<'_> {
    pub(super) fn symbol(&mut self, id: SymbolId) {
        if self.is_full() {
            return;
        }
        self.current = Some(id);
        let symbol = &self.module.symbols[id];
        let outcome = self.header(id, symbol);
        self.report(outcome, symbol.line, |this| this.spell(Value::Symbol(id)));
        if let Some(function) = symbol.body() {
            self.body(symbol, function);
        }
    }

    pub(super) fn header(&mut self, id: SymbolId, symbol: &Symbol) -> Checked {
        self.well_formed(symbol.ty)?;
        self.linkage(symbol)?;
        // LLVM replaces the attributes of an intrinsic by its own.
        if !gpu::roots::is_reserved(self.module.name_of(id)) {
            let place = if symbol.function().is_some() {
                Place::Function
            } else {
                Place::Variable
            };
            self.own_attributes(symbol.properties, place)?;
        }
        symbol
            .attachments
            .iter()
            .try_for_each(|attached| self.require_node(attached.node))?;
        match &symbol.kind {
            SymbolKind::Variable(variable) => self.variable(id, symbol, variable),
            SymbolKind::Function(function) => self.function_header(id, symbol, function),
            SymbolKind::Alias(target) => self.alias(id, symbol, *target),
            SymbolKind::Ifunc(resolver) => self.constant(*resolver),
        }
    }

    fn linkage(&self, symbol: &Symbol) -> Checked {
        let pools = &self.module.pools;
        let is_in_comdat = symbol.comdat(pools).is_some();
        if symbol.is_definition() {
            require(
                symbol.linkage != Linkage::ExternWeak,
                "only a declaration can be `extern_weak`",
            )?;
        } else {
            require(
                matches!(symbol.linkage, Linkage::External | Linkage::ExternWeak),
                "a declaration must be `external` or `extern_weak`",
            )?;
            require(!is_in_comdat, "a declaration cannot be in a comdat")?;
        }
        match symbol.linkage {
            Linkage::Private | Linkage::Internal => require(
                symbol.modifiers.visibility == Visibility::Default,
                "a local symbol cannot be `hidden` or `protected`",
            ),
            Linkage::AvailableExternally => {
                require(!is_in_comdat, "an `available_externally` symbol cannot be in a comdat")
            }
            Linkage::Appending => require(
                symbol.variable().is_some() && matches!(pools[symbol.ty], Type::Array { .. }),
                "only an array variable can be `appending`",
            ),
            Linkage::Common => {
                let is_zero = symbol.variable().is_some_and(|variable| {
                    !variable.constant
                        && variable.initializer.is_some_and(|value| {
                            pools.is_zero(value)
                                || pools.as_constant(value).is_some() && self.is_empty_aggregate(symbol.ty)
                        })
                });
                require(
                    is_zero && !is_in_comdat,
                    "a `common` symbol must be a mutable variable that starts as zero, outside any comdat",
                )
            }
            _ => Ok(()),
        }
    }

    fn is_empty_aggregate(&self, ty: TypeId) -> bool {
        matches!(self.module.resolved(ty), Type::Struct { .. } | Type::Array { .. })
            && self.module.member_type(ty, 0).is_none()
    }

    fn variable(&mut self, id: SymbolId, symbol: &Symbol, variable: &Variable) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        let holds_data = !matches!(
            pools[symbol.ty],
            Type::Function { .. } | Type::Primitive(Primitive::Label | Primitive::Token)
        );
        require(holds_data, "a variable cannot have this type")?;
        let Some(initializer) = variable.initializer else {
            return Ok(());
        };
        self.constant(Operand::typed(symbol.ty, initializer))?;
        let name = module.name_of(id);
        if name == gpu::roots::USED.as_bytes() || name == gpu::roots::COMPILER_USED.as_bytes() {
            require(symbol.linkage == Linkage::Appending, "this list must be `appending`")?;
            let rows = pools.elements(initializer);
            let is_named = |row: &Operand| {
                pools
                    .strip_casts(row.value)
                    .as_symbol()
                    .is_some_and(|member| !module.name_of(member).is_empty())
            };
            require(
                !rows.is_empty() && rows.iter().all(is_named),
                "this list must have members, and each must be a symbol with a name",
            )?;
        }
        Ok(())
    }

    fn function_header(&mut self, id: SymbolId, symbol: &Symbol, function: &Function) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        let Some((result, params, variadic)) = module.signature(symbol.ty) else {
            return Ok(());
        };
        let is_intrinsic = gpu::roots::is_reserved(module.name_of(id));
        require(
            !is_intrinsic || !symbol.is_definition(),
            "an `llvm.` function cannot be defined",
        )?;
        require(
            is_intrinsic || !params.contains(&TypeId::METADATA),
            "only an intrinsic can take metadata",
        )?;
        if [Convention::SpirKernel, Convention::AmdgpuKernel]
            .into_iter()
            .any(|kernel| symbol.modifiers.convention.is(kernel))
        {
            require(
                result == TypeId::VOID && !variadic,
                "a kernel must return `void`, and cannot be variadic",
            )?;
        }
        if !is_intrinsic {
            self.attributes(symbol.result_attrs, Place::Result, result)?;
            for (param, &ty) in function.params.iter().zip(params) {
                self.attributes(param.attrs, Place::Param, ty)?;
            }
        }
        for &property in &pools[symbol.properties] {
            if let Attr::Data(property, value) = property {
                require(
                    symbol.is_definition() || property != Property::Personality,
                    "a declaration cannot have a personality",
                )?;
                self.constant(value)?;
            }
        }
        Ok(())
    }

    fn alias(&mut self, id: SymbolId, symbol: &Symbol, target: Operand) -> Checked {
        let module = self.module;
        self.constant(target)?;
        self.points_at(target, symbol.ty)?;
        let Some(first) = module.pools.first_symbol(target.value) else {
            return Ok(());
        };
        let pointee = &module.symbols[first];
        let is_alias = |id: SymbolId| matches!(module.symbols[id].kind, SymbolKind::Alias(_));
        let problem = if symbol.linkage == Linkage::AvailableExternally {
            return Ok(());
        } else if !pointee.is_definition() || pointee.linkage == Linkage::AvailableExternally {
            "an alias must point at a definition"
        } else if is_alias(first) && matches!(pointee.linkage, Linkage::Weak | Linkage::Linkonce) {
            "an alias cannot point at an alias that a later link may replace"
        } else if self.shared.aliases.get_or_init(|| Aliases::new(self.module)).object(id) == id && self.leads_back(id)
        {
            "aliases cannot form a cycle"
        } else {
            return Ok(());
        };
        Err(Problem::new(problem).with("its target is here", self.symbol_place(first)))
    }

    /// Whether a short chain of aliases returns to its start. Long chains must not be walked from each link.
    fn leads_back(&self, start: SymbolId) -> bool {
        let next = |&id: &SymbolId| match self.module.symbols[id].kind {
            SymbolKind::Alias(target) => self.module.pools.first_symbol(target.value),
            _ => None,
        };
        std::iter::successors(next(&start), next)
            .take(crate::ir::MAX_NESTING as usize)
            .any(|id| id == start)
    }
}
