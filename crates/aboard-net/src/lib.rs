//! Replication in moving frames for aboard.
