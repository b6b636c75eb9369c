use pool_core::{Poolable, Reset};

#[derive(Reset, Clone)]
#[pool(rollback)]
struct Link {
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
}

#[derive(Poolable, Clone)]
struct Actor {
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
}

#[derive(Poolable, Clone)]
struct Cast {
    lead: Actor,
}

#[derive(Reset, Clone)]
struct Crowd {
    extras: Vec<Option<Actor>>,
}

#[derive(Poolable)]
struct NotClone {
    #[reset(keep)]
    #[pool(transient)]
    entity: u32,
}

fn main() {}
