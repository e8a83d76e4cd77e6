//! Replacing a file, on mounts that are made to fail.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::system::FileSystem;
use super::{OutputFile, OutputOptions};
use crate::files::notice::Notice;

#[derive(Clone, Copy, PartialEq)]
enum Mount {
    Plain,
    BoundFile,
    NoChmod,
    NoLocks,
    LocalLocks,
}

/// A mount, and the names that its folder held each time that it was synced.
struct Injected(Mount, Mutex<Vec<Vec<String>>>);

impl FileSystem for Injected {
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        match self.0 {
            Mount::BoundFile => Err(io::ErrorKind::ResourceBusy.into()),
            _ => fs::rename(from, to),
        }
    }

    fn set_permissions(&self, file: &File, permissions: Permissions) -> io::Result<()> {
        match self.0 {
            Mount::NoChmod => Err(io::ErrorKind::PermissionDenied.into()),
            _ => file.set_permissions(permissions),
        }
    }

    fn try_lock(&self, file: &File) -> Result<(), TryLockError> {
        match self.0 {
            Mount::NoLocks => Err(TryLockError::Error(io::ErrorKind::Unsupported.into())),
            Mount::LocalLocks => Ok(()),
            _ => file.try_lock(),
        }
    }

    fn sync_folder(&self, folder: &Path) {
        self.1.lock().push(names(folder));
    }
}

fn names(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

/// A folder that holds the file `f`.
struct Bench {
    folder: TempDir,
    system: Arc<Injected>,
    notices: Arc<Mutex<Vec<Notice>>>,
}

impl Bench {
    fn new(mount: Mount, old: &[u8]) -> Self {
        let (folder, system) = (tempfile::tempdir().unwrap(), Injected(mount, Mutex::default()));
        fs::write(folder.path().join("f"), old).unwrap();
        Self { folder, system: Arc::new(system), notices: Arc::default() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn replace(&self, new: impl Read) {
        let notices = Arc::clone(&self.notices);
        let options = OutputOptions::new(move |notice| notices.lock().push(notice));
        let options = OutputOptions { system: self.system.clone(), ..options };
        OutputFile::new(&self.path("f"), &options).unwrap().replace(new).unwrap();
    }
}

#[track_caller]
fn is_backed_up(old: impl AsRef<[u8]>, new: impl AsRef<[u8]>) -> bool {
    let bench = Bench::new(Mount::Plain, old.as_ref());
    bench.replace(new.as_ref());
    let backup = fs::read(bench.path("f.~1~")).ok();
    assert_eq!(bench.notices.lock().len(), usize::from(backup.is_some()));
    backup.inspect(|backup| assert_eq!(backup, old.as_ref())).is_some()
}

#[test]
fn text_is_kept_only_if_its_lines_are_there_in_order() {
    let long = "x".repeat(200_000);
    let kept = [
        ("", "a"),
        ("a\nb\n", "0\na\n1\nb\n2"),
        ("a\rb", "a\rb\rc"),
        (&long, &(long.clone() + "\nb")),
    ];
    for (old, new) in kept {
        assert!(!is_backed_up(old, new), "{new:.20}");
    }
    for (old, new) in [
        ("a\nb\n", "b\na\n"),
        ("a\na\n", "a\n"),
        ("a", "ab"),
        ("a\r\n", "a\n"),
        ("a\r", "a\n"),
        ("\u{feff}a\n", "a\n"),
        (&(long.clone() + "y"), &(long.clone() + "z")),
    ] {
        assert!(is_backed_up(old, new), "{old:.20}");
    }
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(unit));
        assert!(!is_backed_up(wide("a\nb"), wide("a\nc\nb\nd\n")));
        assert!(!is_backed_up(wide("a\r\n"), wide("a\r\nb\r\n")));
        assert!(is_backed_up(wide("a\nb\n"), "a\nb\n"));
    }
}

#[test]
fn packed_text_is_compared_unpacked_and_must_be_whole() {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packed.write_all(b"a\n").unwrap();
    let packed = packed.finish().unwrap();
    assert!(!is_backed_up(&packed, "a\nb\n"));
    assert!(is_backed_up(&packed, "b\n"));
    assert!(is_backed_up([&packed[..], b"a postscript"].concat(), "a\nb\n"));
}

#[test]
fn only_a_note_of_our_own_may_change_and_only_upwards() {
    let note = |claim: &str| format!("Optimality: {claim}\n");
    let (weak, strong) = (note("proven bound 3 pushes"), note("proven fewest pushes"));
    assert!(!is_backed_up(&weak, &strong));
    assert!(is_backed_up(&strong, &weak));
    assert!(is_backed_up(&weak, note("proven fewest moves")));
    assert!(is_backed_up(note("I think so"), &strong));
    assert!(is_backed_up(
        note("proven fewest pushes, by Ann"),
        note("proven fewest pushes, then fewest moves")
    ));
    assert!(!is_backed_up(format!("{{\"notes\": {weak:?}}}"), format!("{{\"notes\":{strong:?}}}")));
}

#[test]
fn json_is_kept_only_if_its_values_are() {
    let old = r#"{"a": [1, {"b": "\u0041"}], "c": null}"#;
    assert!(!is_backed_up(old, r#"{"c": [2], "a": [0, 1, {"b": "A", "d": 3}]}"#));
    for (old, new) in [
        (old, r#"{"a": [{"b": "A"}, 1]}"#),
        (old, r#"{"a": [1, {"b": "AB"}]}"#),
        (r#"{"a": 1, "a": 2}"#, r#"{"a":2}"#),
        (r#"{"a": 100000000000000000001}"#, r#"{"a":1e20}"#),
        ("{\"a\": 1}\n{\"a\": 2}", r#"{"a":1}"#),
    ] {
        assert!(is_backed_up(old, new), "{old} to {new}");
    }
}

#[test]
fn only_a_product_of_our_own_gives_way_to_another_of_its_kind() {
    let (one, two) = ("<svg a><!-- Drawn by sokosolve -->", "<svg b><!-- Drawn by sokosolve -->");
    assert!(!is_backed_up(one, two));
    assert!(is_backed_up("<svg a>", two));
    assert!(is_backed_up(one, "sokosolve certificate 1\n"));
}

#[test]
fn every_mount_takes_the_new_content_and_keeps_the_old() {
    for mount in [Mount::BoundFile, Mount::NoChmod, Mount::NoLocks] {
        let bench = Bench::new(mount, b"old\n");
        let permissions = || bench.path("f").metadata().unwrap().permissions();
        let before = permissions();
        bench.replace(&b"old\nmore\n"[..]);
        assert_eq!(names(bench.folder.path()), ["f"]);
        bench.replace(&b"new\n"[..]);
        assert_eq!(names(bench.folder.path()), ["f", "f.~1~"]);
        assert_eq!([bench.read("f"), bench.read("f.~1~")], ["new\n", "old\nmore\n"]);
        assert_eq!(permissions(), before);
    }
}

/// Bytes that another run's whole write comes before.
struct Overtaken<'a>(&'a Bench, Option<&'a [u8]>, &'a [u8]);

impl Read for Overtaken<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.2.is_empty() {
            self.1.take().into_iter().for_each(|other| self.0.replace(other));
        }
        self.2.read(buffer)
    }
}

#[test]
fn drafts_do_not_collide_where_locks_hold_only_within_a_node() {
    let bench = Bench::new(Mount::LocalLocks, b"old\n");
    bench.replace(Overtaken(&bench, Some(b"old\ntheirs\n"), b"old\nours\n"));
    assert_eq!([bench.read("f"), bench.read("f.~1~")], ["old\nours\n", "old\ntheirs\n"]);
    assert_eq!(names(bench.folder.path()), ["f", "f.~1~"]);
}

#[test]
fn the_draft_of_a_run_that_was_killed_long_ago_is_removed() {
    let bench = Bench::new(Mount::Plain, b"");
    let draft = File::create(bench.path(".f.sokosolve-new-1")).unwrap();
    draft.set_modified(std::time::UNIX_EPOCH).unwrap();
    bench.replace(&b"new\n"[..]);
    assert_eq!(names(bench.folder.path()), ["f"]);
}

#[cfg(unix)]
#[test]
fn the_folder_is_synced_after_the_backup_and_after_the_rename() {
    let bench = Bench::new(Mount::Plain, b"old\n");
    bench.replace(&b"new\n"[..]);
    let (lock, draft) = (".f.sokosolve-lock", ".f.sokosolve-new-1");
    assert_eq!(*bench.system.1.lock(), [&[lock, draft, "f", "f.~1~"][..], &[lock, "f", "f.~1~"]]);
}

#[cfg(target_os = "linux")]
#[test]
fn the_file_and_its_backup_keep_their_access() {
    use std::os::unix::fs::{MetadataExt, chown};

    // The owner and user 4242 may read and write, and the group and others may do nothing.
    let entries = [
        (1_u16, 6_u16, u32::MAX),
        (2, 6, 4242),
        (4, 0, u32::MAX),
        (16, 6, u32::MAX),
        (32, 0, u32::MAX),
    ];
    let mut acl = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        acl.extend([&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat());
    }
    // An ACL on the file must stay, and one that the folder hands down must not arrive.
    for (holder, name) in [("f", "system.posix_acl_access"), ("", "system.posix_acl_default")] {
        let bench = Bench::new(Mount::Plain, b"old\n");
        // A file system may have neither kind of attribute, and only root can give a file away.
        let _ = xattr::set(bench.path(holder), name, &acl);
        let _ = xattr::set(bench.path("f"), "user.origin", b"here");
        let _ = chown(bench.path("f"), Some(4321), Some(4321));
        let access = |name| {
            let (path, keys) = (bench.path(name), ["system.posix_acl_access", "user.origin"]);
            let file = path.metadata().unwrap();
            (file.uid(), file.gid(), file.mode(), keys.map(|key| xattr::get(&path, key).ok()))
        };
        let before = access("f");
        bench.replace(&b"new\n"[..]);
        assert_eq!([access("f"), access("f.~1~")], [before.clone(), before]);
    }
}
