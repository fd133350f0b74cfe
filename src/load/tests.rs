//! What only the crate can see of loading: stores, detection, reach, the cache and hints.
