//! The state spaces. An access that a GPU would trap on panics.

use super::parse::{Space, Variable};

const SPACES: [Space; 4] = [Space::Global, Space::Const, Space::Shared, Space::Local];
/// Nothing lies below this address, so a null pointer is caught.
const START: usize = 256;
/// What memory holds before it is written.
const GARBAGE: u8 = 0xA5;

#[derive(Clone, Copy)]
pub struct Place {
    pub space: Space,
    pub address: u64,
}

impl Place {
    /// Each space has a window of generic addresses. That of global memory starts at zero.
    pub fn generic(self) -> u64 {
        self.address.wrapping_add((self.space as u64) << 40)
    }

    pub fn of_generic(address: u64) -> Self {
        Self {
            space: SPACES[(address >> 40) as usize],
            address: address & ((1 << 40) - 1),
        }
    }

    pub fn plus(self, offset: u64) -> Self {
        Self {
            address: self.address.wrapping_add(offset),
            ..self
        }
    }
}

pub struct Memory([Vec<u8>; 4]);

impl Memory {
    pub fn new() -> Self {
        Self(SPACES.map(|_| vec![GARBAGE; START]))
    }

    pub fn declare(&mut self, variable: &Variable) -> Place {
        self.allocate(variable.space, variable.element_size * variable.count, variable.align)
    }

    pub fn allocate(&mut self, space: Space, size: u64, align: u64) -> Place {
        let bytes = &mut self.0[space as usize];
        let address = (bytes.len() as u64).next_multiple_of(align);
        let filling = if matches!(space, Space::Global | Space::Const) {
            0
        } else {
            GARBAGE
        };
        bytes.resize((address + size) as usize, filling);
        Place { space, address }
    }

    pub fn stack_top(&self) -> u64 {
        self.0[Space::Local as usize].len() as u64
    }

    pub fn pop_to(&mut self, top: u64) {
        self.0[Space::Local as usize].truncate(top as usize);
    }

    pub fn bytes(&mut self, place: Place, size: u64) -> &mut [u8] {
        assert!(place.address >= START as u64, "an access at {}", place.address);
        &mut self.0[place.space as usize][place.address as usize..][..size as usize]
    }

    pub fn load(&mut self, place: Place, size: u64) -> u128 {
        assert!(place.address.is_multiple_of(size), "a misaligned load");
        let mut bytes = [0; 16];
        bytes[..size as usize].copy_from_slice(self.bytes(place, size));
        u128::from_le_bytes(bytes)
    }

    pub fn store(&mut self, place: Place, size: u64, value: u128) {
        assert!(place.address.is_multiple_of(size), "a misaligned store");
        self.bytes(place, size)
            .copy_from_slice(&value.to_le_bytes()[..size as usize]);
    }
}
