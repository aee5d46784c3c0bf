//! Lets images be linked again although they repeat symbols.

use crate::analysis::{Aliases, Roots, UseGraph};
use crate::collections::HashMap;
use crate::gpu::families::Family;
use crate::gpu::roots::CONSTRUCTOR_LISTS;
use crate::gpu::storage;
use crate::ir::{
    AddrSpace, Aggregate, Attrs, Id, IdSet, Linkage, Module, Name, Operand, Symbol, SymbolId, SymbolKind, Type, TypeId,
    Value, Variable, Visibility,
};
use crate::transform;

/// What becomes of the definitions that land in several images.
#[derive(Default)]
pub struct Repeats {
    treatments: HashMap<SymbolId, Treatment>,
    /// Tells the split module from others, in names that all its images share and no other module has.
    tag: String,
}

#[derive(Clone, Copy)]
enum Treatment {
    Weak,
    /// Local in every image but the first that has it.
    LocalAfter {
        first_image: usize,
    },
    /// A local variable that constructors work on becomes weak: they run once, so the images must share it again.
    Shared {
        keeps_name: bool,
    },
    /// A list of constructors or destructors.
    Keyed,
}

impl Repeats {
    /// `repeated` has each symbol that is in several images, with the first of them.
    pub fn new(module: &Module, roots: &Roots, uses: &UseGraph, repeated: &HashMap<SymbolId, usize>) -> Self {
        let mut repeats = Self::default();
        let in_aliases = if Family::of(module).has_weak_aliases {
            IdSet::default()
        } else {
            aliases_and_targets(module)
        };
        for (&id, &first_image) in repeated {
            let symbol = &module.symbols[id];
            if symbol.linkage != Linkage::External || !symbol.is_definition() {
                continue;
            }
            // PTX has no weak alias, and no alias of a weak function. A root must stay visible, so it stays strong.
            if !in_aliases.contains(id) {
                repeats.treatments.insert(id, Treatment::Weak);
            } else if !roots.contains(id) {
                repeats.treatments.insert(id, Treatment::LocalAfter { first_image });
            }
        }

        let lists = CONSTRUCTOR_LISTS.iter().filter_map(|list| module.find_symbol(list));
        let lists: Vec<SymbolId> = lists.filter(|list| repeated.contains_key(list)).collect();
        if lists.is_empty() {
            return repeats;
        }
        repeats.tag = super::names::tag_of(module);
        repeats
            .treatments
            .extend(lists.iter().map(|&list| (list, Treatment::Keyed)));
        let hidden_uses = uses.hidden_uses(repeated.keys().copied());
        for id in uses.needed_by(module, lists.into_iter()) {
            let symbol = &module.symbols[id];
            if symbol.linkage.is_local() && storage::is_shared_state(module, symbol) {
                let keeps_name =
                    symbol.name.as_str().is_some() && (roots.contains(id) || hidden_uses.contains_key(&id));
                repeats.treatments.insert(id, Treatment::Shared { keeps_name });
            }
        }
        repeats
    }

    /// Treats the image at `position`, whose symbols are copies of `originals`.
    pub fn apply(&self, image: &mut Module, position: usize, originals: &[SymbolId]) {
        let mut key = None;
        for id in image.symbols.ids() {
            let original = originals[id.index()];
            match self.treatments.get(&original) {
                Some(Treatment::Weak) => image.symbols[id].linkage = Linkage::WeakOdr,
                Some(&Treatment::LocalAfter { first_image }) if position != first_image => {
                    image.symbols[id].set_linkage(Linkage::Internal);
                    image.symbols[id].leave_comdat(&mut image.pools);
                }
                Some(&Treatment::Shared { keeps_name }) => {
                    image.symbols[id].linkage = Linkage::WeakOdr;
                    if !keeps_name {
                        let name = self.shared_name(image, image.name_of(id), original.index());
                        let name = image.pools.str(name);
                        image.rename_symbol(id, name);
                    }
                }
                Some(Treatment::Keyed) => self.give_keys(image, id, &mut key),
                Some(Treatment::LocalAfter { .. }) | None => {}
            }
        }
    }

    /// A free name that every back end takes for a visible symbol.
    fn shared_name(&self, image: &Module, base: &[u8], number: usize) -> String {
        let safe = |&byte: &u8| {
            if byte.is_ascii_alphanumeric() {
                char::from(byte)
            } else {
                '_'
            }
        };
        let mut name = format!("_{}_{number}_{}", base.iter().map(safe).collect::<String>(), self.tag);
        while image.find_symbol(&name).is_some() {
            name.push('_');
        }
        name
    }

    /// A link keeps a constructor's row only from the module whose definition of the row's third field wins. Each row
    /// that has no such field gets one variable that all the images define.
    fn give_keys(&self, image: &mut Module, list: SymbolId, key: &mut Option<SymbolId>) {
        add_key_field(image, list);
        let Some(initializer) = image.symbols[list].initializer() else {
            return;
        };
        let mut rows = image.pools.elements(initializer).to_vec();
        for row in &mut rows {
            let mut fields = image.pools.elements(row.value).to_vec();
            let [
                _,
                _,
                Operand {
                    ty: Some(ty), value, ..
                },
            ] = &mut fields[..]
            else {
                continue;
            };
            if image
                .pools
                .first_symbol(*value)
                .is_some_and(|own| !image.symbols[own].linkage.is_local())
            {
                continue;
            }
            let key = *key.get_or_insert_with(|| self.add_key(image));
            *value = image.address_as(key, *ty);
            row.value = image.pools.aggregate(Aggregate::Struct, &fields);
        }
        if key.is_some() {
            transform::set_rows(image, list, &rows);
        }
    }

    fn add_key(&self, image: &mut Module) -> SymbolId {
        let name = self.shared_name(image, b"constructors", 0);
        let space = Family::of(image).global_space;
        let variable = Variable {
            constant: true,
            initializer: Some(image.pools.int(0)),
            attrs: Attrs::EMPTY,
        };
        let name = Name::Named(image.pools.str(name));
        let mut key = Symbol::new(
            name,
            Module::LAST_LINE,
            Linkage::WeakOdr,
            TypeId::I8,
            SymbolKind::Variable(variable),
        );
        key.modifiers.visibility = Visibility::Hidden;
        key.modifiers.space = (space != AddrSpace::DEFAULT).then_some(space);
        image.add_symbol(key)
    }
}

/// Gives the rows of a list their third field, which LLVM before 9 lets them leave out.
fn add_key_field(image: &mut Module, list: SymbolId) {
    let Type::Array { len, element } = image.resolved(image.symbols[list].ty) else {
        return;
    };
    let Type::Struct { fields, .. } = image.resolved(element) else {
        return;
    };
    let (&[priority, function], Some(initializer)) = (&image.pools[fields], image.symbols[list].initializer()) else {
        return;
    };
    let key = Operand::typed(image.pointer_to(TypeId::I8, AddrSpace::DEFAULT), Value::NULL);
    let fields = image.pools.list(&[priority, function, key.value_type()]);
    let element = image.pools.ty(Type::Struct { fields, packed: false });
    let mut rows = Vec::new();
    for row in image.pools.elements(initializer).to_vec() {
        if let &[priority, function] = image.pools.elements(row.value) {
            rows.push(Operand::typed(
                element,
                image.aggregate(element, &[priority, function, key]),
            ));
        }
    }
    image.symbols[list].ty = image.pools.ty(Type::Array { len, element });
    transform::set_rows(image, list, &rows);
}

fn aliases_and_targets(module: &Module) -> IdSet<SymbolId> {
    let aliases = Aliases::new(module);
    let is_alias = |(_, symbol): &(SymbolId, &Symbol)| matches!(symbol.kind, SymbolKind::Alias(_));
    module
        .symbols
        .iter()
        .filter(is_alias)
        .flat_map(|(id, _)| [id, aliases.object(id)])
        .collect()
}
