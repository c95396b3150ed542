//! Things that are dear to make, kept between their uses by any number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Threads started one after another get different shelves, so that they seldom share a lock.
const SHELVES: usize = 16;

pub(super) struct Pool<T>([Shelf<T>; SHELVES]);

/// It has its cache line to itself.
#[repr(align(128))]
struct Shelf<T>(Mutex<Vec<T>>);

impl<T> Pool<T> {
    pub fn new() -> Self {
        Self(std::array::from_fn(|_| Shelf(Mutex::default())))
    }

    #[inline]
    pub fn take(&self) -> Option<T> {
        self.shelf().pop()
    }

    #[inline]
    pub fn put_back(&self, item: T) {
        self.shelf().push(item);
    }

    #[inline]
    fn shelf(&self) -> MutexGuard<'_, Vec<T>> {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local!(static SHELF: usize = THREADS.fetch_add(1, Relaxed) % SHELVES);
        self.0[SHELF.with(|&shelf| shelf)].0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
