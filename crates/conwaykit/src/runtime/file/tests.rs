use super::*;
use crate::runtime::error::Error;

fn put(path: &Path, content: &str) {
    write_whole(path, |out| Ok(out.write_all(content.as_bytes())?)).unwrap();
}

fn entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_failed_write_leaves_the_old_file_and_a_draft_is_never_seen() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    put(&path, "old");
    let failed: Result<()> = write_whole(&path, |out| {
        out.write_all(&[0; 1 << 20])?;
        assert_eq!(entries(folder.path()), 1);
        Err(Error::interrupted())
    });
    assert!(failed.is_err());
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(entries(folder.path()), 1);
}

#[test]
fn a_path_that_can_hold_no_file_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["", "missing/", "missing/file", &"long".repeat(100)] {
        assert!(check_writable(folder.path().join(name)).is_err(), "{name}");
    }
    assert_eq!(entries(folder.path()), 0);
}

#[test]
fn the_format_is_named_before_any_gz() {
    for (name, extension) in [("a.svg", Some("svg")), ("b/a.svg.GZ", Some("svg")), ("a.gz", None), ("a", None)] {
        assert_eq!(format_extension(Path::new(name)).as_deref(), extension);
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    use super::*;

    #[test]
    fn a_dangling_link_stays_and_its_file_is_made() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, file] = ["first", "second", "file"].map(|name| folder.path().join(name));
        symlink("second", &first).unwrap();
        symlink("file", &second).unwrap();
        put(&first, "new");
        assert!(first.is_symlink() && second.is_symlink());
        assert_eq!(fs::read(file).unwrap(), b"new");
    }

    #[test]
    fn a_loop_of_links_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("loop");
        symlink("loop", &path).unwrap();
        assert!(write_whole(&path, |_| Ok(())).is_err());
        assert!(path.is_symlink());
    }

    #[test]
    fn hard_links_stay_one_file_whether_it_grows_or_shrinks() {
        let folder = tempfile::tempdir().unwrap();
        let [path, twin] = ["path", "twin"].map(|name| folder.path().join(name));
        put(&path, "old");
        fs::hard_link(&path, &twin).unwrap();
        for content in ["much longer", "short", ""] {
            put(&path, content);
            assert_eq!(fs::read_to_string(&twin).unwrap(), content);
        }
        assert_eq!(entries(folder.path()), 2);
    }

    #[test]
    fn a_file_keeps_its_owner_and_permissions_and_a_new_one_gets_the_usual_ones() {
        let folder = tempfile::tempdir().unwrap();
        let [path, usual] = ["path", "usual"].map(|name| folder.path().join(name));
        let about = |path: &Path| fs::metadata(path).map(|found| (found.uid(), found.gid(), found.mode())).unwrap();
        put(&path, "old");
        fs::write(&usual, "").unwrap();
        assert_eq!(about(&path), about(&usual));

        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away. For others this tests the permissions alone.
        let _ = chown(&path, Some(4321), Some(4321));
        let before = about(&path);
        put(&path, "new");
        assert_eq!((about(&path), fs::read(&path).unwrap()), (before, b"new".to_vec()));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_old_file_is_not_held_open_and_is_replaced_in_one_step() {
        let folder = tempfile::tempdir().unwrap();
        let path = fs::canonicalize(folder.path()).unwrap().join("path");
        put(&path, "old");
        let before = fs::metadata(&path).unwrap().ino();
        write_whole(&path, |out| {
            let mut open = fs::read_dir("/proc/self/fd")?.flatten().flat_map(|entry| fs::read_link(entry.path()));
            assert!(open.all(|file| file != path));
            Ok(out.write_all(b"newer")?)
        })
        .unwrap();
        assert_ne!(fs::metadata(&path).unwrap().ino(), before);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_link_to_an_open_stream_adds_to_it_even_when_its_file_is_gone() {
        use std::io::Read;
        use std::os::fd::AsRawFd;

        let folder = tempfile::tempdir().unwrap();
        let [log, link] = ["log", "link"].map(|name| folder.path().join(name));
        fs::write(&log, "keep ").unwrap();
        let mut stream = File::options().read(true).append(true).open(&log).unwrap();
        symlink(format!("/proc/self/fd/{}", stream.as_raw_fd()), &link).unwrap();
        put(&link, "one ");
        fs::remove_file(&log).unwrap();
        put(&link, "two");

        let mut content = String::new();
        stream.read_to_string(&mut content).unwrap();
        assert_eq!(content, "keep one two");
        assert!(link.is_symlink() && entries(folder.path()) == 1);
    }
}
