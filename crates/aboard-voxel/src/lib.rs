//! Voxel grids, meshes and MagicaVoxel files for aboard.
