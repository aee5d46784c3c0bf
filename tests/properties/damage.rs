//! Seeded damage to bitcode.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

#[derive(Clone, Debug)]
enum Damage {
    FlipBit(Index, u8),
    SetByte(Index, u8),
    FillWord(Index, u8),
    CopyWord(Index, Index),
    Cut(Index),
}

impl Damage {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let length = bytes.len();
        let word = |place: &Index| 4 * place.index(length / 4);
        match self {
            Self::FlipBit(place, bit) => bytes[place.index(length)] ^= 1 << bit,
            Self::SetByte(place, byte) => bytes[place.index(length)] = *byte,
            Self::FillWord(place, byte) => bytes[word(place)..][..4].fill(*byte),
            Self::CopyWord(from, to) => bytes.copy_within(word(from)..word(from) + 4, word(to)),
            Self::Cut(place) => bytes.truncate(place.index(length).max(4)),
        }
    }
}

/// Runs `check` on damaged copies of some files: `copies` of them, or as many as `$COPIES` says.
pub fn check_damaged_copies(files: &[Vec<u8>], copies: u32, check: fn(&[u8])) {
    let place = any::<Index>;
    let damage = prop_oneof![
        12 => (place(), 0..8u8).prop_map(|(place, bit)| Damage::FlipBit(place, bit)),
        4 => (place(), any::<u8>()).prop_map(|(place, byte)| Damage::SetByte(place, byte)),
        2 => (place(), prop::sample::select(&[0, 0xFF])).prop_map(|(place, byte)| Damage::FillWord(place, byte)),
        2 => (place(), place()).prop_map(|(from, to)| Damage::CopyWord(from, to)),
        1 => place().prop_map(Damage::Cut),
    ];
    let cases = std::env::var("COPIES").map_or(copies, |count| count.parse().unwrap());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let refused = std::cell::Cell::new(0);
    let inputs = (0..files.len(), prop::collection::vec(damage, 1..4));
    let result = TestRunner::new(config).run(&inputs, |(file, damages)| {
        let mut bytes = files[file].clone();
        damages.iter().for_each(|damage| damage.apply(&mut bytes));
        check(&bytes);
        refused.set(refused.get() + u32::from(llpost::Module::parse(&bytes).is_err()));
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    // Both outcomes must be met, or the damage is too light or too heavy to show anything.
    assert!(
        (cases / 10..cases * 9 / 10).contains(&refused.get()),
        "{} of {cases} are refused",
        refused.get()
    );
}
