//! The JDK under test.
//! `JARWIN_TEST_JDK` names its home; else `JAVA_HOME` does; else it is the one on `PATH`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use super::Finished;

#[derive(Debug, Hash)]
pub struct Jdk {
    pub home: PathBuf,
    /// The feature release: 8, 11, 17 and so on.
    pub version: u32,
}

pub fn jdk() -> &'static Jdk {
    static JDK: LazyLock<Jdk> = LazyLock::new(Jdk::find);
    &JDK
}

impl Jdk {
    /// One of its programs, such as `java` or `javap`.
    pub fn tool(&self, name: &str) -> Command {
        Command::new(self.home.join("bin").join(name))
    }

    fn find() -> Jdk {
        let named = ["JARWIN_TEST_JDK", "JAVA_HOME"].into_iter().filter_map(std::env::var_os);
        let home = named.map(PathBuf::from).find(|home| !home.as_os_str().is_empty()).unwrap_or_else(|| {
            let javac = which::which("javac").expect("the tests need a JDK: set JAVA_HOME");
            javac.canonicalize().unwrap().ancestors().nth(2).unwrap().to_owned()
        });
        let mut java = Command::new(home.join("bin").join("java"));
        let settings = Finished::run(java.args(["-XshowSettings:properties", "-version"])).stderr;
        let version = settings
            .lines()
            .find_map(|line| line.trim().strip_prefix("java.specification.version = "))
            .and_then(|version| version.trim_start_matches("1.").parse().ok())
            .unwrap_or_else(|| panic!("{} does not give its version:\n{settings}", home.display()));
        Jdk { home, version }
    }
}
