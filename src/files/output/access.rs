//! Who may read and write a file: its owner, its mode, its ACL and its extended attributes.

use std::fs::File;
use std::io;
use std::path::Path;

use super::system::FileSystem;

/// Creates a file that must not exist. A private one is open only to its owner.
pub(super) fn create(path: &Path, is_private: bool) -> io::Result<File> {
    let mut options = File::options();
    options.read(true).write(true).create_new(true);
    if is_private {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    options.open(path)
}

/// Gives a private file the access of an old one, and says whether the two are then alike.
/// Where a step fails, the new file stays private, so access is never widened.
#[cfg(unix)]
pub(super) fn copy(old: &File, new: &File, system: &dyn FileSystem) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};

    let wanted = old.metadata()?;
    // Only the superuser can give a file away, but an owner can choose among their groups.
    let _ = fchown(new, Some(wanted.uid()), Some(wanted.gid()))
        .or_else(|_| fchown(new, None, Some(wanted.gid())));
    // Without the same group and ACL, the bits of the mode would stand for other people.
    if new.metadata()?.gid() != wanted.gid() || copy_attributes(old, new).is_err() {
        return Ok(false);
    }
    // A mount that refuses this gives all its files one mode, so the result is what counts.
    let _ = system.set_permissions(new, wanted.permissions());
    let got = new.metadata()?;
    Ok((got.uid(), got.mode()) == (wanted.uid(), wanted.mode()))
}

/// On Windows a new file has the ACL of its folder, so it never takes the place of an old one.
#[cfg(not(unix))]
pub(super) fn copy(old: &File, new: &File, system: &dyn FileSystem) -> io::Result<bool> {
    let _ = system.set_permissions(new, old.metadata()?.permissions());
    Ok(false)
}

/// Linux keeps the ACL among the extended attributes. macOS keeps it apart.
#[cfg(unix)]
fn copy_attributes(old: &File, new: &File) -> io::Result<()> {
    use xattr::FileExt;

    #[cfg(target_os = "macos")]
    {
        use std::os::fd::AsRawFd;
        let (from, to) = (old.as_raw_fd(), new.as_raw_fd());
        // SAFETY: both descriptors are open, and the state may be null.
        if unsafe { libc::fcopyfile(from, to, std::ptr::null_mut(), libc::COPYFILE_ACL) } != 0 {
            return Err(io::Error::last_os_error());
        }
    }
    // A file system that has no attributes cannot list them.
    let names = |file: &File| Vec::from_iter(file.list_xattr().into_iter().flatten());
    let wanted = names(old);
    // The new file may have inherited an ACL from its folder.
    for name in names(new).iter().filter(|name| !wanted.contains(name)) {
        new.remove_xattr(name)?;
    }
    for name in wanted {
        let value = old.get_xattr(&name)?;
        if new.get_xattr(&name)? != value {
            new.set_xattr(&name, &value.unwrap_or_default())?;
        }
    }
    Ok(())
}

/// Whether a file has other names, which a new file in its place would not have.
pub(super) fn has_hard_links(file: &File) -> io::Result<bool> {
    #[cfg(unix)]
    return Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 1);
    #[cfg(not(unix))]
    file.metadata().map(|_| false)
}
