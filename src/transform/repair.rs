//! Mends the metadata that named a symbol which is gone.

use crate::ir::{
    Attachment, Constant, DebugStyle, Field, Function, IdSet, Keyword, Mention, Mentions, Module, NodeKind, Operand,
    Pools, SymbolId, Value, Visit,
};
use crate::llvm::{DebugNode, MetadataKind};

pub struct Repair<'a> {
    pub live: &'a IdSet<SymbolId>,
    pub dropped_rows: usize,
}

impl Repair<'_> {
    /// Whether an ordinary constant uses a symbol that is gone.
    fn dangles(&self, pools: &Pools, value: Value) -> bool {
        matches!(value, Value::Symbol(_) | Value::Constant(_))
            && pools.symbols_in(value).iter().any(|&id| !self.live.contains(id))
    }

    fn names_removed_symbol(&self, module: &Module, node: Value) -> bool {
        module
            .fields(node)
            .iter()
            .any(|field| field.ty.is_some() && self.dangles(&module.pools, field.value))
    }

    /// Drops the rows that name a removed symbol. A module flag must stay, and gets a `null` instead.
    pub fn named_metadata(&mut self, module: &mut Module) {
        let mut lists = std::mem::take(&mut module.named_metadata);
        for (name, list) in &mut lists {
            let before = list.rows.len();
            if !module.pools.is(*name, Module::FLAGS) {
                list.rows.retain(|&row| !self.names_removed_symbol(module, row));
            }
            self.dropped_rows += before - list.rows.len();
            list.rows
                .iter_mut()
                .for_each(|row| *row = self.metadata(*row, Keyword::Undef, &mut module.pools));
        }
        module.named_metadata = lists;
    }

    /// Repairs what is attached to symbols and instructions, and the operands of debug records and intrinsics.
    pub fn symbols(&self, module: &mut Module) {
        self.drop_attachments(module);
        // Metadata that is written in place is a pooled constant, and those are far fewer than operands.
        let pools = &module.pools;
        let is_metadata = |constant: Constant| {
            matches!(
                constant,
                Constant::AsMetadata(_) | Constant::Node { .. } | Constant::Operator { .. }
            )
        };
        let mut in_place = pools.all_constants().filter(|&id| is_metadata(pools[id]));
        if in_place.any(|id| self.mentions_removed_symbol(pools, Value::Constant(id))) {
            self.metadata_in_place(module);
        }
    }

    /// Drops the attachments that mean nothing without a symbol which is gone.
    fn drop_attachments(&self, module: &mut Module) {
        let kinds = MetadataKind::ALL.iter().filter(|kind| kind.row().needs_its_symbols);
        let fragile: Vec<_> = kinds.filter_map(|kind| module.pools.find_str(kind)).collect();
        if fragile.is_empty() {
            return;
        }
        let is_fragile = |attached: &Attachment| fragile.contains(&attached.kind);
        let mut symbols = std::mem::take(&mut module.symbols);
        for (_, symbol) in symbols.iter_mut() {
            let holds =
                |attached: &Attachment| !is_fragile(attached) || !self.names_removed_symbol(module, attached.node);
            symbol.attachments.retain(holds);
            if let Some(function) = symbol.function_mut()
                && function.attachments.iter().any(is_fragile)
            {
                function.retain_attachments(holds);
            }
        }
        module.symbols = symbols;
    }

    fn metadata_in_place(&self, module: &mut Module) {
        // Releases that have records all have `poison`; older ones may not.
        let no_value = if module.dialect.debug_style == Some(DebugStyle::Records) {
            Keyword::Poison
        } else {
            Keyword::Undef
        };
        for (_, symbol) in module.symbols.iter_mut() {
            let mut repair = |value: &mut Value| *value = self.metadata(*value, no_value, &mut module.pools);
            symbol
                .attachments
                .iter_mut()
                .for_each(|attached| repair(&mut attached.node));
            if let Some(Function {
                insts,
                operands,
                attachments,
                ..
            }) = symbol.function_mut()
            {
                for inst in insts {
                    attachments[inst.attachments.range()]
                        .iter_mut()
                        .for_each(|attached| repair(&mut attached.node));
                    operands[inst.operands.range()]
                        .iter_mut()
                        .for_each(|operand| repair(&mut operand.value));
                }
            }
        }
    }

    /// Whether [`Self::fields`] would change anything.
    #[inline]
    pub fn is_needed(&self, fields: &[Field], pools: &Pools) -> bool {
        fields.iter().any(|field| {
            matches!(field.value, Value::Symbol(_) | Value::Constant(_))
                && self.mentions_removed_symbol(pools, field.value)
        })
    }

    /// Whether a value, or any metadata that is written in place in it, names a symbol that is gone.
    fn mentions_removed_symbol(&self, pools: &Pools, value: Value) -> bool {
        let mut is_found = false;
        let found = |mention: Mention| {
            if let Mention::Symbol(id) | Mention::SymbolInMetadata(id) = mention {
                is_found |= !self.live.contains(id);
            }
        };
        Mentions::new(pools, found).value(&value);
        is_found
    }

    /// In a node, a removed symbol becomes `null`.
    pub fn fields(&self, fields: &mut [Field], pools: &mut Pools) {
        for field in fields {
            if field.ty.is_some() && self.dangles(pools, field.value) {
                *field = Field {
                    ty: None,
                    value: Value::NULL,
                    ..*field
                };
            } else {
                field.value = self.metadata(field.value, Keyword::Undef, pools);
            }
        }
    }

    /// `value`, repaired if it is metadata that is written in place. A debug operand must keep its type, so there
    /// a removed symbol becomes `no_value`.
    #[inline]
    fn metadata(&self, value: Value, no_value: Keyword, pools: &mut Pools) -> Value {
        if let Value::Constant(_) = value {
            self.constant(value, no_value, pools)
        } else {
            value
        }
    }

    #[inline(never)]
    fn constant(&self, value: Value, no_value: Keyword, pools: &mut Pools) -> Value {
        let Some(constant) = pools.as_constant(value) else {
            return value;
        };
        let repaired = match constant {
            Constant::AsMetadata(operand) if self.dangles(pools, operand.value) => Constant::AsMetadata(Operand {
                value: Value::Keyword(no_value),
                ..operand
            }),
            Constant::Node { kind, fields } if !fields.is_empty() => {
                let is_arg_list = kind == Some(NodeKind::Known(DebugNode::ArgList));
                let fields = pools.edited(fields, |fields, pools| {
                    let lost = fields
                        .iter_mut()
                        .filter(|field| is_arg_list && self.dangles(pools, field.value));
                    lost.for_each(|field| field.value = Value::Keyword(no_value));
                    self.fields(fields, pools);
                });
                Constant::Node { kind, fields }
            }
            Constant::Operator { name, fields } => Constant::Operator {
                name,
                fields: pools.edited(fields, |fields, pools| self.fields(fields, pools)),
            },
            Constant::Bundle { tag, operands } => {
                let operands = pools.edited(operands, |operands, pools| {
                    operands
                        .iter_mut()
                        .for_each(|operand| operand.value = self.metadata(operand.value, no_value, pools));
                });
                Constant::Bundle { tag, operands }
            }
            _ => return value,
        };
        pools.constant(repaired)
    }
}
