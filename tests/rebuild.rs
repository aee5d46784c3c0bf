//! The public views and the builder carry a whole module: what one shows, the other can make.

mod files;

use std::collections::HashMap;
use std::fs;

use llpost::code::{AttrIndex, Attribute, Builder, Constant, DebugNode, Editor, Node, Type, TypeId, TypeKind, ValueId};
use llpost::{Error, Instruction, Module, Options, Symbol, SymbolId, SymbolKind, Value};

/// For each id of the old module, that of the new one.
#[derive(Default)]
struct Copier<'a> {
    types: HashMap<TypeId, TypeId>,
    symbols: HashMap<SymbolId, SymbolId>,
    values: HashMap<ValueId, ValueId>,
    /// Nodes may form cycles, so each is first made empty, and filled from this list.
    unfilled: Vec<(ValueId, Node<Value<'a>>)>,
}

fn attribute_places(parameters: usize) -> impl Iterator<Item = AttrIndex> {
    [AttrIndex::Function, AttrIndex::Result]
        .into_iter()
        .chain((0..parameters).map(AttrIndex::Param))
}

impl<'a> Copier<'a> {
    fn ty(&mut self, builder: &mut Builder, old: Type<'a>) -> Result<TypeId, Error> {
        if let Some(&new) = self.types.get(&old.id()) {
            return Ok(new);
        }
        let kind = old.kind().try_map(|part| self.ty(builder, part))?;
        let new = builder.ty(kind)?;
        self.types.insert(old.id(), new);
        Ok(new)
    }

    fn attribute(&mut self, builder: &mut Builder, old: Attribute<Type<'a>>) -> Result<Attribute, Error> {
        old.try_map(|ty| self.ty(builder, ty))
    }

    fn value(&mut self, builder: &mut Builder, old: Value<'a>) -> Result<ValueId, Error> {
        if let Some(&new) = self.values.get(&old.id()) {
            return Ok(new);
        }
        let new = if let Some(node) = old.node() {
            if matches!(node.kind, Some(DebugNode::Expression | DebugNode::ArgList)) {
                let node = node.try_map(|field| self.value(builder, field))?;
                builder.add_node(node)?
            } else {
                let empty = builder.add_node(Node::tuple([]))?;
                self.unfilled.push((empty, node));
                empty
            }
        } else if let Some(constant) = old.constant() {
            let (ty, constant) = (self.ty(builder, old.value_type())?, self.constant(builder, constant)?);
            builder.constant(ty, constant)?
        } else {
            builder.metadata_string(old.string().unwrap_or_else(|| panic!("{old} has no view")))
        };
        self.values.insert(old.id(), new);
        Ok(new)
    }

    /// Like [`Self::value`], with all nodes that it reaches filled.
    fn whole_value(&mut self, builder: &mut Builder, old: Value<'a>) -> Result<ValueId, Error> {
        let new = self.value(builder, old)?;
        while let Some((empty, node)) = self.unfilled.pop() {
            let node = node.try_map(|field| self.value(builder, field))?;
            builder.set_node(empty, node)?;
        }
        Ok(new)
    }

    fn constant(&mut self, builder: &mut Builder, old: Constant<Value<'a>, Type<'a>>) -> Result<Constant, Error> {
        Ok(match old {
            Constant::Int(number) => Constant::Int(number),
            Constant::WideInt(bytes) => Constant::WideInt(bytes),
            Constant::Float(bits) => Constant::Float(bits),
            Constant::Zero => Constant::Zero,
            Constant::Undef => Constant::Undef,
            Constant::Poison => Constant::Poison,
            Constant::Bytes(bytes) => Constant::Bytes(bytes),
            Constant::Asm {
                text,
                constraints,
                flags,
            } => Constant::Asm {
                text,
                constraints,
                flags,
            },
            Constant::Symbol(symbol) => Constant::Symbol(self.symbols[&symbol]),
            Constant::DsoLocalEquivalent(symbol) => Constant::DsoLocalEquivalent(self.symbols[&symbol]),
            Constant::NoCfi(symbol) => Constant::NoCfi(self.symbols[&symbol]),
            Constant::Splat(lane) => Constant::Splat(self.value(builder, lane)?),
            Constant::Aggregate(elements) => Constant::Aggregate(
                elements
                    .into_iter()
                    .map(|element| self.value(builder, element))
                    .collect::<Result<_, _>>()?,
            ),
            Constant::Expression(view, flags) => {
                let view = view.try_map(
                    &mut (self, builder),
                    |(copier, builder), value| copier.value(builder, value),
                    |(copier, builder), ty| copier.ty(builder, ty),
                )?;
                Constant::Expression(Box::new(view), flags)
            }
            other => panic!("the corpus has no {other:?}"),
        })
    }

    fn declare(&mut self, builder: &mut Builder, old: Symbol<'a>) -> Result<(), Error> {
        let (name, ty) = (old.name_bytes(), self.ty(builder, old.value_type())?);
        let new = match (old.kind(), old.address().value_type().kind()) {
            (SymbolKind::Function, _) => builder.add_function_in(name, ty, old.modifiers().space)?,
            (SymbolKind::Variable, TypeKind::Pointer { space, .. }) => builder.add_variable(name, ty, space)?,
            (SymbolKind::Alias, _) => {
                let target = self.value(builder, old.initializer().unwrap())?;
                builder.add_alias(name, ty, target)?
            }
            (other, _) => panic!("the corpus has no {other:?}"),
        };
        self.symbols.insert(old.id(), new);
        Ok(())
    }

    fn instruction(&mut self, editor: &mut Editor, old: Instruction<'a>) -> Result<(), Error> {
        let view = old.view().try_map(
            &mut (&mut *self, editor.builder()),
            |(copier, builder), value| copier.whole_value(builder, value),
            |(copier, builder), ty| copier.ty(builder, ty),
        )?;
        editor.set_location(None)?;
        let new = editor.insert_with(view, &old.qualifiers())?;
        for place in attribute_places(old.arguments().count()) {
            for attribute in old.attributes_at(place) {
                let attribute = self.attribute(&mut editor.builder(), attribute)?;
                editor.add_attribute(new, place, attribute)?;
            }
        }
        for (kind, node) in old.attachments() {
            let node = self.whole_value(&mut editor.builder(), node)?;
            editor.attach(new, &kind, Some(node))?;
        }
        if let (Some(old), Some(new)) = (old.result(), editor.result(new)?) {
            editor.replace_uses(self.values[&old.id()], new)?;
            self.local(editor, old, new)?;
        }
        Ok(())
    }

    fn local(&mut self, editor: &mut Editor, old: Value<'a>, new: ValueId) -> Result<(), Error> {
        self.values.insert(old.id(), new);
        old.local_name().map_or(Ok(()), |name| editor.set_name(new, name))
    }

    fn body(&mut self, editor: &mut Editor, old: Symbol<'a>) -> Result<(), Error> {
        for (parameter, new) in old.parameters().zip(editor.parameters()) {
            self.local(editor, parameter, new)?;
        }
        for (position, block) in old.blocks().enumerate() {
            let new = if position == 0 {
                editor.blocks()[0]
            } else {
                editor.add_block()
            };
            self.local(editor, block.value(), new)?;
        }
        // A use may stand ahead of its definition.
        for result in old.instructions().filter_map(Instruction::result) {
            let ty = self.ty(&mut editor.builder(), result.value_type())?;
            self.values.insert(result.id(), editor.placeholder(ty)?);
        }
        for block in old.blocks() {
            editor.at_end(self.values[&block.value().id()])?;
            for instruction in block.instructions_and_records() {
                self.instruction(editor, instruction)?;
            }
        }
        Ok(())
    }

    fn define(&mut self, module: &mut Module, old: Symbol<'a>) -> Result<(), Error> {
        let (new, builder) = (self.symbols[&old.id()], &mut module.builder());
        if let (SymbolKind::Variable, Some(initializer)) = (old.kind(), old.initializer()) {
            let initializer = self.value(builder, initializer)?;
            builder.set_initializer(new, initializer)?;
        }
        for place in attribute_places(old.parameters().count()) {
            for attribute in old.attributes_at(place) {
                let attribute = self.attribute(builder, attribute)?;
                builder.add_attribute(new, place, attribute)?;
            }
        }
        let properties = old.properties().try_map(|value| self.value(builder, value))?;
        for (kind, node) in old.attachments() {
            let node = self.whole_value(builder, node)?;
            builder.attach(new, &kind, node)?;
        }
        if old.blocks().next().is_some() {
            module.edit(new, |editor| {
                properties
                    .personality
                    .map(|it| editor.set_personality(it))
                    .transpose()?;
                self.body(editor, old)
            })?;
        }
        module.set_linkage(new, old.linkage())?;
        module.builder().set_modifiers(new, old.modifiers())?;
        module.builder().set_properties(new, properties)
    }
}

fn rebuild(old: &Module) -> Result<Module, Error> {
    let mut new = if old.has_typed_pointers() {
        Module::empty_with_typed_pointers("copy")
    } else {
        Module::empty("copy")
    };
    old.source_filename().inspect(|name| new.set_source_filename(name));
    old.triple().inspect(|triple| new.set_triple(triple));
    old.data_layout()
        .map(|layout| new.set_data_layout(&layout))
        .transpose()?;
    old.assembly().for_each(|line| new.add_assembly(line));

    let (mut copier, builder) = (Copier::default(), &mut new.builder());
    for named in old.named_types() {
        let ty = copier.ty(builder, named)?;
        if let Some(body) = named.body() {
            let body = copier.ty(builder, body)?;
            builder.set_body(ty, body)?;
        }
    }
    let (aliases, others): (Vec<Symbol>, Vec<Symbol>) =
        old.symbols().partition(|symbol| symbol.kind() == SymbolKind::Alias);
    for &symbol in others.iter().chain(&aliases) {
        copier.declare(builder, symbol)?;
    }
    for (name, rows) in old.named_metadata() {
        let rows: Result<Vec<_>, _> = rows.into_iter().map(|row| copier.whole_value(builder, row)).collect();
        builder.add_named_metadata(&name, &rows?)?;
    }
    for &symbol in others.iter().chain(&aliases) {
        copier.define(&mut new, symbol)?;
    }
    Ok(new)
}

#[test]
fn each_module_of_the_corpus_is_rebuilt_without_a_difference() {
    let mut failures = Vec::new();
    for path in files::modules_under("corpus") {
        let old = Module::parse(fs::read(&path).unwrap()).unwrap();
        let outcome = rebuild(&old).and_then(|new| {
            new.verify(&Options::default())?;
            // Through its text, so that what the builder holds is also what it writes.
            Ok(old.differences(&Module::parse(new.to_bytes())?))
        });
        match outcome {
            Ok(differences) => failures.extend(
                differences
                    .first()
                    .map(|first| format!("{}: {first:?}", path.display())),
            ),
            Err(error) => failures.push(format!("{}: {error}", path.display())),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
