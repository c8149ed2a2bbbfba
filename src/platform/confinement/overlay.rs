//! Gives a process a mount namespace in which overlayfs redirects its changes to a private directory.
//! It needs Linux 5.12, and either `CAP_SYS_ADMIN` or unprivileged user namespaces.

#![allow(unsafe_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::ffi::OsString;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use rustix::fs::{CWD, Mode, OFlags};
use rustix::mount::{self, FsMountFlags, FsOpenFlags, MountAttrFlags, MountPropagationFlags};
use rustix::mount::{MoveMountFlags, OpenTreeFlags};
use rustix::process::{chroot, fchdir, getegid, geteuid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::OverlayConfig;

/// Replaces this process, which must have only one thread, with `command`.
pub fn exec_in_overlay(config: &OverlayConfig, command: &mut Command) -> io::Result<Infallible> {
    let working_directory = env::current_dir()?;
    let is_privileged = enter_namespace()?;
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // The keys sort parents first, which is the order of attaching.
    let mut mounts = create_mounts(config, is_privileged)?;
    let root = rustix::fs::open("/", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    // A process writes to its own entries in /proc, which are no files.
    mounts.insert("/proc".into(), clone_mount(Path::new("/proc"))?);
    make_read_only(root.as_fd())?;
    for (mount_point, detached) in mounts {
        mount::move_mount(&detached, "", CWD, &mount_point, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
        if mount_point.parent().is_none() {
            // The root directory of a process does not follow a mount on top of it.
            fchdir(&detached)?;
            chroot(".")?;
        }
    }
    env::set_current_dir(working_directory)?;
    Err(command.exec())
}

/// Returns whether the process has `CAP_SYS_ADMIN` without a user namespace of its own.
fn enter_namespace() -> io::Result<bool> {
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    // SAFETY: neither call has `UnshareFlags::FILES`, so all descriptors stay valid.
    unsafe {
        if unshare_unsafe(UnshareFlags::NEWNS).is_ok() {
            return Ok(true);
        }
        unshare_unsafe(UnshareFlags::NEWUSER | UnshareFlags::NEWNS)?;
    }
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    Ok(false)
}

/// Returns detached mounts by the path at which each is to be attached.
fn create_mounts(config: &OverlayConfig, is_privileged: bool) -> io::Result<BTreeMap<PathBuf, OwnedFd>> {
    let mount_points = list_mount_points()?;
    let mut mounts = BTreeMap::new();
    let is_writable = |path: &Path| config.writable_directories.iter().any(|it| path.starts_with(it));
    for directory in config.private_directories.iter().filter(|it| !is_writable(it)) {
        // An unprivileged overlay may hide no other mount, so it may have to start below the mount point.
        let mount_point = directory.ancestors().find(|it| mount_points.contains(*it)).unwrap_or(directory);
        let candidates: Vec<_> = directory.ancestors().take_while(|it| it.starts_with(mount_point)).collect();
        let hides_mounts = |lower: &Path| mount_points.iter().any(|it| it != lower && it.starts_with(lower));
        let Some(lower) = candidates.into_iter().rfind(|it| is_privileged || !hides_mounts(it)) else {
            return Err(io::Error::other(format!("{} contains another mount", directory.display())));
        };
        create_upper_directories(config, directory)?;
        if !mounts.contains_key(lower) {
            let work_directory = config.work_directory.join(mounts.len().to_string());
            let overlay =
                create_overlay(lower, &get_upper_path(config, lower), &work_directory, is_privileged)?;
            mounts.insert(lower.to_owned(), overlay);
        }
    }
    // An overlay shows neither the mounts below it nor a socket that can be connected to.
    let is_hidden = |path: &PathBuf| {
        let mut ancestors = path.ancestors().skip(1);
        let parent_mount = ancestors.find(|it| mounts.contains_key(*it) || mount_points.contains(*it));
        !mounts.contains_key(path) && parent_mount.is_some_and(|it| mounts.contains_key(it))
    };
    let hidden: Vec<_> = mount_points.iter().cloned().chain(list_sockets()).filter(is_hidden).collect();
    for path in hidden {
        // It may be inaccessible, or have gone since it was listed.
        let Ok(clone) = clone_mount(&path) else { continue };
        make_read_only(clone.as_fd())?;
        mounts.insert(path, clone);
    }
    mounts.retain(|path, _| !is_writable(path));
    for directory in &config.writable_directories {
        mounts.insert(directory.clone(), clone_mount(directory)?);
    }
    Ok(mounts)
}

fn get_upper_path(config: &OverlayConfig, path: &Path) -> PathBuf {
    config.upper_directory.join(path.strip_prefix("/").unwrap_or(path))
}

/// Without privileges, the kernel cannot copy up an ancestor of `directory` that another user owns.
fn create_upper_directories(config: &OverlayConfig, directory: &Path) -> io::Result<()> {
    fs::create_dir_all(get_upper_path(config, directory))?;
    for original in directory.ancestors() {
        let (upper, metadata) = (get_upper_path(config, original), fs::metadata(original)?);
        fs::set_permissions(&upper, metadata.permissions())?;
        let _ = chown(&upper, Some(metadata.uid()), Some(metadata.gid()));
    }
    Ok(())
}

fn create_overlay(lower: &Path, upper: &Path, work: &Path, is_privileged: bool) -> io::Result<OwnedFd> {
    fs::create_dir_all(work)?;
    let context = mount::fsopen("overlay", FsOpenFlags::FSOPEN_CLOEXEC)?;
    let mut descriptors = Vec::new();
    for (option, directory) in [("lowerdir", lower), ("upperdir", upper), ("workdir", work)] {
        // A value has at most 255 bytes, in which some characters are special. This path has neither problem.
        let descriptor = rustix::fs::open(directory, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        mount::fsconfig_set_string(&context, option, format!("/proc/self/fd/{}", descriptor.as_raw_fd()))?;
        descriptors.push(descriptor);
    }
    // Unmounting would otherwise sync the whole file system of the upper directory.
    mount::fsconfig_set_flag(&context, "volatile")?;
    if is_privileged {
        // Without it, renaming an original directory fails with EXDEV.
        mount::fsconfig_set_string(&context, "redirect_dir", "on")?;
    } else {
        mount::fsconfig_set_flag(&context, "userxattr")?;
    }
    mount::fsconfig_create(&context)?;
    Ok(mount::fsmount(&context, FsMountFlags::FSMOUNT_CLOEXEC, MountAttrFlags::empty())?)
}

fn clone_mount(path: &Path) -> io::Result<OwnedFd> {
    let flags =
        OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
    Ok(mount::open_tree(CWD, path, flags)?)
}

/// Applies to `mount` and all mounts below it. Devices and sockets stay writable.
fn make_read_only(mount: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: `mount_attr` is plain integers, and the kernel reads only the given size of it and the empty string.
    let result = unsafe {
        let mut attributes: libc::mount_attr = std::mem::zeroed();
        attributes.attr_set = libc::MOUNT_ATTR_RDONLY;
        let (flags, size) = (libc::AT_EMPTY_PATH | libc::AT_RECURSIVE, size_of_val(&attributes));
        libc::syscall(
            libc::SYS_mount_setattr,
            mount.as_raw_fd(),
            c"".as_ptr(),
            flags,
            &raw const attributes,
            size,
        )
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn list_mount_points() -> io::Result<BTreeSet<PathBuf>> {
    let table = fs::read("/proc/self/mountinfo")?;
    let fields =
        table.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b' ').nth(4));
    Ok(fields.map(decode_octal_escapes).collect())
}

/// `mountinfo` writes white space and backslashes as a backslash and three octal digits.
fn decode_octal_escapes(field: &[u8]) -> PathBuf {
    let mut parts = field.split(|&byte| byte == b'\\');
    let mut path = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        path.push(digits.iter().fold(0, |value, digit| value << 3 | digit & 7));
        path.extend(rest);
    }
    OsString::from_vec(path).into()
}

/// The bound Unix sockets that have a path, such as Docker's.
fn list_sockets() -> BTreeSet<PathBuf> {
    let table = fs::read("/proc/net/unix").unwrap_or_default();
    let table = String::from_utf8_lossy(&table);
    let paths: BTreeSet<_> = table.lines().filter_map(|line| Some(&line[line.find(" /")? + 1..])).collect();
    let is_socket = |path: &PathBuf| fs::metadata(path).is_ok_and(|it| it.file_type().is_socket());
    paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()).filter(is_socket).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mount_points_are_decoded() {
        assert_eq!(decode_octal_escapes(br"/media/my\040disk\134012"), Path::new(r"/media/my disk\012"));
    }
}
