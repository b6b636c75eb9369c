//! A map whose keys are types. Entries are never removed, and reading one takes no lock.

use alloc::boxed::Box;
use core::any::TypeId;
use core::iter;
use std::sync::OnceLock;

use super::type_map::hash_of;

const BUCKETS: usize = 128;

type Link<V> = OnceLock<Box<Node<V>>>;

struct Node<V> {
    id: TypeId,
    value: V,
    next: Link<V>,
}

pub(crate) struct SharedTypeMap<V>([Link<V>; BUCKETS]);

impl<V> SharedTypeMap<V> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; BUCKETS])
    }

    /// The value for `id`. Threads that race to insert it may each call `make`, and one value wins.
    #[inline]
    pub(crate) fn get_or_insert_with(&self, id: TypeId, make: impl Fn() -> V) -> &V {
        let first = &self.0[hash_of(id) % BUCKETS];
        match first.get() {
            Some(node) if node.id == id => &node.value,
            _ => Self::search(first, id, &make),
        }
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        let nodes =
            self.0.iter().flat_map(|first| iter::successors(first.get(), |it| it.next.get()));
        nodes.map(|node| &node.value)
    }

    #[cold]
    fn search<'a>(mut link: &'a Link<V>, id: TypeId, make: &dyn Fn() -> V) -> &'a V {
        loop {
            // `make` may use this map too, so it runs before `get_or_init`, which locks the link.
            let node = link.get().unwrap_or_else(|| {
                let new = Box::new(Node { id, value: make(), next: Link::new() });
                link.get_or_init(|| new)
            });
            if node.id == id {
                return &node.value;
            }
            link = &node.next;
        }
    }
}
