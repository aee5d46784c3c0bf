//! Attributes and flags, by the rows of their tables.

use super::{Checked, Problem, Verifier, require};
use crate::ir::{Attr, AttrKind, Attrs, Flags, Opcode, Type, TypeId};
use crate::llvm::{Argument, LARGEST_ALIGNMENT, Place, Suits};

impl Verifier<'_> {
    /// Checks the attributes of a parameter, an argument or a result.
    #[inline]
    pub(super) fn attributes(&mut self, attrs: Attrs, place: Place, ty: TypeId) -> Checked {
        if attrs.is_empty() || self.good_attrs.contains(&(attrs, place, ty)) {
            return Ok(());
        }
        for &attr in &self.module.pools[attrs] {
            self.attribute(attr, place)?;
            if !self.suits(attr, ty) {
                let (attr, ty) = (crate::text::spell_attr(self.module, attr), self.spell_type(ty));
                return Err(Problem::new(format!(
                    "the attribute `{attr}` does not suit the type `{ty}`"
                )));
            }
        }
        self.good_attrs.insert((attrs, place, ty));
        Ok(())
    }

    /// Checks what follows the parameters of a function or the arguments of a call, or the value of a variable.
    #[inline]
    pub(super) fn own_attributes(&mut self, attrs: Attrs, place: Place) -> Checked {
        if attrs.is_empty() || self.good_attrs.contains(&(attrs, place, TypeId::VOID)) {
            return Ok(());
        }
        self.module
            .expanded(attrs)
            .try_for_each(|attr| self.attribute(attr, place))?;
        self.good_attrs.insert((attrs, place, TypeId::VOID));
        Ok(())
    }

    /// Checks that an attribute has the argument of its row, and stands in one of the row's places.
    fn attribute(&self, attr: Attr, place: Place) -> Checked {
        let Some(kind) = self.module.pools.named_kind(attr) else {
            return Ok(());
        };
        let problem = match (attr, kind.row().argument) {
            (Attr::Int(AttrKind::Alignment, bytes), _) => return check_alignment(bytes),
            (Attr::Enum(_), Argument::None | Argument::Type | Argument::UnwindTable | Argument::OptionalBytes) => None,
            (Attr::Enum(_), _) => Some("needs an argument"),
            // A later release may give any other attribute new arguments.
            (Attr::Unknown(..), Argument::Int | Argument::Type | Argument::Range) => Some("has a malformed argument"),
            _ => None,
        };
        let problem = match place {
            _ if problem.is_some() || kind.row().places.contains(&place) => problem,
            Place::Function => Some("cannot stand on a function or a call"),
            Place::Param => Some("cannot stand on a parameter or an argument"),
            Place::Result => Some("cannot stand on a result"),
            Place::Variable | Place::Operand => Some("cannot stand here"),
        };
        problem.map_or(Ok(()), |problem| {
            Err(Problem::new(format!("the attribute `{}` {problem}", kind.word())))
        })
    }

    fn suits(&self, attr: Attr, ty: TypeId) -> bool {
        let pools = &self.module.pools;
        let Some(kind) = attr.kind() else { return true };
        match kind.row().suits {
            Suits::Any => true,
            Suits::Values => ty != TypeId::VOID,
            Suits::Integers => matches!(pools[ty], Type::Int(_) | Type::Byte(_)),
            Suits::Floats => self.holds_floats(ty),
            Suits::Pointers => pools.pointer_space(ty).is_some(),
            Suits::Pointee => match (pools[ty], attr.ty()) {
                (
                    Type::Pointer {
                        pointee: Some(pointee), ..
                    },
                    Some(stated),
                ) => pointee == stated,
                (pointer, _) => matches!(pointer, Type::Pointer { .. }),
            },
            Suits::RangeType => {
                matches!(attr, Attr::Ranges(_, bounds) if pools[bounds].iter().all(|bound| bound.ty == Some(pools.scalar_of(ty))))
            }
        }
    }

    /// Checks that some release has each flag on this opcode. `unknown` holds the words that are no flags at all.
    #[inline]
    pub(super) fn flags(&self, opcode: Opcode, flags: Flags, unknown: Attrs) -> Checked {
        let (pools, opcode_word) = (&self.module.pools, opcode.word());
        if let Some(flag) = flags.iter().find(|flag| flag.use_on(opcode).is_none()) {
            return Err(Problem::new(format!("`{opcode_word}` has no flag `{}`", flag.word())));
        }
        if let Some(&attr) = pools[unknown].iter().find(|attr| !attr.is(AttrKind::InRange)) {
            let word = pools.attr_name(attr);
            return Err(Problem::new(format!(
                "`{opcode_word}` has no flag `{word}` in any release that llpost knows"
            )));
        }
        Ok(())
    }
}

pub(super) fn check_alignment(bytes: u64) -> Checked {
    require(
        bytes.is_power_of_two() && bytes <= LARGEST_ALIGNMENT,
        "an alignment must be a power of two, up to 2^32",
    )
}
