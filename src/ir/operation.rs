//! The named parts of every instruction, for the crate and for its users alike.

use super::{AddrSpace, Opcode, Predicate};

/// The named parts of an instruction or a constant expression. Use it by its name [`View`](crate::code::View).
///
/// llpost's own passes match on this enum too. They hold values (`V`), types (`T`), lists (`L`), lists of pairs (`P`) and
/// calls (`C`) in forms that only the crate can check.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Operation<V, T, L, P, C> {
    /// `ret`
    Return {
        /// `None` in a function that returns `void`.
        value: Option<V>,
    },
    /// `br` without a condition
    Jump {
        /// A block.
        target: V,
    },
    /// `br` with a condition
    Branch {
        /// An `i1`.
        condition: V,
        /// The block for `true`.
        then: V,
        /// The block for `false`.
        otherwise: V,
    },
    /// `switch`
    Switch {
        /// The integer that decides.
        value: V,
        /// The block for any other number.
        default: V,
        /// Each is a constant and a block.
        cases: P,
    },
    /// `fneg` or `freeze`
    Unary {
        /// Which of the two.
        opcode: Opcode,
        /// The operand.
        value: V,
    },
    /// `add`, `fmul`, `xor` and their like
    Binary {
        /// Which operation.
        opcode: Opcode,
        /// The first operand.
        left: V,
        /// The second, of the same type.
        right: V,
    },
    /// `icmp` or `fcmp`
    Compare {
        /// What must hold.
        predicate: Predicate,
        /// The first operand.
        left: V,
        /// The second, of the same type.
        right: V,
    },
    /// `zext`, `bitcast` and their like
    Cast {
        /// Which cast.
        opcode: Opcode,
        /// What is cast.
        value: V,
        /// The type of the result.
        to: T,
    },
    /// `select`
    Select {
        /// An `i1`, or a vector of them.
        condition: V,
        /// The result for `true`.
        then: V,
        /// The result for `false`.
        otherwise: V,
    },
    /// `phi`
    Phi {
        /// The type of the result.
        ty: T,
        /// Each is a value and the block that it comes from.
        incoming: P,
    },
    /// `alloca`
    Alloca {
        /// What the stack slot holds.
        ty: T,
        /// How many of that, if it says.
        count: Option<V>,
        /// The address space of the result.
        space: AddrSpace,
    },
    /// `load`
    Load {
        /// The type of the result.
        ty: T,
        /// Where it reads.
        pointer: V,
    },
    /// `store`
    Store {
        /// What it writes.
        value: V,
        /// Where it writes.
        pointer: V,
    },
    /// `cmpxchg`
    CmpXchg {
        /// Where it reads and may write.
        pointer: V,
        /// What must be there.
        expected: V,
        /// What it then writes.
        new: V,
    },
    /// `atomicrmw`, whose operation is among the instruction's qualifiers
    AtomicRmw {
        /// Where it reads and writes.
        pointer: V,
        /// The second operand of the operation.
        value: V,
    },
    /// `getelementptr`
    GetElementPtr {
        /// The type that the indices lead into.
        source: T,
        /// Where it starts.
        pointer: V,
        /// The first steps over whole objects.
        indices: L,
    },
    /// `extractelement`
    ExtractElement {
        /// Where the lane comes from.
        vector: V,
        /// Which lane.
        index: V,
    },
    /// `insertelement`
    InsertElement {
        /// Where the other lanes come from.
        vector: V,
        /// The new lane.
        element: V,
        /// Which lane.
        index: V,
    },
    /// `shufflevector`
    ShuffleVector {
        /// The first lanes to choose from.
        left: V,
        /// The lanes that follow those.
        right: V,
        /// A constant vector that chooses each lane of the result.
        mask: V,
    },
    /// `extractvalue`
    ExtractValue {
        /// A struct or an array.
        aggregate: V,
        /// The integer constants that lead to a member.
        indices: L,
    },
    /// `insertvalue`
    InsertValue {
        /// A struct or an array.
        aggregate: V,
        /// The new member.
        element: V,
        /// The integer constants that lead to it.
        indices: L,
    },
    /// `call`, `invoke` or `callbr`
    Call(C),
    /// What has no variant of its own: `unreachable`, `fence`, `va_arg`, `indirectbr`, exceptions and debug records.
    Other {
        /// What it is.
        opcode: Opcode,
        /// The type that `va_arg` and `landingpad` give.
        ty: Option<T>,
        /// In the order in which they are written.
        operands: L,
    },
}
