//! The public face of the editor that llpost's passes use. It adds the checks that those do without.

mod blocks;
mod changes;

use std::panic::{self, AssertUnwindSafe};

use super::{Builder, InstId, Opcode, Qualifiers, Tables, TypeId, ValueId, View};
use crate::api::edit::refusal;
use crate::api::view::Scope;
use crate::collections::{HashMap, HashSet};
use crate::ir::{self, IdSet, LocalId, Operand, ValueType};
use crate::verify::pieces::check_function;
use crate::{Error, Module, SymbolId, Value};

/// Writes or changes the body of one function. [`Module::edit`] opens it.
///
/// New instructions go to the editor's position, which starts at the end of the entry block, and get the debug location of the
/// instruction there. Each call checks its ids and its types, and changes nothing if it fails. What concerns the whole body, such as
/// that each block ends in a terminator and each definition dominates its uses, is checked when the editor closes.
///
/// ```
/// use llpost::code::{Opcode, View};
///
/// let mut module = llpost::Module::parse("define i32 @f(i32 %x) { %twice = mul i32 %x, 2  ret i32 %twice }")?;
/// let f = module.symbol("f").unwrap().id();
/// module.edit(f, |editor| {
///     for id in editor.instructions() {
///         if let View::Binary { opcode: Opcode::Mul, left, right } = editor.view(id)?
///             && editor.view_value(right)?.integer() == Some(2)
///         {
///             editor.replace(id, View::Binary { opcode: Opcode::Add, left, right: left })?;
///         }
///     }
///     Ok(())
/// })?;
/// assert!(String::from_utf8_lossy(&module.to_bytes()).contains("%twice = add i32 %x, %x"));
/// # Ok::<(), llpost::Error>(())
/// ```
pub struct Editor<'e, 'm> {
    inner: &'e mut ir::Editor<'m>,
    tables: &'e mut Tables,
    /// The label of each block.
    labels: HashMap<LocalId, ir::InstId>,
    last_label: ir::InstId,
    removed: IdSet<ir::InstId>,
    /// The names of the locals, once one is given.
    names: Option<HashSet<ir::Str>>,
    /// The debug location for new instructions, if the user has chosen it.
    location: Option<Option<ir::Value>>,
}

impl Module {
    /// Lets `work` write or change the body of a function. A declaration gets an empty entry block first.
    ///
    /// # Errors
    /// That of `work`, or the first fault of the body that it leaves. The function is then as it was, and so it is after a panic.
    /// What the editor's [builder](Editor::builder) has added to the module stays.
    pub fn edit<T>(
        &mut self,
        function: SymbolId,
        work: impl FnOnce(&mut Editor) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let id = self.own(function)?;
        self.refuse_if(
            id,
            "be edited",
            self.0.symbols[id].function().is_none().then_some("it is no function"),
        )?;
        let Builder { module, tables, .. } = self.builder();
        let mut old = module.symbols[id].clone();
        if !old.is_definition() {
            start_body(module, id);
        }
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            let mut local_count = 0;
            let result = module.edit(id, |inner| {
                let mut editor = Editor::open(inner, tables);
                let result = work(&mut editor);
                local_count = editor.inner.function().locals.len();
                editor.close();
                result
            });
            let result = result.expect("the symbol is a function");
            (
                result.and_then(|result| check_function(module, id).map(|()| result)),
                local_count,
            )
        }));
        *module.identity.edits.entry(id).or_default() += 1;
        match outcome {
            Ok((Ok(result), _)) => Ok(result),
            Ok((Err(error), local_count)) => {
                // The ids of the locals that are gone must never come to name others.
                old.function_mut()
                    .into_iter()
                    .for_each(|body| body.locals.resize(local_count, ir::Name::Unnamed));
                module.symbols[id] = old;
                Err(error)
            }
            Err(payload) => {
                module.symbols[id] = old;
                self.rewritten();
                panic::resume_unwind(payload)
            }
        }
    }
}

fn start_body(module: &mut ir::Module, id: ir::SymbolId) {
    // LLVM before 10 takes no numbers for parameters, and a module with typed pointers may be meant for it.
    let may_number = module.dialect.has_opaque_pointers();
    let Some(function) = module.symbols[id].function_mut() else {
        return;
    };
    function.params.iter_mut().for_each(|param| param.written |= may_number);
    let result = Some(function.new_local());
    function.insts.push(ir::Inst {
        result,
        ..ir::Inst::new(Opcode::ImplicitLabel, 0)
    });
}

impl<'e, 'm> Editor<'e, 'm> {
    fn open(inner: &'e mut ir::Editor<'m>, tables: &'e mut Tables) -> Self {
        let mut editor = Self {
            inner,
            tables,
            labels: HashMap::default(),
            last_label: ir::InstId::ENTRY,
            removed: IdSet::default(),
            names: None,
            location: None,
        };
        for (id, inst) in editor
            .inner
            .function()
            .iter()
            .filter(|(_, inst)| inst.opcode.is_label())
        {
            editor.labels.extend(inst.result.map(|label| (label, id)));
            editor.last_label = id;
        }
        editor.move_to_end(ir::InstId::ENTRY);
        editor
    }

    fn close(self) {
        // Debug info lets go of a value that is removed. Code that still uses one is a fault.
        let lost: IdSet<LocalId> = self
            .removed
            .iter()
            .filter_map(|id| self.inner.inst(id).result)
            .collect();
        if lost.iter().next().is_some() {
            let stand_in = self.inner.module.lost_value();
            let forget = |value: ir::Value| {
                if value.as_local().is_some_and(|local| lost.contains(local)) {
                    stand_in
                } else {
                    value
                }
            };
            for id in self.inner.ids() {
                if self
                    .inner
                    .module
                    .debug_kind(self.inner.function(), &self.inner.inst(id))
                    .is_some()
                {
                    self.inner.rewrite_inst(id, forget);
                }
            }
        }
        self.inner.require_call_locations();
    }

    fn scope(&self) -> Scope<'_> {
        Scope {
            module: self.inner.module,
            function: Some(self.inner.symbol),
            locals: &self.inner.function().locals,
        }
    }

    fn give_local(&self, local: LocalId, ty: ValueType) -> ValueId {
        ValueId::new(
            TypeId::new(self.inner.module, ty),
            ir::Value::Local(local),
            Some(self.inner.symbol),
        )
    }

    fn give_block(&self, label: LocalId) -> ValueId {
        self.give_local(label, ValueType::Known(ir::TypeId::LABEL))
    }

    fn give(&self, id: ir::InstId) -> InstId {
        InstId::new(self.inner.module, self.inner.symbol, id)
    }

    fn own(&self, id: InstId) -> Result<ir::InstId, Error> {
        let own = id.find_in(self.inner.module)?;
        if id.function != self.inner.symbol {
            Err(refusal("the instruction is of another function".to_owned()))
        } else if self.removed.contains(own) {
            Err(refusal("the instruction has been removed".to_owned()))
        } else {
            Ok(own)
        }
    }

    fn own_value(&mut self, value: ValueId) -> Result<Operand, Error> {
        let function = self.inner.symbol;
        self.builder().own_value(value, Some(function))
    }

    fn own_label(&mut self, block: ValueId) -> Result<ir::InstId, Error> {
        let label = self
            .own_value(block)?
            .value
            .as_local()
            .and_then(|label| self.labels.get(&label));
        label
            .copied()
            .ok_or_else(|| refusal("the value is no block of this function".to_owned()))
    }
}

/// Looking.
impl Editor<'_, '_> {
    /// Makes types, constants, metadata and other symbols meanwhile.
    pub fn builder(&mut self) -> Builder<'_> {
        Builder {
            module: self.inner.module,
            tables: self.tables,
            edited: Some(self.inner.symbol),
        }
    }

    /// The function that is edited.
    pub fn function(&self) -> SymbolId {
        SymbolId::new(self.inner.module, self.inner.symbol)
    }

    /// Its parameters.
    pub fn parameters(&self) -> Vec<ValueId> {
        let module = &*self.inner.module;
        let types = module
            .signature(module.symbols[self.inner.symbol].ty)
            .map_or(&[][..], |(_, types, _)| types);
        let params = self.inner.function().params.iter().zip(types);
        params
            .map(|(param, &ty)| self.give_local(param.local, ValueType::Known(ty)))
            .collect()
    }

    /// Its blocks, the entry first.
    pub fn blocks(&self) -> Vec<ValueId> {
        let labels = self
            .inner
            .ids()
            .into_iter()
            .map(|id| self.inner.inst(id))
            .filter(|inst| inst.opcode.is_label());
        labels
            .filter_map(|label| Some(self.give_block(label.result?)))
            .collect()
    }

    /// The instructions that it has now, in order, without debug records.
    pub fn instructions(&self) -> Vec<InstId> {
        let ids = self
            .inner
            .ids()
            .into_iter()
            .filter(|&id| self.inner.inst(id).opcode.is_instruction());
        ids.map(|id| self.give(id)).collect()
    }

    /// The named parts of an instruction.
    ///
    /// # Errors
    /// If it is not in this function, as with every method that takes an id.
    pub fn view(&self, id: InstId) -> Result<View, Error> {
        Ok(self
            .scope()
            .view(self.inner.view(self.own(id)?), Some(self.inner.function()))
            .ids())
    }

    /// Its flags, alignment, ordering and the like.
    pub fn qualifiers(&self, id: InstId) -> Result<Qualifiers, Error> {
        Ok(Qualifiers::of(self.inner.module, &self.inner.inst(self.own(id)?)))
    }

    /// The value that it defines, if it defines one.
    pub fn result(&self, id: InstId) -> Result<Option<ValueId>, Error> {
        let id = self.own(id)?;
        let result = self
            .inner
            .inst(id)
            .result
            .zip(self.inner.module.result_type(self.inner.view(id)));
        Ok(result.map(|(local, ty)| self.give_local(local, ty)))
    }

    /// The block that holds it.
    pub fn block_of(&self, id: InstId) -> Result<ValueId, Error> {
        Ok(self.give_block(self.inner.block_of(self.own(id)?)))
    }

    /// A view of a value that may stand in this function.
    pub fn view_value(&self, value: ValueId) -> Result<Value<'_>, Error> {
        value.find_in(self.scope())
    }
}
