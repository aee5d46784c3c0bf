//! Works out the instructions that build a constant vector, or give its bits another type.

use crate::ir::{Float, Keyword, Module, Operand, Type, TypeId, Value, View};

/// A longer vector is not folded, since its text may be far shorter than its lanes.
const MOST_LANES: u64 = 1024;

/// The operands of `view` are constants.
pub fn evaluate(module: &mut Module, view: View) -> Option<Value> {
    let mut elements;
    match view {
        View::InsertElement { vector, element, index } if module.pools.is_number(element) => {
            elements = elements_of(module, vector)?;
            *elements.get_mut(usize::try_from(module.pools.as_u64(index.value)?).ok()?)? = element.plain();
        }
        View::ShuffleVector { left, right, mask } => {
            let choices = [elements_of(module, left)?, elements_of(module, right)?].concat();
            let poison = Operand::typed(choices.first()?.value_type(), Value::Keyword(Keyword::Poison));
            elements = elements_of(module, mask)?;
            for lane in &mut elements {
                *lane = match module.pools.as_u64(lane.value) {
                    Some(index) => *choices.get(usize::try_from(index).ok()?)?,
                    None => lane.value.is_undefined().then_some(poison)?,
                };
            }
        }
        View::Cast { value, to, .. } => return reinterpreted(module, value, to),
        _ => return None,
    }
    let ty = module.result_type(view)?.intern(&mut module.pools);
    Some(module.aggregate(ty, &elements))
}

/// The lanes of a constant vector, or a number alone.
fn elements_of(module: &mut Module, value: Operand) -> Option<Vec<Operand>> {
    match module.pools.lanes(value.value_type()) {
        Some(lanes) if lanes.scalable || lanes.len > MOST_LANES => None,
        Some(lanes) => (0..lanes.len).map(|lane| module.element(value, lane)).collect(),
        None => module.pools.is_number(value).then(|| vec![value.plain()]),
    }
}

fn reinterpreted(module: &mut Module, value: Operand, to: TypeId) -> Option<Value> {
    let width_of = |ty| {
        module
            .pools
            .int_width(ty)
            .or(module.pools.float_width(ty))
            .filter(|bits| (1..=64).contains(bits))
    };
    let (old_width, new_width) = (width_of(value.value_type())?, width_of(to)?);
    if value.value.is_undefined() {
        return Some(value.value);
    } else if module.data_layout().is_big_endian {
        return None;
    }
    let elements = elements_of(module, value)?;
    let (pools, mut bits) = (&mut module.pools, Vec::new());
    for element in elements {
        let number = pools
            .as_float(element.value)
            .map(|float| float.bits as i128)
            .or(pools.as_int(element.value))?;
        bits.extend((0..old_width).map(|bit| (number >> bit & 1) as u8));
    }
    let (scalar, lanes) = (pools.scalar_of(to), pools.lanes(to));
    if Some(bits.len() as u64) != lanes.map_or(1, |lanes| lanes.len).checked_mul(new_width.into()) {
        return None;
    }
    let mut results = Vec::new();
    for chunk in bits.chunks(new_width as usize) {
        let number = chunk
            .iter()
            .rev()
            .fold(0u128, |number, &bit| number << 1 | u128::from(bit));
        let value = match pools[scalar] {
            Type::Primitive(format) => pools.float(Float { format, bits: number }),
            _ => pools.wrapped_int(new_width, number as i128),
        };
        results.push(Operand::typed(scalar, value));
    }
    Some(if lanes.is_some() {
        module.aggregate(to, &results)
    } else {
        results.first()?.value
    })
}
