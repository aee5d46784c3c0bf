//! The constants whose values the user has fixed.

use super::bytes;
use super::reads::Read;
use crate::collections::HashMap;
use crate::error::{Error, ErrorKind, suggestion};
use crate::gpu::itanium::last_identifier;
use crate::ir::{IdSet, Module, SymbolId, Value, string};

/// Values by the constants' keys.
pub type Fixed = HashMap<Vec<u8>, Value>;

pub fn values(module: &mut Module, reads: &[Read], given: &[(String, String)]) -> Result<Fixed, Error> {
    let mut fixed = Fixed::default();
    for (name, text) in given {
        let refuse = |problem: String| {
            Error::new(ErrorKind::Argument, format!("the constant `{name}` {problem}")).about("spec_constants")
        };
        let read = read_named(module, reads, name).map_err(refuse)?;
        let Some(value) = bytes::parse_scalar(module, read.ty, text) else {
            let ty = crate::text::spell_type(module, read.ty);
            return Err(refuse(format!(
                "has the type {ty}, and cannot be `{text}`: only a scalar can be fixed, to a value of its type"
            )));
        };
        fixed.insert(read.key.clone(), value);
    }
    Ok(fixed)
}

/// A read of the one constant that has this key, or whose variable has this name, mangled or not.
fn read_named<'a>(module: &Module, reads: &'a [Read], name: &str) -> Result<&'a Read, String> {
    let mut found: Option<&Read> = None;
    for read in reads {
        let variable = module.name_of(read.id_variable);
        if ![&read.key[..], variable, last_identifier(variable)].contains(&name.as_bytes()) {
            continue;
        }
        let first = *found.get_or_insert(read);
        if first.key != read.key {
            return Err(format!(
                "is ambiguous; name `{}` or `{}`",
                string::lossy(&first.key),
                string::lossy(&read.key)
            ));
        }
    }
    found.ok_or_else(|| {
        let variables: IdSet<SymbolId> = reads.iter().map(|read| read.id_variable).collect();
        let known = variables
            .iter()
            .map(|id| string::lossy(last_identifier(module.name_of(id))));
        format!(
            "is no specialization constant that the module reads{}",
            suggestion(name, known)
        )
    })
}
