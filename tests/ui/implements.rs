use pool_core::Poolable;

trait Draw {}

trait Duplicate {
    fn duplicate(&self) -> Self;
}

#[derive(Poolable, Debug)]
#[pool(implements(std::fmt::Debug, Draw))]
struct Lacking;

#[derive(Poolable)]
#[pool(implements(Duplicate))]
struct NotDyn;

impl Duplicate for NotDyn {
    fn duplicate(&self) -> Self {
        Self
    }
}

fn main() {
    pool_core::Pool::<Lacking>::new().spawn(|_| {});
}
