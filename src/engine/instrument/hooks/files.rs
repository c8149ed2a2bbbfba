//! Where the JDK passes a path to the operating system, and the method of `FileHooks.java` that sees it first.
//! A row that a JDK version lacks is skipped.

use super::Call::{Replace, ReplaceInCalls, ReplaceResult, With};
use super::Row;

const FILE: &str = "java/io/File";
const FILE_SYSTEM: &str = "java/io/FileSystem";
/// Every path of `java.nio.file` on Unix passes here, those of `SecureDirectoryStream` too.
const UNIX: &str = "sun/nio/fs/UnixNativeDispatcher";
/// The same on Windows.
const WINDOWS: &str = "sun/nio/fs/WindowsNativeDispatcher";
/// What macOS adds.
const BSD: &str = "sun/nio/fs/BsdNativeDispatcher";
const PREFERENCES: &str = "java/util/prefs/FileSystemPreferences";
const SOCKETS: &str = "sun/nio/ch/UnixDomainSockets";
const ZIP: &str = "java/util/zip/ZipFile";
const TIMES: &[&str] = &["lastModifiedTime", "creationTime"];

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    (FILE, &["getBooleanAttributes", "hasBooleanAttributes", "checkAccess", "getLength", "getSpace"], "readAttributes", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["getLastModifiedTime"], "readModificationTime", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["list"], "readDirectory", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["canonicalize"], "canonicalizePath", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["getCanonicalPath"], "restoreCanonicalPath", ReplaceResult),
    (FILE, &["createFileExclusively"], "createEntry", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["createDirectory"], "createDirectory", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["delete"], "deleteEntry", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["rename"], "renameEntry", ReplaceInCalls(FILE_SYSTEM, &[0])),
    (FILE, &["rename"], "renameEntry", ReplaceInCalls(FILE_SYSTEM, &[1])),
    (FILE, &["setLastModifiedTime", "setReadOnly", "setPermission"], "setAttributes", ReplaceInCalls(FILE_SYSTEM, &[0])),
    ("java/io/FileInputStream", &["open"], "readContent", Replace(&[1])),
    ("java/io/FileOutputStream", &["open"], "writeContent", Replace(&[1])),
    ("java/io/RandomAccessFile", &["open"], "openRandomAccessFile", Replace(&[1, 2])),

    (UNIX, &["open"], "openFile", Replace(&[0, 1])),
    (UNIX, &["openat"], "openFileAt", Replace(&[1, 0, 2])),
    (UNIX, &["stat", "stat2", "lstat"], "registerAttributes", With(&[0, 1])),
    (UNIX, &["stat", "stat2", "access", "exists", "statvfs"], "readAttributes", Replace(&[0])),
    (UNIX, &["lstat", "readlink"], "readLink", Replace(&[0])),
    (UNIX, &["fstatat"], "readLinkAt", Replace(&[1, 0])),
    (UNIX, &["opendir"], "readDirectory", Replace(&[0])),
    (UNIX, &["realpath"], "canonicalizePath", Replace(&[0])),
    (UNIX, &["realpath"], "restoreCanonicalPath", ReplaceResult),
    (UNIX, &["mkdir"], "createDirectory", Replace(&[0])),
    (UNIX, &["mknod"], "createEntry", Replace(&[0])),
    (UNIX, &["link", "symlink"], "createEntry", Replace(&[1])),
    (UNIX, &["unlink", "rmdir"], "deleteEntry", Replace(&[0])),
    (UNIX, &["unlinkat"], "deleteEntryAt", Replace(&[1, 0])),
    (UNIX, &["rename"], "renameEntry", Replace(&[0])),
    (UNIX, &["rename"], "renameEntry", Replace(&[1])),
    (UNIX, &["renameat"], "renameEntryAt", Replace(&[1, 0])),
    (UNIX, &["renameat"], "renameEntryAt", Replace(&[3, 2])),
    (UNIX, &["chmod", "chown", "utimes"], "setAttributes", Replace(&[0])),
    // The new name of a hard link can change the file.
    (UNIX, &["lchown", "lutimes", "link"], "setLinkAttributes", Replace(&[0])),
    (UNIX, &["fchmodat", "utimensat"], "setAttributesAt", Replace(&[1, 0])),
    // The descriptor is read-only, and can change the file's attributes all the same.
    ("sun/nio/fs/UnixPath", &["openForAttributeAccess"], "prepareAttributeAccess", With(&[0])),
    ("sun/nio/fs/UnixFileSystemProvider", &["newDirectoryStream"], "prepareListing", With(&[1])),
    ("sun/nio/fs/UnixFileAttributes", TIMES, "readTimeOfAttributes", With(&[0])),
    ("sun/nio/fs/UnixSecureDirectoryStream", &["<init>"], "registerDirectoryStream", With(&[1, 3])),
    // The directory must be the private one before the watch starts.
    ("sun/nio/fs/LinuxWatchService$Poller", &["asNativeBuffer"], "setAttributes", ReplaceInCalls("sun/nio/fs/NativeBuffers", &[0])),
    (BSD, &["clonefile"], "readContent", Replace(&[0])),
    (BSD, &["clonefile"], "createEntry", Replace(&[1])),
    (BSD, &["setattrlist"], "setAttributes", Replace(&[0])),

    (WINDOWS, &["CreateFile"], "openWindowsFile", Replace(&[0, 1])),
    (WINDOWS, &["CreateFile"], "applyWindowsFlags", Replace(&[0, 5])),
    (WINDOWS, &["FindFirstFile"], "findWindowsFiles", Replace(&[0])),
    (WINDOWS, &["GetFileAttributes", "GetFileSecurity"], "readLink", Replace(&[0])),
    // The attributes are not tied to a path here, so reading any counts as reading the times.
    (WINDOWS, &["GetFileAttributesEx", "GetFileInformationByName"], "readModificationTime", Replace(&[0])),
    (WINDOWS, &["GetFinalPathNameByHandle"], "restoreCanonicalPath", ReplaceResult),
    (WINDOWS, &["CreateDirectory"], "createDirectory", Replace(&[0])),
    (WINDOWS, &["CreateSymbolicLink", "CreateHardLink"], "createEntry", Replace(&[0])),
    (WINDOWS, &["CreateHardLink"], "setLinkAttributes", Replace(&[1])),
    (WINDOWS, &["DeleteFile", "RemoveDirectory"], "deleteEntry", Replace(&[0])),
    (WINDOWS, &["MoveFileEx"], "renameEntry", Replace(&[0])),
    (WINDOWS, &["MoveFileEx"], "renameEntry", Replace(&[1])),
    (WINDOWS, &["CopyFileEx"], "readContent", Replace(&[0])),
    (WINDOWS, &["CopyFileEx"], "writeContent", Replace(&[1])),
    (WINDOWS, &["SetFileAttributes", "SetFileSecurity"], "setAttributes", Replace(&[0])),
    ("sun/nio/fs/WindowsPath", &["createFromNormalizedPath"], "filterListedAttributes", Replace(&[2])),

    // Native code outside the file systems.
    (ZIP, &["open"], "openZipFile", ReplaceInCalls(ZIP, &[0, 1])),
    (PREFERENCES, &["chmod"], "setAttributes", ReplaceInCalls(PREFERENCES, &[0])),
    (PREFERENCES, &["lockFile0"], "writeContent", ReplaceInCalls(PREFERENCES, &[0])),
    (SOCKETS, &["bind"], "createEntry", Replace(&[1])),
    (SOCKETS, &["connect"], "redirectArgument", Replace(&[1])),
    ("java/lang/Runtime", &["load0"], "redirectArgument", Replace(&[2])),
    ("java/lang/ProcessImpl", &["start"], "redirectArgument", Replace(&[2])),
];
