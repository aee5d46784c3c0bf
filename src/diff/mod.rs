//! What differs between two modules, whatever their numbering.
//!
//! Items are paired by name, and their lines by their text without locals, nodes, and unnamed symbols and types. Those are then
//! paired by where they stand on paired lines.

mod lines;

use std::collections::VecDeque;
use std::hash::Hash;

use crate::collections::{HashMap, HashSet};
use crate::ir::{Module, NamedTypeId, SymbolId, Value, string};
use crate::text::{Line, Listing};

/// Something that only one of two modules has, or that they have in different forms.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// `@symbol`, `%type`, `$comdat`, `!list`, or `header` for the target and the module's assembly.
    pub subject: String,
    /// Whether the old module has it.
    pub is_in_old: bool,
    /// Whether the new module has it.
    pub is_in_new: bool,
    /// Its lines as in a unified diff, for a person to read, and then those of the metadata that differs and that no
    /// earlier subject leads to. `...` stands for lines that are left out.
    pub lines: Vec<String>,
}

pub fn differences(old: &Module, new: &Module) -> Vec<Difference> {
    let (old, new) = (Listing::new(old), Listing::new(new));
    let (old_items, new_items) = (old.named_items(), new.named_items());
    let mut comparison = Comparison::new(&old, &new);
    for (name, &item) in &old_items {
        let counterpart = new_items.get(name).map(|&other| new.item(other));
        comparison.item(string::lossy(name), Some(old.item(item)), counterpart);
    }
    for (name, &item) in new_items.iter().filter(|(name, _)| !old_items.contains_key(*name)) {
        comparison.item(string::lossy(name), None, Some(new.item(item)));
    }
    comparison.unnamed_symbols();
    comparison.unnamed_types();
    comparison.found
}

/// Things that have an identity, each with its one counterpart.
struct Partners<T> {
    of_old: HashMap<T, T>,
    of_new: HashMap<T, T>,
}

impl<T> Default for Partners<T> {
    fn default() -> Self {
        Self {
            of_old: HashMap::default(),
            of_new: HashMap::default(),
        }
    }
}

impl<T: Copy + Eq + Hash> Partners<T> {
    /// Pairs two values unless either has a partner, and returns whether they are partners.
    fn pair(&mut self, old: T, new: T) -> bool {
        if !self.of_old.contains_key(&old) && !self.of_new.contains_key(&new) {
            self.of_old.insert(old, new);
            self.of_new.insert(new, old);
        }
        self.of_old.get(&old) == Some(&new)
    }
}

struct Comparison<'a> {
    old: &'a Listing<'a>,
    new: &'a Listing<'a>,
    /// The unnamed symbols and the distinct nodes.
    partners: Partners<Value>,
    types: Partners<NamedTypeId>,
    seen: HashSet<(Value, Value)>,
    /// The old nodes that have been shown to differ.
    shown: HashSet<Value>,
    nodes_to_compare: Vec<(Value, Value)>,
    symbols_to_compare: VecDeque<(SymbolId, SymbolId)>,
    types_to_compare: VecDeque<(NamedTypeId, NamedTypeId)>,
    found: Vec<Difference>,
}

impl<'a> Comparison<'a> {
    fn new(old: &'a Listing, new: &'a Listing) -> Self {
        let (partners, seen, shown, nodes_to_compare, symbols_to_compare, found) = Default::default();
        let (types, types_to_compare) = Default::default();
        Self {
            old,
            new,
            partners,
            types,
            seen,
            shown,
            nodes_to_compare,
            symbols_to_compare,
            types_to_compare,
            found,
        }
    }

    fn item(&mut self, subject: String, old: Option<Vec<Line>>, new: Option<Vec<Line>>) {
        let mut lines = match (&old, &new) {
            (Some(old), Some(new)) => lines::compare(old, new, self),
            (Some(only), None) => lines::all_of('-', only),
            (None, only) => lines::all_of('+', only.as_deref().unwrap_or_default()),
        };
        while let Some((old, new)) = self.nodes_to_compare.pop() {
            lines.extend(self.nodes(old, new));
        }
        if !lines.is_empty() {
            self.found.push(Difference {
                subject,
                is_in_old: old.is_some(),
                is_in_new: new.is_some(),
                lines,
            });
        }
    }

    /// Whether two nodes, or two unnamed symbols, may stand for each other. Their contents are compared later.
    fn pair(&mut self, old: Value, new: Value) -> bool {
        let has_identity = |module: &Module, value: Value| match value {
            Value::Node(id) => module.nodes[id].has_identity(id),
            _ => value.as_symbol().is_some(),
        };
        if has_identity(self.old.module, old) && has_identity(self.new.module, new) && !self.partners.pair(old, new) {
            return false;
        }
        if self.seen.insert((old, new)) {
            match old.as_symbol().zip(new.as_symbol()) {
                Some(symbols) => self.symbols_to_compare.push_back(symbols),
                None => self.nodes_to_compare.push((old, new)),
            }
        }
        true
    }

    /// Whether the unnamed types of two lines may stand for each other. Their bodies are compared later.
    fn pair_types(&mut self, old: &Line, new: &Line) -> bool {
        old.types
            .iter()
            .zip(&new.types)
            .all(|(&old, &new)| self.pair_type(old, new))
    }

    fn pair_type(&mut self, old: NamedTypeId, new: NamedTypeId) -> bool {
        let is_first = !self.types.of_old.contains_key(&old);
        let are_partners = self.types.pair(old, new);
        if is_first && are_partners {
            self.types_to_compare.push_back((old, new));
        }
        are_partners
    }

    /// The lines to show for two nodes; none if they agree, but for what the nodes in them hold.
    fn nodes(&mut self, old: Value, new: Value) -> Vec<String> {
        let (old_line, new_line) = (self.old.node(old), self.new.node(new));
        let mut inner = old_line.references.iter().zip(&new_line.references);
        let agree = old_line.key == new_line.key
            && inner.all(|(&old, &new)| self.pair(old, new))
            && self.pair_types(&old_line, &new_line);
        if agree || !self.shown.insert(old) {
            return Vec::new();
        }
        // A subprogram that has only moved may hide a change of its type.
        let (old_module, new_module) = (self.old.module, self.new.module);
        let is_node = |module: &Module, value: Value| value.as_node().is_some() || module.node_kind(value).is_some();
        for field in old_module
            .fields(old)
            .iter()
            .filter(|field| is_node(old_module, field.value))
        {
            let other = field
                .name
                .and_then(|name| new_module.field(new, &string::lossy(&old_module.pools[name])));
            if let Some(other) = other.filter(|&other| is_node(new_module, other)) {
                self.pair(field.value, other);
            }
        }
        vec![format!("-{}", old_line.text), format!("+{}", new_line.text)]
    }

    /// Compares those that uses have paired. The others are paired in their order.
    fn unnamed_symbols(&mut self) {
        let unnamed = |module: &'a Module| {
            module
                .symbols
                .iter()
                .map(|(id, _)| id)
                .filter(|&id| module.name_of(id).is_empty())
        };
        let (mut old_left, mut new_left) = (unnamed(self.old.module), unnamed(self.new.module));
        loop {
            let (old, new) = match self.symbols_to_compare.pop_front() {
                Some((old, new)) => (Some(old), Some(new)),
                None => {
                    let old = old_left.find(|&id| !self.partners.of_old.contains_key(&Value::Symbol(id)));
                    let new = new_left.find(|&id| !self.partners.of_new.contains_key(&Value::Symbol(id)));
                    if let Some((old, new)) = old.zip(new) {
                        self.pair(Value::Symbol(old), Value::Symbol(new));
                        continue;
                    }
                    (old, new)
                }
            };
            let number = match (old, new) {
                (Some(id), _) => self.old.module.display_symbol(id),
                (None, Some(id)) => self.new.module.display_symbol(id),
                (None, None) => return,
            };
            self.item(
                format!("@{number}"),
                old.map(|id| self.old.symbol(id)),
                new.map(|id| self.new.symbol(id)),
            );
        }
    }

    /// Like [`Self::unnamed_symbols`].
    fn unnamed_types(&mut self) {
        let unnamed = |module: &'a Module| module.types.iter().filter(|(_, ty)| ty.name.as_str().is_none());
        let (mut old_left, mut new_left) = (unnamed(self.old.module), unnamed(self.new.module));
        loop {
            let (old, new) = match self.types_to_compare.pop_front() {
                Some((old, new)) => (Some(old), Some(new)),
                None => {
                    let old = old_left
                        .find(|(id, _)| !self.types.of_old.contains_key(id))
                        .map(|(id, _)| id);
                    let new = new_left
                        .find(|(id, _)| !self.types.of_new.contains_key(id))
                        .map(|(id, _)| id);
                    if let Some((old, new)) = old.zip(new) {
                        self.pair_type(old, new);
                        continue;
                    }
                    (old, new)
                }
            };
            let (module, id) = match (old, new) {
                (Some(id), _) => (self.old.module, id),
                (None, Some(id)) => (self.new.module, id),
                (None, None) => return,
            };
            let subject = format!("%{}", module.display(module.types[id].name));
            self.item(
                subject,
                old.map(|id| self.old.unnamed_type(id)),
                new.map(|id| self.new.unnamed_type(id)),
            );
        }
    }
}
