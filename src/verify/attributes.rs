//! Attributes that suit only some types.

use super::{Checked, Problem, Verifier, require};
use crate::ir::{Attr, Attrs, Type, TypeId};

const FOR_INTEGERS: [&str; 3] = ["zeroext", "signext", "allocalign"];
/// These name what the pointer points at.
const WITH_POINTEE: [&str; 6] = ["byval", "sret", "byref", "inalloca", "preallocated", "elementtype"];
const FOR_POINTERS: [&str; 11] = [
    "noalias",
    "nocapture",
    "captures",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
    "readnone",
    "readonly",
    "writable",
    "initializes",
    "dead_on_unwind",
];

impl Verifier<'_> {
    /// Checks the attributes of a parameter, an argument or a result. The list may hold other words too.
    #[inline]
    pub(super) fn attributes(&mut self, attrs: Attrs, ty: TypeId) -> Checked {
        if attrs.is_empty() || self.good_attrs.contains(&(attrs, ty)) {
            return Ok(());
        }
        self.alignment(attrs)?;
        for &attr in &self.module.pools[attrs] {
            if !self.suits(attr, ty) {
                let (attr, ty) = (crate::text::spell_attr(self.module, attr), self.spell_type(ty));
                return Err(Problem::new(format!("the attribute `{attr}` does not suit the type `{ty}`")));
            }
        }
        self.good_attrs.insert((attrs, ty));
        Ok(())
    }

    fn suits(&self, attr: Attr, ty: TypeId) -> bool {
        let pools = &self.module.pools;
        let is = |words: &[&str]| pools.attr_is(attr, words);
        let stated_type = pools.type_in(attr);
        if is(&FOR_INTEGERS) {
            matches!(pools[ty], Type::Int(_) | Type::Byte(_))
        } else if is(&WITH_POINTEE) {
            matches!(pools[ty], Type::Pointer { pointee, .. } if pointee.is_none() || stated_type.is_none() || pointee == stated_type)
        } else if is(&FOR_POINTERS) {
            pools.pointer_space(ty).is_some()
        } else if is(&["range"]) {
            stated_type == Some(pools.scalar_of(ty))
        } else if is(&["nofpclass"]) {
            self.holds_floats(ty)
        } else {
            ty != TypeId::VOID || !is(&["noundef"])
        }
    }

    pub(super) fn alignment(&self, attrs: Attrs) -> Checked {
        const LARGEST: u64 = 1 << 32;
        let Some(bytes) = self.module.pools.alignment(attrs) else { return Ok(()) };
        require(bytes.is_power_of_two() && bytes <= LARGEST, "an alignment must be a power of two, up to 2^32")
    }
}
