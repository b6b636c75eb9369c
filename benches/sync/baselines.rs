//! The usual ways to send a pool: whole, as its changed fields, and as a compressed XOR.

use std::collections::HashMap;

use pool_core::Pool;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

/// Every object with its handle, in `postcard`. Each slot has a record, which is empty if the slot
/// is free.
#[derive(Default, PartialEq)]
pub(crate) struct Records(Vec<PoolRecords>);

#[derive(Default, PartialEq)]
struct PoolRecords {
    bytes: Vec<u8>,
    lengths: Vec<u8>,
}

impl PoolRecords {
    fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.bytes[..];
        self.lengths.iter().map(move |&len| rest.split_off(..usize::from(len)).unwrap())
    }
}

impl Records {
    fn emptied(&mut self, index: usize) -> &mut PoolRecords {
        self.0.resize_with(self.0.len().max(index + 1), PoolRecords::default);
        let records = &mut self.0[index];
        records.bytes.clear();
        records.lengths.clear();
        records
    }

    pub(crate) fn with<T: Serialize>(mut self, index: usize, pool: &Pool<T>) -> Self {
        let mut by_slot =
            vec![None; pool.iter().map(|(it, _)| it.slot() as usize + 1).max().unwrap_or(0)];
        pool.iter().for_each(|entry| by_slot[entry.0.slot() as usize] = Some(entry));
        let (records, mut buffer) = (self.emptied(index), [0; 255]);
        for entry in by_slot {
            let record =
                entry.map_or(&[][..], |entry| postcard::to_slice(&entry, &mut buffer).unwrap());
            records.lengths.push(record.len() as u8);
            records.bytes.extend_from_slice(record);
        }
        self
    }

    /// Builds the objects of one pool, in a plain list, which is less work than filling a pool.
    pub(crate) fn load<T: DeserializeOwned>(&self, index: usize, objects: &mut Vec<(u64, T)>) {
        let records = self.0[index].iter().filter(|record| !record.is_empty());
        objects.clear();
        objects.extend(records.map(|record| postcard::from_bytes::<(u64, T)>(record).unwrap()));
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(|pool| pool.bytes.len()).sum()
    }
}

/// XORs each record with that of the same slot in a baseline, and compresses the result at level 3.
pub(crate) struct Zstd {
    compressor: Compressor<'static>,
    decompressor: Decompressor<'static>,
    plain: Vec<u8>,
    packet: Vec<u8>,
}

impl Zstd {
    pub(crate) fn new() -> Self {
        let (compressor, decompressor) =
            (Compressor::new(3).unwrap(), Decompressor::new().unwrap());
        Self {
            compressor,
            decompressor,
            plain: Vec::with_capacity(16 << 20),
            packet: Vec::with_capacity(16 << 20),
        }
    }

    pub(crate) fn compress(&mut self, now: &Records, baseline: &Records) -> &[u8] {
        self.plain.clear();
        for (index, pool) in now.0.iter().enumerate() {
            self.plain.extend((pool.lengths.len() as u32).to_le_bytes());
            self.plain.extend(&pool.lengths);
            let start = self.plain.len();
            self.plain.extend(&pool.bytes);
            xor(&mut self.plain[start..], &pool.lengths, baseline.0.get(index));
        }
        self.compressor.compress_to_buffer(&self.plain, &mut self.packet).unwrap();
        &self.packet
    }

    pub(crate) fn decompress(&mut self, packet: &[u8], baseline: &Records, now: &mut Records) {
        self.decompressor.decompress_to_buffer(packet, &mut self.plain).unwrap();
        let (mut rest, mut index) = (&self.plain[..], 0);
        while let Some((&slots, later)) = rest.split_first_chunk() {
            let (lengths, later) = later.split_at(u32::from_le_bytes(slots) as usize);
            let (bytes, later) = later.split_at(lengths.iter().map(|&len| usize::from(len)).sum());
            let pool = now.emptied(index);
            pool.lengths.extend(lengths);
            pool.bytes.extend(bytes);
            xor(&mut pool.bytes, lengths, baseline.0.get(index));
            (rest, index) = (later, index + 1);
        }
    }
}

fn xor(mut bytes: &mut [u8], lengths: &[u8], baseline: Option<&PoolRecords>) {
    for (&len, old) in lengths.iter().zip(baseline.into_iter().flat_map(PoolRecords::iter)) {
        let record = bytes.split_off_mut(..usize::from(len)).unwrap();
        record.iter_mut().zip(old).for_each(|(byte, old)| *byte ^= old);
    }
}

/// One field of an object: its bits, and how many of them a packet needs.
pub(crate) struct Field(u64, u32);

impl Field {
    pub(crate) fn f32(value: f32) -> Self {
        Self(value.to_bits().into(), 32)
    }

    pub(crate) fn f64(value: f64) -> Self {
        Self(value.to_bits(), 64)
    }

    pub(crate) fn varint(value: impl Into<u64>) -> Self {
        let value = value.into();
        Self(value, 8 * (value.max(1).ilog2() / 7 + 1))
    }
}

/// The fields of each object, by its handle's bits.
pub(crate) type Fields = HashMap<u64, Vec<Field>>;

/// The bytes that Quake 3's way takes. A changed object has 16 bits to name it, one bit for each
/// field, and the values of the fields that have changed.
pub(crate) fn changed_fields(now: &Fields, baseline: &Fields) -> usize {
    let bits_of = |(handle, fields): (&u64, &Vec<Field>)| {
        let old =
            |index: usize| baseline.get(handle).and_then(|it| it.get(index)).map_or(0, |it| it.0);
        let changed: u32 = fields
            .iter()
            .enumerate()
            .filter(|(index, it)| it.0 != old(*index))
            .map(|(_, it)| it.1)
            .sum();
        if changed == 0 { 0 } else { 16 + fields.len() + changed as usize }
    };
    now.iter().map(bits_of).sum::<usize>() / 8
}
