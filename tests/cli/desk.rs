//! A scratch directory in which the program is run.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command};

use sokosolve::{Collection, Puzzle, ReadOptions};
use tempfile::TempDir;

use crate::support::{Ran, command};

pub struct Desk(TempDir);

impl Desk {
    /// A directory that holds `in.xsb`.
    pub fn new(levels: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("in.xsb", levels);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the directory, hidden ones too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn levels(&self, name: &str) -> Vec<Puzzle> {
        Collection::open(self.path(name), &ReadOptions::new()).unwrap().puzzles().to_vec()
    }

    /// The moves of each level's saved games, parted by spaces.
    pub fn games(&self, name: &str) -> Vec<String> {
        let games = |puzzle: &Puzzle| {
            let games = puzzle.saved_games().iter().map(|game| game.moves().unwrap().to_string());
            games.collect::<Vec<_>>().join(" ")
        };
        self.levels(name).iter().map(games).collect()
    }

    /// The program with these arguments, parted by spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = command(self.0.path(), &line.split(' ').collect::<Vec<_>>());
        // Solutions that fit no level are kept in the temporary directory.
        command.env("TMPDIR", self.0.path()).env("TMP", self.0.path());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        self.spawn(line).wait_with_output().unwrap().into()
    }

    /// Runs the program, which must exit with 0.
    #[track_caller]
    pub fn succeed(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}: {ran:?}");
        ran
    }

    /// Runs the program, which must exit with 2 and say this.
    #[track_caller]
    pub fn refuse(&self, line: &str, cause: &str) {
        let ran = self.run(line);
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{line}: {ran:?}");
    }

    /// Runs a line of `sh`, in which `$S` is the program.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).env("S", env!("CARGO_BIN_EXE_sokosolve"));
        shell.current_dir(&self.0).output().unwrap().into()
    }

    /// How many levels a run searches, rather than recalls.
    pub fn searches(&self, line: &str) -> usize {
        self.run(&format!("{line} --json -d prun")).stderr.matches("Debugging").count()
    }
}

/// Sends a signal to a child that has not been waited for.
#[cfg(unix)]
pub fn signal(child: &Child, signal: libc::c_int) {
    // SAFETY: the child has not been waited for, so the id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as libc::pid_t, signal) }, 0);
}
