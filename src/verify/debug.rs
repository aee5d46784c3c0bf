//! Debug info that makes LLVM throw all of it away.

use super::body::Body;
use super::{Checked, Position, Problem, Verifier};
use crate::collections::{HashMap, HashSet};
use crate::ir::{Inst, Module, NodeId, Opcode, Operand, SymbolId, Value, View};
use crate::llvm::intrinsics::Namespace;
use crate::llvm::{DebugNode, MetadataKind};

impl Verifier<'_> {
    pub(super) fn debug_info(&mut self, body: &Body, inst: &Inst, view: View) -> Checked {
        let module = self.module;
        if let View::Other {
            opcode: Opcode::DebugRecord,
            operands: [.., location],
            ..
        } = view
        {
            self.require_location(location.value)?;
        }
        if body.symbol.attachments.is_empty() || !self.shared.with_debug_info {
            return Ok(());
        }
        let Some(own) = module
            .attachment(&body.symbol.attachments, MetadataKind::Dbg)
            .and_then(Value::as_node)
        else {
            return Ok(());
        };
        let mut location = module.attachment(body.function.attachments(inst), MetadataKind::Dbg);
        let described: &[Operand] = match view {
            View::Other {
                opcode: Opcode::DebugRecord,
                operands: [described @ .., last],
                ..
            } => {
                location = Some(last.value);
                described
            }
            View::Call(call) if module.callee_namespace(call.callee) == Some(Namespace::Debug) => call.args,
            View::Call(call) if location.is_none() => return self.call_without_location(call.callee),
            _ => &[],
        };
        let Some(location) = location else { return Ok(()) };
        let outermost = self.outermost_location(location);
        if let Some(found) = self.subprogram_of(outermost)
            && found != own
        {
            let (found_name, own_name) = (self.spell(Value::Node(found)), self.spell(Value::Node(own)));
            let problem = Problem::new(format!(
                "this debug location lies in the subprogram `{found_name}`, but the function's is `{own_name}`"
            ));
            return Err(problem
                .at(location)
                .with("the subprogram is here", self.node_place(found)));
        }
        let variable = described.iter().map(|operand| operand.value).find(|&node| {
            matches!(
                module.debug_node(node),
                Some(DebugNode::LocalVariable | DebugNode::Label)
            )
        });
        if let Some(variable) = variable
            && let (Some(of_variable), Some(of_location)) = (self.subprogram_of(variable), self.subprogram_of(location))
            && of_variable != of_location
        {
            let problem = Problem::new("this variable and its debug location lie in different subprograms");
            return Err(problem
                .at(variable)
                .with("the variable's is here", self.node_place(of_variable)));
        }
        Ok(())
    }

    pub(super) fn require_location(&self, node: Value) -> Checked {
        if self.shared.with_debug_info && self.module.debug_node(node) != Some(DebugNode::Location) {
            return Err(Problem::new("a debug location must be a `DILocation`").at(node));
        }
        Ok(())
    }

    fn call_without_location(&self, callee: Value) -> Checked {
        use crate::ir::Linkage::{Linkonce, Weak};
        let Value::Symbol(id) = callee else { return Ok(()) };
        let symbol = &self.module.symbols[id];
        if symbol.body().is_none()
            || matches!(symbol.linkage, Weak | Linkonce)
            || self.module.attachment(&symbol.attachments, MetadataKind::Dbg).is_none()
        {
            return Ok(());
        }
        Err(Problem::new("a call between two functions that have debug info needs a `!dbg` location").at(callee))
    }

    fn node_place(&self, id: NodeId) -> Position {
        Position {
            line: self.module.nodes[id].line,
            symbol: None,
            near: self.spell(Value::Node(id)),
        }
    }

    /// The place in the function itself that a location was inlined at.
    fn outermost_location(&mut self, mut location: Value) -> Value {
        let mut passed = Vec::new();
        while let Some(outer) = self
            .module
            .field(location, "inlinedAt")
            .filter(|&outer| outer != Value::NULL)
        {
            if let Value::Node(id) = location {
                // An entry that is made on the way also ends a cycle.
                if let Some(&known) = self.outermost_locations.get(&id) {
                    location = known;
                    break;
                }
                self.outermost_locations.insert(id, location);
                passed.push(id);
            }
            location = outer;
        }
        self.outermost_locations
            .extend(passed.into_iter().map(|id| (id, location)));
        location
    }

    /// The subprogram that the scope of a location or a variable leads to.
    fn subprogram_of(&mut self, node: Value) -> Option<NodeId> {
        let (mut scope, mut passed) = (self.module.field(node, "scope").and_then(Value::as_node), Vec::new());
        while let Some(id) = scope {
            if let Some(&known) = self.subprograms.get(&id) {
                scope = known;
                break;
            }
            self.subprograms.insert(id, None);
            passed.push(id);
            if self.module.node_is(id, DebugNode::Subprogram) {
                break;
            }
            scope = self.module.field(Value::Node(id), "scope").and_then(Value::as_node);
        }
        self.subprograms.extend(passed.into_iter().map(|id| (id, scope)));
        scope
    }

    /// A function is described by a subprogram of its own, whose unit must be listed.
    pub(super) fn subprogram_owners(&mut self) {
        let module = self.module;
        let units: HashSet<Value> = module.rows(Module::COMPILE_UNITS).iter().copied().collect();
        let mut owners: HashMap<Value, SymbolId> = HashMap::default();
        for (id, symbol) in module.symbols.iter().filter(|(_, symbol)| symbol.body().is_some()) {
            let Some(subprogram @ Value::Node(_)) = module.attachment(&symbol.attachments, MetadataKind::Dbg) else {
                continue;
            };
            self.current = Some(id);
            let outcome = if module.debug_node(subprogram) != Some(DebugNode::Subprogram) {
                Err(Problem::new("the `!dbg` of a function must be a `DISubprogram`"))
            } else if let Some(first) = owners.insert(subprogram, id) {
                Err(Problem::new("this subprogram describes another function too")
                    .with("that function is here", self.symbol_place(first)))
            } else if module
                .field(subprogram, "unit")
                .is_some_and(|unit| unit.as_node().is_some() && !units.contains(&unit))
            {
                Err(Problem::new(
                    "the compile unit of this subprogram is not in `!llvm.dbg.cu`",
                ))
            } else {
                Ok(())
            };
            self.report(outcome, symbol.line, |this| this.spell(subprogram));
        }
    }
}
