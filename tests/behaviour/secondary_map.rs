//! `SecondaryMap`.

use std::collections::BTreeMap;

use allocation_counter::measure;
use pool_core::{Handle, HandleError, Pool, Reset, SecondaryMap};
use serde_json::json;

use crate::support::{Item, assert_panics, assert_says, catch};

type Map<V> = SecondaryMap<Item, V>;

fn handle(slot: u64, generation: u64) -> Handle<Item> {
    Handle::from_bits(generation << 36 | 9 << 24 | slot).unwrap()
}

#[test]
fn it_matches_a_map_from_slots_to_the_newest_entry() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut map, mut copy) = (Map::new(), Map::new());
    let mut expected = BTreeMap::<u32, (Handle<Item>, u32)>::new();
    for value in 0..5000 {
        let key = handle(random.u64(..12), random.u64(1..4));
        let present = expected.get(&key.slot()).copied();
        let own = present.filter(|entry| entry.0 == key).map(|entry| entry.1);
        let is_stale = present.is_some_and(|entry| entry.0.generation() > key.generation());
        assert_eq!((map.get(key).copied(), map.get_mut(key).copied()), (own, own));
        match random.u8(..20) {
            0..12 if is_stale => {
                assert_eq!(map.insert(key, value), Err(HandleError::Stale));
                assert_eq!(map.get_or_insert_with(key, || panic!()), Err(HandleError::Stale));
            }
            0..8 => {
                let replaced = expected.insert(key.slot(), (key, value)).map(|entry| entry.1);
                assert_eq!(map.insert(key, value), Ok(replaced));
            }
            8..12 => {
                expected.insert(key.slot(), (key, own.unwrap_or(value)));
                assert_eq!(
                    map.get_or_insert_with(key, || value).copied(),
                    Ok(own.unwrap_or(value))
                );
            }
            12..18 => {
                assert_eq!(map.remove(key), own.inspect(|_| _ = expected.remove(&key.slot())))
            }
            18 => {
                map.retain(|_, value| *value % 3 != 0);
                expected.retain(|_, entry| entry.1 % 3 != 0);
            }
            _ => copy.clone_from(&map),
        }
        assert_eq!((map.len(), map.is_empty()), (expected.len(), expected.is_empty()));
        assert!(map.iter().map(|(key, &value)| (key, value)).eq(expected.values().copied()));
        assert_eq!(copy == map, copy.clone().into_iter().eq(expected.values().copied()));
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&map).unwrap()), Ok(map.clone()));
    }
}

#[test]
fn a_dangling_or_foreign_handle_is_refused() {
    let (mut map, foreign) = (Map::new(), Pool::<Item>::new().spawn(|_| {}));
    assert_eq!((map.insert(Handle::default(), 0), map.capacity()), (Err(HandleError::Stale), 0));
    map.insert(handle(3, 1), 1).unwrap();
    assert_eq!(map.insert(foreign, 2), Err(HandleError::Foreign));
    assert_eq!(map.insert(Handle::default(), 2), Err(HandleError::Stale));
    assert_panics(&["another pool"], || map.extend([(foreign, 2)]));
    assert_panics(&["no entry", "slot 3, generation 2"], || map[handle(3, 2)]);
    assert_panics(&["no entry", "`get_mut`"], || map[foreign] = 0);

    map.reset();
    assert_eq!(map.insert(foreign, 2), Ok(None), "an empty map takes any pool's handles");
}

#[test]
fn iterators_are_exact_and_go_by_slot() {
    let [old, a, b, c] = [handle(5, 1), handle(0, 7), handle(2, 1), handle(5, 2)];
    let mut map: Map<u8> =
        [(c, 3), (old, 9), (a, 1), (b, 2), (Handle::default(), 9)].into_iter().collect();
    assert!(map.keys().eq([a, b, c]) && map.values().rev().eq(&[3, 2, 1]));
    map.values_mut().for_each(|value| *value *= 10);
    map[a] += 1;
    let [last, first] = map.get_disjoint_mut([c, a]).unwrap();
    std::mem::swap(last, first);
    assert!(map.get_disjoint_mut([a, a]).is_none() && map.get_disjoint_mut([a, old]).is_none());

    let mut entries = (&mut map).into_iter();
    assert_eq!((entries.next_back(), entries.len()), (Some((c, &mut 11)), 2));
    assert_says(format!("{map:?}"), &["{Handle<Item>(slot 0, generation 7, tag 9): 30, "]);
    assert!(map.drain().take(1).eq([(a, 30)]) && map.is_empty() && map.get(c).is_none());
}

#[test]
fn a_warm_map_and_a_warm_copy_do_not_allocate() {
    let mut numbers = Map::with_capacity(100);
    assert_eq!(numbers.capacity(), 100);
    let filling = measure(|| numbers.extend((0..100).map(|slot| (handle(slot, 1), slot))));
    let lists: Map<_> = numbers.iter().map(|(handle, _)| (handle, vec![0; 9])).collect();
    let mut copy = lists.clone();
    assert_eq!(filling.count_total + measure(|| copy.clone_from(&lists)).count_total, 0);
}

#[test]
fn a_panic_leaves_the_length_true() {
    struct Brittle;
    impl Clone for Brittle {
        fn clone(&self) -> Self {
            panic!()
        }
    }
    let full = || (0..3).map(|slot| (handle(slot, 1), Brittle)).collect::<Map<_>>();
    let mut map = full();
    assert!(catch(|| map.retain(|key, _| [false][key.slot() as usize])).is_err());
    assert_eq!((map.len(), map.iter().count()), (2, 2));
    assert!(catch(|| map.clone_from(&full())).is_err());
    assert!(map.is_empty() && !map.contains_key(handle(2, 1)));
}

#[test]
fn its_saved_form_is_fixed_and_damage_is_named() {
    let map: Map<char> = [(handle(0, 7), 'a'), (handle(2, 1), 'b')].into_iter().collect();
    let save = json!({"tag": 9, "generations": [7, 0, 1], "values": ["a", "b"]});
    assert_eq!(serde_json::to_value(&map).unwrap(), save);
    for (key, value, cause) in [
        ("values", json!(["a"]), "2 entries but 1 values"),
        ("generations", json!([1, 1 << 28]), "slot 1 is out of range"),
        ("tag", json!(4096), "slot 0 is out of range"),
    ] {
        let mut save = save.clone();
        save[key] = value;
        assert_says(serde_json::from_value::<Map<char>>(save).unwrap_err(), &["damaged", cause]);
    }
}

#[test]
fn keys_and_values_are_cloned_and_a_drain_runs_backwards() {
    let pool: Pool<Item> = (0..3).map(crate::support::item).collect();
    let mut map: SecondaryMap<_, _> = pool.iter().map(|(handle, it)| (handle, it.value)).collect();
    {
        let (keys, values) = (map.keys(), map.values());
        assert!(keys.clone().eq(keys) && values.clone().eq(values));
    }
    assert!(map.drain().rev().map(|(_, value)| value).eq([2, 1, 0]));
}
