//! Short ways to insert common instructions. Each returns the result.

use super::{Call, Editor, Opcode, Predicate, Qualifiers, TypeId, ValueId, View};
use crate::api::edit::refusal;
use crate::{Error, SymbolId};

/// Short ways to insert common instructions. They fail as [`Editor::insert`] does.
impl Editor<'_, '_> {
    /// Inserts an instruction that has a result, and returns that.
    pub fn compute(&mut self, view: View) -> Result<ValueId, Error> {
        let id = self.insert(view)?;
        let Some(result) = self.result(id)? else {
            self.remove(id)?;
            return Err(refusal("the instruction has no result".to_owned()));
        };
        Ok(result)
    }

    /// `add`, `fmul`, `xor` and their like.
    pub fn binary(&mut self, opcode: Opcode, left: ValueId, right: ValueId) -> Result<ValueId, Error> {
        self.compute(View::Binary { opcode, left, right })
    }

    /// `icmp` or `fcmp`.
    pub fn compare(
        &mut self,
        predicate: impl Into<Predicate>,
        left: ValueId,
        right: ValueId,
    ) -> Result<ValueId, Error> {
        self.compute(View::Compare {
            predicate: predicate.into(),
            left,
            right,
        })
    }

    /// `zext`, `bitcast` and their like.
    pub fn cast(&mut self, opcode: Opcode, value: ValueId, to: TypeId) -> Result<ValueId, Error> {
        self.compute(View::Cast { opcode, value, to })
    }

    /// Calls a function, with its calling convention. The result is `None` if it returns `void`.
    pub fn call(&mut self, function: SymbolId, arguments: &[ValueId]) -> Result<Option<ValueId>, Error> {
        let builder = &mut self.builder();
        let (id, callee) = (builder.own_symbol(function)?, builder.address_of(function)?);
        let (module, symbol) = (&*builder.module, &builder.module.symbols[id]);
        let Some((_, params, variadic)) = module.signature(symbol.ty) else {
            return Err(refusal(format!("`{}` is no function", module.display_symbol(id))));
        };
        let fits = |(argument, &param): (&ValueId, _)| {
            param == crate::ir::TypeId::METADATA || argument.ty() == TypeId::known(module, param)
        };
        let has_right_count = arguments.len() == params.len() || variadic && arguments.len() > params.len();
        if !has_right_count || !arguments.iter().zip(params).all(fits) {
            // A foreign id has its own message.
            arguments
                .iter()
                .try_for_each(|argument| argument.ty().find_in(module).map(drop))?;
            let (name, signature) = (module.display_symbol(id), crate::text::spell_type(module, symbol.ty));
            return Err(refusal(format!(
                "the arguments do not suit `{name}`, whose signature is `{signature}`"
            )));
        }
        let ty = TypeId::known(module, module.stated_call_type(symbol.ty));
        let qualifiers = Qualifiers {
            convention: symbol.modifiers.convention,
            ..Qualifiers::default()
        };
        let call = self.insert_with(View::Call(Call::new(ty, callee, arguments.to_vec())), &qualifiers)?;
        self.result(call)
    }

    /// Calls the [intrinsic](super::Builder::intrinsic) `name`, which gives a `result`.
    pub fn call_intrinsic(
        &mut self,
        name: &str,
        result: TypeId,
        arguments: &[ValueId],
    ) -> Result<Option<ValueId>, Error> {
        let params: Vec<TypeId> = arguments.iter().map(|argument| argument.ty()).collect();
        let intrinsic = self.builder().intrinsic(name, result, &params)?;
        self.call(intrinsic, arguments)
    }
}
