//! Files that appear under their name only when they are complete, and safely on the disk.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::error::{Error, ErrorKind, Result, require};

/// A destination that is checked when it is opened, before the work that fills it.
pub struct Output {
    name: String,
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The hidden file being written, and the name that it takes when it is finished.
    pending: Option<(Draft, PathBuf)>,
}

impl Output {
    /// Opens `path`; `-` is standard output.
    pub fn create(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let open = |name, writer, pending| Self { name, writer: BufWriter::new(writer), pending };
        if name == "-" {
            return Ok(open("standard output".into(), Box::new(io::stdout()), None));
        }
        let refused = |error| Error::input(format!("cannot write {name}: {error}"));
        let folder_name = name.ends_with(std::path::is_separator);
        require!(!path.is_dir() && !folder_name, "cannot write {name}: it is a folder");
        require!(path.file_name().is_some(), "the output path '{name}' names no file");
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(refused(error)),
            found => found.ok(),
        };
        // A device or a pipe cannot be replaced by renaming, so it is written in place.
        if existing.as_ref().is_some_and(|found| !found.is_file()) {
            let file = File::options().write(true).open(path).map_err(refused)?;
            return Ok(open(name, Box::new(file), None));
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder =
            target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        require!(folder.is_dir(), "cannot write {name}: there is no folder {}", folder.display());
        let draft = Draft::create(folder).map_err(refused)?;
        if let Some(existing) = existing {
            draft.file().set_permissions(existing.permissions()).map_err(refused)?;
        }
        let file = draft.file().try_clone().map_err(refused)?;
        Ok(open(name, Box::new(file), Some((draft, target))))
    }

    /// Gives the file its name. Dropping an `Output` instead leaves nothing behind.
    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        let Some((draft, target)) = self.pending.take() else { return Ok(()) };
        Ok(draft.rename(&target).map_err(|error| self.named(error))?)
    }

    pub fn finish_with(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes)?;
        self.finish()
    }

    /// Finishes a list whose lines stand alone, given how the work on it ended. If it was stopped,
    /// the lines so far are kept under a name that says so, and any older file stays as it is.
    pub fn finish_list(mut self, ended: Result<()>) -> Result<()> {
        let incomplete = self.pending.as_ref().map(|(_, target)| {
            let mut name = target.clone();
            name.as_mut_os_string().push(".incomplete");
            name
        });
        let error = match ended {
            Ok(()) => {
                self.finish()?;
                // An earlier run's lines are now superseded, if there were any.
                _ = incomplete.map(fs::remove_file);
                return Ok(());
            }
            Err(error) if error.kind() == ErrorKind::Stopped => error,
            Err(error) => return Err(error),
        };
        let mut kept = "the list is incomplete".to_owned();
        if let Some(((_, target), incomplete)) = self.pending.as_mut().zip(incomplete) {
            *target = incomplete;
            kept = format!("the lines so far are in {}", target.display());
        }
        self.finish()?;
        Err(Error::new(ErrorKind::Stopped, format!("{error}; {kept}")))
    }

    fn named(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes).map_err(|error| self.named(error))?;
        if let Some((draft, _)) = &mut self.pending {
            draft.has_grown(written).map_err(|error| self.named(error))?;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}

pub fn write_file(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Output::create(path)?.finish_with(bytes.as_ref())
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| {
        Error::input(format!("cannot make the folder {}: {error}", path.display()))
    })
}
