//! The system calls that change a file which is named by a path or by a read-only descriptor.
//! Each row says which arguments name the file.

use libc::c_long;

use super::ChangeKind::{self, Create, Modify, Rename, Write};

/// Indices into the arguments of a system call.
#[derive(Clone, Copy)]
pub enum Target {
    Path(usize),
    /// A directory descriptor, followed by a path. A null or empty path names the descriptor's own file.
    PathAt(usize),
    Descriptor(usize),
}

#[derive(Clone, Copy)]
pub enum Links {
    Follow,
    NoFollow,
    /// Follows unless the argument at this index has `AT_SYMLINK_NOFOLLOW`.
    FollowUnlessFlagged(usize),
    /// The argument at this index has the flags of `open`, which also say whether the call is a change.
    OpenFlags(usize),
}

use Links::{Follow, FollowUnlessFlagged, NoFollow, OpenFlags};
use Target::{Descriptor, Path, PathAt};

pub type Row = (c_long, Target, ChangeKind, Links);

/// These have the same number on every architecture, and `libc` lacks them on some.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

/// The flags of `open` with which it can change a file.
pub const WRITE_FLAGS: i32 = libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC;

/// They fail with `ENOSYS`, since a filter cannot see their arguments. Callers then use the calls in the table.
pub const UNAVAILABLE: [c_long; 2] = [libc::SYS_openat2, libc::SYS_io_uring_setup];

const COMMON_ROWS: &[Row] = &[
    (libc::SYS_openat, PathAt(0), Write, OpenFlags(2)),
    (libc::SYS_truncate, Path(0), Modify, Follow),
    (libc::SYS_mkdirat, PathAt(0), Create, NoFollow),
    (libc::SYS_mknodat, PathAt(0), Create, NoFollow),
    (libc::SYS_symlinkat, PathAt(1), Create, NoFollow),
    // The new name of a hard link can change the file.
    (libc::SYS_linkat, PathAt(0), Modify, Follow),
    (libc::SYS_linkat, PathAt(2), Create, NoFollow),
    (libc::SYS_unlinkat, PathAt(0), Modify, NoFollow),
    (libc::SYS_renameat, PathAt(0), Rename, NoFollow),
    (libc::SYS_renameat, PathAt(2), Rename, NoFollow),
    (libc::SYS_renameat2, PathAt(0), Rename, NoFollow),
    (libc::SYS_renameat2, PathAt(2), Rename, NoFollow),
    (libc::SYS_fchmod, Descriptor(0), Modify, Follow),
    (libc::SYS_fchmodat, PathAt(0), Modify, Follow),
    (SYS_FCHMODAT2, PathAt(0), Modify, FollowUnlessFlagged(3)),
    (libc::SYS_fchown, Descriptor(0), Modify, Follow),
    (libc::SYS_fchownat, PathAt(0), Modify, FollowUnlessFlagged(4)),
    (libc::SYS_utimensat, PathAt(0), Modify, FollowUnlessFlagged(3)),
    (libc::SYS_setxattr, Path(0), Modify, Follow),
    (libc::SYS_lsetxattr, Path(0), Modify, NoFollow),
    (libc::SYS_fsetxattr, Descriptor(0), Modify, Follow),
    (SYS_SETXATTRAT, PathAt(0), Modify, FollowUnlessFlagged(2)),
    (libc::SYS_removexattr, Path(0), Modify, Follow),
    (libc::SYS_lremovexattr, Path(0), Modify, NoFollow),
    (libc::SYS_fremovexattr, Descriptor(0), Modify, Follow),
    (SYS_REMOVEXATTRAT, PathAt(0), Modify, FollowUnlessFlagged(2)),
];

/// Newer architectures have only the calls that take a directory descriptor.
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_ROWS: &[Row] = &[];
#[cfg(target_arch = "x86_64")]
const LEGACY_ROWS: &[Row] = &[
    (libc::SYS_open, Path(0), Write, OpenFlags(1)),
    (libc::SYS_creat, Path(0), Write, Follow),
    (libc::SYS_mkdir, Path(0), Create, NoFollow),
    (libc::SYS_mknod, Path(0), Create, NoFollow),
    (libc::SYS_symlink, Path(1), Create, NoFollow),
    (libc::SYS_link, Path(0), Modify, NoFollow),
    (libc::SYS_link, Path(1), Create, NoFollow),
    (libc::SYS_unlink, Path(0), Modify, NoFollow),
    (libc::SYS_rmdir, Path(0), Modify, NoFollow),
    (libc::SYS_rename, Path(0), Rename, NoFollow),
    (libc::SYS_rename, Path(1), Rename, NoFollow),
    (libc::SYS_chmod, Path(0), Modify, Follow),
    (libc::SYS_chown, Path(0), Modify, Follow),
    (libc::SYS_lchown, Path(0), Modify, NoFollow),
    (libc::SYS_utime, Path(0), Modify, Follow),
    (libc::SYS_utimes, Path(0), Modify, Follow),
    (libc::SYS_futimesat, PathAt(0), Modify, Follow),
];

pub fn list_rows() -> impl Iterator<Item = &'static Row> {
    COMMON_ROWS.iter().chain(LEGACY_ROWS)
}
