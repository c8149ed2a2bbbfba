//! Starts JVMs with the engine's options, ahead of need.
//! The first boot while the classes are analysed; once a run has used those up, one spare is kept ready.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::{Mode, Settings};
use crate::jvm::{Host, Jvm, Launch, SandboxKind, Scratch, Sleep};
use crate::project::{Module, OptionVariable};

/// Which of HotSpot's compilers a worker of the fast engine uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jit {
    /// Only C1. Profiling and C2 cost short tests more than they gain.
    Quick,
    /// Both, for long runs of slow tests.
    Optimising,
}

pub struct Pool {
    /// By `Jit`.
    launches: [Launch; 2],
    host: Host,
    spares: Mutex<Vec<Jvm>>,
    pub sandbox_kind: SandboxKind,
    /// The user's files whose private copies the unmutated tests leave changed.
    expected_changes: Mutex<HashSet<PathBuf>>,
    pub scratch: Arc<Scratch>,
    pub sleep: Arc<Sleep>,
}

impl Pool {
    /// It starts no JVM yet.
    pub fn new(module: &Module, settings: &Settings, scratch: &Arc<Scratch>) -> Pool {
        module.register_secrets();
        let host = if settings.mode == Mode::Fast { Host::Embedded } else { Host::Launcher };
        let sleep = Arc::<Sleep>::default();
        let launches = [Jit::Quick, Jit::Optimising].map(|jit| Launch {
            java_home: module.jdk.home.clone(),
            classpath: module.classpath(),
            arguments: arguments(module, host, jit),
            environment: module.environment.clone(),
            workdir: module.workdir.clone(),
            writable_directories: settings.writable.clone(),
            interrupt: settings.interrupt.clone(),
            sleep: sleep.clone(),
            shows_output: false,
        });
        let sandbox_kind = SandboxKind::select(&launches[0], scratch);
        let (spares, expected_changes) = Default::default();
        Pool { launches, host, spares, sandbox_kind, expected_changes, scratch: scratch.clone(), sleep }
    }

    /// All on the classpath that is not the project's.
    pub fn libraries(&self, module: &Module) -> Vec<PathBuf> {
        [&module.libraries[..], &[self.scratch.adapters_jar()]].concat()
    }

    /// Has this many JVMs boot.
    pub fn fill(&self, count: usize) -> Result<()> {
        let mut spares = self.spares.lock().unwrap();
        while spares.len() < count {
            spares.push(self.boot(Jit::Quick)?);
        }
        Ok(())
    }

    pub fn drain(&self) {
        self.spares.lock().unwrap().clear();
    }

    /// Further JVMs print to Jarwin's own output, and with a port wait for a debugger there.
    pub fn show_output(&mut self, debug_port: Option<u16>) {
        self.drain();
        let debugger =
            |port| format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:{port}");
        for launch in &mut self.launches {
            launch.shows_output = true;
            launch.arguments.extend(debug_port.map(debugger));
        }
    }

    fn boot(&self, jit: Jit) -> Result<Jvm> {
        self.boot_in(self.sandbox_kind, jit)
    }

    pub fn find_fallback_sandbox(&self) -> Option<SandboxKind> {
        self.sandbox_kind.find_fallback(&self.launches[0], &self.scratch)
    }

    pub fn boot_in(&self, sandbox_kind: SandboxKind, jit: Jit) -> Result<Jvm> {
        Jvm::start(&self.launches[jit as usize], self.host, sandbox_kind, &self.scratch)
    }

    /// Whether a mutant has left one of the user's files changed in the sandbox of `jvm`, which would affect later runs.
    /// Without `is_mutated`, it records the changes as expected.
    pub fn has_unexpected_changes(&self, jvm: &Jvm, is_mutated: bool) -> bool {
        let changed = jvm.sandbox.list_changed_originals();
        let mut expected = self.expected_changes.lock().unwrap();
        if !is_mutated {
            expected.extend(changed.iter().cloned());
        }
        changed.iter().any(|path| !expected.contains(path))
    }

    /// A JVM that has run nothing, and may still be booting.
    pub fn take(&self, jit: Jit) -> Result<Jvm> {
        let spare = if jit == Jit::Quick { self.spares.lock().unwrap().pop() } else { None };
        spare.map_or_else(|| self.boot(jit), Ok)
    }

    /// A run that has needed one more JVM tends to need another.
    pub fn keep_a_spare(&self) -> Result<()> {
        self.fill(usize::from(self.host == Host::Embedded))
    }
}

/// The user's come last, and so win.
fn arguments(module: &Module, host: Host, jit: Jit) -> Vec<String> {
    let mut arguments = vec![
        // Mockito would otherwise attach from a child process, which is slow.
        "-Djdk.attach.allowAttachSelf=true",
        // Hot code would throw exceptions without their messages.
        "-XX:-OmitStackTraceInFastThrow",
        // A killed JVM would leave its file behind.
        "-XX:-UsePerfData",
        // Probes can take a method past the limit.
        "-XX:-DontCompileHugeMethods",
    ];
    let mut users = module.jvm_args.clone();
    if host == Host::Embedded {
        // The launcher reads this one. The JVM reads the other two itself.
        if module.jdk.version >= 9 {
            users = [OptionVariable::Launcher.options(&module.environment), users].concat();
        }
        let others =
            [OptionVariable::Tool, OptionVariable::Overriding].map(|it| it.options(&module.environment));
        let all = [users.clone(), others.concat()].concat();
        arguments.extend(tuning(module, &all));
        arguments.extend((jit == Jit::Quick).then_some("-XX:TieredStopAtLevel=1"));
    }
    arguments.into_iter().map(String::from).chain(users).collect()
}

/// For a JVM that runs many short tests, and keeps loading classes.
fn tuning(module: &Module, users: &[String]) -> Vec<&'static str> {
    let mut options = vec![
        // Most tests are called a few times, which does not repay generating an accessor for each.
        "-Dsun.reflect.inflationThreshold=2000",
        "-Djdk.reflect.useNativeAccessorOnly=true",
        // Each growth of the metaspace costs a full collection.
        "-XX:MetaspaceSize=128m",
    ];
    if !makes_classes(module) {
        // The splicer's tests verify its output, and the compiler's was verified by the user's own build.
        options.extend(["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]);
    }
    if module.jdk.version >= 23 {
        options.push("--sun-misc-unsafe-memory-access=allow");
    }
    let chooses = |argument: &String| {
        argument.starts_with('@') || argument.starts_with("-XX:+Use") && argument.ends_with("GC")
    };
    if !users.iter().any(chooses) {
        // The other cores are busy with other workers.
        options.push("-XX:+UseSerialGC");
        // It would keep a third of the heap for young objects, and the limit was chosen for a collector that does not.
        options.extend(users.iter().any(|it| it.starts_with("-Xmx")).then_some("-XX:NewRatio=9"));
    }
    options
}

/// Whether a mutant could make the code write a bad class, which only the verifier would notice.
fn makes_classes(module: &Module) -> bool {
    const MAGIC: &[u8] = b"\xCA\xFE\xBA\xBE";
    const SIGNS: [&[u8]; 8] = [
        MAGIC,
        b"defineClass",
        b"defineHiddenClass",
        b"/asm/",
        b"bytebuddy",
        b"javassist",
        b"/bcel/",
        b"classfile",
    ];
    let finders = SIGNS.map(memchr::memmem::Finder::new);
    let mut contents =
        module.classes.iter().chain(&module.test_classes).filter_map(|file| file.bytes.get(MAGIC.len()..));
    contents.any(|bytes| finders.iter().any(|sign| sign.find(bytes).is_some()))
}
