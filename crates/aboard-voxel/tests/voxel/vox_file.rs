//! Writes `.vox` files, sound or not.

pub type Attributes<'a> = &'a [(&'a str, &'a str)];

pub const NO_LAYER: u32 = u32::MAX;

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn dict(attributes: Attributes) -> Vec<u8> {
    let texts = attributes.iter().flat_map(|(key, value)| [key, value]);
    let texts = texts.flat_map(|text| [words(&[text.len() as u32]), text.as_bytes().to_vec()].concat());
    words(&[attributes.len() as u32]).into_iter().chain(texts).collect()
}

pub fn chunk(id: &str, parts: &[Vec<u8>]) -> Vec<u8> {
    let content = parts.concat();
    [id.as_bytes().to_vec(), words(&[content.len() as u32, 0]), content].concat()
}

pub fn file(chunks: &[Vec<u8>]) -> Vec<u8> {
    let children = chunks.concat();
    [b"VOX ".to_vec(), words(&[150]), b"MAIN".to_vec(), words(&[0, children.len() as u32]), children].concat()
}

/// Each cell is its coordinates and its colour.
pub fn model(size: [u32; 3], cells: &[[u8; 4]]) -> Vec<u8> {
    [chunk("SIZE", &[words(&size)]), chunk("XYZI", &[words(&[cells.len() as u32]), cells.concat()])].concat()
}

pub fn transform_with(id: u32, attributes: Attributes, child: u32, layer: u32, frames: &[Attributes]) -> Vec<u8> {
    let links = words(&[child, u32::MAX, layer, frames.len() as u32]);
    chunk("nTRN", &[words(&[id]), dict(attributes), links, frames.iter().flat_map(|frame| dict(frame)).collect()])
}

pub fn transform(id: u32, child: u32, frame: Attributes) -> Vec<u8> {
    transform_with(id, &[], child, NO_LAYER, &[frame])
}

pub fn group(id: u32, children: &[u32]) -> Vec<u8> {
    chunk("nGRP", &[words(&[id, 0, children.len() as u32]), words(children)])
}

/// Each keyframe is a model and a frame number.
pub fn shape(id: u32, keyframes: &[(u32, &str)]) -> Vec<u8> {
    let models = keyframes.iter().flat_map(|(model, frame)| [words(&[*model]), dict(&[("_f", frame)])].concat());
    chunk("nSHP", &[words(&[id, 0, keyframes.len() as u32]), models.collect()])
}

pub fn layer(id: u32, hidden: &str) -> Vec<u8> {
    chunk("LAYR", &[words(&[id]), dict(&[("_hidden", hidden)]), words(&[u32::MAX])])
}
