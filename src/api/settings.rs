//! What a JIT sets on a module.

use std::str::FromStr;

use super::code::CallingConv;
use super::edit::refusal;
use super::{Module, SymbolId};
use crate::Error;
use crate::gpu::kernels;
use crate::ir::{self, DataLayout, Field, Triple, Value, string};

/// What a link does where two modules give one flag different values. It parses from its name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FlagBehavior {
    /// It fails.
    Error = 1,
    /// It warns, and takes the first.
    Warning = 2,
    /// It takes this one, unless the other overrides too.
    Override = 4,
    /// It takes the greater.
    Max = 7,
    /// It takes the lesser. LLVM has this from release 15.
    Min = 8,
}

impl FromStr for FlagBehavior {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let choices = [
            ("error", Self::Error),
            ("warning", Self::Warning),
            ("override", Self::Override),
            ("max", Self::Max),
            ("min", Self::Min),
        ];
        super::names::choose(name, &choices)
    }
}

/// The value of a module flag, or a field in a row of named metadata. The [builder](crate::code::Builder) makes any other metadata.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MetadataItem {
    /// An `i32`.
    Int(i32),
    /// A string.
    String(Vec<u8>),
    /// The address of a symbol.
    Symbol(SymbolId),
}

/// The header, module flags and named metadata.
impl Module {
    /// The data layout, if the module states one.
    pub fn data_layout(&self) -> Option<String> {
        self.0
            .header
            .data_layout
            .as_ref()
            .map(|layout| string::lossy(layout.text()))
    }

    /// The name of the source file, if the module states one.
    pub fn source_filename(&self) -> Option<String> {
        self.0
            .header
            .source_filename
            .map(|name| string::lossy(&self.0.pools[name]))
    }

    /// The lines of its module-level assembly.
    pub fn assembly(&self) -> impl Iterator<Item = &[u8]> {
        self.0
            .asm
            .iter()
            .flat_map(|asm| &asm.texts)
            .map(|&text| &self.0.pools[text])
    }

    /// Sets the target triple. The code stays as it is.
    pub fn set_triple(&mut self, triple: &str) {
        self.edited().header.triple = Some(Triple::parse(triple.as_bytes()));
    }

    /// Sets the data layout. The code stays as it is, so its types may get other sizes.
    ///
    /// # Errors
    /// If no release of LLVM reads it, or if it would move the functions that the module has to another address space.
    pub fn set_data_layout(&mut self, text: &str) -> Result<(), Error> {
        let layout = DataLayout::parse(text.as_bytes());
        layout.check().map_err(|malformed| refusal(malformed.to_string()))?;
        let has_functions = || self.0.symbols.iter().any(|(_, symbol)| symbol.function().is_some());
        if layout.program_space != self.0.data_layout().program_space && has_functions() {
            return Err(refusal(
                "the data layout would move the module's functions to another address space".to_owned(),
            ));
        }
        self.edited().set_data_layout(layout);
        Ok(())
    }

    /// Sets the name of the source file.
    pub fn set_source_filename(&mut self, name: &str) {
        let module = self.edited();
        module.header.source_filename = Some(module.pools.str(name));
    }

    /// Adds a line of module-level assembly.
    pub fn add_assembly(&mut self, line: impl AsRef<[u8]>) {
        self.1.holders.take();
        let module = self.edited();
        let texts = vec![module.pools.str(line)];
        let line = module.asm.last().map_or(0, |last| last.line);
        module.asm.push(ir::ModuleAsm {
            line,
            properties: Vec::new(),
            texts,
            indented: false,
        });
    }

    /// Gives the module flag `key` a value, in place of any that it has.
    ///
    /// # Errors
    /// If the value is a symbol of another module, or is no number though the behavior compares numbers.
    pub fn set_flag(&mut self, behavior: FlagBehavior, key: &str, value: MetadataItem) -> Result<(), Error> {
        if matches!(behavior, FlagBehavior::Max | FlagBehavior::Min) && !matches!(value, MetadataItem::Int(0..)) {
            return Err(refusal(
                "a flag that a link compares needs a number that is not negative".to_owned(),
            ));
        }
        let row = self.tuple(&[
            MetadataItem::Int(behavior as i32),
            MetadataItem::String(key.into()),
            value,
        ])?;
        self.0.set_flag_row(row);
        Ok(())
    }

    /// Adds a row to the named metadata `name`, which is given without `!`.
    ///
    /// # Errors
    /// If the name is empty or is that of the module flags or the compile units, or if an item is a symbol of another module.
    pub fn add_named_metadata(&mut self, name: &str, row: &[MetadataItem]) -> Result<(), Error> {
        if name.is_empty() || name.contains('\0') || [ir::Module::FLAGS, ir::Module::COMPILE_UNITS].contains(&name) {
            return Err(refusal(format!(
                "`{name}` is no name for such a row; a module flag has a call of its own"
            )));
        }
        let row = self.tuple(row)?;
        self.0.rows_mut(name).push(row);
        Ok(())
    }

    /// Takes away the named metadata `name` with all its rows, and returns whether the module had it.
    pub fn remove_named_metadata(&mut self, name: &str) -> bool {
        self.1.holders.take();
        let module = self.edited();
        let name = module.pools.str(name);
        module.named_metadata.shift_remove(&name).is_some()
    }

    fn tuple(&mut self, items: &[MetadataItem]) -> Result<Value, Error> {
        self.1.holders.take();
        let mut fields = Vec::new();
        for item in items {
            fields.push(match item {
                MetadataItem::Int(number) => Field::typed(ir::TypeId::I32, Value::Int(*number)),
                MetadataItem::String(text) => Field::bare(Value::MetadataString(self.0.pools.str(text))),
                MetadataItem::Symbol(symbol) => {
                    let id = self.own(*symbol)?;
                    Field::typed(self.builder().into_module().address_type(id), Value::Symbol(id))
                }
            });
        }
        Ok(self.edited().add_tuple(&fields))
    }

    /// Gives a function a calling convention, and its direct calls too. A call through a pointer is yours to match.
    ///
    /// # Errors
    /// If the symbol is no function or is an intrinsic. If the convention is a kernel's, and the function is called, has a result or is
    /// variadic.
    pub fn set_calling_convention(&mut self, function: SymbolId, convention: CallingConv) -> Result<(), Error> {
        let id = self.own(function)?;
        let (symbol, calls) = (&self.0.symbols[id], self.holders().calls_of(&self.0, id));
        let suits_a_kernel =
            calls.is_empty() && matches!(self.0.signature(symbol.ty), Some((ir::TypeId::VOID, _, false)));
        let obstacle = if symbol.function().is_none() || crate::gpu::roots::is_reserved(self.0.name_of(id)) {
            Some("it is no ordinary function")
        } else if kernels::is_kernel_convention(convention) && !suits_a_kernel {
            Some("a kernel cannot be called, have a result or be variadic")
        } else {
            None
        };
        self.refuse_if(id, &format!("get the convention `{convention}`"), obstacle)?;

        let module = self.edited();
        // A convention that llpost does not know is a word among the attributes of the result.
        let without_unknown = |pools: &mut ir::Pools, attrs| {
            pools.edited(attrs, |attrs, pools| {
                attrs.retain(|&attr| !pools.is_unknown_convention(attr))
            })
        };
        let symbol = &mut module.symbols[id];
        (symbol.modifiers.convention, symbol.result_attrs) =
            (convention, without_unknown(&mut module.pools, symbol.result_attrs));
        for (caller, call) in calls {
            module.edit(caller, |editor| {
                let old = editor.inst(call).result_attrs();
                let result_attrs = without_unknown(&mut editor.module.pools, old);
                editor.inst_mut(call).detail = ir::Detail::Call {
                    convention,
                    result_attrs,
                };
            });
        }
        Ok(())
    }
}

/// Parses a convention as IR spells it, such as `fastcc`, `ptx_kernel` or `cc 71`.
impl FromStr for CallingConv {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let named = ir::Convention::from_word(text.as_bytes()).map(Self::named);
        let number = text
            .strip_prefix("cc")
            .and_then(|digits| digits.trim().parse().ok())
            .filter(|&number| number <= Self::LARGEST);
        let numbered = number.map(|number| Self::numbered(number, crate::llvm::Releases::ALL));
        named
            .or(numbered)
            .ok_or_else(|| refusal(format!("`{text}` is no calling convention")))
    }
}
