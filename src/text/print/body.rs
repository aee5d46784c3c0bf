//! Blocks and instructions.

use super::Writer;
use crate::ir::{
    Atomic, Call, Constant, Detail, Flag, Function, Id, Inst, Keyword, Opcode, Operand, SyncScope, Value, View,
};
use crate::llvm::intrinsics::Intrinsic;
use crate::text::arguments;

/// How `llvm-dis` continues an instruction on the next line.
const CONTINUED: &str = "\n          ";

impl Writer<'_> {
    pub(super) fn body(&mut self, function: &Function) {
        for (position, inst) in function.insts.iter().enumerate() {
            match (inst.opcode, inst.result) {
                (Opcode::Label, Some(label)) => {
                    self.put(if position > 0 { "\n" } else { "" });
                    let start = self.out.len();
                    self.bare_name(self.locals[label.index()]);
                    self.note_reference(start, Value::Local(label));
                    self.put(":\n");
                }
                (Opcode::ImplicitLabel, _) => self.put(if position > 0 { "\n" } else { "" }),
                _ => {
                    self.put("  ");
                    if let Some(result) = inst.result {
                        self.value(Value::Local(result));
                        self.put(" = ");
                    }
                    self.inst(inst, function.operands(inst));
                    self.attachments(", ", function.attachments(inst));
                    self.put("\n");
                }
            }
        }
    }

    fn inst(&mut self, inst: &Inst, operands: &[Operand]) {
        if let Some(tail) = inst.tail {
            self.put(tail.word());
            self.put(" ");
        }
        self.opcode_and_flags(inst);
        if let Some(ty) = inst.ty
            && !inst.opcode.is_cast()
            && inst.opcode != Opcode::VaArg
        {
            self.put(" ");
            self.ty(ty);
        }
        if inst.opcode.is_call()
            && let View::Call(call) = View::new(inst.opcode, inst.detail, inst.ty, operands)
        {
            return self.call(inst, call);
        }
        match (inst.opcode, operands) {
            (Opcode::LandingPad, clauses) => return self.landing_pad(inst, clauses),
            (Opcode::DebugRecord, _) => self.enclosed("(", operands, ")"),
            (Opcode::Ret, []) => self.put(" void"),
            (Opcode::Phi, _) => self.incoming(operands),
            (Opcode::Switch, [condition, default, cases @ ..]) => {
                self.enclosed(" ", &[*condition, *default], " [\n");
                cases.chunks(2).for_each(|case| self.enclosed("    ", case, "\n"));
                self.put("  ]");
            }
            (Opcode::IndirectBr, [address, destinations @ ..]) => {
                self.enclosed(" ", &[*address], ",");
                self.destinations(destinations);
            }
            (Opcode::CatchPad | Opcode::CleanupPad, [parent, args @ ..]) => {
                self.enclosed(" within ", &[*parent], " ");
                self.enclosed("[", args, "]");
            }
            (Opcode::CatchSwitch, [parent, handlers @ .., unwinding]) => {
                self.enclosed(" within ", &[*parent], "");
                self.destinations(handlers);
                self.destination(" unwind ", unwinding);
            }
            (Opcode::CatchRet | Opcode::CleanupRet, [pad, destination]) => {
                self.enclosed(" from ", &[*pad], "");
                self.destination(
                    if inst.opcode == Opcode::CatchRet {
                        " to "
                    } else {
                        " unwind "
                    },
                    destination,
                );
            }
            (Opcode::UseListOrder, [value, indices @ ..]) => {
                self.enclosed(" ", &[*value], ", ");
                self.enclosed("{ ", indices, " }");
            }
            (opcode, [left, right]) if opcode.is_binary() => {
                self.put(" ");
                self.operand(left);
                self.put(", ");
                self.typed_value(left.value_type(), right.value);
            }
            (opcode, [source]) if opcode.is_cast() || opcode == Opcode::VaArg => {
                self.put(" ");
                self.operand(source);
                self.put(if opcode.is_cast() { " to " } else { ", " });
                inst.ty.into_iter().for_each(|ty| self.ty(ty));
            }
            (Opcode::ShuffleVector, [vectors @ .., mask]) => {
                self.enclosed(" ", vectors, ", ");
                self.shuffle_mask(mask);
            }
            (_, []) => {}
            _ => self.enclosed(if inst.ty.is_some() { ", " } else { " " }, operands, ""),
        }
        if let Some(atomic) = inst.atomic() {
            self.scope_and_orderings(atomic);
        }
        if let Some(bytes) = inst.alignment() {
            self.put(", align ");
            match u32::try_from(bytes) {
                Ok(bytes) => self.short_number(bytes),
                Err(_) => self.number(bytes),
            }
        }
        if let Detail::Alloca(space) = inst.detail {
            self.put(", ");
            self.space(space);
        }
    }

    fn opcode_and_flags(&mut self, inst: &Inst) {
        // A record is indented further, and has its kind in place of an opcode.
        self.put(if inst.opcode == Opcode::DebugRecord {
            " "
        } else {
            inst.opcode.word()
        });
        if matches!(inst.opcode, Opcode::Load | Opcode::Store) && inst.atomic().is_some() {
            self.word("atomic");
        }
        if !inst.flags.is_empty() && inst.opcode != Opcode::LandingPad {
            self.flags(inst.flags);
        }
        if !inst.opcode.is_call() {
            self.attrs(inst.attrs);
        }
        match inst.detail {
            Detail::Compare(predicate) => self.word(predicate.word()),
            Detail::Atomic {
                operation: Some(operation),
                ..
            } => self.word(operation.word()),
            Detail::DebugRecord(kind) => self.word(kind.word()),
            Detail::Call {
                convention,
                result_attrs,
            } => {
                self.convention(convention);
                self.attrs(result_attrs);
            }
            Detail::None | Detail::Alloca(_) | Detail::Atomic { .. } => {}
        }
    }

    fn scope_and_orderings(&mut self, atomic: Atomic) {
        if atomic.scope != SyncScope::SYSTEM {
            self.put(" syncscope(");
            self.quoted(atomic.scope.0);
            self.put(")");
        }
        self.word(atomic.ordering.word());
        if let Some(failure) = atomic.failure_ordering {
            self.word(failure.word());
        }
    }

    fn incoming(&mut self, operands: &[Operand]) {
        self.put(" ");
        self.separated(operands.chunks(2), |writer, entry| {
            writer.put("[ ");
            writer.separated(entry, |writer, operand| writer.value(operand.value));
            writer.put(" ]");
        });
    }

    fn destination(&mut self, before: &str, destination: &Operand) {
        self.put(before);
        self.put(if destination.value == Value::Nothing {
            "to caller"
        } else {
            "label "
        });
        self.value(destination.value);
    }

    fn destinations(&mut self, destinations: &[Operand]) {
        self.put(" [");
        self.separated(destinations, |writer, destination| writer.destination("", destination));
        self.put("]");
    }

    fn call(&mut self, inst: &Inst, Call { callee, args, rest, .. }: Call) {
        self.put(" ");
        self.value(callee);
        match args {
            [value, mask]
                if self.dialect.class_comments
                    && self.module.callee_intrinsic(callee) == Some(Intrinsic::IsFpclass)
                    && let Some(classes) = self.module.pools.as_u64(mask.value).and_then(arguments::spell_classes) =>
            {
                self.enclosed("(", &[*value], &format!(", /* ({classes}) */ "));
                self.operand(mask);
            }
            _ => self.enclosed("(", args, ""),
        }
        let forwards = rest
            .first()
            .is_some_and(|first| first.value == Value::Keyword(Keyword::Ellipsis));
        self.end_params(!args.is_empty(), forwards);
        self.unordered_attrs(inst.attrs);

        let rest = &rest[usize::from(forwards)..];
        let pools = &self.module.pools;
        let is_bundle = |operand: &&Operand| matches!(pools.as_constant(operand.value), Some(Constant::Bundle { .. }));
        let (bundles, destinations) = rest.split_at(rest.iter().take_while(is_bundle).count());
        if !bundles.is_empty() {
            self.enclosed(" [ ", bundles, " ]");
        }
        if let [normal, others @ ..] = destinations {
            self.put(CONTINUED);
            self.destination("to ", normal);
            match (inst.opcode, others) {
                (Opcode::Invoke, [unwinding]) => self.destination(" unwind ", unwinding),
                _ => self.destinations(others),
            }
        }
    }

    fn landing_pad(&mut self, inst: &Inst, clauses: &[Operand]) {
        if inst.flags.has(Flag::Cleanup) {
            self.put(CONTINUED);
            self.put(Flag::Cleanup.word());
        }
        for clause in clauses {
            self.put(CONTINUED);
            self.marked_operand(clause);
        }
    }
}
