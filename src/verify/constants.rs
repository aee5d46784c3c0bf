//! Whether a constant has the type that it is used with.

use std::ops::Range;

use super::{Checked, Problem, Verifier, require};
use crate::ir::{
    Aggregate, Constant, Detail, Field, Flags, Id, Keyword, NodeId, Opcode, Operand, Primitive, Type, TypeId, Value,
    View,
};
use crate::llvm::DebugNode;

impl Verifier<'_> {
    /// Checks a value that is no local.
    #[inline]
    pub(super) fn constant(&mut self, operand: Operand) -> Checked {
        let ty = operand.value_type();
        match operand.value {
            Value::Int(_) if ty == TypeId::I32 || ty == TypeId::I64 => Ok(()),
            Value::Constant(id) if self.good_constants.contains(&(id, ty)) => Ok(()),
            Value::Constant(id) => {
                self.compound(operand, self.module.pools[id])?;
                self.good_constants.insert((id, ty));
                Ok(())
            }
            _ => self.simple(operand),
        }
    }

    fn simple(&self, operand: Operand) -> Checked {
        let (module, ty) = (self.module, operand.value_type());
        let shape = module.pools[ty];
        let fits = match operand.value {
            Value::Symbol(id) => {
                let own = self.address_type(id);
                if own.find(&module.pools) != Some(ty) {
                    return Err(self.of_pointees(
                        self.mismatch(operand, own)
                            .with("it is declared here", self.symbol_place(id)),
                    ));
                }
                true
            }
            Value::Local(_) => return Err(Problem::new("a constant cannot hold a local value").at(operand.value)),
            Value::Int(_) | Value::WideInt(_) => matches!(shape, Type::Int(_) | Type::Byte(_)),
            Value::Keyword(Keyword::True | Keyword::False) => ty == TypeId::I1,
            Value::NULL | Value::Undeclared(_) => matches!(shape, Type::Pointer { .. }),
            Value::Keyword(Keyword::None) => shape == Type::Primitive(Primitive::Token),
            Value::Keyword(_) => ty != TypeId::LABEL && !matches!(shape, Type::Function { .. }),
            _ => true,
        };
        self.require_fit(operand, fits)
    }

    fn require_fit(&self, operand: Operand, fits: bool) -> Checked {
        if fits {
            return Ok(());
        }
        let (value, ty) = (self.spell(operand.value), self.spell_type(operand.value_type()));
        Err(Problem::new(format!("`{value}` is no constant of type `{ty}`")).at(operand.value))
    }

    fn compound(&mut self, operand: Operand, constant: Constant) -> Checked {
        let (module, pools) = (self.module, &self.module.pools);
        let shape = module.resolved(operand.value_type());
        let fits = match constant {
            Constant::Float(float) if shape == Type::Primitive(float.format) => true,
            Constant::Float(float)
                if float.format == Primitive::Double
                    && pools.float_width(operand.value_type()).is_some()
                    && matches!(shape, Type::Primitive(_)) =>
            {
                let (value, ty) = (self.spell(operand.value), self.spell_type(operand.value_type()));
                let problem = Problem::new(format!(
                    "`{ty}` cannot hold `{value}` exactly; give its bits in hexadecimal"
                ));
                // Later releases round.
                return if module.dialect.spellings_of_23 {
                    Ok(())
                } else {
                    Err(problem)
                };
            }
            Constant::Float(_) => false,
            Constant::Bytes(bytes) => {
                matches!(shape, Type::Array { len, element } if len == pools[bytes].len() as u64 && matches!(pools[element], Type::Int(8) | Type::Byte(8)))
            }
            Constant::Splat { len, element } => {
                shape
                    == Type::Vector {
                        len,
                        element: element.value_type(),
                        scalable: false,
                    }
            }
            Constant::Aggregate { kind, elements } => return self.aggregate(operand, kind, &pools[elements]),
            Constant::Expr {
                opcode,
                flags,
                predicate,
                attrs,
                ty,
                operands,
            } => {
                self.flags(opcode, flags, attrs)?;
                let view = View::new(
                    opcode,
                    predicate.map_or(Detail::None, Detail::Compare),
                    ty,
                    &pools[operands],
                );
                return self.expression(operand, flags, view, &pools[operands]);
            }
            Constant::BlockAddress { .. } | Constant::WrappedSymbol { .. } | Constant::Asm { .. } => {
                matches!(shape, Type::Pointer { .. })
            }
            Constant::Bundle { .. } | Constant::AsMetadata(_) | Constant::Node { .. } | Constant::Operator { .. } => {
                true
            }
        };
        self.require_fit(operand, fits)
    }

    fn aggregate(&mut self, whole: Operand, kind: Aggregate, elements: &[Operand]) -> Checked {
        let (module, ty) = (self.module, whole.value_type());
        let len = match (module.resolved(ty), kind) {
            (Type::Array { len, .. }, Aggregate::Array)
            | (
                Type::Vector {
                    len, scalable: false, ..
                },
                Aggregate::Vector,
            ) => len,
            (Type::Struct { fields, packed: false }, Aggregate::Struct)
            | (Type::Struct { fields, packed: true }, Aggregate::PackedStruct) => module.pools[fields].len() as u64,
            _ => return self.require_fit(whole, false),
        };
        if len != elements.len() as u64 {
            return Err(Problem::new(format!(
                "`{}` has {len} elements, but this constant has {}",
                self.spell_type(ty),
                elements.len()
            ))
            .at(whole.value));
        }
        for (index, &element) in elements.iter().enumerate() {
            let expected = module.member_type(ty, index as u64).unwrap_or(TypeId::VOID);
            if element.ty != Some(expected) {
                return self.expect(
                    element,
                    expected,
                    &format!("element {index} of `{}`", self.spell_type(ty)),
                );
            }
            self.constant(element)?;
        }
        Ok(())
    }

    /// An alias's target may be an expression that has no type written before it.
    fn expression(&mut self, whole: Operand, flags: Flags, view: View, operands: &[Operand]) -> Checked {
        for &operand in operands.iter().filter(|operand| operand.ty.is_some()) {
            self.well_formed(operand.value_type())?;
            self.constant(operand)?;
        }
        if let View::Other {
            opcode: Opcode::Splat,
            operands: [element],
            ..
        } = view
        {
            let pools = &self.module.pools;
            let ty = whole.value_type();
            return self.require_fit(
                whole,
                pools.lanes(ty).is_some() && element.ty == Some(pools.scalar_of(ty)),
            );
        }
        self.operation(view, flags)?;
        match self.module.result_type(view) {
            Some(own) if whole.ty.is_some() && own.find(&self.module.pools) != whole.ty => {
                Err(self.mismatch(whole, own))
            }
            _ => Ok(()),
        }
    }

    /// Checks the constants in the nodes that have these indices.
    pub(super) fn nodes(&mut self, indices: Range<usize>) {
        self.current = None;
        for id in indices.map(NodeId::from_index) {
            let Some(node) = self.module.nodes.get(id) else {
                continue;
            };
            let outcome = self.fields(&node.fields);
            self.report(outcome, node.line, |this| this.spell(Value::Node(id)));
        }
    }

    pub(super) fn named_metadata(&mut self) {
        self.current = None;
        for list in self.module.named_metadata.values() {
            for &row in &list.rows {
                self.report(self.require_node(row), list.line, |this| this.spell(row));
            }
        }
        for &row in self.module.rows(crate::ir::Module::FLAGS) {
            let line = row.as_node().map_or(0, |id| self.module.nodes[id].line);
            self.report(self.module_flag(row), line, |this| this.spell(row));
        }
    }

    /// The grammar takes any metadata as an attachment or as a row of a named list.
    #[inline]
    pub(super) fn require_node(&self, value: Value) -> Checked {
        let what = match value {
            Value::MetadataString(_) => "a string",
            Value::Constant(_) if self.module.debug_node(value) == Some(DebugNode::ArgList) => "a `DIArgList`",
            _ => return Ok(()),
        };
        Err(Problem::new(format!("expected a metadata node, found {what}")).at(value))
    }

    fn fields(&mut self, fields: &[Field]) -> Checked {
        for field in fields {
            if let Some(ty) = field.ty {
                self.constant(Operand::typed(ty, field.value))?;
            }
        }
        Ok(())
    }

    fn module_flag(&self, row: Value) -> Checked {
        let [rule, key, _] = self.module.fields(row) else {
            return Err(Problem::new("a module flag must have a merge rule, a key and a value"));
        };
        require(
            self.module.pools.as_int(rule.value).is_some_and(|rule| rule > 0),
            "a module flag must start with its merge rule",
        )?;
        require(
            self.module.metadata_string(key.value).is_some(),
            "a module flag's key must be a string",
        )
    }
}
