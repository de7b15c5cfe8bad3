//! Gives the system back the memory of a finished compile.

/// glibc keeps it, which leaves the viewer of a very large map with over half as much again as it needs.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "the standard library has no such call")]
pub fn give_back() {
    // SAFETY: this is glibc's signature. The call touches only free memory, and any thread may make it.
    unsafe extern "C" {
        safe fn malloc_trim(pad: usize) -> std::ffi::c_int;
    }
    malloc_trim(0);
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn give_back() {}
