//! The functions that a builder gives a pool: its factory and its hooks.

use alloc::boxed::Box;

pub(crate) struct Recipe<T> {
    pub(crate) factory: Factory<T>,
    pub(crate) on_spawn: Hook<T>,
    pub(crate) on_release: Hook<T>,
}

/// What the type-erased code needs to know about a pool's [`Recipe`].
#[derive(Clone, Copy)]
pub(crate) struct RecipeFacts {
    pub(crate) has_factory: bool,
    /// Whether the factory's objects are already fresh, and so need no reset.
    pub(crate) builds_fresh: bool,
    pub(crate) has_spawn_hook: bool,
    pub(crate) has_release_hook: bool,
}

impl<T> Recipe<T> {
    pub(crate) fn new(factory: Factory<T>) -> Self {
        Self { factory, on_spawn: Hook(None), on_release: Hook(None) }
    }

    pub(crate) fn facts(&self) -> RecipeFacts {
        RecipeFacts {
            has_factory: !matches!(self.factory, Factory::None),
            builds_fresh: matches!(self.factory, Factory::Fresh(_)),
            has_spawn_hook: self.on_spawn.0.is_some(),
            has_release_hook: self.on_release.0.is_some(),
        }
    }
}

pub(crate) enum Factory<T> {
    Fresh(fn() -> T),
    Custom(Box<dyn FnMut() -> T + Send + Sync>),
    None,
}

type Function<T> = Box<dyn FnMut(&mut T) + Send + Sync>;

/// Any number of functions, run in the order added.
pub(crate) struct Hook<T>(Option<Function<T>>);

impl<T: 'static> Hook<T> {
    pub(crate) fn add(&mut self, mut function: impl FnMut(&mut T) + Send + Sync + 'static) {
        self.0 = Some(match self.0.take() {
            None => Box::new(function),
            Some(mut earlier) => Box::new(move |object| {
                earlier(object);
                function(object);
            }),
        });
    }

    #[inline]
    pub(crate) fn run(&mut self, object: &mut T) {
        if let Some(function) = &mut self.0 {
            function(object);
        }
    }
}
