//! The pass of docs/architecture.md: it removes each `add` of zero.

use crate::Options;
use crate::error::Error;
use crate::ir::{Module, Opcode, View};
use crate::report::{Action, Journal};

pub fn run(module: &mut Module, _: &Options, journal: &mut Journal) -> Result<bool, Error> {
    let mut removed = 0;
    for symbol in module.symbols.ids() {
        module.edit(symbol, |editor| {
            for id in editor.ids() {
                if let View::Binary {
                    opcode: Opcode::Add,
                    left,
                    right,
                } = editor.view(id)
                    && editor.module.pools.is_zero(right.value)
                    && let Some(sum) = editor.inst(id).result
                {
                    editor.replace_uses(sum, left.value);
                    editor.remove(id);
                    removed += 1;
                }
            }
        });
    }
    journal.count(Action::Removed, "instruction", removed);
    Ok(removed > 0)
}

#[test]
fn a_zero_is_known_however_it_is_spelled() {
    let text = "define i8 @f(i8 %x) { %a = add i8 %x, 256  %b = add i8 %a, zeroinitializer  ret i8 %b }";
    let (mut module, options) = (crate::Module::parse(text).unwrap(), Options::default());
    assert!(run(&mut module.0, &options, &mut Journal::new("example", &options)).unwrap());
    module.verify(&options).unwrap();
    assert_eq!(module.to_bytes(), b"define i8 @f(i8 %x) {\n  ret i8 %x\n}\n");
}
