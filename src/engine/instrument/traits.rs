//! Marks the calls through which a test depends on more than the state that the agent can see.
//! A test that makes none is repeatable, so its result needs fewer checks.

use super::census::Census;
use super::{Detail, call_guard};
use crate::bytecode::{Class, Code, Insn, Member, Method, MethodEdits};
use crate::jvm::protocol::Traits;
use crate::project::Effects;

const JDK: [&str; 8] =
    ["java/", "javax/xml/", "javax/crypto/", "jdk/", "sun/", "com/sun/", "org/w3c/dom/", "org/xml/sax/"];

/// Libraries that keep no state from one test to the next which could change a result.
const STATELESS: [&str; 14] = [
    "junit/",
    "org/junit/",
    "org/junitpioneer/",
    "org/opentest4j/",
    "org/hamcrest/",
    "org/assertj/",
    "org/testng/",
    "com/google/common/truth/",
    "kotlin/",
    "org/jetbrains/annotations/",
    "org/slf4j/",
    "org/apache/log4j/",
    "org/apache/logging/",
    "org/apache/commons/logging/",
];

/// Their state is tied to classes that they generate, and they keep none that a later test could see.
const MOCKING: [&str; 6] =
    ["org/mockito/", "org/easymock/", "org/powermock/", "net/bytebuddy/", "io/mockk/", "mockit/"];

const JDK_STATE: Traits = Traits::OUTSIDE.union(Traits::HIDDEN_STATE);
const ANY: &[&str] = &[];

/// The start of a class's name, its methods, and what they depend on. The first row that fits counts.
/// Files, ports, processes and reflection on fields are missing because the hooks in the JDK see them.
const ROWS: &[(&str, &[&str], Traits)] = &[
    ("java/lang/System", &["currentTimeMillis", "nanoTime", "identityHashCode", "gc"], Traits::CHANCE),
    ("java/lang/System", &["getProperty", "getProperties"], Traits::READS_PROPERTIES),
    ("java/lang/System", &["setSecurityManager", "load", "loadLibrary"], JDK_STATE),
    ("java/lang/foreign/Linker", &["downcallHandle"], JDK_STATE.union(Traits::LINKS_NATIVE_CODE)),
    ("java/lang/foreign/", ANY, JDK_STATE),
    ("java/lang/Boolean", &["getBoolean"], Traits::READS_PROPERTIES),
    ("java/lang/Integer", &["getInteger"], Traits::READS_PROPERTIES),
    ("java/lang/Long", &["getLong"], Traits::READS_PROPERTIES),
    (
        "java/lang/Thread",
        &["start", "sleep", "join", "yield", "isAlive", "startVirtualThread"],
        Traits::CHANCE,
    ),
    ("java/lang/Object", &["wait"], Traits::CHANCE),
    ("java/lang/Runtime", ANY, Traits::CHANCE),
    ("java/lang/ref/", &["get", "poll", "remove"], Traits::CHANCE),
    ("java/lang/management/", ANY, Traits::CHANCE),
    ("sun/misc/Unsafe", &["staticFieldBase"], Traits::REFLECTS),
    ("java/lang/reflect/Method", &["invoke"], Traits::CALLS_BY_NAME),
    (
        "java/lang/invoke/MethodHandle",
        &["invoke", "invokeExact", "invokeWithArguments"],
        Traits::CALLS_BY_NAME,
    ),
    ("java/lang/invoke/", &["findStaticGetter", "findStaticSetter", "findStaticVarHandle"], Traits::REFLECTS),
    ("java/lang/invoke/", &["unreflectGetter", "unreflectSetter", "unreflectVarHandle"], Traits::REFLECTS),
    ("java/io/File", &["lastModified", "createTempFile"], Traits::CHANCE),
    ("java/", &["random", "randomUUID", "shuffle", "now", "parallel", "parallelStream"], Traits::CHANCE),
    ("java/util/Random", ANY, Traits::CHANCE),
    ("java/util/random/", ANY, Traits::CHANCE),
    ("java/util/SplittableRandom", ANY, Traits::CHANCE),
    ("java/security/SecureRandom", ANY, Traits::CHANCE),
    ("java/util/Calendar", &["getInstance"], Traits::CHANCE),
    ("java/util/Date", &["<init>"], Traits::CHANCE),
    ("java/util/GregorianCalendar", &["<init>"], Traits::CHANCE),
    ("java/util/Timer", ANY, Traits::CHANCE),
    ("java/time/Clock", ANY, Traits::CHANCE),
    ("java/util/concurrent/atomic/", ANY, Traits::empty()),
    ("java/util/concurrent/Concurrent", ANY, Traits::empty()),
    ("java/util/concurrent/CopyOnWrite", ANY, Traits::empty()),
    ("java/util/concurrent/", ANY, Traits::CHANCE),
    ("java/sql/DriverManager", ANY, JDK_STATE),
    ("java/sql/Connection", ANY, JDK_STATE),
    ("java/sql/", &["execute", "executeQuery", "executeUpdate", "executeBatch"], JDK_STATE),
    ("java/net/", &["setDefault", "getDefault", "openConnection", "send", "sendAsync"], JDK_STATE),
    ("java/security/Security", ANY, JDK_STATE),
    ("java/util/logging/", &["setLevel", "addHandler", "readConfiguration"], JDK_STATE),
    ("java/util/prefs/", ANY, JDK_STATE),
    ("java/awt/", ANY, JDK_STATE),
    ("java/beans/", ANY, JDK_STATE),
    ("com/sun/net/", ANY, JDK_STATE),
    ("org/junit/jupiter/api/Assertions", &["assertTimeout", "assertTimeoutPreemptively"], Traits::CHANCE),
    ("kotlin/random/", ANY, Traits::CHANCE),
    ("kotlin/time/", ANY, Traits::CHANCE),
    ("kotlin/concurrent/", ANY, Traits::CHANCE),
];

/// Whether a class that is not the project's may keep state that matters.
fn is_stateful_library(name: &str) -> bool {
    !name.starts_with('[') && !JDK.iter().chain(&STATELESS).any(|prefix| name.starts_with(prefix))
}

/// Whether it may also carry that state from one test to the next.
pub fn hides_state(name: &str) -> bool {
    is_stateful_library(name) && !MOCKING.iter().any(|prefix| name.starts_with(prefix))
}

fn of_library(name: &str) -> Traits {
    let traits = [(Traits::OUTSIDE, is_stateful_library(name)), (Traits::HIDDEN_STATE, hides_state(name))];
    traits.into_iter().filter_map(|(it, holds)| holds.then_some(it)).collect()
}

fn of_call(callee: &Member, census: &Census) -> Traits {
    if census.is_own(&callee.owner) {
        // A class of the project may be a thread, and inherit this.
        let starts = &*callee.name == "start" && census.extends(&callee.owner, "java/lang/Thread");
        return if starts { Traits::CHANCE } else { Traits::empty() };
    }
    of_foreign_call(callee) | get_untracked_traits(&callee.owner, &callee.name)
}

/// Returns how a member of the JDK or a library uses state that the agent does not observe.
fn get_untracked_traits(class_name: &str, member_name: &str) -> Traits {
    let effects = Effects::of_member(class_name, member_name);
    let pairs = [
        (Effects::READS, Traits::READS_UNTRACKED),
        (Effects::WRITES, Traits::WRITES_UNTRACKED),
        (Effects::CONFIGURES, Traits::CONFIGURES),
    ];
    let applies = |effect| effects.contains(effect) && !effects.contains(Effects::TRACKED);
    pairs.into_iter().filter_map(|(effect, traits)| applies(effect).then_some(traits)).collect()
}

/// Whether a method of the JDK or a library gives the same in every run, as far as is known.
pub fn is_repeatable(callee: &Member) -> bool {
    let traits = of_foreign_call(callee);
    traits.is_empty() || traits == Traits::OUTSIDE && is_stateful_library(&callee.owner)
}

fn of_foreign_call(callee: &Member) -> Traits {
    let fits = |(owner, names, _): &&(&str, &[&str], Traits)| {
        callee.owner.starts_with(owner) && (names.is_empty() || names.contains(&&*callee.name))
    };
    ROWS.iter().find(fits).map_or_else(|| of_library(&callee.owner), |row| row.2)
}

pub fn mark(
    class: &Class,
    method: &Method,
    code: &Code,
    census: &Census,
    detail: Detail,
    edits: &mut MethodEdits,
) {
    let uses = |traits: Traits| vec![Insn::int(traits.bits() as i32), call_guard("uses", "(I)V")];
    let mut on_entry = Traits::empty();
    // A framework such as Spring acts on a test without being called by it.
    let annotations = class.fields.iter().map(|field| &field.annotations).chain([&class.annotations]);
    if &*method.name == "<init>" {
        let foreign = annotations.flat_map(|it| &it.visible).filter(|name| !census.is_own(name));
        on_entry.extend(foreign.map(|name| of_library(name)));
    }
    for (at, insn) in code.insns.iter().enumerate() {
        let traits = match insn {
            Insn::Invoke(_, callee) => of_call(callee, census),
            Insn::Dynamic(site) => site.handles.iter().map(|callee| of_call(callee, census)).collect(),
            _ => continue,
        };
        match detail {
            Detail::Full if !traits.is_empty() => edits.insert_before(at, uses(traits)),
            _ => on_entry |= traits,
        }
    }
    if !on_entry.is_empty() {
        edits.prologue(uses(on_entry));
    }
}
