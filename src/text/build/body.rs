//! Actions for blocks and instructions.

use super::{Actions, Count};
use crate::ir::{AddrSpace, Attr, DebugStyle, Inst, Opcode, Span, Tail, Type, TypeId, Value};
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
    use Opcode::*;
    let (fits, expected) = match opcode {
        Br => (count == 1 || count == 3, "1 or 3 operands"),
        Alloca => (count <= 1, "at most 1 operand"),
        Load | Resume | FNeg | Freeze | Splat => (count == 1, "1 operand"),
        Store | AtomicRmw | ExtractElement => (count == 2, "2 operands"),
        Select | CmpXchg | InsertElement | ShuffleVector => (count == 3, "3 operands"),
        GetElementPtr => (count >= 1, "a pointer"),
        ExtractValue => (count >= 2, "a value and an index"),
        InsertValue => (count >= 3, "two values and an index"),
        _ => (count == 2 || !opcode.is_binary(), "2 operands"),
    };
    if fits { Ok(()) } else { Err(Fault::syntax(at, format!("expected {expected} for `{}`", opcode.word()))) }
}

impl Actions<'_> {
    pub fn start_body(&mut self) {
        self.take_attachments();
        self.body =
            Progress { started: true, counted: self.item().start, line: self.item().line, ..Progress::default() };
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
            Err(Fault::syntax(at, "expected an instruction: a block must end in a terminator"))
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
        let opcode = if label.is_some() { Opcode::Label } else { Opcode::ImplicitLabel };
        let inst = Inst { result: Some(self.define_local(label)?), ..Inst::new(opcode, self.body.line) };
        self.stacks.insts.push(inst);
        self.body.block_is_open = true;
        Ok(())
    }

    pub fn start_inst(&mut self, opcode: Token, flags: Count, ty: Option<TypeId>) {
        let inst = Inst::new(opcode_of(opcode, self.text), self.line_of(opcode));
        self.body.inst = Inst { flags: self.pop_attrs(flags), ty, ..inst };
        self.body.opcode = opcode;
    }

    /// Starts an instruction that has neither flags nor a type of its own.
    pub fn start_bare(&mut self, opcode: Token) {
        self.start_inst(opcode, 0, None);
    }

    /// Starts the one instruction of a stub.
    pub(super) fn start_unreachable(&mut self) {
        self.body.inst = Inst::new(Opcode::Unreachable, self.body.line);
    }

    pub fn binary(&mut self, opcode: Token, flags: Count, ty: TypeId, left: Value, right: Value) {
        self.start_inst(opcode, flags, None);
        self.push_typed(ty, left);
        self.push_typed(ty, right);
    }

    pub fn start_call(&mut self, tail: Option<Token>, opcode: Token, modifiers: Count, ty: TypeId, callee: Value) {
        self.start_inst(opcode, modifiers, Some(ty));
        self.body.inst.tail = tail.and_then(|word| Tail::from_word(word.text(self.text)));
        self.push_bare(callee);
    }

    pub fn debug_record(&mut self, name: Token) {
        self.module.dialect.debug_style = Some(DebugStyle::Records);
        self.push_word(name);
        self.start_inst(name, 1, None);
    }

    pub fn push_destination(&mut self, label: Token, block: Token) -> Fallible<()> {
        if self.primitive(label) != TypeId::LABEL {
            return Err(Fault::syntax(label, "expected `label`"));
        }
        self.local(block).map(|block| self.push_bare(block))
    }

    /// Unwinding to the caller is an operand that is nothing.
    pub fn unwind_to_caller(&mut self, word: Token) -> Fallible<()> {
        self.push_bare(Value::Nothing);
        if word.text(self.text) == b"caller" { Ok(()) } else { Err(Fault::syntax(word, "expected `caller`")) }
    }

    /// Checks that the instruction may go on, after a comma, with `what`.
    fn allow(&self, at: Token, what: &str, allowed: bool) -> Fallible<()> {
        if self.stacks.attachments.len() > self.body.first_attachment {
            Err(Fault::syntax(at, "expected a `!name`: attachments come last"))
        } else if !allowed {
            Err(Fault::syntax(at, format!("did not expect {what} here in `{}`", self.body.inst.opcode.word())))
        } else {
            Ok(())
        }
    }

    pub fn extra_operand(&mut self, comma: Token, ty: TypeId, value: Value) -> Fallible<()> {
        let is_aligned = self.stacks.attrs.iter().any(|attr| matches!(attr, Attr::Align(_) | Attr::AddrSpace(_)));
        let takes_more = matches!(self.body.opcode.kind, Kind::Plain | Kind::Typed) && !is_aligned;
        self.allow(comma, "another operand", takes_more)?;
        self.push_typed(ty, value);
        Ok(())
    }

    pub fn extra_index(&mut self, index: Token) -> Fallible<()> {
        let takes_indices = matches!(self.body.inst.opcode, Opcode::ExtractValue | Opcode::InsertValue);
        self.allow(index, "an index", takes_indices && self.stacks.attrs.is_empty())?;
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
        use Opcode::*;
        self.allow(word, "an alignment", matches!(self.body.inst.opcode, Alloca | Load | Store | CmpXchg | AtomicRmw))?;
        self.push_alignment(bytes)
    }

    pub fn slot_space(&mut self, comma: Token, space: AddrSpace) -> Fallible<()> {
        self.allow(comma, "an address space", self.body.inst.opcode == Opcode::Alloca)?;
        self.stacks.attrs.push(Attr::AddrSpace(space));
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
        let Progress { mut inst, opcode, first_operand, first_attachment, block_is_open, .. } = self.body;
        let (operands, attachments) = (self.stacks.operands.len(), self.stacks.attachments.len());
        check_operand_count(opcode, inst.opcode, operands - first_operand)?;
        inst.suffix = self.pop_attrs(self.stacks.attrs.len() as Count);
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
