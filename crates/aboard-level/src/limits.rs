//! What the readers accept. Anything larger is refused before it is built. Later releases may raise these.

const MIB: u64 = 1 << 20;

/// Bytes of TOML in a level.
pub const MAX_LEVEL_BYTES: u64 = 16 * MIB;
/// Pieces of TOML in a level: one for each comma, equals sign and line end; three for each dot and opening bracket.
pub const MAX_LEVEL_PIECES: usize = 3_000_000;
/// Things in a level: frames, solids, characters and all the rest together.
pub const MAX_THINGS: usize = 250_000;
/// Characters and crates in a level.
pub const MAX_RIDERS: usize = 100_000;
/// Bytes of a name.
pub const MAX_NAME_BYTES: usize = 256;
/// Chunks of 32 x 32 x 32 cells that a level's fills and `.vox` files reach into, counted each time.
pub const MAX_FILLED_CHUNKS: usize = 500_000;
/// Chunks of generated terrain in a level.
pub const MAX_TERRAIN_CHUNKS: usize = 16_384;
/// Bytes that the cells of all a level's grids take.
pub const MAX_VOXEL_BYTES: usize = 256 << 20;
/// Bytes of all the files that one level or one glTF file refers to, together.
pub const MAX_ASSET_BYTES: u64 = 256 * MIB;
/// Bytes of JSON in a glTF file, embedded buffers included.
pub const MAX_GLTF_JSON_BYTES: u64 = 64 * MIB;
/// Objects, arrays and values in the JSON of a glTF file.
pub const MAX_GLTF_JSON_PIECES: usize = 1_500_000;
/// Triangles in a level or a glTF scene, counting every instance.
pub const MAX_TRIANGLES: usize = 2_000_000;
/// Keyframes in a level, after curves from glTF have been sampled.
pub const MAX_KEYFRAMES: usize = 1_000_000;
/// Bytes of a save.
pub const MAX_SAVE_BYTES: u64 = 256 * MIB;
/// Seconds that a level may play, and the latest time of a scripted entry.
pub const MAX_SECONDS: f64 = 1_000_000.0;
