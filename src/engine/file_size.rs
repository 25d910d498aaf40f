//! The limit that the system may set on the size of a file.

/// By default, writing past `ulimit -f` kills the process. This makes it a failed write, as on a full disk.
pub(crate) fn survive_file_size_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler, so no code of ours runs in a signal's context.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}
