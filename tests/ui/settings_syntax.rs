use pool_core::{Poolable, Reset};

#[derive(Poolable)]
#[pool(colour = 1, max_size = 8, keep, handle)]
struct Unknown;

#[derive(Poolable)]
#[pool(prewarm = 1, manual)]
#[pool(prewarm = 2, manual)]
struct Repeated;

#[derive(Poolable)]
#[pool]
#[pool = 8]
#[pool(64, prewarm(8), max_idle: 8, max_live = 8 manual)]
struct Malformed;

#[derive(Poolable)]
#[pool(prewarm, lifetime =, factory = true)]
struct Values;

#[derive(Poolable)]
#[pool(implements = Clone)]
struct NoList;

#[derive(Reset)]
#[pool(prewarm = 8)]
struct Part;

fn main() {}
