//! A vector that asks the ledger before it grows.

use std::ops::{Deref, DerefMut};

use crate::engine::budget::{Charge, Halt, MemoryLimit};

/// Below this size an arena doubles. Above, it grows by an eighth, which allocators do by
/// remapping pages, so that little of the memory limit is spent on slack.
const DOUBLING_BYTES: usize = 1 << 18;

pub(crate) struct Arena<T> {
    items: Vec<T>,
    charge: Charge,
}

impl<T> Arena<T> {
    pub fn new(memory: &MemoryLimit) -> Self {
        Self { items: Vec::new(), charge: Charge::new(memory) }
    }

    /// An arena of `len` default items.
    pub fn with_len(memory: &MemoryLimit, len: usize) -> Result<Self, Halt>
    where
        T: Default,
    {
        Self::filled(memory, len, T::default)
    }

    /// An arena of `len` items that a function makes.
    pub fn filled(memory: &MemoryLimit, len: usize, item: impl Fn() -> T) -> Result<Self, Halt> {
        let mut arena = Self::new(memory);
        arena.grow_by(len)?;
        arena.items.resize_with(len, item);
        Ok(arena)
    }

    /// Appends an item and returns its index, which is always below `u32::MAX`.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<u32, Halt> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(self.items.len() as u32 - 1)
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<(), Halt>
    where
        T: Copy,
    {
        self.reserve(items.len())?;
        match items {
            [item] => self.items.push(*item),
            _ => self.items.extend_from_slice(items),
        }
        Ok(())
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// The bytes charged.
    pub fn bytes(&self) -> usize {
        self.charge.bytes()
    }

    #[inline]
    fn reserve(&mut self, more: usize) -> Result<(), Halt> {
        if self.items.capacity() - self.items.len() >= more {
            return Ok(());
        }
        let capacity = self.items.capacity();
        let doubling = capacity.min(DOUBLING_BYTES / size_of::<T>());
        self.grow_by(more.max(doubling).max(capacity / 8).max(64))
    }

    #[cold]
    fn grow_by(&mut self, more: usize) -> Result<(), Halt> {
        let capacity = self.items.capacity() + more;
        if capacity >= u32::MAX as usize {
            return Err(Halt::Overflow);
        }
        let bytes = more * size_of::<T>();
        self.charge.add(bytes)?;
        if self.items.try_reserve_exact(capacity - self.items.len()).is_err() {
            self.charge.release(bytes);
            return Err(Halt::Memory);
        }
        ask_for_huge_pages(self.items.as_ptr() as usize, self.charge.bytes());
        Ok(())
    }
}

impl Arena<u32> {
    /// An arena of `len` zeros, whose pages the system clears as they are first touched.
    pub fn zeroed(memory: &MemoryLimit, len: usize) -> Result<Self, Halt> {
        let mut charge = Charge::new(memory);
        charge.add(len * size_of::<u32>())?;
        let items = bytemuck::try_zeroed_vec(len).map_err(|()| Halt::Memory)?;
        ask_for_huge_pages(items.as_ptr() as usize, charge.bytes());
        Ok(Self { items, charge })
    }
}

impl<T> Deref for Arena<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Arena<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

/// Searches read their tables at random, so small pages would cost a TLB miss on most reads.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(address: usize, bytes: usize) {
    const PAGE: usize = 4096;
    if bytes >= 2 << 20 {
        // Cover the allocator's header and tail too: a mapping advised in part is split in two,
        // and can then no longer grow without a copy.
        let start = address & !(PAGE - 1);
        let end = (address + bytes + size_of::<usize>()).next_multiple_of(PAGE);
        // SAFETY: this advice changes no contents, and is harmless on any range if it fails.
        unsafe { libc::madvise(start as *mut libc::c_void, end - start, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
fn ask_for_huge_pages(_address: usize, _bytes: usize) {}

/// Starts loading an item into the cache.
#[inline]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = item;
}
