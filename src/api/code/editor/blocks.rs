//! Where the editor stands, and the blocks and names of a function.

use super::Editor;
use crate::Error;
use crate::api::code::{InstId, Opcode, ValueId};
use crate::api::edit::refusal;
use crate::ir::{self, Attr, Id, LocalId, Operand, Property};
use crate::llvm::DebugNode;

/// Moving, and blocks.
impl Editor<'_, '_> {
    /// Makes new instructions go ahead of `id`, with its debug location.
    pub fn before(&mut self, id: InstId) -> Result<&mut Self, Error> {
        self.inner.before(self.own(id)?);
        self.location = None;
        Ok(self)
    }

    /// Makes new instructions follow `id`, with its debug location.
    pub fn after(&mut self, id: InstId) -> Result<&mut Self, Error> {
        self.inner.after(self.own(id)?);
        self.location = None;
        Ok(self)
    }

    /// Makes new instructions go to the end of a block, but ahead of its terminator if it has one.
    pub fn at_end(&mut self, block: ValueId) -> Result<&mut Self, Error> {
        let label = self.own_label(block)?;
        self.move_to_end(label);
        Ok(self)
    }

    fn last_in_block(&self, label: ir::InstId) -> ir::InstId {
        let mut last = label;
        while let Some(next) = self
            .inner
            .next(last)
            .filter(|&next| !self.inner.inst(next).opcode.is_label())
        {
            last = next;
        }
        last
    }

    pub(super) fn move_to_end(&mut self, label: ir::InstId) {
        let last = self.last_in_block(label);
        if self.inner.inst(last).opcode.is_terminator() {
            self.inner.before(last);
        } else {
            self.inner.after(last);
        }
        self.location = None;
    }

    /// Gives the instructions that are inserted from now on this `DILocation`, or none, until the editor moves.
    ///
    /// # Errors
    /// If it is another value.
    pub fn set_location(&mut self, location: Option<ValueId>) -> Result<(), Error> {
        let location = location.map(|node| self.builder().own_node(node)).transpose()?;
        if location.is_some_and(|node| self.inner.module.debug_node(node) != Some(DebugNode::Location)) {
            return Err(refusal("the node is no `DILocation`".to_owned()));
        }
        self.location = Some(location);
        Ok(())
    }

    /// Sets the function's `personality`, which a body with a landing pad needs and a declaration cannot have.
    ///
    /// # Errors
    /// If the value is no constant.
    pub fn set_personality(&mut self, personality: ValueId) -> Result<(), Error> {
        let (personality, function) = (self.builder().own_value(personality, None)?, self.inner.symbol);
        let ir::Module { symbols, pools, .. } = &mut *self.inner.module;
        symbols[function].properties = pools.edited(symbols[function].properties, |own, _| {
            own.retain(|attr| !matches!(attr, Attr::Data(Property::Personality, _)));
            own.push(Attr::Data(Property::Personality, personality));
        });
        Ok(())
    }

    /// Adds an empty block at the end of the function. The editor stays where it is.
    pub fn add_block(&mut self) -> ValueId {
        let (label, last) = (self.inner.new_local(), self.last_in_block(self.last_label));
        self.last_label = self.inner.start_block_after(last, label);
        self.labels.insert(label, self.last_label);
        self.give_block(label)
    }

    /// Makes `id` the first instruction of a new block, which it returns. The old block ends in a jump to the new one, and the editor
    /// moves ahead of that jump.
    ///
    /// # Errors
    /// If the instruction is a phi or a pad.
    pub fn split_block(&mut self, id: InstId) -> Result<ValueId, Error> {
        use Opcode::*;
        let first = self.own(id)?;
        if matches!(
            self.inner.inst(first).opcode,
            Phi | LandingPad | CatchPad | CleanupPad | CatchSwitch
        ) {
            return Err(refusal("a block cannot be split at a phi or a pad".to_owned()));
        }
        let is_in_last_block = self.labels[&self.inner.block_of(first)] == self.last_label;
        let label = self.inner.split_block(first);
        self.labels.insert(label, self.inner.newest());
        if is_in_last_block {
            self.last_label = self.inner.newest();
        }
        self.inner.insert(ir::View::Jump {
            target: Operand::block(label),
        });
        let jump = self.inner.newest();
        self.inner.before(jump);
        self.location = None;
        Ok(self.give_block(label))
    }

    /// Names a parameter, a result, or a block that is new. If the name is taken, it gets a number at its end.
    ///
    /// # Errors
    /// If the value is none of those.
    pub fn set_name(&mut self, value: ValueId, name: impl AsRef<[u8]>) -> Result<(), Error> {
        let local = self.own_value(value)?.value.as_local();
        // A block address finds its block by name.
        let is_old_block = |local: &LocalId| {
            self.labels.contains_key(local) && self.inner.function().locals[local.index()] != ir::Name::Unnamed
        };
        let local = local.filter(|local| !is_old_block(local));
        let local =
            local.ok_or_else(|| refusal("only a parameter, a result or a new block can be named".to_owned()))?;
        let mut free = self.builder().name(name.as_ref())?;
        let (module, function) = self.inner.module_and_function();
        let names = self
            .names
            .get_or_insert_with(|| function.locals.iter().filter_map(|name| name.as_str()).collect());
        let mut number = local.index();
        while !names.insert(free) {
            free = module
                .pools
                .str([name.as_ref(), number.to_string().as_bytes()].concat());
            number += 1;
        }
        self.inner.set_name(local, free);
        if let Some(&label) = self.labels.get(&local) {
            self.inner.inst_mut(label).opcode = Opcode::Label;
        }
        Ok(())
    }
}
