//! Riding, walking and jumping.
