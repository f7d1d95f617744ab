//! Between `file:` URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A buffer that is not yet a file has only a name, which stands for its path.
pub fn to_path(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else { return uri.into() };
    let local = ["//localhost/", "///"]
        .iter()
        .find_map(|host| rest.strip_prefix(&host[..host.len() - 1]).filter(|it| it.starts_with('/')));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    // A drive letter follows a slash.
    path.strip_prefix('/').filter(|drive| cfg!(windows) && drive.get(1..2) == Some(":")).unwrap_or(&path).into()
}

/// `None` unless the path is absolute.
pub fn of_path(path: &Path) -> Option<String> {
    let text = path.to_str().filter(|_| path.is_absolute())?.trim_start_matches(r"\\?\");
    let text = text.replace(std::path::MAIN_SEPARATOR, "/");
    Some(format!("file:///{}", utf8_percent_encode(text.trim_start_matches('/'), ESCAPED)))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_its_uri() {
        let (path, uri) = (Path::new("/a b/é#%.leq"), "file:///a%20b/%C3%A9%23%25.leq");
        assert_eq!((of_path(path).as_deref(), to_path(uri).as_path()), (Some(uri), path));
        assert_eq!(
            ["file://localhost/a", "file:/a", "untitled:1"].map(to_path),
            ["/a", "/a", "untitled:1"].map(PathBuf::from)
        );
        assert_eq!(of_path(Path::new("std.real")), None);
    }
}
