//! Advice to glibc's allocator. With any other, these do nothing.

#![cfg_attr(
    all(target_os = "linux", target_env = "gnu"),
    expect(unsafe_code, reason = "the standard library has no such calls")
)]

/// Puts the start of the heap on huge pages. Faults of small ones take a quarter of a Doom map's build.
pub fn prepare() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the block is ours until it is freed, and advice changes the contents of no page.
    unsafe {
        /// The largest block that glibc will take from its heap, and not map alone.
        const MOST: libc::c_int = 32 << 20;
        const PAGE: usize = 1 << 12;

        libc::mallopt(libc::M_MMAP_THRESHOLD, MOST);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * MOST);
        let size = MOST as usize - PAGE;
        let block = libc::malloc(size);
        libc::madvise(block.map_addr(|at| at - at % PAGE), size, libc::MADV_HUGEPAGE);
        libc::free(block);
    }
}

/// Returns the memory of a finished compile to the system. Without this, the viewer of a very large map
/// holds twice what it needs.
#[cfg(feature = "window")]
pub fn give_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only free memory, and any thread may call it.
    unsafe {
        libc::malloc_trim(0);
    }
}
