//! A file being written, whose errors say which file it is.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use aboard_level::Draft;

pub struct Output {
    path: PathBuf,
    sink: Sink,
}

enum Sink {
    /// A run that fails leaves the earlier file as it was.
    Draft(Draft),
    /// A pipe or a device, such as `/dev/stdout`, which cannot be replaced.
    Stream(File),
}

impl Output {
    pub fn create(path: &Path) -> io::Result<Self> {
        let sink = match path.metadata() {
            Ok(old) if !old.is_file() => File::create(path).map(Sink::Stream),
            _ => Draft::begin(path).map(Sink::Draft),
        };
        Ok(Self { path: path.to_owned(), sink: sink.map_err(|error| named(path, &error))? })
    }

    pub fn publish(self) -> io::Result<()> {
        let Sink::Draft(draft) = self.sink else { return Ok(()) };
        draft.publish().map_err(|error| named(&self.path, &error))
    }
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Draft(draft) => draft.write(bytes),
            Sink::Stream(file) => file.write(bytes),
        };
        written.map_err(|error| named(&self.path, &error))
    }

    /// Neither sink holds anything back.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
