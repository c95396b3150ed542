//! Threads, where there are any. Work that is refused one goes on without it.

/// The threads that `rayon`'s iterators and `join` run on.
pub(crate) struct Threads(Option<rayon::ThreadPool>);

impl Threads {
    pub fn new(threads: usize) -> Self {
        Self(rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok())
    }

    /// How many threads it has.
    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Runs `own` while each of the helpers runs on a thread, and waits for them all.
pub(crate) fn alongside<T>(
    helpers: impl IntoIterator<Item = impl FnOnce() + Send>,
    own: impl FnOnce() -> T,
) -> T {
    std::thread::scope(|scope| {
        for help in helpers {
            _ = std::thread::Builder::new()
                .spawn_scoped(scope, Box::new(help) as Box<dyn FnOnce() + Send>);
        }
        own()
    })
}
