use pool_core::{Poolable, Registry, global};

#[derive(Poolable)]
struct Node(std::rc::Rc<u8>);

fn main() {
    Registry::new().spawn::<Node>(|_| {});
    Node::pool().spawn(|_| {});
    global::register::<Node>();
}
