//! The functions that a builder gives a pool: its factory and its hooks.

use alloc::boxed::Box;

pub(super) struct Recipe<T> {
    pub(super) factory: Factory<T>,
    pub(super) on_spawn: Hook<T>,
    pub(super) on_release: Hook<T>,
}

/// What a pool's code with no type parameter needs to know of its [`Recipe`].
#[derive(Clone, Copy)]
pub(super) struct RecipeFacts {
    pub(super) has_factory: bool,
    /// Whether what the factory builds needs no reset.
    pub(super) builds_fresh: bool,
    pub(super) has_spawn_hook: bool,
    pub(super) has_release_hook: bool,
}

impl<T> Recipe<T> {
    pub(super) fn new(factory: Factory<T>) -> Self {
        Self { factory, on_spawn: Hook(None), on_release: Hook(None) }
    }

    pub(super) fn facts(&self) -> RecipeFacts {
        RecipeFacts {
            has_factory: !matches!(self.factory, Factory::None),
            builds_fresh: matches!(self.factory, Factory::Fresh(_)),
            has_spawn_hook: self.on_spawn.0.is_some(),
            has_release_hook: self.on_release.0.is_some(),
        }
    }
}

pub(super) enum Factory<T> {
    Fresh(fn() -> T),
    Custom(Box<dyn FnMut() -> T + Send + Sync>),
    None,
}

type Function<T> = Box<dyn FnMut(&mut T) + Send + Sync>;

/// Any number of functions, run in the order added.
pub(super) struct Hook<T>(Option<Function<T>>);

impl<T: 'static> Hook<T> {
    pub(super) fn add(&mut self, mut function: impl FnMut(&mut T) + Send + Sync + 'static) {
        self.0 = Some(match self.0.take() {
            None => Box::new(function),
            Some(mut earlier) => Box::new(move |object| {
                earlier(object);
                function(object);
            }),
        });
    }

    #[inline]
    pub(super) fn run(&mut self, object: &mut T) {
        if let Some(function) = &mut self.0 {
            function(object);
        }
    }
}
