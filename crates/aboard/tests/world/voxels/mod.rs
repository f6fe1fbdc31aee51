//! Collision with voxel grids.
