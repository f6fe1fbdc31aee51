//! What replication needs of the world. It is for `aboard-net` alone, and outside the promise of compatibility.
