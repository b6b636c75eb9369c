//! The hooks that a builder adds to those of the type.

use alloc::boxed::Box;

pub(super) struct Hooks<T> {
    pub(super) on_spawn: Hook<T>,
    pub(super) on_release: Hook<T>,
}

impl<T> Hooks<T> {
    pub(super) fn new() -> Self {
        Self { on_spawn: Hook(None), on_release: Hook(None) }
    }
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

    pub(super) fn exists(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(super) fn run(&mut self, object: &mut T) {
        if let Some(function) = &mut self.0 {
            function(object);
        }
    }
}
