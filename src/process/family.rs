//! Ending a child together with all that it has started, even if this process is killed without warning.

pub(super) use system::Family;

#[cfg(unix)]
mod system {
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::path::PathBuf;
    use std::process::{Child, Command, Stdio};
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    use std::time::UNIX_EPOCH;

    /// Reads the child's process group, waits for its input to end, and kills the group. Wrappers such as `timeout`
    /// and `setsid` leave the group, so where there is a `/proc` it also kills whatever has inherited the mark `$1`.
    const GUARD: &str = r#"trap '' HUP INT TERM; read -r group; read -r _; kill -s KILL -- "-$group"
        for file in $(grep -lsF "$1=" /proc/[0-9]*/environ); do file=${file#/proc/}; kill -s KILL "${file%/*}"; done"#;

    /// A child and its descendants. They are killed when this is dropped.
    pub(in crate::process) struct Family {
        /// A variable in their environment, which no other process has.
        mark: String,
        group: libc::pid_t,
        /// A shell that outlives this process. None on a system that has no shell.
        guard: Option<Child>,
    }

    impl Family {
        /// The child must not be waited for until the family is dropped, or its id could go to another process.
        pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
            static COUNT: AtomicU64 = AtomicU64::new(0);
            let time = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
            let mark = format!("KIBITZER_CHILD_{}_{time}_{}", std::process::id(), COUNT.fetch_add(1, Relaxed));
            let mut guard = Command::new("/bin/sh");
            guard
                .args(["-c", GUARD, "guard", &mark])
                .env_clear()
                .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
            // The guard and the child each get a process group of their own, so our Ctrl-C reaches neither.
            guard.current_dir("/").process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let mut family = Self { mark, group: 0, guard: guard.spawn().ok() };
            let child = command.env(&family.mark, "1").process_group(0).spawn()?;
            family.group = child.id() as libc::pid_t;
            if let Some(input) = family.guard.as_mut().and_then(|guard| guard.stdin.as_mut()) {
                let _ = input.write_all(format!("{}\n", family.group).as_bytes());
            }
            Ok((child, family))
        }

        /// Each member's folder in `/proc`, where there is one.
        pub fn members(&self) -> Vec<PathBuf> {
            let mark = format!("{}=1", self.mark);
            let has_mark = |folder: &PathBuf| {
                let variables = std::fs::read(folder.join("environ")).unwrap_or_default();
                variables.split(|&byte| byte == 0).any(|variable| variable == mark.as_bytes())
            };
            std::fs::read_dir("/proc")
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .filter(has_mark)
                .collect()
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            if self.group > 0 {
                // SAFETY: the call takes no pointers.
                unsafe { libc::killpg(self.group, libc::SIGKILL) };
            }
            // `wait` closes the guard's input, which makes it kill the family. That can be slow, so a thread waits.
            if let Some(mut guard) = self.guard.take() {
                let _ = std::thread::Builder::new().name("guard".into()).spawn(move || guard.wait());
            }
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::c_void;
    use std::io;
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
    use std::path::PathBuf;
    use std::process::{Child, Command};
    use std::ptr::null;

    const EXTENDED_LIMITS: i32 = 9;
    const KILL_ON_JOB_CLOSE: u32 = 0x2000;

    /// `JOBOBJECT_EXTENDED_LIMIT_INFORMATION`.
    #[derive(Default)]
    #[repr(C)]
    struct Limits {
        _times: [i64; 2],
        flags: u32,
        _working_set: [usize; 2],
        _processes: u32,
        _affinity: usize,
        _classes: [u32; 2],
        _io_counters: [u64; 6],
        _memory: [usize; 4],
    }

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> HandleOrNull;
        fn SetInformationJobObject(job: RawHandle, class: i32, limits: &Limits, size: u32) -> i32;
        fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
    }

    /// A job, whose processes Windows kills when its handle is closed.
    pub(in crate::process) struct Family {
        _job: OwnedHandle,
    }

    impl Family {
        pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
            // SAFETY: both pointers may be null.
            let job = unsafe { CreateJobObjectW(null(), null()) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let (child, limits) = (command.spawn()?, Limits { flags: KILL_ON_JOB_CLOSE, ..Limits::default() });
            // SAFETY: both handles are open, and the size is that of the structure.
            unsafe {
                SetInformationJobObject(job.as_raw_handle(), EXTENDED_LIMITS, &limits, size_of::<Limits>() as u32);
                AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle());
            }
            Ok((child, Self { _job: job }))
        }

        pub fn members(&self) -> Vec<PathBuf> {
            vec![]
        }
    }
}
