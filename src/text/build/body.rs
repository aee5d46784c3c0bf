//! Actions for blocks and instructions.

use super::qualifiers::AtomicWords;
use super::{Actions, Count};
use crate::ir::{
    AddrSpace, Align, DebugRecordKind, DebugStyle, Detail, Flag, Inst, Opcode, Span, Tail, Type, TypeId, Value,
};
use crate::text::fault::{Fallible, Fault};
use crate::text::lexer::{Kind, Token};
use crate::text::skim;

/// Where the reader is in a body.
pub struct Progress {
    pub started: bool,
    /// Whether the last block still lacks its terminator.
    block_is_open: bool,
    /// The instruction that is being read, and its opcode.
    inst: Inst,
    opcode: Token,
    leading: AtomicWords,
    /// Where that instruction's entries start on the stacks.
    first_operand: usize,
    first_attachment: usize,
    /// An offset whose line is known.
    counted: u32,
    line: u32,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            started: false,
            block_is_open: false,
            inst: Inst::new(Opcode::Unreachable, 0),
            opcode: Token::new(Kind::Unreachable, 0, 0),
            leading: AtomicWords::default(),
            first_operand: 0,
            first_attachment: 0,
            counted: 0,
            line: 0,
        }
    }
}

/// The opcode of a token that the grammar takes for one. Only a debug record's is not its text.
pub fn opcode_of(token: Token, source: &[u8]) -> Opcode {
    Opcode::from_word(token.text(source)).unwrap_or(Opcode::DebugRecord)
}

/// Checks the opcodes whose operands the grammar takes as an open list.
pub fn check_operand_count(at: Token, opcode: Opcode, count: usize) -> Fallible<()> {
    let allowed = if opcode.is_binary() {
        &(2..=2)
    } else {
        &opcode.row().operands
    };
    // A branch has one target, or a condition and two.
    if allowed.contains(&count) && (opcode, count) != (Opcode::Br, 2) {
        return Ok(());
    }
    let expected = match (*allowed.start(), *allowed.end()) {
        (1, 1) => "1 operand".to_owned(),
        (1, usize::MAX) => "at least 1 operand".to_owned(),
        (fewest, usize::MAX) => format!("at least {fewest} operands"),
        (fewest, most) if fewest == most => format!("{most} operands"),
        (fewest, most) => format!("{fewest} or {most} operands"),
    };
    Err(Fault::syntax(
        at,
        format!("expected {expected} for `{}`", opcode.word()),
    ))
}

impl Actions<'_> {
    pub fn start_body(&mut self) {
        self.take_attachments();
        self.body = Progress {
            started: true,
            counted: self.item().start,
            line: self.item().line,
            ..Progress::default()
        };
    }

    fn line_of(&mut self, token: Token) -> u32 {
        let body = &mut self.body;
        body.line += skim::count_lines(self.text, body.counted as usize..token.start() as usize);
        body.counted = token.start();
        body.line
    }

    /// Fails unless the last block is complete.
    pub(super) fn require_terminator(&self, at: Token) -> Fallible<()> {
        let is_complete = !self.body.block_is_open && (at.kind == Kind::Label || !self.stacks.insts.is_empty());
        if is_complete {
            Ok(())
        } else {
            Err(Fault::syntax(
                at,
                "expected an instruction: a block must end in a terminator",
            ))
        }
    }

    pub fn label(&mut self, label: Token) -> Fallible<()> {
        self.require_terminator(label)?;
        self.refuse_after_use_list_order(label)?;
        self.open_block(Some(label))
    }

    /// Use-list orders come last, so that dropping them is cheap.
    fn refuse_after_use_list_order(&self, at: Token) -> Fallible<()> {
        match self.stacks.insts.last() {
            Some(last) if last.opcode == Opcode::UseListOrder => {
                Err(Fault::syntax(at, "expected `uselistorder` or `}`"))
            }
            _ => Ok(()),
        }
    }

    fn open_block(&mut self, label: Option<Token>) -> Fallible<()> {
        let opcode = if label.is_some() {
            Opcode::Label
        } else {
            Opcode::ImplicitLabel
        };
        let inst = Inst {
            result: Some(self.define_local(label)?),
            ..Inst::new(opcode, self.body.line)
        };
        self.stacks.insts.push(inst);
        self.body.block_is_open = true;
        Ok(())
    }

    pub fn start_inst(&mut self, token: Token, words: Count, ty: Option<TypeId>) -> Fallible<()> {
        self.start_bare(token);
        let opcode = self.body.inst.opcode;
        // Most instructions have no words there, and only these need something even then.
        if words == 0 && !opcode.is_call() && !matches!(opcode, Opcode::ICmp | Opcode::FCmp) {
            self.body.inst.ty = ty;
            return Ok(());
        }
        let leading = self.pop_leading(token, opcode, words)?;
        let inst = &mut self.body.inst;
        (inst.ty, inst.flags) = (ty, leading.flags);
        if opcode.is_call() {
            inst.detail = Detail::Call {
                convention: leading.convention,
                result_attrs: leading.rest,
            };
        } else {
            inst.detail = leading.predicate.map_or(Detail::None, Detail::Compare);
            inst.attrs = leading.rest;
        }
        self.body.leading = leading.atomic;
        Ok(())
    }

    /// Starts an instruction that has neither flags nor a type of its own.
    pub fn start_bare(&mut self, token: Token) {
        self.body.inst = Inst::new(opcode_of(token, self.text), self.line_of(token));
        self.body.opcode = token;
        self.body.leading = AtomicWords::default();
    }

    /// Starts the one instruction of a stub.
    pub(super) fn start_unreachable(&mut self) {
        self.body.inst = Inst::new(Opcode::Unreachable, self.body.line);
    }

    pub fn binary(&mut self, opcode: Token, flags: Count, ty: TypeId, left: Value, right: Value) -> Fallible<()> {
        self.push_typed(ty, left);
        self.push_typed(ty, right);
        self.start_inst(opcode, flags, None)
    }

    pub fn start_call(
        &mut self,
        tail: Option<Token>,
        opcode: Token,
        words: Count,
        ty: TypeId,
        callee: Value,
    ) -> Fallible<()> {
        self.start_inst(opcode, words, Some(ty))?;
        self.body.inst.tail = tail.and_then(|word| Tail::from_word(word.text(self.text)));
        self.push_bare(callee);
        if self.module.pools.scalar_of(ty) == TypeId::I1 {
            self.note_class_comment(opcode);
        }
        Ok(())
    }

    pub fn debug_record(&mut self, name: Token) {
        self.module.dialect.debug_style = Some(DebugStyle::Records);
        self.start_bare(name);
        if let Some(kind) = DebugRecordKind::from_word(name.text(self.text)) {
            self.body.inst.detail = Detail::DebugRecord(kind);
        } else {
            self.push_word(name);
            self.body.inst.attrs = self.pop_attrs(1);
        }
    }

    pub fn push_destination(&mut self, label: Token, block: Token) -> Fallible<()> {
        if self.primitive(label) != TypeId::LABEL {
            return Err(Fault::syntax(label, "expected `label`"));
        }
        self.local(block).map(|block| self.push_bare(block))
    }

    /// Looks for a comment such as `/* (nan inf) */` in the call that starts at `op`.
    fn note_class_comment(&mut self, op: Token) {
        const LONGEST_CALL: usize = 200;
        let rest = &self.text[op.end() as usize..];
        let start = &rest[..rest.len().min(LONGEST_CALL)];
        let line = &start[..memchr::memchr(b'\n', start).unwrap_or(start.len())];
        self.builder.module.dialect.class_comments |= memchr::memmem::find(line, b") */ i32 ").is_some();
    }

    /// Unwinding to the caller is an operand that is nothing.
    pub fn unwind_to_caller(&mut self, word: Token) -> Fallible<()> {
        self.push_bare(Value::Nothing);
        if word.text(self.text) == b"caller" {
            Ok(())
        } else {
            Err(Fault::syntax(word, "expected `caller`"))
        }
    }

    /// Checks that the instruction may go on, after a comma, with `what`.
    fn allow(&self, at: Token, what: &str, allowed: bool) -> Fallible<()> {
        if self.stacks.attachments.len() > self.body.first_attachment {
            Err(Fault::syntax(at, "expected a `!name`: attachments come last"))
        } else if !allowed {
            Err(Fault::syntax(
                at,
                format!("did not expect {what} here in `{}`", self.body.inst.opcode.word()),
            ))
        } else {
            Ok(())
        }
    }

    pub fn extra_operand(&mut self, comma: Token, ty: TypeId, value: Value) -> Fallible<()> {
        let is_aligned = self.body.inst.align.is_some() || matches!(self.body.inst.detail, Detail::Alloca(_));
        let takes_more = matches!(self.body.opcode.kind, Kind::Plain | Kind::Typed) && !is_aligned;
        self.allow(comma, "another operand", takes_more)?;
        self.push_typed(ty, value);
        Ok(())
    }

    pub fn extra_index(&mut self, index: Token) -> Fallible<()> {
        let takes_indices = matches!(self.body.inst.opcode, Opcode::ExtractValue | Opcode::InsertValue);
        self.allow(index, "an index", takes_indices && self.stacks.words.is_empty())?;
        self.push_index(index);
        Ok(())
    }

    pub fn incoming(&mut self, value: Value, block: Token) -> Fallible<()> {
        self.allow(block, "an incoming block", self.body.inst.opcode == Opcode::Phi)?;
        let block = self.local(block)?;
        self.push_typed(self.body.inst.ty.unwrap_or(TypeId::VOID), value);
        self.push_bare(block);
        Ok(())
    }

    pub fn alignment(&mut self, word: Token, bytes: Token) -> Fallible<()> {
        let inst = self.body.inst;
        self.allow(
            word,
            "an alignment",
            inst.opcode.row().has_alignment && inst.align.is_none(),
        )?;
        let align = Align::new(self.unsigned(bytes)?);
        self.body.inst.align = Some(align.ok_or_else(|| Fault::syntax(bytes, "an alignment must be a power of two"))?);
        Ok(())
    }

    pub fn slot_space(&mut self, comma: Token, space: AddrSpace) -> Fallible<()> {
        self.allow(comma, "an address space", self.body.inst.opcode == Opcode::Alloca)?;
        self.body.inst.detail = Detail::Alloca(space);
        Ok(())
    }

    /// Whether an instruction takes a number when it has no name.
    fn has_result(&self, inst: &Inst) -> bool {
        use Opcode::*;
        match (inst.opcode, inst.ty) {
            (Call | Invoke | CallBr, Some(ty)) => match self.module.pools[ty] {
                Type::Function { result, .. } => result != TypeId::VOID,
                _ => ty != TypeId::VOID,
            },
            (CatchSwitch, _) => true,
            (opcode, _) => !opcode.is_terminator() && !matches!(opcode, Store | Fence | DebugRecord | UseListOrder),
        }
    }

    pub fn finish_inst(&mut self, name: Option<Token>) -> Fallible<()> {
        let Progress {
            mut inst,
            opcode,
            first_operand,
            first_attachment,
            block_is_open,
            ..
        } = self.body;
        let (operands, attachments) = (self.stacks.operands.len(), self.stacks.attachments.len());
        check_operand_count(opcode, inst.opcode, operands - first_operand)?;
        let (leading, words) = (self.body.leading, self.stacks.words.len() as Count);
        match inst.opcode {
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => inst.attrs = self.pop_attrs(words),
            // The grammar lets no other word stand there.
            Opcode::LandingPad if words > 0 => {
                self.stacks.words.clear();
                inst.flags = inst.flags.with(Flag::Cleanup);
            }
            Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw => {
                inst.detail = self.pop_atomic(opcode, inst.opcode, leading)?;
            }
            _ if leading.is_atomic || words > 0 => inst.detail = self.pop_atomic(opcode, inst.opcode, leading)?,
            _ => {}
        }
        inst.operands = Span::new(first_operand..operands);
        inst.attachments = Span::new(first_attachment..attachments);
        (self.body.first_operand, self.body.first_attachment) = (operands, attachments);

        if inst.opcode == Opcode::UseListOrder {
            self.require_terminator(opcode)?;
        } else {
            if !block_is_open {
                self.refuse_after_use_list_order(opcode)?;
                self.open_block(None)?;
            }
            self.body.block_is_open = !inst.opcode.is_terminator();
        }
        if self.has_result(&inst) {
            inst.result = Some(self.define_local(name)?);
        } else if let Some(name) = name {
            return Err(Fault::syntax(name, "this instruction has no result to name"));
        }
        self.stacks.insts.push(inst);
        Ok(())
    }
}
