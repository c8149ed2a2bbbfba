//! What the coordinator and the agent say to each other.
//! `wire` turns these into bytes; `Worker.java` and `Recorder.java` are the other end.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::script::{Getters, Plays, Sight};

/// Numbers a class with static state, or a part of the state outside the project.
pub type Holder = u32;

/// What code depends on besides its arguments and the project's static state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traits(u32);

bitflags::bitflags! {
    impl Traits: u32 {
        /// The clock, randomness, other threads, the garbage collector or its own files.
        const CHANCE = 1;
        /// State that the agent cannot see: libraries, shared files, databases, processes.
        const OUTSIDE = 1 << 1;
        /// Static fields that it reaches through method handles, which may be any class's.
        const REFLECTS = 1 << 2;
        const READS_PROPERTIES = 1 << 3;
        /// It leaves files behind.
        const WRITES_FILES = 1 << 4;
        /// It reads a file that an earlier test left.
        const READS_LEFTOVERS = 1 << 5;
        /// A port or a file that all workers would share.
        const SHARED = 1 << 6;
        /// It changes a field of a class of the project, or a setting, and does not just fill a cache.
        const OVERWRITES = 1 << 7;
        /// Methods that it calls by reflection, which may be private.
        const CALLS_BY_NAME = 1 << 8;
        /// The part of `OUTSIDE` that can carry one test's doings to the next: all but files and mocks.
        const HIDDEN_STATE = 1 << 9;
        /// Reads state in the JDK or a library that the agent does not observe, such as a logger's level.
        const READS_UNTRACKED = 1 << 10;
        /// May write such state.
        const WRITES_UNTRACKED = 1 << 11;
        /// Sets such state on purpose, so later tests must run after it.
        const CONFIGURES = 1 << 12;
        /// Links a native function, which later tests may call and whose inputs no hook observes.
        const LINKS_NATIVE_CODE = 1 << 13;
    }
}

pub enum Request<'a> {
    SetUp(&'a SetUp),
    /// Asks for the bytes of classes of the JDK or a library. A missing one comes back empty.
    Read(&'a [&'a str]),
    /// Swaps these in, now and in every loader that defines them later.
    Install(&'a [&'a Entry]),
    /// What the baseline showed: the limits of class initialisers.
    Learn {
        initialisers: &'a [(Holder, Limit)],
    },
    /// Starts a generation inside the current one.
    Open {
        own_loader: bool,
        watch_state: bool,
        /// It loads these instead of the installed ones.
        versions: &'a [Entry],
    },
    Close,
    Run(&'a Run<'a>),
    /// Plays scripts. The agent remembers the getters.
    Play {
        getters: &'a [Getters],
        plays: &'a [Plays<'a>],
    },
}

pub struct SetUp {
    pub holders: u32,
    /// Test classes that run on their own, and so not as members of suites.
    pub candidates: Vec<String>,
    /// The jars and folders of a generation's own loader, and the classes that it defines.
    pub own_paths: Vec<String>,
    pub own_classes: Vec<String>,
    /// Classes by their binary names, each with the probe that fires when code reflects on its members.
    pub reflections: Vec<(String, u32)>,
    /// The file that `Entry::offset` points into.
    pub store: String,
    pub sandbox: SandboxSetUp,
    pub tracking: Option<Tracking>,
}

/// What `FileSandbox.java` needs. The paths have no links.
pub struct SandboxSetUp {
    pub worker_directory: String,
    pub temp_directory: String,
    pub writable_directories: Vec<String>,
    /// Empty in an overlay.
    pub mirror_root: String,
    pub uses_links: bool,
}

/// What the agent needs to report `Usage`. The paths have no links.
pub struct Tracking {
    /// The binary names of the project's and the tests' classes, by number.
    pub classes: Vec<String>,
    pub roots: Vec<String>,
    pub libraries: Vec<String>,
    pub temporary: String,
}

/// A version of a class.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// The CRC-32 of the original.
    pub checksum: u32,
    pub holder: Option<Holder>,
    /// Whether it belongs to the project or its tests.
    pub own: bool,
    pub has_initialiser: bool,
    pub offset: u64,
    pub length: u32,
}

/// Past `steps` a test is a suspect, and after `cpu` more it has run away.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub steps: u64,
    pub cpu: Duration,
}

/// Tests of one class. `Run.java` explains each field.
#[derive(Default)]
pub struct Run<'a> {
    pub class: &'a str,
    pub framework: Option<u32>,
    pub mutant: Option<u32>,
    pub enabled: bool,
    pub acts_everywhere: bool,
    pub probes: Option<u32>,
    pub stop_at_failure: bool,
    pub patient: bool,
    pub keep_state: bool,
    pub careful: bool,
    pub fingerprints: bool,
    pub set_up: SetUpShare,
    pub keys: Vec<&'a str>,
    pub recipes: Vec<&'a str>,
    pub muted: Vec<&'a str>,
    pub limits: Vec<(&'a str, Limit)>,
}

/// A direct run's part in the set-up and clean-up of its class, such as `@BeforeAll` and `@AfterAll`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetUpShare {
    #[default]
    Both,
    Opens,
    Neither,
    Closes,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    Ready,
    Classes(Vec<Vec<u8>>),
    /// The agent itself has failed, and has printed why.
    Fault,
    /// Opens the root, whose key is empty.
    EnterClass {
        framework: Option<u32>,
    },
    Enter {
        before: Segment,
        key: String,
        name: String,
        recipe: String,
    },
    Leave {
        before: Segment,
        key: String,
        kind: Kind,
        recipe: String,
        ending: Ending,
    },
    Initialising {
        before: Segment,
        holder: Holder,
    },
    Initialised {
        before: Segment,
        holder: Holder,
    },
    Suspect,
    Unloadable(String),
    Done(Aftermath),
    Used(Usage),
    /// Only scripts give it, and those are never cached.
    #[serde(skip)]
    Observed(Sight),
}

/// What a run has depended on since the last such event.
#[derive(Debug, Serialize, Deserialize)]
pub struct Usage {
    /// By number, the classes that it ran, named or reflected on.
    pub classes: Vec<u32>,
    pub holders: Vec<Holder>,
    /// Those whose initialisers were running.
    pub initialising: Vec<Holder>,
    pub reads: Vec<Read>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Read {
    pub source: Source,
    /// Or the name of a variable or a class.
    pub path: String,
    pub entry: String,
    /// The class that read it on the project's behalf, and may have kept it. Empty if there is none.
    pub keeper: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Source {
    Attributes,
    ModificationTime,
    Content,
    Listing,
    /// Of a jar. Without a name, all of them.
    Entry,
    Variable,
    VariableNames,
    Environment,
    MissingClass,
    /// Anything in the worker's temporary folder.
    Temporary,
    /// The network, another process, or a write to the user's files.
    Unseen,
}

/// How a test or a group of tests may be split. `Recorder.java` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Test,
    Group,
    Generated,
    Indivisible,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Passed,
    Skipped,
    Failed(String),
    OutOfMemory(String),
}

/// What happened between two events.
#[derive(Debug, Serialize, Deserialize)]
pub struct Segment {
    pub time: Duration,
    pub steps: u64,
    /// How often the selected mutant's site was reached.
    pub hits: u64,
    pub classes_loaded: u32,
    pub traits: Traits,
    pub trouble: Option<Trouble>,
    /// In the baseline only.
    pub touched: Vec<Holder>,
    pub changed: Vec<Holder>,
    /// Of the change to each of those, if the run asked for them.
    pub fingerprints: Vec<u64>,
    /// Whether the changes are the tests' own, and so stay.
    pub kept: bool,
    pub coverage: Vec<Visit>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Trouble {
    /// Stopped far past its baseline steps.
    Suspect,
    RanAway,
    /// A generated test tried to change a file of the user's.
    Refused(String),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Visit {
    pub mutant: u32,
    pub count: u64,
    pub infected: bool,
}

/// The state that a run has left the worker in.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aftermath {
    /// The generation has state from the mutant that could not be undone.
    pub spoilt: bool,
    /// The mutant has changed a private file, and the change cannot be rolled back.
    pub has_damaged_files: bool,
    /// The class that has made the real system class loader define a class of the project.
    pub escaped_through: Option<String>,
    pub threads: Threads,
    /// The heap's committed size in bytes, and its limit.
    pub heap: u64,
    pub most_heap: u64,
    /// In the baseline, the JDK's own holders that the class has changed and not put back.
    pub unrestored: Vec<Holder>,
}

/// The threads that a run has left behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Threads {
    #[default]
    None,
    Idle,
    Busy,
}
