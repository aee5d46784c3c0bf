//! Line tables: the least debug info that lets a debugger or a profiler show the source.

use super::{Builder, DebugNode, Editor, Field, Node, ValueId};
use crate::api::edit::refusal;
use crate::llvm::MetadataKind;
use crate::{Error, SymbolId, ir};

fn text(text: &str) -> Field {
    Field::Text(text.into())
}

fn word(word: &str) -> Field {
    Field::Word(word.to_owned())
}

/// Line tables.
impl Builder<'_> {
    /// Adds the compile unit of one source file, which has only line tables. `producer` names your compiler.
    ///
    /// # Errors
    /// As [`Builder::add_node`].
    pub fn add_compile_unit(&mut self, directory: &str, file: &str, producer: &str) -> Result<ValueId, Error> {
        const VERSION_FLAG: &str = "Debug Info Version";
        const WARNS_IF_DIFFERENT: i32 = 2;
        let file = self.add_node(Node::debug(
            DebugNode::File,
            [("filename", text(file)), ("directory", text(directory))],
        ))?;
        let fields = [
            ("language", word("DW_LANG_C")),
            ("file", Field::Value(file)),
            ("producer", text(producer)),
            ("isOptimized", Field::Bool(true)),
            ("runtimeVersion", Field::Int(0)),
            ("emissionKind", word("LineTablesOnly")),
        ];
        let unit = self.add_node(Node::debug(DebugNode::CompileUnit, fields).distinct())?;
        self.add_named_metadata(ir::Module::COMPILE_UNITS, &[unit])?;
        if self.module.flag(VERSION_FLAG).is_none() {
            self.module.set_flag(WARNS_IF_DIFFERENT, VERSION_FLAG, 3);
        }
        Ok(unit)
    }
}

/// Line tables.
impl Editor<'_, '_> {
    /// Says that the function starts on `line` of the file of `unit`, which [`Builder::add_compile_unit`] has made. It comes before
    /// any [`Editor::set_line`].
    ///
    /// # Errors
    /// If `unit` is no compile unit.
    pub fn set_source(&mut self, unit: ValueId, line: u32) -> Result<(), Error> {
        let function: SymbolId = self.function();
        let builder = &mut self.builder();
        let (own, id) = (builder.own_node(unit)?, builder.own_symbol(function)?);
        let module = &*builder.module;
        let file = module
            .field(own, "file")
            .filter(|_| module.debug_node(own) == Some(DebugNode::CompileUnit));
        let file = file.ok_or_else(|| refusal("the node is no compile unit".to_owned()))?;
        let (file, name) = (
            builder.give(ir::Operand::typed(ir::TypeId::METADATA, file), None),
            module.name_of(id).to_vec(),
        );

        let types = builder.add_node(Node::tuple([]))?;
        let ty = builder.add_node(Node::debug(DebugNode::SubroutineType, [("types", Field::Value(types))]))?;
        let fields = [
            ("name", Field::Text(name)),
            ("scope", Field::Value(file)),
            ("file", Field::Value(file)),
            ("line", Field::Int(line.into())),
            ("type", Field::Value(ty)),
            ("scopeLine", Field::Int(line.into())),
            ("spFlags", word("DISPFlagDefinition | DISPFlagOptimized")),
            ("unit", Field::Value(unit)),
        ];
        let subprogram = builder.add_node(Node::debug(DebugNode::Subprogram, fields).distinct())?;
        builder.attach(function, MetadataKind::Dbg.word(), subprogram)
    }

    /// Gives the instructions that are inserted from now on this place in the function's source, until the editor moves.
    ///
    /// # Errors
    /// If the function has no debug info.
    pub fn set_line(&mut self, line: u32, column: u16) -> Result<(), Error> {
        let function = self.function();
        let builder = &mut self.builder();
        let attachments = &builder.module.symbols[builder.own_symbol(function)?].attachments;
        let scope = builder.module.attachment(attachments, MetadataKind::Dbg);
        let scope =
            scope.ok_or_else(|| refusal("the function has no debug info; call `set_source` first".to_owned()))?;
        let scope = builder.give(ir::Operand::typed(ir::TypeId::METADATA, scope), None);
        let fields = [
            ("line", Field::Int(line.into())),
            ("column", Field::Int(column.into())),
            ("scope", Field::Value(scope)),
        ];
        let location = builder.add_node(Node::debug(DebugNode::Location, fields))?;
        self.set_location(Some(location))
    }
}

impl<'a> crate::Instruction<'a> {
    /// Its debug location, which is a `DILocation`.
    pub fn location(self) -> Option<crate::Value<'a>> {
        let node = self
            .scope
            .module
            .attachment(self.function.attachments(self.inst), MetadataKind::Dbg)?;
        Some(self.scope.value(None, node))
    }

    /// The line and the column of its debug location. Either is 0 where the location does not say.
    pub fn source_position(self) -> Option<(u32, u32)> {
        let (module, location) = (self.scope.module, self.location()?.field.value);
        let number = |name| {
            module
                .field(location, name)
                .and_then(|value| module.pools.as_u64(value))
                .unwrap_or(0) as u32
        };
        Some((number("line"), number("column")))
    }
}
