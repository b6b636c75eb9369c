//! `Server`, which captures the pools and writes packets.

use std::any::{Any, TypeId, type_name};
use std::convert::Infallible;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use pool_core::__private::mirror::{pool_in, pool_name};
use pool_core::__private::sync_set::{Member, SyncSet, Visitor};
use pool_core::{AnyHandle, Handle, Host, Poolable};

use crate::error::SyncError;
use crate::packet::PacketWriter;
use crate::peer::{Capture, Peer, Sent};
use crate::schema::Schema;
use crate::sorter::Sorter;
use crate::state::{LARGEST_STATE, State, most_slots, retyped};
use crate::words::write::write;

/// Sends the pools of the types in `S` to any number of clients. `S` is a type, or a tuple of
/// types.
///
/// In each tick, call [`capture`](Self::capture) once, and then [`write`](Self::write) for each
/// [`Peer`]. Once the pools and the number of packets in flight have stopped growing, neither call
/// allocates memory of its own. A capture does copy each object whose type has a `prepare` edit or
/// a `transient` field, and that copy may allocate.
///
/// # Limits
///
/// The pools may hold about four million values in all (2²²). Each object counts as one, and so
/// does each number, option, enum and collection in it, and each eight bytes of a string. A pool
/// may use about a million slots (2²⁰). An `in_place` pool may use no more than it could fill with
/// 256 MiB of objects. Options, enums and collections may be nested 64 deep.
///
/// A value takes 10 bytes in each tick that a peer still remembers, and up to 10 more for the work
/// of a capture.
pub struct Server<S> {
    schema: Schema,
    /// One entry for each type of the set.
    members: Vec<Sender>,
    /// The newest capture is the last. Each of the others is either still remembered by a peer, or
    /// free to be reused.
    captures: Vec<Arc<Capture>>,
    sorter: Sorter,
    packets: PacketWriter,
    set: PhantomData<fn() -> S>,
}

/// What the server needs for one type.
struct Sender {
    pooled: TypeId,
    any_handle: fn(Handle<()>) -> AnyHandle,
    /// The type's `Preparation`.
    preparation: Box<dyn Any + Send + Sync>,
}

/// The edits to make to an object before it is sent, and the copies to make them on.
struct Preparation<T> {
    edits: Vec<Edit<T>>,
    /// The copy of the object in each slot. Objects never share a copy, since something of a hidden
    /// one could then show in the others, such as the order of a hash map's items.
    copies: Vec<Option<(Handle<T>, T)>>,
}

type Edit<T> = Box<dyn FnMut(&mut T) + Send + Sync>;

impl<T: Member> Preparation<T> {
    /// The object as clients get it.
    #[inline]
    fn of<'a>(&'a mut self, handle: Handle<T>, object: &'a T) -> &'a T {
        if self.edits.is_empty() && !T::__HAS_TRANSIENT {
            return object;
        }
        let slot = handle.slot() as usize;
        self.copies.resize_with(self.copies.len().max(slot + 1), || None);
        let kept = &mut self.copies[slot];
        kept.take_if(|(own, _)| *own != handle);
        let (_, copy) = kept.get_or_insert_with(|| (handle, object.clone()));
        copy.__copy_state(object);
        copy.__blank_transient();
        self.edits.iter_mut().for_each(|edit| edit(copy));
        copy
    }
}

/// Makes a `Sender` for each type of a set.
struct Listing<'a>(&'a mut Vec<Sender>);

impl Visitor for Listing<'_> {
    type Error = Infallible;

    fn visit<T: Member>(&mut self, _: usize) -> Result<(), Infallible> {
        self.0.push(Sender {
            pooled: TypeId::of::<T>(),
            any_handle: |handle| retyped::<_, T>(handle).into(),
            preparation: Box::new(Preparation::<T> { edits: Vec::new(), copies: Vec::new() }),
        });
        Ok(())
    }
}

impl<S: SyncSet> Server<S> {
    /// A server that shows empty pools until its first capture.
    #[must_use]
    pub fn new() -> Self {
        let (schema, mut members) = (Schema::of::<S>(), Vec::new());
        let Ok(()) = S::for_each(&mut 0, &mut Listing(&mut members));
        let mut empty = Capture { fingerprint: schema.fingerprint, ..Capture::default() };
        empty.state.clear(members.len());
        let (captures, packets) = (vec![Arc::new(empty)], PacketWriter::new());
        Self { schema, members, captures, sorter: Sorter::default(), packets, set: PhantomData }
    }

    /// Has each later capture run `edit` on a copy of every `T`, and send that copy. Use it to hide
    /// a field, or to round one so that it changes less often. Several edits of one type run in the
    /// order given.
    ///
    /// The server keeps a copy of each such object. It clones the object once, and after that it
    /// allocates as the type's `clone_from` does, unless the type is `#[pool(rollback)]`.
    ///
    /// # Panics
    ///
    /// If `T` is not in the set.
    #[track_caller]
    pub fn prepare<T: Poolable>(&mut self, edit: impl FnMut(&mut T) + Send + Sync + 'static) {
        let member = self.members.iter_mut().find(|it| it.pooled == TypeId::of::<T>());
        let Some(preparation) =
            member.and_then(|it| it.preparation.downcast_mut::<Preparation<T>>())
        else {
            panic!(
                "`{}` is not in the server's set, so it is never sent; add it to the set",
                type_name::<T>()
            )
        };
        preparation.edits.push(Box::new(edit));
    }

    /// Copies the live objects, for the packets that follow. Call it once in each tick, because the
    /// prediction of moving numbers measures time by counting captures. O(objects + slots).
    ///
    /// # Errors
    ///
    /// If a host that is not a registry lacks one of the pools, if an object cannot be serialized,
    /// or if the pools are past the [limits](Self#limits). Packets then go on showing the last
    /// capture.
    pub fn capture(&mut self, pools: &impl Host) -> Result<(), SyncError> {
        let (newest, others) = self.captures.split_last_mut().expect("there is always a capture");
        let tick = newest.tick + 1;
        let unused =
            others.iter_mut().position(|it| Arc::get_mut(it).is_some()).unwrap_or_else(|| {
                self.captures.insert(0, Arc::default());
                0
            });
        let capture = Arc::get_mut(&mut self.captures[unused]).expect("no peer has it");
        (capture.tick, capture.fingerprint) = (tick, self.schema.fingerprint);
        capture.state.clear(self.members.len());

        let (members, sorter, state) = (&mut self.members, &mut self.sorter, &mut capture.state);
        S::for_each(&mut 0, &mut Capturing { pools, members, sorter, state, room: LARGEST_STATE })?;
        let last = self.captures.len() - 1;
        self.captures.swap(unused, last);
        Ok(())
    }

    /// Replaces the contents of `packet` with the last capture, as its differences from what the
    /// `peer` has acknowledged. O(objects).
    pub fn write(&mut self, peer: &mut Peer, packet: &mut Vec<u8>) {
        self.write_hiding(peer, packet, |_, _| {});
    }

    /// Like [`write`](Self::write), but the client gets only the objects for which `is_visible`
    /// returns `true`. The others leave its pools, and nothing in the packet depends on them.
    pub fn write_visible(
        &mut self,
        peer: &mut Peer,
        mut is_visible: impl FnMut(AnyHandle) -> bool,
        packet: &mut Vec<u8>,
    ) {
        self.write_hiding(peer, packet, |members, Sent { capture, hidden, .. }| {
            for ((member, objects), hidden) in members.iter().zip(&capture.state.pools).zip(hidden)
            {
                hidden.extend(objects.handles.chunks(64).map(|handles| {
                    let is_hidden = handles.iter().map(|&it| !is_visible((member.any_handle)(it)));
                    is_hidden
                        .zip(0..)
                        .fold(0, |bits, (is_hidden, bit)| bits | u64::from(is_hidden) << bit)
                }));
            }
        });
    }

    fn write_hiding(
        &mut self,
        peer: &mut Peer,
        packet: &mut Vec<u8>,
        hide: impl FnOnce(&[Sender], &mut Sent),
    ) {
        let (header, mut sent) =
            peer.start_packet(self.captures.last().expect("there is always a capture"));
        hide(&self.members, &mut sent);
        let states = [Some(&sent), peer.baselines[0].as_ref(), peer.baselines[1].as_ref()];
        let views = |pool| states.map(|sent| sent.map(|it| it.view(pool)).unwrap_or_default());
        let checksum = self.packets.write(&header, (0..self.members.len()).map(views), packet);
        peer.finish_packet(sent, checksum);
    }
}

/// One call of `capture`.
struct Capturing<'a, H> {
    pools: &'a H,
    members: &'a mut [Sender],
    sorter: &'a mut Sorter,
    state: &'a mut State,
    /// How much of [`LARGEST_STATE`] the earlier pools have left.
    room: usize,
}

impl<H: Host> Visitor for Capturing<'_, H> {
    type Error = SyncError;

    fn visit<T: Member>(&mut self, index: usize) -> Result<(), SyncError> {
        let Some(pool) = pool_in::<T>(self.pools)? else { return Ok(()) };
        let preparation: &mut Preparation<T> =
            self.members[index].preparation.downcast_mut().expect("it was made for this type");

        let is_sorted = pool.iter().is_sorted_by_key(|(handle, _)| handle.slot());
        let sorted = &mut self.state.pools[index];
        let objects = if is_sorted { &mut *sorted } else { self.sorter.input() };
        for (handle, object) in pool {
            let object = preparation.of(handle, object);
            write(object, &mut objects.words, &mut objects.labels).map_err(|cause| {
                SyncError::Object { pool: pool_name::<T>(), cause: cause.to_string() }
            })?;
            objects.finish_object(retyped(handle));
            if objects.size() > self.room || handle.slot() as usize >= most_slots::<T>() {
                return Err(SyncError::TooLarge { pool: pool_name::<T>() });
            }
        }
        if !is_sorted {
            self.sorter.sort_into(sorted);
        }
        self.room -= sorted.size();
        Ok(())
    }
}

impl<S: SyncSet> Default for Server<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> fmt::Debug for Server<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("pools", &self.schema.names).finish_non_exhaustive()
    }
}
