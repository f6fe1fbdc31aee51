//! Reading accessors. The `gltf` crate panics on sizes that do not fit, so they are checked here first.

use glam::{DAffine3, Mat4};
use gltf::accessor::{DataType, Item, Iter};
use gltf::json::accessor::GenericComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, buffer};

use super::container::Container;
use super::{Result, at_most, broken, item};
use crate::limits;

impl Container {
    /// How many elements an accessor has.
    pub fn count(&self, index: Index<Accessor>) -> Result<usize> {
        let count = usize::try_from(item(&self.json().accessors, index, "accessor")?.count.0).unwrap_or(usize::MAX);
        at_most(count, 3 * limits::MAX_TRIANGLES, "elements in an accessor, three for each triangle allowed")?;
        Ok(count)
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        match self.component(index, 1)? {
            DataType::U8 => self.elements::<u8, _>(index, u32::from),
            DataType::U16 => self.elements::<u16, _>(index, u32::from),
            DataType::U32 => self.elements(index, |index: u32| index),
            _ => broken(format!("accessor {index} does not hold indices")),
        }
    }

    pub fn times(&self, index: Index<Accessor>) -> Result<Vec<f64>> {
        match self.component(index, 1)? {
            DataType::F32 => self.elements::<f32, _>(index, f64::from),
            _ => broken(format!("accessor {index} does not hold times")),
        }
    }

    /// Finite vectors, from floats or from quantised integers.
    pub fn vectors<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f64; N]>>
    where
        [f32; N]: Item,
        [i8; N]: Item,
        [u8; N]: Item,
        [i16; N]: Item,
        [u16; N]: Item,
    {
        let vectors = match self.component(index, N)? {
            DataType::F32 => self.elements(index, |vector: [f32; N]| vector.map(f64::from)),
            DataType::I8 => self.quantised(index, i8::MAX),
            DataType::U8 => self.quantised(index, u8::MAX),
            DataType::I16 => self.quantised(index, i16::MAX),
            DataType::U16 => self.quantised(index, u16::MAX),
            DataType::U32 => broken(format!("accessor {index} does not hold vectors")),
        }?;
        if !vectors.as_flattened().iter().all(|number| number.is_finite()) {
            return broken(format!("accessor {index} holds a number that is not finite"));
        }
        Ok(vectors)
    }

    /// The stored number that stands for one.
    #[cfg(feature = "draco")]
    pub fn unit(&self, index: Index<Accessor>) -> Result<f64> {
        Ok(match self.component(index, 3)? {
            _ if !item(&self.json().accessors, index, "accessor")?.normalized => 1.0,
            DataType::I8 => i8::MAX.into(),
            DataType::U8 => u8::MAX.into(),
            DataType::I16 => i16::MAX.into(),
            DataType::U16 => u16::MAX.into(),
            DataType::U32 | DataType::F32 => 1.0,
        })
    }

    pub fn matrices(&self, index: Index<Accessor>) -> Result<Vec<DAffine3>> {
        if self.component(index, 16)? != DataType::F32 {
            return broken(format!("accessor {index} does not hold matrices"));
        }
        at_most(self.count(index)?, limits::MAX_THINGS, "joints in a skin")?;
        self.elements(index, |columns: [[f32; 4]; 4]| {
            DAffine3::from_mat4(Mat4::from_cols_array_2d(&columns).as_dmat4())
        })
    }

    fn quantised<T: Into<f64> + Copy, const N: usize>(&self, index: Index<Accessor>, one: T) -> Result<Vec<[f64; N]>>
    where
        [T; N]: Item,
    {
        let normalized = item(&self.json().accessors, index, "accessor")?.normalized;
        let widen = |number: T| if normalized { (number.into() / one.into()).max(-1.0) } else { number.into() };
        self.elements(index, |vector: [T; N]| vector.map(widen))
    }

    /// The type of the numbers of an accessor that must have `width` of them in each element.
    fn component(&self, index: Index<Accessor>, width: usize) -> Result<DataType> {
        let accessor = item(&self.json().accessors, index, "accessor")?;
        match (accessor.type_, accessor.component_type) {
            (Valid(shape), Valid(GenericComponentType(number))) if shape.multiplicity() == width => Ok(number),
            _ => broken(format!("accessor {index} has the wrong type for its use")),
        }
    }

    fn elements<T: Item, U: Clone>(&self, index: Index<Accessor>, convert: impl Fn(T) -> U) -> Result<Vec<U>> {
        let json = item(&self.json().accessors, index, "accessor")?;
        let count = self.count(index)?;
        if count == 0 || (json.buffer_view.is_none() && json.sparse.is_none()) {
            return Ok(vec![convert(T::zero()); count]);
        }
        if let Some(view) = json.buffer_view {
            self.check_fit(view, json.byte_offset.map_or(0, |offset| offset.0), count as u64, size_of::<T>())?;
        }
        if let Some(sparse) = &json.sparse {
            let index_size = match sparse.indices.component_type {
                Valid(number) if matches!(number.0, DataType::U8 | DataType::U16 | DataType::U32) => number.0.size(),
                _ => return broken(format!("accessor {index} has sparse indices of the wrong type")),
            };
            self.check_fit(sparse.indices.buffer_view, sparse.indices.byte_offset.0, sparse.count.0, index_size)?;
            self.check_fit(sparse.values.buffer_view, sparse.values.byte_offset.0, sparse.count.0, size_of::<T>())?;
        }
        let accessor = self.document.accessors().nth(index.value());
        let data = |buffer: gltf::Buffer| self.buffers.get(buffer.index()).map(Vec::as_slice);
        let Some(mut elements) = accessor.and_then(|accessor| Iter::<T>::new(accessor, data)) else {
            return broken(format!("accessor {index} has no data"));
        };
        // The sparse iterator's own size hint can underflow.
        Ok(std::iter::from_fn(|| elements.next()).take(count).map(convert).collect())
    }

    fn check_fit(&self, index: Index<buffer::View>, offset: u64, count: u64, size: usize) -> Result<()> {
        let view = item(&self.json().buffer_views, index, "buffer view")?;
        let buffer_size = self.buffers.get(view.buffer.value()).map_or(0, Vec::len) as u128;
        let [start, length] = [view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0].map(u128::from);
        if start + length > buffer_size {
            return broken(format!("buffer view {index} reaches past the end of its buffer"));
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(size);
        let fits = (size..=buffer::MAX_BYTE_STRIDE).contains(&stride)
            && count > 0
            && u128::from(offset) + stride as u128 * u128::from(count - 1) + size as u128 <= length;
        if fits { Ok(()) } else { broken(format!("an accessor does not fit in buffer view {index}")) }
    }
}
