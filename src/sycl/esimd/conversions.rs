//! Converts vectors of floats to narrow integers by way of 32 bits, which is all that the vector back end is given.

use crate::ir::{Editor, Opcode, Type, TypeId, View};

/// This must come before folding: a value that fits 32 bits but not the narrow type wraps, and is no poison.
pub fn widen(editor: &mut Editor) {
    for id in editor.ids() {
        let View::Cast {
            opcode: opcode @ (Opcode::FpToUi | Opcode::FpToSi),
            value,
            to,
        } = editor.view(id)
        else {
            continue;
        };
        let pools = &mut editor.module.pools;
        if let Some(lanes) = pools.lanes(to)
            && matches!(pools[pools.scalar_of(to)], Type::Int(..32))
        {
            let wide_type = pools.ty(lanes.of(TypeId::I32));
            let wide = editor.before(id).cast(opcode, value, wide_type);
            editor.replace(
                id,
                View::Cast {
                    opcode: Opcode::Trunc,
                    value: wide,
                    to,
                },
            );
        }
    }
}
