//! What a part of a container is for, and which parts can stand in one program.

use crate::ir::{Triple, string};

/// An offload kind, a triple and a target id. A field that is empty leaves the choice open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OffloadTarget {
    /// As the container spells it.
    pub name: String,
    /// `hip`, `openmp`, `host` and so on.
    kind: String,
    /// Without its environment, which the tools write in several ways.
    triple: String,
    pub processor: String,
    /// Each with its sign, such as `xnack+`, in the order of their names.
    features: Vec<String>,
}

const HOST: &str = "host";

impl OffloadTarget {
    pub fn host() -> Self {
        Self::of_bundle_entry(HOST)
    }

    /// Takes apart `KIND-ARCH-VENDOR-OS-ENVIRONMENT-ID`. Old releases leave the environment out.
    pub fn of_bundle_entry(entry: &str) -> Self {
        let name = entry.replace(char::is_control, "?");
        let (kind, rest) = name.split_once('-').unwrap_or((&name, ""));
        if kind == HOST {
            return Self {
                kind: HOST.to_owned(),
                name,
                ..Self::default()
            };
        }
        let id = match rest.splitn(4, '-').nth(3).unwrap_or_default() {
            id if id.starts_with("gfx") || id.starts_with("sm_") => id,
            with_environment => with_environment.split_once('-').map_or("", |(_, id)| id),
        };
        // The two differ only in the version of the code object.
        let kind = if kind == "hipv4" { "hip" } else { kind }.to_owned();
        let image = Self::of_image(rest, id);
        Self { name, kind, ..image }
    }

    /// `id` is a processor and its features, such as `gfx90a:xnack+`.
    pub fn of_image(triple: &str, id: &str) -> Self {
        let name = if id.is_empty() {
            triple.to_owned()
        } else {
            format!("{triple}-{id}")
        };
        let mut words = id.split(':');
        let processor = words
            .next()
            .filter(|&processor| processor != "generic")
            .unwrap_or_default()
            .to_owned();
        let mut features: Vec<String> = words.map(String::from).collect();
        features.sort();
        Self {
            name: name.replace(char::is_control, "?"),
            kind: String::new(),
            triple: string::lossy(&Triple::parse(triple.as_bytes()).without_environment()),
            processor,
            features,
        }
    }

    pub fn is_host(&self) -> bool {
        self.kind == HOST
    }

    /// The processor and its features.
    pub fn id(&self) -> String {
        let features: String = self.features.iter().map(|feature| format!(":{feature}")).collect();
        format!("{}{features}", self.processor)
    }

    /// The same kind and triple, with another processor and other features.
    pub fn with_id(&self, id: &str) -> Self {
        Self {
            kind: self.kind.clone(),
            ..Self::of_image(&self.triple, id)
        }
    }

    /// Whether code for this target runs on `wanted`. Every feature that the code sets must be set alike there.
    pub fn serves(&self, wanted: &Self) -> bool {
        self.agrees_with(wanted)
            && (self.processor.is_empty() || self.processor == wanted.processor)
            && self.features.iter().all(|feature| wanted.features.contains(feature))
    }

    /// Whether there is a target that both serve.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let agree = |one: &str, other: &str| one.is_empty() || other.is_empty() || one == other;
        let are_opposite = |one: &str, other: &str| {
            one != other && one.trim_end_matches(['+', '-']) == other.trim_end_matches(['+', '-'])
        };
        self.is_host() == other.is_host()
            && agree(&self.kind, &other.kind)
            && agree(&self.triple, &other.triple)
            && agree(&self.processor, &other.processor)
            && !self
                .features
                .iter()
                .any(|one| other.features.iter().any(|other| are_opposite(one, other)))
    }

    /// The least that both serve, if they agree.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let stated = |one: &String, other: &String| if one.is_empty() { other } else { one }.clone();
        let mut features = [&self.features[..], &other.features].concat();
        features.sort();
        features.dedup();
        self.agrees_with(other).then(|| Self {
            name: self.name.clone(),
            kind: stated(&self.kind, &other.kind),
            triple: stated(&self.triple, &other.triple),
            processor: stated(&self.processor, &other.processor),
            features,
        })
    }
}
