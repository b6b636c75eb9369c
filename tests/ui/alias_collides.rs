use pool_core::Poolable;

struct WindowHandle;

#[derive(Poolable)]
struct Window;

fn main() {}
