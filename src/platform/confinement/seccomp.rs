//! Has a thread of this process approve each change that another process and its children make to a file.
//! It needs Linux 5.5 and no privileges. It stops accidents, not a process that tries to escape.

#![allow(unsafe_code)]

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, seccomp_data, seccomp_notif, sock_filter,
};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

use super::syscalls::{self, Links, Row, Target};
use super::{ChangeKind, FileChange};

/// `AUDIT_ARCH_*`. The calls of another ABI have other numbers, and are not checked.
const ARCHITECTURE: u32 = if cfg!(target_arch = "aarch64") { 0xC000_00B7 } else { 0xC000_003E };

/// Returns a command to start with `start_supervised`. Here the supervisor decides what is writable.
pub fn create_confined_command<'a>(
    program: &Path,
    _writable_directories: impl Iterator<Item = &'a PathBuf>,
) -> Command {
    Command::new(program)
}

/// The process that `start_process` starts inherits the filter. `check_change` rejects a change with an error.
/// If this process ends, all further changes fail with `ENOSYS`.
pub fn start_supervised<T: Send>(
    start_process: impl FnOnce() -> io::Result<T> + Send,
    check_change: impl FnMut(&FileChange) -> io::Result<()> + Send + 'static,
) -> io::Result<T> {
    // A filter cannot be removed, so it is installed in a thread that then ends.
    let start_filtered = || io::Result::Ok((install_filter()?, start_process()?));
    let (listener, process) = thread::scope(|scope| scope.spawn(start_filtered).join().unwrap())?;
    thread::Builder::new().spawn(move || serve_notifications(&listener, check_change))?;
    Ok(process)
}

fn build_filter() -> Vec<sock_filter> {
    let instruction = |code: u32, k: u32, jt: u8, jf: u8| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let skip_unless =
        |condition: u32, value: u32, count: u8| instruction(BPF_JMP | condition, value, 0, count);
    let finish = |action: u32| instruction(BPF_RET, action, 0, 0);
    let (allow, notify) = (finish(libc::SECCOMP_RET_ALLOW), finish(libc::SECCOMP_RET_USER_NOTIF));
    let mut filter = vec![
        load(std::mem::offset_of!(seccomp_data, arch)),
        instruction(BPF_JMP | BPF_JEQ, ARCHITECTURE, 1, 0),
        allow,
        load(std::mem::offset_of!(seccomp_data, nr)),
    ];
    for number in syscalls::UNAVAILABLE {
        filter.extend([
            skip_unless(BPF_JEQ, number as u32, 1),
            finish(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        ]);
    }
    for &(number, _, _, links) in syscalls::list_rows() {
        if let Links::OpenFlags(index) = links {
            // Both architectures are little-endian, so this is the low half of the argument.
            let flags = load(std::mem::offset_of!(seccomp_data, args) + size_of::<u64>() * index);
            let is_change = skip_unless(BPF_JSET, syscalls::WRITE_FLAGS as u32, 1);
            filter.extend([skip_unless(BPF_JEQ, number as u32, 4), flags, is_change, notify, allow]);
        } else {
            filter.extend([skip_unless(BPF_JEQ, number as u32, 1), notify]);
        }
    }
    filter.push(allow);
    filter
}

/// Applies to the calling thread. Returns the descriptor on which its notifications arrive.
fn install_filter() -> io::Result<OwnedFd> {
    let mut filter = build_filter();
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    rustix::thread::set_no_new_privs(true)?;
    // Without the second flag, older kernels turn on a mitigation that slows the JVM down.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` points to `filter`, which outlives the call. A result of 0 or more is a new descriptor.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program) {
            ..0 => Err(io::Error::last_os_error()),
            descriptor => Ok(OwnedFd::from_raw_fd(descriptor as i32)),
        }
    }
}

/// Returns when the last supervised process has ended, or the kernel rejects a response.
fn serve_notifications(listener: &OwnedFd, mut check_change: impl FnMut(&FileChange) -> io::Result<()>) {
    let mut descriptors = [PollFd::new(listener, PollFlags::IN)];
    while retry_on_intr(|| poll(&mut descriptors, None)).is_ok()
        && descriptors[0].revents().contains(PollFlags::IN)
    {
        // SAFETY: the struct is plain integers, the kernel requires it zeroed, and the request writes only it.
        let mut notification: seccomp_notif = unsafe { std::mem::zeroed() };
        if unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut notification) }
            != 0
        {
            // The caller was interrupted or killed.
            continue;
        }
        let mut rows = syscalls::list_rows().filter(|row| row.0 == libc::c_long::from(notification.data.nr));
        let (error, flags) = match rows.try_for_each(|row| check_change(&decode_change(&notification, row)?))
        {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(error) => (-to_errno(&error), 0),
        };
        let response = libc::seccomp_notif_resp { id: notification.id, val: 0, error, flags };
        // SAFETY: the request reads only `response`.
        let result =
            unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const response) };
        if result != 0 && io::Error::last_os_error().kind() == ErrorKind::InvalidInput {
            return;
        }
    }
}

fn to_errno(error: &io::Error) -> i32 {
    match error.kind() {
        ErrorKind::NotFound => libc::ENOENT,
        ErrorKind::AlreadyExists => libc::EEXIST,
        _ => libc::EACCES,
    }
}

fn decode_change(notification: &seccomp_notif, &(_, target, kind, links): &Row) -> io::Result<FileChange> {
    let (thread_id, arguments) = (notification.pid, notification.data.args);
    let (descriptor, address) = match target {
        Target::Path(index) => (libc::AT_FDCWD, arguments[index]),
        Target::PathAt(index) => (arguments[index] as i32, arguments[index + 1]),
        Target::Descriptor(index) => (arguments[index] as i32, 0),
    };
    let base = if descriptor == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{descriptor}") };
    let name = if address == 0 { PathBuf::new() } else { read_path(thread_id, address)? };
    let has_flags = |index: usize, flags: i32| arguments[index] as i32 & flags == flags;
    let (kind, follows_links) = match links {
        Links::Follow => (kind, true),
        Links::NoFollow => (kind, false),
        Links::FollowUnlessFlagged(index) => (kind, !has_flags(index, libc::AT_SYMLINK_NOFOLLOW)),
        Links::OpenFlags(index) if has_flags(index, libc::O_CREAT | libc::O_EXCL) => {
            (ChangeKind::Create, false)
        }
        Links::OpenFlags(index) => (kind, !has_flags(index, libc::O_NOFOLLOW)),
    };
    let path = PathBuf::from(format!("/proc/{thread_id}/{base}")).join(&name);
    Ok(FileChange { path, kind, follows_links: follows_links || name.as_os_str().is_empty(), thread_id })
}

fn read_path(thread_id: u32, address: u64) -> io::Result<PathBuf> {
    let mut buffer = [0; libc::PATH_MAX as usize];
    // The read is short if it reaches an unmapped page.
    let length = File::open(format!("/proc/{thread_id}/mem"))?.read_at(&mut buffer, address)?;
    let end = memchr::memchr(0, &buffer[..length]).ok_or(ErrorKind::InvalidFilename)?;
    Ok(OsStr::from_bytes(&buffer[..end]).into())
}
