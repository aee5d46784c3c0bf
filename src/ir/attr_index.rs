//! The attributes of a function or a call, by what they describe: itself, its result, or one parameter.

use super::{Attr, AttrKind, Attrs, Call, Inst, Module, Symbol};

/// What an attribute of a function or of a call is about. LLVM calls this its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttrIndex {
    /// The function, or the call as a whole.
    Function,
    /// What it returns.
    Result,
    /// The parameter or the argument at this position, counted from zero.
    Param(usize),
}

impl Module {
    /// The attributes of a function at one index, with groups spelled out.
    pub fn attrs_at(&self, function: &Symbol, index: AttrIndex) -> impl Iterator<Item = Attr> + use<'_> {
        let param = |position: usize| Some(function.function()?.params.get(position)?.attrs);
        self.attrs_in_list(
            index,
            match index {
                AttrIndex::Function => function.attrs(),
                AttrIndex::Result => function.result_attrs,
                AttrIndex::Param(position) => param(position).unwrap_or_default(),
            },
        )
    }

    /// The attributes that a call itself states for one index.
    pub fn call_attrs_at(&self, inst: &Inst, call: Call, index: AttrIndex) -> impl Iterator<Item = Attr> + use<'_> {
        self.attrs_in_list(
            index,
            match index {
                AttrIndex::Function => inst.attrs,
                AttrIndex::Result => inst.result_attrs(),
                AttrIndex::Param(position) => call.args.get(position).map_or(Attrs::EMPTY, |arg| arg.attrs),
            },
        )
    }

    /// The attributes in a list, without the properties and conventions that text writes among them.
    pub fn attrs_in_list(&self, index: AttrIndex, list: Attrs) -> impl Iterator<Item = Attr> + use<'_> {
        let pools = &self.pools;
        self.expanded(list).filter(move |&attr| match index {
            AttrIndex::Function => attr.is_function_attribute(),
            AttrIndex::Result => !matches!(attr, Attr::AddrSpace(_)) && !pools.is_unknown_convention(attr),
            AttrIndex::Param(_) => true,
        })
    }

    /// Whether a function has one of these attributes at an index.
    pub fn has_attr_at(&self, function: &Symbol, index: AttrIndex, kinds: &[AttrKind]) -> bool {
        self.attrs_at(function, index).any(|attr| attr.is_any(kinds))
    }
}
