//! `fold-constants`: answers `__nvvm_reflect`, folds constants and the branches that they decide, and removes what is
//! then unreachable or unused.
//!
//! It always works on `optnone` functions too, since a branch that is not taken may hold what the target cannot
//! compile. It never changes a floating-point result.

mod define;

use crate::Options;
use crate::error::{Error, ErrorKind, suggestion};
use crate::gpu::reflect;
use crate::ir::{Module, string};
use crate::report::{Action, Journal};
use crate::transform::Folder;
use crate::warning::WarningKind;

/// A later run in one job: the variables are fixed already, and may be gone.
pub fn run_again(module: &mut Module, options: &Options, journal: &mut Journal) -> bool {
    let mut folder = Folder::new(module);
    for (name, text) in &options.definitions {
        folder
            .keys
            .extend(define::answer(text).map(|answer| (name.clone().into_bytes(), answer)));
    }
    folder.module(module, journal)
}

pub fn run(module: &mut Module, options: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let (mut folder, mut has_changed) = (Folder::new(module), false);
    let mut keys = Vec::new();
    for (name, text) in &options.definitions {
        let refuse =
            |problem: String| Error::new(ErrorKind::Argument, format!("`{name}` {problem}")).about("definitions");
        if let Some(id) = module.find_symbol(name) {
            if define::fix(module, id, text).map_err(refuse)? {
                has_changed = true;
                journal.note(Action::Rewritten, "constant", || (name.clone(), format!("now {text}")));
            }
        } else {
            keys.push(name);
            let answer = define::answer(text).ok_or_else(|| {
                refuse(format!(
                    "is no variable of the module, and a key of `__nvvm_reflect` cannot be `{text}`"
                ))
            })?;
            folder.keys.insert(name.clone().into_bytes(), answer);
        }
    }
    has_changed |= folder.module(module, journal);
    for name in keys {
        if !folder.asked_keys.contains(name.as_bytes()) && !reflect::KEYS.contains(&name.as_str()) {
            let variables = module.symbols.iter().filter(|(_, symbol)| symbol.variable().is_some());
            let mut known: Vec<String> = folder.asked_keys.iter().map(|key| string::lossy(key)).collect();
            known.sort_unstable();
            known.extend(variables.map(|(id, _)| module.display_symbol(id)));
            let near = suggestion(name, known);
            let message = format!("the definition `{name}` names no variable and no key of `__nvvm_reflect`{near}");
            journal.warn([WarningKind::UnusedOption.saying(message).about("definitions")]);
        }
    }
    Ok(has_changed)
}
