//! Sharing work among the threads of the current Rayon pool. No result depends on how many there are.

/// How many there are to share it among.
#[cfg(any(feature = "bodies", feature = "parallel"))]
pub(crate) fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Works through a slice in batches, each with the index of its first item.
pub(crate) fn for_each_batch<T: Send>(items: &mut [T], batch: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    #[cfg(feature = "parallel")]
    if items.len() > batch && count() > 1 {
        use rayon::prelude::*;
        return items.par_chunks_mut(batch).enumerate().for_each(|(place, items)| work(place * batch, items));
    }
    items.chunks_mut(batch).enumerate().for_each(|(place, items)| work(place * batch, items));
}
