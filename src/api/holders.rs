//! Where each symbol is mentioned, so that an edit costs what it touches.

use crate::collections::{HashMap, HashSet};
use crate::gpu;
use crate::ir::{
    Constant, Copier, Editor, IdSet, InstId, Mention, Mentions, Module, NodeId, Replacements, Str, SymbolId, Value,
    View, Visit, VisitMut,
};

/// Something that can mention a symbol.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    /// All of a symbol but its body.
    Symbol(SymbolId),
    Inst(SymbolId, InstId),
    Node(NodeId),
    /// A row of a named list.
    Row(Str, usize),
}

#[derive(Clone, Default)]
pub struct Holders {
    by_symbol: HashMap<SymbolId, Vec<Holder>>,
    /// The names that assembly may be referring to.
    in_asm: HashSet<Vec<u8>>,
    with_block_addresses: IdSet<SymbolId>,
}

impl Holders {
    pub fn new(module: &Module) -> Self {
        let mut holders = Self::default();
        let pools = &module.pools;
        for (id, symbol) in module.symbols.iter() {
            let mut mentions = Mentions::new(pools, |mention| holders.note(module, mention, Holder::Symbol(id)));
            let Some(function) = symbol.function() else {
                mentions.symbol(symbol);
                continue;
            };
            mentions.symbol_header(symbol);
            for (inst_id, inst) in function.iter() {
                let mut mentions = Mentions::new(pools, |mention| {
                    holders.note(module, mention, Holder::Inst(id, inst_id))
                });
                function
                    .operands(inst)
                    .iter()
                    .for_each(|operand| mentions.value(&operand.value));
                function
                    .attachments(inst)
                    .iter()
                    .for_each(|attached| mentions.attachment(attached));
            }
        }
        for (id, node) in module.nodes.iter() {
            Mentions::new(pools, |mention| holders.note(module, mention, Holder::Node(id))).node(node);
        }
        for (&name, list) in &module.named_metadata {
            for (position, row) in list.rows.iter().enumerate() {
                Mentions::new(pools, |mention| {
                    holders.note(module, mention, Holder::Row(name, position))
                })
                .value(row);
            }
        }
        for &text in module.asm.iter().flat_map(|asm| &asm.texts) {
            holders.note_asm(&pools[text]);
        }
        for id in pools.all_constants() {
            if let Constant::BlockAddress {
                function: Value::Symbol(function),
                ..
            } = pools[id]
            {
                holders.with_block_addresses.insert(function);
            }
        }
        holders
    }

    fn note(&mut self, module: &Module, mention: Mention, holder: Holder) {
        match mention {
            Mention::Symbol(id) | Mention::SymbolInMetadata(id) => {
                let holders = self.by_symbol.entry(id).or_default();
                if holders.last() != Some(&holder) {
                    holders.push(holder);
                }
            }
            Mention::Asm(text) => self.note_asm(&module.pools[text]),
            _ => {}
        }
    }

    fn note_asm(&mut self, text: &[u8]) {
        gpu::asm::names(text, |name| {
            self.in_asm.insert(name.to_vec());
        });
    }

    pub fn is_in_asm(&self, name: &[u8]) -> bool {
        self.in_asm.contains(name)
    }

    pub fn has_block_address(&self, id: SymbolId) -> bool {
        self.with_block_addresses.contains(id)
    }

    fn of(&self, id: SymbolId) -> &[Holder] {
        self.by_symbol.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The symbols whose initializer, target or header mentions `id`.
    pub fn symbols_holding(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> {
        self.of(id).iter().filter_map(|holder| {
            if let Holder::Symbol(user) = holder {
                Some(*user)
            } else {
                None
            }
        })
    }

    /// The calls of `id`, through casts too, each with its function.
    pub fn calls_of(&self, module: &Module, id: SymbolId) -> Vec<(SymbolId, InstId)> {
        let mut calls = Vec::new();
        for holder in self.of(id) {
            if let Holder::Inst(user, inst) = *holder
                && let Some(call) = module.symbols[user].body().and_then(|body| body.call(&body[inst]))
                && module.pools.strip_casts(call.callee) == Value::Symbol(id)
            {
                calls.push((user, inst));
            }
        }
        calls
    }

    /// Whether code and data use `id` only as a callee.
    pub fn is_only_called(&self, module: &Module, id: SymbolId) -> bool {
        self.of(id).iter().all(|holder| match *holder {
            Holder::Symbol(_) => false,
            Holder::Node(_) | Holder::Row(..) => true,
            Holder::Inst(user, inst) => {
                module.symbols[user]
                    .function()
                    .is_some_and(|function| match function.view(&function[inst]) {
                        View::Call(call) => call
                            .args
                            .iter()
                            .chain(call.rest)
                            .all(|operand| !module.pools.symbols_in(operand.value).contains(&id)),
                        _ => false,
                    })
            }
        })
    }

    /// Puts `address`, which is `new` or a cast of it, wherever `old` is mentioned.
    pub fn replace(&mut self, module: &mut Module, old: SymbolId, new: SymbolId, address: Value) {
        let replacement = HashMap::from_iter([(Value::Symbol(old), address)]);
        let moved = self.by_symbol.remove(&old).unwrap_or_default();
        for &holder in &moved {
            let mut copier = Copier::within(&mut module.pools, Replacements(&replacement));
            match holder {
                Holder::Symbol(id) if module.symbols[id].function().is_some() => {
                    copier.symbol_header(&mut module.symbols[id])
                }
                Holder::Symbol(id) => copier.symbol(&mut module.symbols[id]),
                Holder::Node(id) => copier.node(&mut module.nodes[id]),
                Holder::Row(name, position) => copier.value(&mut module.named_metadata[&name].rows[position]),
                Holder::Inst(id, inst) => {
                    module.edit(id, |editor: &mut Editor| {
                        editor.rewrite_inst(inst, Replacements(&replacement))
                    });
                }
            }
        }
        self.by_symbol.entry(new).or_default().extend(moved);
    }
}
