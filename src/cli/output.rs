//! Standard output, and files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use super::monitor;
use crate::runtime::error::{Error, Result};

/// The drafts that must go if the process is stopped.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every draft and ends the process.
pub(super) fn abandon(status: i32) -> ! {
    // The lock is never released, so no draft is made or committed after this.
    let drafts = drafts();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::process::exit(status)
}

fn buffered(
    sink: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffer = BufWriter::with_capacity(1 << 16, sink);
    write(&mut buffer)?;
    buffer.flush()
}

/// A reader that stops early, as `head` does, is no error.
pub(super) fn to_standard_output(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if io::stdout().is_terminal() {
        monitor::hide_progress();
    }
    match buffered(io::stdout().lock(), write) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write to", Path::new("standard output"), &cause))
        }
        _ => Ok(()),
    }
}

/// A file under way. Its place keeps its old contents until [`PendingFile::commit`].
pub(super) struct PendingFile {
    /// As the user wrote it.
    name: PathBuf,
    file: File,
    /// The draft and its destination. A device or a pipe has none, and is written directly.
    replacement: Option<(TempPath, PathBuf)>,
}

impl PendingFile {
    pub(super) fn create(name: &Path) -> Result<Self> {
        Self::open(name).map_err(|cause| Error::io("write", name, &cause))
    }

    fn open(name: &Path) -> io::Result<Self> {
        let existing = fs::metadata(name).ok();
        if let Some(metadata) = &existing {
            // Renaming would replace a file that the user may not write, so that is tried first.
            let file = File::options().write(true).open(name)?;
            if !metadata.is_file() {
                return Ok(Self {
                    name: name.into(),
                    file,
                    replacement: None,
                });
            }
        }
        // A symbolic link is followed, not replaced.
        let destination = fs::canonicalize(name).or_else(|_| {
            let absolute = std::path::absolute(name)?;
            let parts = absolute
                .parent()
                .zip(absolute.file_name())
                .ok_or(io::ErrorKind::InvalidFilename)?;
            fs::canonicalize(parts.0).map(|folder| folder.join(parts.1))
        })?;
        let mut drafts = drafts();
        let mut builder = tempfile::Builder::new();
        builder.prefix(".markovq-").suffix(".part");
        let create = |path: &Path| File::create_new(path);
        let (file, draft) = builder
            .make_in(destination.parent().unwrap_or(name), create)?
            .into_parts();
        drafts.push(draft.to_path_buf());
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(Self {
            name: name.into(),
            file,
            replacement: Some((draft, destination)),
        })
    }

    pub(super) fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        buffered(&self.file, write).map_err(|cause| Error::io("write", &self.name, &cause))
    }

    pub(super) fn commit(self) -> Result<()> {
        let Some((draft, destination)) = self.replacement else {
            return Ok(());
        };
        let renamed = self.file.sync_all().and_then(|()| {
            let _not_abandoned = drafts();
            Ok(draft.persist(destination)?)
        });
        renamed.map_err(|cause| Error::io("write", &self.name, &cause))
    }
}

pub(super) fn require_distinct<'a>(files: impl Iterator<Item = &'a PendingFile>) -> Result<()> {
    let mut seen = Vec::new();
    for (_, destination) in files.filter_map(|file| file.replacement.as_ref()) {
        if seen.contains(&destination) {
            return Err(Error::Input(format!(
                "two outputs go to {}; give each its own file",
                destination.display()
            )));
        }
        seen.push(destination);
    }
    Ok(())
}
