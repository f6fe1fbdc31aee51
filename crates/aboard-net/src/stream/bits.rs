//! Exponential-Golomb numbers: the smaller the value, the fewer the bits.

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

use crate::Fault;

pub(super) struct Writer {
    inner: BitWriter<Vec<u8>, BigEndian>,
    bits: usize,
}

impl Writer {
    pub fn new() -> Self {
        Self { inner: BitWriter::new(Vec::new()), bits: 0 }
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    fn put(&mut self, bits: u32, value: u64) {
        // Writing to a vector cannot fail.
        drop(self.inner.write_unsigned_var(bits, value));
        self.bits += bits as usize;
    }

    /// Returns `set`, so that a flag and the branch on it are one expression.
    pub fn flag(&mut self, set: bool) -> bool {
        self.put(1, set.into());
        set
    }

    /// The lowest `plain` bits are written as they are, which suits values that are seldom near zero.
    pub fn unsigned(&mut self, value: u64, plain: u32) {
        let shifted = u128::from(value) + (1 << plain);
        let width = shifted.ilog2();
        self.put(width - plain, 0);
        self.put(1, 1);
        self.put(width, (shifted - (1 << width)) as u64);
    }

    pub fn signed(&mut self, value: i64, plain: u32) {
        self.unsigned(((value << 1) ^ (value >> 63)) as u64, plain);
    }

    /// The bytes that hold the first `bits`.
    pub fn finish(mut self, bits: usize) -> Vec<u8> {
        drop(self.inner.byte_align());
        let mut bytes = self.inner.into_writer();
        bytes.truncate(bits.div_ceil(8));
        bytes
    }
}

pub(super) struct Reader<'a>(BitReader<&'a [u8], BigEndian>);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(BitReader::new(bytes))
    }

    pub fn flag(&mut self) -> Result<bool, Fault> {
        self.0.read_bit().map_err(Fault::malformed)
    }

    pub fn unsigned(&mut self, plain: u32) -> Result<u64, Fault> {
        let width = self.0.read_unary::<1>().map_err(Fault::malformed)? + plain;
        let rest: u64 = self.0.read_unsigned_var(width).map_err(Fault::malformed)?;
        u64::try_from((1u128 << width) + u128::from(rest) - (1 << plain)).map_err(Fault::malformed)
    }

    pub fn signed(&mut self, plain: u32) -> Result<i64, Fault> {
        let folded = self.unsigned(plain)?;
        Ok((folded >> 1) as i64 ^ -((folded & 1) as i64))
    }
}
