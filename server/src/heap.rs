//! Makes glibc's allocator give freed memory back. It has a heap for each of many threads, and left alone
//! each stays as large as the largest job that it ever ran. Other allocators are left as they are.
#![allow(unsafe_code)]

/// glibc raises its threshold for mapping a block, and with it the room kept at the top of each heap, to the
/// size of the last block freed. This fixes both.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and only tunes the allocator, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}

/// Those that lie between blocks still in use.
pub fn return_free_pages() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointers, and touches only free blocks, under each heap's lock.
    unsafe {
        libc::malloc_trim(0);
    }
}
