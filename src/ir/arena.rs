//! Typed `u32` ids, and the tables that they index.

use std::borrow::BorrowMut;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A position in one kind of table.
pub trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Declares an id. It is stored plus one, so that an `Option` of it is four bytes too.
macro_rules! id {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(std::num::NonZeroU32);

        impl $crate::ir::Id for $name {
            fn from_index(index: usize) -> Self {
                Self(std::num::NonZeroU32::MIN.saturating_add(index as u32))
            }

            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}
pub(super) use id;

/// Entities in the order of their creation. Removal leaves a hole, so ids stay valid.
///
/// A slot `S` is the entity itself or, where holes are many and entities large, a box of it.
#[derive(Clone)]
pub struct Arena<I, T, S = T> {
    slots: Vec<Option<S>>,
    id: PhantomData<(I, T)>,
}

impl<I, T, S> Default for Arena<I, T, S> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            id: PhantomData,
        }
    }
}

impl<I: Id, T, S: From<T> + BorrowMut<T>> Arena<I, T, S> {
    /// An arena of holes, for [`Self::fill`].
    pub fn with_holes(count: usize) -> Self {
        Self {
            slots: std::iter::repeat_with(|| None).take(count).collect(),
            id: PhantomData,
        }
    }

    pub fn push(&mut self, entity: T) -> I {
        let id = self.reserve();
        self.fill(id, entity);
        id
    }

    /// An id for an entity that is made later, so that cycles can be built.
    pub fn reserve(&mut self) -> I {
        self.slots.push(None);
        I::from_index(self.slots.len() - 1)
    }

    pub fn fill(&mut self, id: I, entity: T) {
        self.slots[id.index()] = Some(entity.into());
    }

    /// All slots, by index, so that threads can each fill a part.
    pub fn slots_mut(&mut self) -> &mut [Option<S>] {
        &mut self.slots
    }

    /// Adds the slots of another arena at the end.
    pub fn append(&mut self, mut other: Self) {
        self.slots.append(&mut other.slots);
    }

    pub fn remove(&mut self, id: I) -> Option<S> {
        self.slots[id.index()].take()
    }

    pub fn get(&self, id: I) -> Option<&T> {
        self.slots.get(id.index())?.as_ref().map(S::borrow)
    }

    /// One more than the highest index: the length of a dense side table.
    pub fn bound(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.slots
            .iter()
            .enumerate()
            .filter_map(|(index, slot)| Some((I::from_index(index), slot.as_ref()?.borrow())))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (I, &mut T)> {
        self.slots
            .iter_mut()
            .enumerate()
            .filter_map(|(index, slot)| Some((I::from_index(index), slot.as_mut()?.borrow_mut())))
    }

    /// The ids, collected, so that the arena can be edited while they are visited.
    pub fn ids(&self) -> Vec<I> {
        self.iter().map(|(id, _)| id).collect()
    }

    /// Removes every entity that `kept` lacks, and counts them.
    pub fn retain(&mut self, kept: &IdSet<I>) -> usize {
        let doomed = self
            .slots
            .iter_mut()
            .enumerate()
            .filter(|(index, _)| !kept.contains(I::from_index(*index)));
        doomed.filter_map(|(_, slot)| slot.take()).count()
    }
}

impl<I: Id, T, S: From<T> + BorrowMut<T>> Index<I> for Arena<I, T, S> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        self.get(id).expect("nothing refers to a removed entity")
    }
}

impl<I: Id, T, S: From<T> + BorrowMut<T>> IndexMut<I> for Arena<I, T, S> {
    fn index_mut(&mut self, id: I) -> &mut T {
        self.slots[id.index()]
            .as_mut()
            .map(S::borrow_mut)
            .expect("nothing refers to a removed entity")
    }
}

/// A dense set of ids.
#[derive(Clone)]
pub struct IdSet<I> {
    members: Vec<bool>,
    id: PhantomData<I>,
}

impl<I> Default for IdSet<I> {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            id: PhantomData,
        }
    }
}

impl<I: Id> IdSet<I> {
    /// Whether `id` is new to the set.
    pub fn insert(&mut self, id: I) -> bool {
        if id.index() >= self.members.len() {
            self.members.resize(id.index() + 1, false);
        }
        !std::mem::replace(&mut self.members[id.index()], true)
    }

    pub fn remove(&mut self, id: I) {
        if let Some(member) = self.members.get_mut(id.index()) {
            *member = false;
        }
    }

    pub fn contains(&self, id: I) -> bool {
        self.members.get(id.index()) == Some(&true)
    }

    pub fn iter(&self) -> impl Iterator<Item = I> {
        self.members
            .iter()
            .enumerate()
            .filter(|(_, member)| **member)
            .map(|(index, _)| I::from_index(index))
    }
}

impl<I: Id> FromIterator<I> for IdSet<I> {
    fn from_iter<T: IntoIterator<Item = I>>(ids: T) -> Self {
        let mut set = Self::default();
        for id in ids {
            set.insert(id);
        }
        set
    }
}

/// A dense set of the ids below a bound, to which several threads add at once.
pub struct SharedIdSet<I> {
    members: Vec<AtomicBool>,
    id: PhantomData<I>,
}

impl<I: Id> SharedIdSet<I> {
    pub fn new(bound: usize) -> Self {
        Self {
            members: (0..bound).map(|_| AtomicBool::new(false)).collect(),
            id: PhantomData,
        }
    }

    /// Whether `id` is new to the set. Of several threads that add it, that is true for one.
    #[inline]
    pub fn insert(&self, id: I) -> bool {
        // Reading is much cheaper than swapping.
        !self.contains(id) && !self.members[id.index()].swap(true, Relaxed)
    }

    #[inline]
    pub fn contains(&self, id: I) -> bool {
        self.members[id.index()].load(Relaxed)
    }

    pub fn to_set(&self) -> IdSet<I> {
        IdSet {
            members: self.members.iter().map(|member| member.load(Relaxed)).collect(),
            id: PhantomData,
        }
    }
}
