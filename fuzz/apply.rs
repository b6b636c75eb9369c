//! No packet makes a client panic, hang or allocate past its limits, and one that is refused
//! changes nothing.
//!
//! Random bytes would never get past a packet's checksums. So the input says which bits to flip in
//! the packets of a real connection, and the checksums are then put right.

#![no_main]

use std::collections::BTreeMap;
use std::sync::LazyLock;

use pool_core::{AnyHandle, Poolable, Registry};
use pool_sync::{Client, Peer, Server};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
enum Order {
    #[default]
    Wait,
    Go(f64, char),
    Then(Box<Order>),
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(watched)]
struct Ship {
    at: [f32; 2],
    name: String,
    order: Order,
    stock: BTreeMap<u8, Vec<Option<()>>>,
    #[pool(owns)]
    drones: Vec<AnyHandle>,
}

#[derive(Poolable, Clone, Serialize, Deserialize)]
#[pool(in_place, max_live = 50)]
struct Drone(u16);

type Shared = (Ship, Drone);

const PACKETS: usize = 4;

/// A packet may take 256 MiB for its values. The rest is for the objects that the state describes.
const MOST_BYTES: u64 = 512 << 20;

static CONNECTION: LazyLock<[Vec<u8>; PACKETS]> = LazyLock::new(|| {
    let (mut pools, mut server, mut peer) =
        (Registry::with_tag(1), Server::<Shared>::new(), Peer::new());
    let (mut mirror, mut client) = (Registry::new(), Client::<Shared>::new());
    std::array::from_fn(|tick| {
        let drone = pools.spawn::<Drone>(|drone| drone.0 = tick as u16);
        pools.spawn::<Ship>(|ship| ship.drones.push(drone.into()));
        pools.retain::<Ship>(|handle, ship| {
            ship.at[0] += 0.5;
            if handle.slot() == 1 {
                ship.name.push_str("été");
                ship.stock.entry(tick as u8 % 2).or_default().push(Some(()));
                ship.order = Order::Then(Box::new(Order::Go(1.5, 'x')));
            }
            (tick, handle.slot()) != (2, 2)
        });
        let mut packet = Vec::new();
        server.capture(&pools).unwrap();
        server.write(&mut peer, &mut packet);
        assert_eq!(client.apply(&packet, &mut mirror), Ok(true));
        peer.acknowledge(client.ack());
        packet
    })
});

libfuzzer_sys::fuzz_target!(|flips: [&[u8]; PACKETS]| {
    let (mut mirror, mut client) = (Registry::with_tag(1), Client::<Shared>::new());
    let checksum = |pools: &Registry| pools.snapshot::<Shared>().unwrap().checksum();
    let mut earlier = Vec::new();
    for (real, flips) in CONNECTION.iter().zip(flips) {
        let packet = forged(real, flips, &mut earlier);
        let (before, mut outcome) = (checksum(&mirror), Ok(false));
        let memory = allocation_counter::measure(|| outcome = client.apply(&packet, &mut mirror));
        assert!(memory.bytes_max <= MOST_BYTES, "{} bytes", memory.bytes_max);
        if outcome != Ok(true) {
            assert_eq!(checksum(&mirror), before);
        }
    }
    // The game may do anything with the pools that it was given.
    mirror.spawn::<Ship>(|_| {});
    mirror.retain::<Ship>(|handle, _| handle.slot() % 2 == 0);
    mirror.drain_released::<Ship>(|ship, pools| assert!(!pools.contains(ship.handle())));
});

/// A packet starts with three 32-bit checks: of the types, of the connection's first packet, and of
/// its two baselines. It ends with its own. `earlier` has the checksums of the packets before it.
fn forged(real: &[u8], flips: &[u8], earlier: &mut Vec<u32>) -> Vec<u8> {
    let mut rest = real[12..real.len() - 4].to_vec();
    rest.resize(rest.len().max(flips.len()), 0);
    rest.iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);

    let [newer, older] = [0, 1].map(|age| earlier.iter().nth_back(age).copied().unwrap_or(0));
    let checks = [earlier.first().copied().unwrap_or(0), newer ^ older.rotate_left(16)];
    let mut packet = [&real[..4], checks.map(u32::to_le_bytes).as_flattened(), &rest].concat();
    let checksum = crc32fast::hash(&packet);
    packet.extend(checksum.to_le_bytes());
    earlier.push(checksum);
    packet
}
