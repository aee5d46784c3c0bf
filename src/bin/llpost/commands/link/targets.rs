//! Each container chooses its target by itself, so a link checks that they have chosen alike.

use llpost::{Options, Source};

use crate::console::Failure;

#[derive(Default)]
pub struct Targets {
    /// Each target id, with the first file that gave code for it.
    seen: Vec<(String, String)>,
}

impl Targets {
    pub fn add(&mut self, source: &Source, options: &Options) -> Result<(), Failure> {
        let Some(id) = source.target_id(options)? else {
            return Ok(());
        };
        if let Some((other, file)) = self.seen.iter().find(|(other, _)| !can_run_together(other, &id)) {
            return Err(Failure::Message(format!(
                "{file} gives code for {other}, but {} for {id}; name one target in full with --target",
                source.name()
            )));
        }
        if self.seen.iter().all(|(other, _)| *other != id) {
            self.seen.push((id, source.name().to_owned()));
        }
        Ok(())
    }
}

/// Whether two target ids have the same processor, and neither turns off a feature that the other turns on.
fn can_run_together(one: &str, other: &str) -> bool {
    let contradicts = |on: &str, off: &str| {
        let mut turned_on = on.split(':').filter_map(|feature| feature.strip_suffix('+'));
        turned_on.any(|feature| off.split(':').any(|other| other.strip_suffix('-') == Some(feature)))
    };
    one.split(':').next() == other.split(':').next() && !contradicts(one, other) && !contradicts(other, one)
}
