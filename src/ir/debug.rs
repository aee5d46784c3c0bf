//! Debug info: how much of it is wanted, and the records and calls that describe a variable inside a body.

use super::{
    Constant, DebugRecordKind, DebugStyle, Detail, Function, Inst, Keyword, List, Module, NodeKind, Opcode, Pools,
    Value,
};
use crate::llvm::intrinsics::{Intrinsic, Namespace};
use crate::llvm::{DebugNode, Releases};

/// How much debug info to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugDetail {
    Nothing,
    /// What ties instructions to places in the source.
    Lines,
    All,
}

impl DebugDetail {
    /// Whether nodes of a kind stay. A tuple, which has no kind, always does.
    pub fn keeps(self, kind: Option<NodeKind>) -> bool {
        kind.is_none_or(|kind| self.keeps_debug_node(kind.known()))
    }

    /// `None` stands for a kind that the tables lack.
    pub fn keeps_debug_node(self, kind: Option<DebugNode>) -> bool {
        match self {
            Self::Nothing => false,
            Self::Lines => kind.is_some_and(|kind| kind.row().is_for_lines),
            Self::All => true,
        }
    }
}

/// What a debug record or a call of a debug intrinsic says. Most kinds can be written either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebugKind {
    Value,
    Declare,
    Label,
    Assign,
    Addr,
    DeclareValue,
    /// That of a vendor or of a later release.
    Unknown,
}

impl DebugKind {
    pub const KNOWN: [Self; 6] = [
        Self::Value,
        Self::Declare,
        Self::Label,
        Self::Assign,
        Self::Addr,
        Self::DeclareValue,
    ];

    pub fn record(self) -> Option<DebugRecordKind> {
        match self {
            Self::Value => Some(DebugRecordKind::Value),
            Self::Declare => Some(DebugRecordKind::Declare),
            Self::Label => Some(DebugRecordKind::Label),
            Self::Assign => Some(DebugRecordKind::Assign),
            Self::DeclareValue => Some(DebugRecordKind::DeclareValue),
            Self::Addr | Self::Unknown => None,
        }
    }

    /// The releases that have it, as a record or as a call.
    pub fn releases(self) -> Releases {
        match (self.record(), self.intrinsic()) {
            (Some(record), _) => record.row().releases,
            (None, Some(intrinsic)) => intrinsic.releases(),
            (None, None) => Releases::ALL,
        }
    }

    pub fn intrinsic(self) -> Option<Intrinsic> {
        match self {
            Self::Value => Some(Intrinsic::DbgValue),
            Self::Declare => Some(Intrinsic::DbgDeclare),
            Self::Label => Some(Intrinsic::DbgLabel),
            Self::Assign => Some(Intrinsic::DbgAssign),
            Self::Addr => Some(Intrinsic::DbgAddr),
            Self::DeclareValue | Self::Unknown => None,
        }
    }
}

impl Pools {
    /// What a reader puts in place of a debug node that is not wanted. Only `strip-debug` may meet it, and removes it.
    pub fn unread_node(&mut self) -> Value {
        let kind = Some(NodeKind::Unknown(self.str("unread")));
        self.constant(Constant::Node {
            kind,
            fields: List::EMPTY,
        })
    }
}

impl Module {
    /// What a debug record or a call of a debug intrinsic says.
    pub fn debug_kind(&self, function: &Function, inst: &Inst) -> Option<DebugKind> {
        let mut kinds = DebugKind::KNOWN.into_iter();
        let known = if inst.opcode == Opcode::DebugRecord {
            kinds.find(|kind| kind.record().map(Detail::DebugRecord) == Some(inst.detail))
        } else {
            let callee = function.call(inst)?.callee;
            if self.callee_namespace(callee) != Some(Namespace::Debug) {
                return None;
            }
            self.callee_intrinsic(callee)
                .and_then(|own| kinds.find(|kind| kind.intrinsic() == Some(own)))
        };
        Some(known.unwrap_or(DebugKind::Unknown))
    }

    /// Whether it is an instruction that does something when the program runs.
    pub fn is_code(&self, function: &Function, inst: &Inst) -> bool {
        inst.opcode.is_instruction() && self.debug_kind(function, inst).is_none()
    }

    /// What debug info says in place of a value that is gone.
    pub fn lost_value(&self) -> Value {
        // Releases that have records all have `poison`; older ones may not.
        let has_records = self.dialect.debug_style == Some(DebugStyle::Records);
        Value::Keyword(if has_records { Keyword::Poison } else { Keyword::Undef })
    }
}
