use pool_core::Poolable;

#[derive(Poolable)]
#[pool(rollback)]
struct NotClone(u32);

#[derive(Poolable, Clone)]
#[pool(rollback)]
struct NotKept {
    #[pool(transient)]
    entity: u32,
}

#[derive(Poolable, Clone)]
enum Changing {
    #[reset]
    Shown(#[reset(keep)] #[pool(transient)] u32),
    Hidden,
}

#[derive(Poolable)]
#[pool(name = ship)]
struct Unquoted;

#[derive(Poolable)]
#[pool(name = "")]
struct Nameless;

#[derive(Default)]
struct Socket;

#[derive(Poolable)]
#[pool(rollback, prefab)]
struct FieldNotClone(Socket);

impl Clone for FieldNotClone {
    fn clone(&self) -> Self {
        Self(Socket)
    }
}

fn main() {}
