//! Why symbols stay, and how large they are.

use std::fmt;
use std::sync::OnceLock;

use petgraph::Direction;
use petgraph::visit::EdgeFiltered;

use super::{Module, Symbol};
use crate::analysis::{self, Paths, Roots, SizeTable, UseGraph};
use crate::ir::{self, Id, IdSet};
use crate::{Error, Options, RootReason, Share, Size, UseKind, Warning};

/// A module's roots and its use graph. Its methods take symbols of that module; of any other they know nothing.
///
/// ```
/// let module = llpost::Module::parse("declare void @f()  define spir_kernel void @k() { call void @f()  ret void }")?;
/// let analysis = module.analyze(&llpost::Options::default())?;
/// let path = analysis.why(module.symbol("f").unwrap()).unwrap();
/// assert_eq!((path.root.name(), path.steps[0].kind), ("k".to_owned(), llpost::UseKind::Call));
/// # Ok::<(), llpost::Error>(())
/// ```
pub struct Analysis<'a> {
    module: &'a ir::Module,
    roots: Roots,
    uses: UseGraph,
    live: IdSet<ir::SymbolId>,
    threads: usize,
    from_roots: OnceLock<Paths>,
    sizes: OnceLock<SizeTable>,
    recursive: OnceLock<IdSet<ir::SymbolId>>,
    undefined: OnceLock<IdSet<ir::SymbolId>>,
}

/// One end of a use: the symbol that is used, or the one that uses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Use<'a> {
    /// The symbol at that end.
    pub symbol: Symbol<'a>,
    /// How it is used.
    pub kind: UseKind,
    /// The line of the first such use.
    pub line: u32,
}

/// How a root reaches a symbol.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Path<'a> {
    /// Where it starts.
    pub root: Symbol<'a>,
    /// Why that is a root.
    pub reason: RootReason,
    /// Each symbol after the root, and how the one before it uses it.
    pub steps: Vec<Use<'a>>,
}

impl Module {
    /// Finds the roots, and what they reach.
    ///
    /// # Errors
    /// If `options` do not fit the module.
    pub fn analyze(&self, options: &Options) -> Result<Analysis<'_>, Error> {
        let (mut roots, uses) = (Roots::find(&self.0, options)?, UseGraph::new(&self.0));
        let live = uses.live(&roots);
        if live.iter().any(|id| uses.indirect_callers.contains(id)) {
            roots
                .pointer_targets
                .iter()
                .for_each(|&id| _ = roots.reasons.entry(id).or_insert(RootReason::CalledIndirectly));
        }
        Ok(Analysis {
            module: &self.0,
            roots,
            uses,
            live,
            threads: options.threads,
            from_roots: OnceLock::new(),
            sizes: OnceLock::new(),
            recursive: OnceLock::new(),
            undefined: OnceLock::new(),
        })
    }
}

impl<'a> Analysis<'a> {
    fn view(&self, id: ir::SymbolId) -> Symbol<'a> {
        Symbol {
            module: self.module,
            id,
        }
    }

    fn own(&self, symbol: Symbol) -> Option<ir::SymbolId> {
        std::ptr::eq(symbol.module, self.module).then_some(symbol.id)
    }

    fn end(&self, (id, by): (ir::SymbolId, analysis::Use)) -> Use<'a> {
        Use {
            symbol: self.view(id),
            kind: by.kind,
            line: by.line,
        }
    }

    /// What the user should hear of, such as a `keep` pattern that matches nothing.
    pub fn warnings(&self) -> &[Warning] {
        &self.roots.warnings
    }

    /// The roots, entry points first.
    pub fn roots(&self) -> impl Iterator<Item = (Symbol<'a>, RootReason)> {
        self.roots.reasons.iter().map(|(id, reason)| (self.view(*id), *reason))
    }

    /// Why a symbol is a root, if it is one.
    pub fn root_reason(&self, symbol: Symbol) -> Option<RootReason> {
        self.roots.reasons.get(&self.own(symbol)?).copied()
    }

    /// The mark that makes a symbol a root, such as its section or an attribute, if that says more than the reason.
    /// It is for a person to read.
    pub fn root_mark(&self, symbol: Symbol) -> Option<String> {
        self.roots.describe_mark(self.module, self.own(symbol)?)
    }

    /// Whether `dce` would keep a symbol.
    pub fn is_live(&self, symbol: Symbol) -> bool {
        self.own(symbol).is_some_and(|id| self.live.contains(id))
    }

    /// Whether a function is a kernel or a shader, chosen or not.
    pub fn is_kernel(&self, symbol: Symbol) -> bool {
        self.own(symbol).is_some_and(|id| self.roots.kernels.contains(id))
    }

    /// Whether direct calls can lead from a function back to itself.
    pub fn is_recursive(&self, symbol: Symbol) -> bool {
        let find = || {
            let calls = EdgeFiltered::from_fn(&self.uses.graph, |edge| edge.weight().kind == UseKind::Call);
            let calls_itself = |node| {
                self.uses
                    .graph
                    .edges_connecting(node, node)
                    .any(|edge| edge.weight().kind == UseKind::Call)
            };
            // Unlike Tarjan's, this implementation does not recurse.
            let cycles = petgraph::algo::kosaraju_scc(&calls)
                .into_iter()
                .filter(|members| members.len() > 1 || calls_itself(members[0]));
            cycles.flatten().filter_map(|node| self.uses.symbol(node)).collect()
        };
        self.own(symbol)
            .is_some_and(|id| self.recursive.get_or_init(find).contains(id))
    }

    /// What a symbol uses, once for each kind of use.
    pub fn uses(&self, symbol: Symbol) -> Vec<Use<'a>> {
        self.neighbours(symbol, Direction::Outgoing)
    }

    /// What uses a symbol, live or dead. Being in `llvm.used` or the like is no use, but a [`RootReason`].
    pub fn users(&self, symbol: Symbol) -> Vec<Use<'a>> {
        self.neighbours(symbol, Direction::Incoming)
    }

    fn neighbours(&self, symbol: Symbol, direction: Direction) -> Vec<Use<'a>> {
        let found = self
            .own(symbol)
            .into_iter()
            .flat_map(|id| self.uses.neighbours(id, direction));
        found.map(|found| self.end(found)).collect()
    }

    /// The other members of a symbol's comdat, which live and die with it.
    pub fn comdat_mates(&self, symbol: Symbol) -> Vec<Use<'a>> {
        self.own(symbol)
            .into_iter()
            .flat_map(|id| self.uses.comdat_mates(id))
            .map(|found| self.end(found))
            .collect()
    }

    /// A symbol and everything that it needs, in the module's order.
    pub fn reach(&self, symbol: Symbol) -> Vec<Symbol<'a>> {
        self.uses
            .reach(self.own(symbol))
            .into_iter()
            .map(|id| self.view(id))
            .collect()
    }

    /// A shortest path from a root, unless the symbol is dead.
    pub fn why(&self, symbol: Symbol) -> Option<Path<'a>> {
        let search = || {
            let mut paths = Paths::new(Direction::Outgoing);
            paths.extend(&self.uses, self.roots.reasons.keys().copied());
            paths
        };
        self.path(self.from_roots.get_or_init(search), self.own(symbol)?)
    }

    /// A shortest path from each entry point that reaches the symbol, in the order of [`Analysis::roots`].
    pub fn why_all(&self, symbol: Symbol) -> Vec<Path<'a>> {
        let mut paths = Paths::new(Direction::Incoming);
        paths.extend(&self.uses, self.own(symbol));
        let roots = paths
            .reached(&self.uses)
            .filter_map(|id| self.roots.reasons.get_full(&id));
        let mut entry_points: Vec<_> = roots.filter(|(.., reason)| reason.is_entry_point()).collect();
        entry_points.sort_unstable_by_key(|(position, ..)| *position);
        entry_points
            .into_iter()
            .filter_map(|(_, &root, _)| self.path(&paths, root))
            .collect()
    }

    fn path(&self, paths: &Paths, end: ir::SymbolId) -> Option<Path<'a>> {
        let steps = paths.path(&self.uses, end)?;
        let root = self.view(steps.first()?.0);
        Some(Path {
            root,
            reason: self.root_reason(root)?,
            steps: steps
                .into_iter()
                .filter_map(|(id, by)| Some(self.end((id, by?))))
                .collect(),
        })
    }

    /// What live code needs and nothing defines. Intrinsics, weak references, dynamic shared memory and what the
    /// target's own tools supply need nothing.
    pub fn undefined(&self) -> Vec<Symbol<'a>> {
        analysis::undefined(self.module, &self.live)
            .into_iter()
            .map(|id| self.view(id))
            .collect()
    }

    /// Whether a symbol is one of [`Analysis::undefined`].
    pub fn is_undefined(&self, symbol: Symbol) -> bool {
        let find = || analysis::undefined(self.module, &self.live).into_iter().collect();
        self.own(symbol)
            .is_some_and(|id| self.undefined.get_or_init(find).contains(id))
    }

    fn sizes(&self) -> &SizeTable {
        self.sizes.get_or_init(|| {
            SizeTable::new(
                self.module,
                &self.uses,
                self.roots.reasons.keys().copied(),
                self.threads,
            )
        })
    }

    /// The size of a symbol alone. The first question about sizes measures the whole module.
    pub fn own_size(&self, symbol: Symbol) -> Size {
        self.own(symbol)
            .map_or(Size::default(), |id| self.sizes().own[id.index()])
    }

    /// The size of a live symbol and of all that would die without it.
    pub fn retained_size(&self, symbol: Symbol) -> Size {
        self.own(symbol)
            .map_or(Size::default(), |id| self.sizes().retained[id.index()])
    }

    /// What each of `symbols` reaches, and what all of them do, counting each symbol once.
    pub fn shares(&self, symbols: &[Symbol]) -> (Vec<Share>, Share) {
        let own: Vec<_> = symbols.iter().filter_map(|&symbol| self.own(symbol)).collect();
        let (shares, total) = analysis::shares(&self.uses, &self.sizes().own, &own);
        let mut shares = shares.into_iter();
        (
            symbols
                .iter()
                .map(|&symbol| self.own(symbol).and_then(|_| shares.next()).unwrap_or_default())
                .collect(),
            total,
        )
    }

    /// The bytes of text that belong to no symbol: metadata, types and attribute groups, live or dead.
    pub fn other_bytes(&self) -> u64 {
        self.sizes().other_bytes
    }
}

impl fmt::Debug for Analysis<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Analysis")
            .field("roots", &self.roots.reasons.len())
            .finish_non_exhaustive()
    }
}

/// Whether `name` matches a glob of the kind that [`Options::keep`] takes.
pub fn glob_matches(glob: &str, name: impl AsRef<[u8]>) -> bool {
    crate::glob::matches(glob.as_bytes(), name.as_ref())
}
