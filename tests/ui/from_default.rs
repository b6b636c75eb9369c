use pool_core::Poolable;

#[derive(Poolable)]
#[pool(from_default)]
struct NoDefault {
    health: u32,
}

#[derive(Poolable, Default)]
#[pool(from_default)]
enum Mood {
    #[reset]
    #[default]
    Calm,
}

#[derive(Poolable, Default)]
#[pool(default)]
struct Misspelled(u32);

struct Texture;

#[derive(Poolable)]
struct NoElement([Texture; 64]);

const SOON: &str = "soon";

#[derive(Poolable)]
#[pool(lifetime = SOON)]
struct NoSeconds;

fn main() {}
