//! The tests of `pool-bevy` that need Bevy's engine, and the tests of the game. They are one program
//! so that the engine is linked once. They need a Vulkan driver, and the game's tests need `Xvfb`.

mod assets;
mod drawing;
mod game;
mod prelude;
mod reflect;
mod support;
