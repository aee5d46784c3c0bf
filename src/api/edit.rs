//! Edits of symbols. They refuse what would break the module, but do not check attributes and types against each other.

use petgraph::Direction;

use super::holders::Holders;
use super::{Module, SymbolId};
use crate::analysis::UseGraph;
use crate::ir::{self, Attr, Copier, IdSet, SymbolKind, VisitMut};
use crate::{Error, ErrorKind, Linkage, gpu, transform};

pub(super) fn refusal(message: String) -> Error {
    Error::new(ErrorKind::Argument, message)
}

/// Edits. Each either succeeds or, with an error, leaves the module as it was. The first that must know a symbol's users
/// takes a pass over the module. Each later one costs what it touches, except for [`Module::remove`].
///
/// ```
/// let mut module = llpost::Module::parse("define void @f() { ret void }")?;
/// let f = module.symbol("f").unwrap().id();
/// module.rename(f, "g")?;
/// module.set_linkage(f, llpost::Linkage::Internal)?;
/// module.add_attribute(f, "noinline")?;
/// assert!(module.to_bytes().starts_with(b"define internal void @g() noinline {"));
/// # Ok::<(), llpost::Error>(())
/// ```
impl Module {
    /// Gives a symbol another name.
    ///
    /// # Errors
    /// If the name is empty, holds a zero byte or is taken; if either name belongs to LLVM; or if assembly names the symbol.
    pub fn rename(&mut self, symbol: SymbolId, name: impl AsRef<[u8]>) -> Result<(), Error> {
        let (id, name) = (self.own(symbol)?, name.as_ref());
        self.refuse_if(
            id,
            "be renamed",
            match self.0.find_symbol(name) {
                Some(other) if other == id => return Ok(()),
                Some(_) => Some("the new name is taken"),
                None if name.is_empty() || name.contains(&0) => Some("the new name is empty or holds a zero byte"),
                None if gpu::roots::is_reserved(name) || gpu::roots::is_reserved(self.0.name_of(id)) => {
                    Some("`llvm.` names belong to LLVM")
                }
                None => self.is_named_in_asm(id).then_some("assembly names it"),
            },
        )?;
        let name = self.0.pools.str(name);
        self.edited().rename_symbol(id, name);
        Ok(())
    }

    /// Sets a symbol's linkage. A symbol that becomes local loses its visibility.
    ///
    /// # Errors
    /// If LLVM does not allow the linkage on that symbol.
    pub fn set_linkage(&mut self, symbol: SymbolId, linkage: Linkage) -> Result<(), Error> {
        let id = self.own(symbol)?;
        let (module, symbol) = (&self.0, &self.0.symbols[id]);
        let is_aliased = || self.aliases_of(id).next().is_some();
        let is_object = matches!(symbol.kind, SymbolKind::Function(_) | SymbolKind::Variable(_));
        let is_in_comdat = symbol.comdat(&module.pools).is_some();
        let is_zero = |value: ir::Value| module.pools.is_zero(value);
        let is_allowed = match linkage {
            _ if linkage == symbol.linkage => true,
            _ if gpu::roots::is_reserved(module.name_of(id)) => false,
            _ if symbol.is_definition() && symbol.modifiers.dll_storage == Some(ir::DllStorage::Import) => {
                linkage.is_local()
            }
            Linkage::External => true,
            _ if !symbol.is_definition() => linkage == Linkage::ExternWeak,
            Linkage::ExternWeak | Linkage::Appending => false,
            Linkage::Common => {
                !is_in_comdat
                    && symbol
                        .variable()
                        .is_some_and(|variable| !variable.constant && variable.initializer.is_some_and(is_zero))
            }
            Linkage::AvailableExternally => is_object && !is_in_comdat && !is_aliased(),
            Linkage::Weak | Linkage::Linkonce => is_object || !is_aliased(),
            _ => true,
        };
        self.refuse_if(
            id,
            &format!("become {}", linkage.word()),
            (!is_allowed).then_some("LLVM does not allow that"),
        )?;
        let module = self.edited();
        module.symbols[id].set_linkage(linkage);
        Ok(())
    }

    /// Gives a function or a variable an attribute, in place of any with the same key. It is written as in IR:
    /// `noinline`, `memory(none)`, `"key"="value"`. As everywhere, a word that llpost does not know passes through.
    ///
    /// # Errors
    /// If the text is not one attribute, or the symbol is an alias. Whether LLVM allows the attribute there, or beside
    /// the others, is not checked.
    pub fn add_attribute(&mut self, symbol: SymbolId, attribute: &str) -> Result<(), Error> {
        let id = self.own(symbol)?;
        let is_alias = matches!(self.0.symbols[id].kind, SymbolKind::Alias(_) | SymbolKind::Ifunc(_));
        self.refuse_if(id, "have attributes", is_alias.then_some("it is an alias"))?;
        let not_one = || refusal(format!("`{attribute}` is not one attribute"));
        let carrier = Self::parse(format!("declare void @f() {attribute}")).map_err(|_| not_one())?;
        let is_alone = carrier.to_bytes().trim_ascii_end().iter().all(|&byte| byte != b'\n');
        let carrier = carrier.0;
        let [(_, function)] = carrier.symbols.iter().collect::<Vec<_>>()[..] else {
            return Err(not_one());
        };
        let Some([mut attr]) = <[Attr; 1]>::try_from(&carrier.pools[function.properties])
            .ok()
            .filter(|[attr]| is_alone && attr.is_function_attribute())
        else {
            return Err(not_one());
        };
        let key = carrier.pools.attr_key(attr).ok_or_else(not_one)?;
        self.remove_attribute(symbol, key)?;
        let module = self.edited();
        Copier::between(&carrier.pools, &mut module.pools, |entity| entity).attr_parts(&mut attr);
        module.add_attr(id, attr);
        Ok(())
    }

    /// Takes from a symbol the attribute with this word or string key, and returns whether it had one.
    ///
    /// # Errors
    /// If the symbol is not in the module.
    pub fn remove_attribute(&mut self, symbol: SymbolId, key: impl AsRef<[u8]>) -> Result<bool, Error> {
        let id = self.own(symbol)?;
        let has_key =
            |pools: &ir::Pools, attr: Attr| attr.is_function_attribute() && pools.attr_key(attr) == Some(key.as_ref());
        let has_it = self
            .0
            .expanded(self.0.symbols[id].attrs())
            .any(|attr| has_key(&self.0.pools, attr));
        if has_it {
            self.edited().remove_attrs(&[id], has_key);
        }
        Ok(has_it)
    }

    /// Makes everything that mentions `old`, metadata too, mention `new` instead, through a cast if the types differ.
    /// A call keeps its own signature and calling convention.
    ///
    /// # Errors
    /// If assembly or a block address names `old`; if an intrinsic would be cast or have its address taken; if just one
    /// of the two is thread-local; or if an alias, an ifunc or `llvm.used` would be left with what it cannot hold.
    pub fn replace_uses(&mut self, old: SymbolId, new: SymbolId) -> Result<(), Error> {
        let (old, new) = (self.own(old)?, self.own(new)?);
        if old == new {
            return Ok(());
        }
        self.refuse_if(old, "be replaced", self.obstacle_to_replacing(old, new))?;
        let module = self.edited();
        let ty = module.address_type(old);
        let address = module.address_as(new, ty);
        if let Some(holders) = self.1.holders.get_mut() {
            holders.replace(&mut self.0, old, new, address);
        }
        Ok(())
    }

    /// Removes symbols, which may use one another. Metadata is repaired, and what nothing needs any more of it, of
    /// the types and of the attribute groups goes too. This takes a pass over the module, so remove many at once.
    ///
    /// # Errors
    /// If anything that stays uses one of them.
    pub fn remove(&mut self, symbols: &[SymbolId]) -> Result<(), Error> {
        let doomed: IdSet<ir::SymbolId> = symbols
            .iter()
            .map(|&symbol| self.own(symbol))
            .collect::<Result<_, _>>()?;
        let (module, uses) = (&self.0, UseGraph::new(&self.0));
        let kept: IdSet<ir::SymbolId> = module
            .symbols
            .iter()
            .map(|(id, _)| id)
            .filter(|&id| !doomed.contains(id))
            .collect();
        for user in kept.iter() {
            let used = uses
                .neighbours(user, Direction::Outgoing)
                .into_iter()
                .map(|(used, _)| used)
                .chain(UseGraph::list_members(module, user));
            if let Some(id) = { used }.find(|&used| doomed.contains(used)) {
                self.refuse_if(
                    id,
                    "be removed",
                    Some(&format!("`{}` uses it", module.display_symbol(user))),
                )?;
            }
        }
        gpu::asm::in_module(module)
            .into_iter()
            .filter(|&id| doomed.contains(id))
            .try_for_each(|id| self.refuse_if(id, "be removed", Some("assembly names it")))?;
        self.edited();
        transform::sweep(self.rewritten(), &kept, 1);
        Ok(())
    }

    fn obstacle_to_replacing(&self, old: ir::SymbolId, new: ir::SymbolId) -> Option<&'static str> {
        let module = &self.0;
        let (replaced, replacement) = (&module.symbols[old], &module.symbols[new]);
        let has_blocks_taken = self.holders().has_block_address(old);
        let can_be_aliased = replacement.is_definition()
            && replacement.linkage != Linkage::AvailableExternally
            && !matches!(replacement.kind, SymbolKind::Alias(_));
        let can_be_listed = !module.name_of(new).is_empty() && !matches!(replacement.kind, SymbolKind::Ifunc(_));
        let is_same_function = replacement.function().is_some() && replaced.ty == replacement.ty;
        let mut aliases = self.aliases_of(old);
        let is_reserved = |id| gpu::roots::is_reserved(module.name_of(id));
        let is_listed = || {
            self.holders()
                .symbols_holding(old)
                .any(|list| gpu::roots::root_list(module, list).is_some())
        };

        if has_blocks_taken || self.is_named_in_asm(old) {
            Some("assembly or a block address names it")
        } else if (is_reserved(old) || is_reserved(new)) && !is_same_function {
            Some("an intrinsic cannot be cast")
        } else if is_reserved(new) && !self.holders().is_only_called(module, old) {
            Some("an intrinsic has no address")
        } else if Self::is_thread_local(module, old) != Self::is_thread_local(module, new) {
            Some("just one of the two is thread-local")
        } else if !can_be_listed && is_listed() {
            Some("a list that holds it needs a function, a variable or an alias with a name")
        } else {
            aliases.find_map(|alias| match alias.kind {
                _ if !can_be_aliased => Some("an alias of it needs a definition to point at"),
                SymbolKind::Ifunc(_) if !is_same_function => Some("an ifunc needs a resolver of its type"),
                _ => None,
            })
        }
    }

    fn is_thread_local(module: &ir::Module, id: ir::SymbolId) -> bool {
        module.symbols[id].modifiers.thread_local.is_some()
    }

    pub(super) fn own(&self, symbol: SymbolId) -> Result<ir::SymbolId, Error> {
        self.get(symbol)
            .map(|found| found.id)
            .ok_or_else(|| refusal("the symbol is not in this module".to_owned()))
    }

    pub(super) fn refuse_if(&self, id: ir::SymbolId, verb: &str, reason: Option<&str>) -> Result<(), Error> {
        reason.map_or(Ok(()), |reason| {
            Err(refusal(format!(
                "`{}` cannot {verb}: {reason}",
                self.0.display_symbol(id)
            )))
        })
    }

    pub(super) fn holders(&self) -> &Holders {
        self.1.holders.get_or_init(|| Box::new(Holders::new(&self.0)))
    }

    /// The aliases and ifuncs that point at `id`.
    fn aliases_of(&self, id: ir::SymbolId) -> impl Iterator<Item = &ir::Symbol> {
        let users = self.holders().symbols_holding(id).map(|user| &self.0.symbols[user]);
        users.filter(|user| matches!(user.kind, SymbolKind::Alias(_) | SymbolKind::Ifunc(_)))
    }

    fn is_named_in_asm(&self, id: ir::SymbolId) -> bool {
        self.holders().is_in_asm(self.0.name_of(id))
    }
}
