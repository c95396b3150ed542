//! Running the program in a folder of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_grundy");

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// Runs `grundy` with arguments quoted as for a shell.
pub fn grundy(arguments: &str) -> Ran {
    Folder::new().run(arguments)
}

/// Under `nohup` or in the background, the program would inherit signals that are ignored.
#[cfg(unix)]
fn heed_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT};
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [SIGINT, SIGHUP] {
            let always = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(true));
            signal_hook::flag::register_conditional_default(signal, always).unwrap();
        }
    });
}

/// Sends a signal, such as `INT`.
#[cfg(unix)]
pub fn signal(child: &std::process::Child, name: &str) {
    let command = format!("kill -s {name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

impl Folder {
    pub fn new() -> Self {
        #[cfg(unix)]
        heed_signals();
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.prepare(Command::new(PROGRAM), arguments)
    }

    /// The command after a line of shell, such as a `ulimit`.
    #[cfg(unix)]
    pub fn command_under(&self, line: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{line}; exec "$0" "$@""#), PROGRAM]);
        self.prepare(shell, arguments)
    }

    #[cfg(unix)]
    pub fn run_under(&self, line: &str, arguments: &str) -> Ran {
        Ran::of(self.command_under(line, arguments), "")
    }

    fn prepare(&self, mut command: Command, arguments: &str) -> Command {
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.feed(arguments, "")
    }

    /// Runs it with this on its standard input.
    pub fn feed(&self, arguments: &str, input: &str) -> Ran {
        Ran::of(self.command(arguments), input)
    }
}

impl Ran {
    fn of(mut command: Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The program need not read all of it.
            scope.spawn(move || _ = stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        });
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!err.contains("panicked"), "{command:?}: {err}");
        Ran { status: output.status.code().expect("it was not killed"), out, err }
    }

    /// Its output, given that it succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Checks its exit status, and that its message has each of these.
    #[track_caller]
    pub fn fails(&self, status: i32, says: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        for words in says {
            assert!(self.err.contains(words), "no `{words}` in:\n{}", self.err);
        }
    }
}
