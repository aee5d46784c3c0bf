//! What a row of the [table](super::table) can say.

/// How one `__esimd_*` function is lowered.
pub struct Row {
    /// What follows `__esimd_`.
    pub name: &'static str,
    pub lowering: Lowering,
}

#[derive(Clone, Copy)]
pub enum Lowering {
    Call(Intrinsic),
    /// An intrinsic that takes a mask and gives an `i1`, where the function gives a number.
    Test(Intrinsic),
    Load(Address, Alignment),
    Store(Address, Alignment),
    /// `llvm.masked.gather`, from addresses in this address space.
    Gather(u32),
    /// `llvm.masked.scatter`, likewise.
    Scatter(u32),
    FusedMultiplyAdd,
    PackMask,
    UnpackMask,
    /// It asks for a share of what a kernel has, so it waits until the kernels are whole.
    Reserve(Reservation),
}

#[derive(Clone, Copy)]
pub enum Address {
    Pointer,
    /// A number of bytes from the start of local memory.
    LocalOffset,
}

#[derive(Clone, Copy)]
pub enum Alignment {
    OfTheVector,
    /// As the third template argument says.
    Stated,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reservation {
    LocalMemory,
    LocalFrame,
    EndOfLocalFrame,
    Barriers,
    MoreBarriers,
}

/// An `llvm.genx.*` function. Its name ends in the type of its result, if that is a vector, and then in the types of
/// the [named](Argument::named) arguments.
#[derive(Clone, Copy)]
pub struct Intrinsic {
    /// What follows `llvm.genx.`.
    pub name: &'static str,
    pub variant: Variant,
    pub effect: Effect,
    /// Arguments that many intrinsics start with.
    pub head: &'static [Argument],
    pub tail: &'static [Argument],
}

/// What picks one of several intrinsics whose names start alike.
#[derive(Clone, Copy)]
pub enum Variant {
    Only,
    /// `f` for floats, and `i` for integers.
    ByElement,
    /// The `atomic_op` that is the first template argument.
    ByAtomicOperation,
}

#[derive(Clone, Copy)]
pub enum Effect {
    Pure,
    Reads,
    Writes,
    /// All threads of a group must reach it together.
    Synchronizes,
    Any,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub source: Source,
    pub naming: Naming,
}

/// Positions count from 0.
#[derive(Clone, Copy)]
pub enum Source {
    /// An argument of the call.
    Passed(usize),
    /// An argument of the call, which must have the type of the result.
    LikeResult(usize),
    /// Whether each element of an argument is not zero.
    Mask(usize),
    Template {
        position: usize,
        width: u32,
    },
    Fixed {
        number: i32,
        width: u32,
    },
    /// `undef` of the result's type: what lanes that are switched off get.
    Undefined,
}

/// Whether an argument's type is part of the intrinsic's name.
#[derive(Clone, Copy)]
pub enum Naming {
    Never,
    Always,
    IfResultIsFloat,
}

impl Argument {
    pub const fn new(source: Source) -> Self {
        Self {
            source,
            naming: Naming::Never,
        }
    }

    pub const fn named(self) -> Self {
        Self {
            naming: Naming::Always,
            ..self
        }
    }

    pub const fn named_if_float(self) -> Self {
        Self {
            naming: Naming::IfResultIsFloat,
            ..self
        }
    }
}
