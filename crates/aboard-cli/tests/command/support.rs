//! Running the command in a folder of its own, and reading what it wrote.

use std::fs;
use std::process::Command;

use aboard::Pose;
use aboard::glam::{DQuat, DVec3};
use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Row {
    pub frame: String,
    pub state: String,
    pub grounded: bool,
    pub pose: Pose,
}

impl Folder {
    pub fn with_level(text: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("level.toml", text);
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let files = fs::read_dir(&self.0).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        let mut files: Vec<_> = files.collect();
        files.sort();
        files
    }

    /// The exit status, and all that was printed.
    pub fn call(&self, args: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_aboard"));
        let done = command.args(args.split_whitespace()).current_dir(&self.0).output().unwrap();
        (done.status.code().unwrap(), String::from_utf8([done.stdout, done.stderr].concat()).unwrap())
    }

    #[track_caller]
    pub fn succeed(&self, args: &str) -> String {
        let (status, said) = self.call(args);
        assert_eq!(status, 0, "{said}");
        said
    }

    pub fn records(&self, file: &str) -> Vec<csv::StringRecord> {
        csv::Reader::from_path(self.0.path().join(file)).unwrap().records().map(Result::unwrap).collect()
    }

    /// The rows of `name` in a trace, a tick at a time.
    pub fn rows(&self, trace: &str, name: &str) -> Vec<Row> {
        let row = |cells: &csv::StringRecord| {
            let numbers: Vec<f64> = cells.iter().skip(5).map(|cell| cell.parse().unwrap()).collect();
            let pose = Pose::new(DVec3::from_slice(&numbers), DQuat::from_slice(&numbers[3..]));
            Row { frame: cells[2].to_owned(), state: cells[3].to_owned(), grounded: &cells[4] == "true", pose }
        };
        self.records(trace).iter().filter(|cells| &cells[1] == name).map(row).collect()
    }
}
