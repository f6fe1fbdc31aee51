//! A list whose clones share it page by page, so that an edit after a snapshot copies one page.

use std::collections::TryReserveError;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

const PAGE: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Paged<T> {
    /// All are full but the last, which is not empty.
    pages: Vec<Arc<Vec<T>>>,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T: Clone> Paged<T> {
    pub fn len(&self) -> usize {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE + last.len())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.pages.get(index / PAGE)?.get(index % PAGE)
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        Arc::make_mut(self.pages.get_mut(index / PAGE)?).get_mut(index % PAGE)
    }

    pub fn push(&mut self, value: T) {
        match self.pages.last_mut().filter(|last| last.len() < PAGE) {
            Some(last) => Arc::make_mut(last).push(value),
            None => self.pages.push(Arc::new(vec![value])),
        }
    }

    pub fn try_reserve_exact(&mut self, count: usize) -> Result<(), TryReserveError> {
        self.pages.try_reserve_exact(count.div_ceil(PAGE))
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.pages.iter_mut().flat_map(|page| Arc::make_mut(page).iter_mut())
    }

    /// The indices at which the two may differ.
    pub fn unshared_with<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let is_shared =
            |page: usize| self.pages.get(page).zip(other.pages.get(page)).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        let pages = (0..self.pages.len().max(other.pages.len())).filter(move |&page| !is_shared(page));
        pages.flat_map(|page| page * PAGE..(page + 1) * PAGE)
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }
}
