//! Running the binary in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// An empty folder in which commands run. A command line is split at its spaces.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        #[cfg(unix)]
        heed_signals();
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_conwaykit"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.run_with_input(line, b"")
    }

    pub fn run_with_input(&self, line: &str, input: &[u8]) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        // A command that fails early closes its input.
        let _ = child.stdin.take().unwrap().write_all(input);
        child.wait_with_output().unwrap().into()
    }

    /// Presses Ctrl-C once the command has had time to start its work.
    #[cfg(unix)]
    pub fn interrupt(&self, line: &str) -> Ran {
        let child = self.command(line).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(1500));
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
        child.wait_with_output().unwrap().into()
    }

    /// Runs a script in `sh`, where `conwaykit` is the binary.
    #[cfg(target_os = "linux")]
    pub fn shell(&self, script: &str) -> Ran {
        self.shell_command(script).output().unwrap().into()
    }

    #[cfg(target_os = "linux")]
    fn shell_command(&self, script: &str) -> Command {
        let folder = std::path::Path::new(env!("CARGO_BIN_EXE_conwaykit")).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.0.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command
    }

    /// Sends a signal to a run that is sure to be under way, since its trace has begun to arrive.
    /// `setup` is shell commands to run first.
    #[cfg(target_os = "linux")]
    pub fn signal_once_tracing(&self, setup: &str, line: &str, signal: &str) -> Ran {
        let mut child = self.shell_command(&format!("{setup} exec conwaykit {line} --trace -")).spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        assert_eq!(self.shell(&format!("kill -{signal} {}", child.id())).status, 0);
        child.wait_with_output().unwrap().into()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn succeed(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
        ran.stdout
    }

    /// The JSON of a command that must succeed; `--json` is added.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("{line} --json"))).unwrap()
    }

    /// Checks for exit status 2, one line that holds `cause`, and no new file.
    #[track_caller]
    pub fn refuse(&self, line: &str, cause: &str) {
        let before = self.files();
        let ran = self.run(line);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{line}: {}", ran.stderr);
        assert!(ran.stderr.lines().count() == 1 && ran.stderr.contains(cause), "{line}: {}", ran.stderr);
        assert_eq!(self.files(), before, "{line}");
    }

    /// The output of Golly's `bgolly`.
    #[track_caller]
    pub fn bgolly(&self, line: &str) -> String {
        let output = Command::new("bgolly").args(line.split_whitespace()).current_dir(self.0.path()).output();
        Ran::from(output.expect("bgolly is installed")).stdout
    }

    /// The last population that `bgolly` prints.
    #[track_caller]
    pub fn bgolly_population(&self, line: &str) -> u64 {
        let text = self.bgolly(line);
        let population = text.lines().rev().find_map(|line| line.split_once(": ")?.1.replace(',', "").parse().ok());
        population.unwrap_or_else(|| panic!("bgolly {line}: {text}"))
    }
}

/// Commands would inherit a signal that is ignored here, as it is if the tests run in the background
/// or under `nohup`. One that is caught here starts with its default in them.
#[cfg(unix)]
fn heed_signals() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| {
        for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, std::sync::Arc::new(true.into())).unwrap();
        }
    });
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// The worked examples of one kind, which were computed with NumPy.
pub fn examples(kind: &str) -> Vec<Value> {
    let all: Value = serde_json::from_str(include_str!("../examples.json")).unwrap();
    all[kind].as_array().unwrap().clone()
}

/// Rows joined by `/` as the command draws them.
pub fn squares(rows: &Value) -> String {
    rows.as_str().unwrap().replace('/', "\n").replace('.', "⬜").replace('O', "⬛") + "\n"
}

/// The width, the height and the red of each pixel, for each frame of a GIF.
pub fn gif_frames(content: &[u8]) -> (usize, usize, Vec<Vec<u8>>) {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(content).unwrap();
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let (mut screen, mut frames) = (vec![0; width * height], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        for (index, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] != 0) {
            let (y, x) = (index / usize::from(frame.width), index % usize::from(frame.width));
            screen[(usize::from(frame.top) + y) * width + usize::from(frame.left) + x] = pixel[0];
        }
        frames.push(screen.clone());
    }
    (width, height, frames)
}

/// Pixels at one to a cell, as the command draws cells.
pub fn squares_of_pixels(pixels: &[u8], width: usize) -> String {
    let row = |row: &[u8]| row.iter().map(|&red| if red < 128 { '⬛' } else { '⬜' }).collect::<String>() + "\n";
    pixels.chunks(width).map(row).collect()
}
