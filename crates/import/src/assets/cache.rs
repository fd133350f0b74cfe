//! A cache that threads share, bounded in bytes, which drops what was used longest ago.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use foldhash::fast::RandomState;

/// The assumed overhead of an entry, so that the number of small values is bounded too.
const ENTRY_BYTES: usize = 256;

pub(super) struct Cache<K, V> {
    max_bytes: usize,
    state: Mutex<State<K, V>>,
    /// A thread holds one of these, picked by the key's hash, while it makes a value.
    making: [Mutex<()>; 128],
    hasher: RandomState,
}

struct State<K, V> {
    entries: HashMap<K, Entry<V>>,
    bytes: usize,
    /// Ticks once for each use of any entry.
    clock: u64,
}

struct Entry<V> {
    value: Arc<V>,
    bytes: usize,
    last_use: u64,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    pub(super) fn new(max_bytes: usize) -> Self {
        Self {
            max_bytes,
            state: Mutex::new(State { entries: HashMap::default(), bytes: 0, clock: 0 }),
            making: std::array::from_fn(|_| Mutex::new(())),
            hasher: RandomState::default(),
        }
    }

    pub(super) fn get(&self, key: &K) -> Option<Arc<V>> {
        let state = &mut *lock(&self.state);
        let entry = state.entries.get_mut(key)?;
        state.clock += 1;
        entry.last_use = state.clock;
        Some(entry.value.clone())
    }

    /// The value of a key. If there is none yet, `make` gives it with its size in bytes, and other
    /// threads that want it wait. An error is not kept.
    ///
    /// `make` must use neither rayon nor this cache. A thread that waits for rayon takes on other
    /// jobs meanwhile, and one of those could need the lock that the thread already holds.
    pub(super) fn get_or_make<E>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<(V, usize), E>,
    ) -> Result<Arc<V>, E> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let _making = lock(&self.making[self.hasher.hash_one(&key) as usize % self.making.len()]);
        // Another thread may have made it while this one waited.
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let (value, bytes) = make()?;
        let (value, bytes) = (Arc::new(value), bytes + ENTRY_BYTES);

        let state = &mut *lock(&self.state);
        state.clock += 1;
        state.bytes += bytes;
        state.entries.insert(key, Entry { value: value.clone(), bytes, last_use: state.clock });
        if state.bytes > self.max_bytes {
            // Free an extra eighth, so that the entries are not sorted for every insertion.
            state.shrink_to(self.max_bytes - self.max_bytes / 8);
        }
        Ok(value)
    }
}

impl<K: Clone + Eq + Hash, V> State<K, V> {
    /// Drops the oldest entries. One that is still in use stays, as dropping it would free nothing.
    fn shrink_to(&mut self, max_bytes: usize) {
        let idle = self.entries.iter().filter(|(_, entry)| Arc::strong_count(&entry.value) == 1);
        let mut idle: Vec<_> = idle.map(|(key, entry)| (entry.last_use, key.clone())).collect();
        idle.sort_by_key(|&(last_use, _)| last_use);
        for (_, key) in idle {
            if self.bytes <= max_bytes {
                break;
            }
            self.bytes -= self.entries.remove(&key).map_or(0, |entry| entry.bytes);
        }
    }
}

/// A panic in `make` leaves the cache as it was, so a poisoned lock is safe to take.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use rayon::prelude::*;

    use super::*;

    #[test]
    fn the_oldest_idle_entries_make_room() {
        let cache = Cache::new(4_000);
        let add = |key: u32| cache.get_or_make(key, || Ok::<_, ()>((key, 1_000 - ENTRY_BYTES)));
        let _in_use = add(0);
        (1..4).for_each(|key| drop(add(key)));
        cache.get(&1);
        drop(add(4));
        let kept: Vec<u32> = (0..5).filter(|key| cache.get(key).is_some()).collect();
        assert_eq!(kept, [0, 1, 4]);
    }

    #[test]
    fn threads_make_each_value_once() {
        let (cache, made) = (Cache::new(1 << 20), AtomicU32::new(0));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
        let make = || {
            std::thread::sleep(std::time::Duration::from_millis(2));
            Ok::<_, ()>((made.fetch_add(1, Ordering::Relaxed), 0))
        };
        let load = |_| (0..4).into_par_iter().for_each(|key| drop(cache.get_or_make(key, make)));
        pool.install(|| (0..64).into_par_iter().for_each(load));
        assert_eq!(made.into_inner(), 4);
    }
}
