//! Classifies calls into the JDK and libraries by their effect on state that outlives a test.
//! The table lists what is known to be harmless or limited; any other call may read and write everything.

use bitflags::bitflags;

bitflags! {
    /// How code uses state outside the static fields of the project.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// Writes state that code without `READS` depends on too, such as the default locale.
        const WRITES_DEFAULTS = 1 << 2;
        /// Its result can depend on a file or a resource.
        const READS_FILES = 1 << 3;
        /// The agent observes the state at run time: files, system properties, the locale and the like.
        const TRACKED = 1 << 4;
        /// Its purpose is to change global configuration that the agent does not observe.
        const CONFIGURES = 1 << 5;
        /// No row of the table matches.
        const UNCLASSIFIED = 1 << 6;
    }
}

const PURE: Effects = Effects::empty();
const STATE: Effects = Effects::READS.union(Effects::WRITES);
const UNKNOWN: Effects = STATE.union(Effects::READS_FILES).union(Effects::UNCLASSIFIED);
const CONFIGURATION: Effects = STATE.union(Effects::CONFIGURES);
const GLOBAL_CONFIGURATION: Effects = CONFIGURATION.union(Effects::WRITES_DEFAULTS);
const DEFAULTS: Effects = Effects::WRITES_DEFAULTS.union(Effects::TRACKED);
const PROPERTY_READ: Effects = Effects::READS.union(Effects::TRACKED);
const PROPERTY_WRITE: Effects = Effects::WRITES.union(Effects::TRACKED);
const RESOURCE_READ: Effects = Effects::READS_FILES.union(Effects::TRACKED);
const FILE_READ: Effects = RESOURCE_READ.union(Effects::READS);
const FILE_WRITE: Effects = FILE_READ.union(Effects::WRITES);

const LOGGERS: &str = "java/util/logging/ java/lang/System$Logger org/slf4j/ org/apache/log4j/ org/apache/logging/ \
    org/apache/commons/logging/ ch/qos/logback/";
const MOCKS: &str = "org/mockito/ org/easymock/ org/powermock/ io/mockk/ mockit/";
const STATELESS_UTILITIES: &str = "com/google/common/base/ com/google/common/collect/ com/google/common/primitives/ \
    org/apache/commons/lang3/StringUtils org/apache/commons/lang3/ArrayUtils org/apache/commons/lang3/CharUtils \
    org/apache/commons/lang3/ObjectUtils org/apache/commons/lang3/Validate org/apache/commons/lang3/math/";
const ANY: &str = "";

/// Prefixes of internal class names, prefixes of member names, and their effects. The first matching row counts.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Effects)] = &[
    ("org/slf4j/MDC org/apache/log4j/MDC org/apache/log4j/NDC org/apache/logging/log4j/ThreadContext", ANY, STATE),
    ("java/util/logging/Level java/util/logging/LogRecord org/apache/logging/log4j/Level", ANY, PURE),
    (LOGGERS, "set add remove detach reset configure reconfigure initialize install uninstall shutdown", CONFIGURATION),
    (LOGGERS, "readConfiguration updateConfiguration updateLoggers", CONFIGURATION),
    (LOGGERS, "get is log trace debug info warn error fatal severe config fine entering exiting throwing at <init>", Effects::READS),
    ("java/lang/System", "getProperties", PROPERTY_READ.union(PROPERTY_WRITE)),
    ("java/lang/System", "setPropert clearProperty", PROPERTY_WRITE),
    ("java/lang/System", "getProperty getenv", PROPERTY_READ),
    ("java/lang/Boolean java/lang/Integer java/lang/Long", "getBoolean getInteger getLong", PROPERTY_READ),
    ("java/lang/System", "setIn setOut setErr", DEFAULTS),
    ("java/lang/System", "getLogger getSecurityManager", Effects::READS),
    ("java/lang/System", "in out err arraycopy currentTimeMillis nanoTime identityHashCode lineSeparator gc exit", PURE),
    ("java/util/Locale java/util/TimeZone java/lang/Thread", "setDefault", DEFAULTS),
    ("java/lang/Thread", "setContextClassLoader", Effects::WRITES_DEFAULTS.union(Effects::WRITES)),
    ("java/lang/System java/lang/ClassLoader java/security/Security", "set add insert remove", GLOBAL_CONFIGURATION),
    ("java/time/ java/beans/ java/sql/DriverManager javax/management/", "register deregister unregister", GLOBAL_CONFIGURATION),
    ("java/net/ javax/net/", "setDefault setURLStreamHandlerFactory", CONFIGURATION),
    ("java/util/prefs/", "put remove clear import", CONFIGURATION),
    ("java/lang/Runtime", "getRuntime availableProcessors freeMemory maxMemory totalMemory gc version", PURE),
    ("java/lang/System java/lang/Runtime java/lang/Process java/lang/management/ java/lang/foreign/", ANY, UNKNOWN),
    ("java/util/logging/ java/util/prefs/ java/util/spi/ java/lang/instrument/", ANY, UNKNOWN),
    ("java/lang/", "getResource getSystemResource findResource resources", RESOURCE_READ),
    ("java/util/ResourceBundle java/util/ServiceLoader", ANY, RESOURCE_READ),
    ("org/junit/jupiter/params/provider/CsvFileSource", ANY, FILE_READ),
    ("java/nio/file/Files java/io/File", "write create delete set mkdir rename copy move newOutput newBufferedWriter newByteChannel", FILE_WRITE),
    ("java/io/FileOutputStream java/io/FileWriter java/io/Print java/util/Formatter", "<init>", FILE_WRITE),
    ("java/io/RandomAccessFile java/nio/channels/File kotlin/io/Files kotlin/io/path/", ANY, FILE_WRITE),
    ("java/io/File java/nio/file/ java/util/zip/ZipFile java/util/jar/JarFile", ANY, FILE_READ),
    ("javax/xml/ org/w3c/dom/ org/xml/sax/", ANY, FILE_READ),
    ("java/net/URL", "openStream", FILE_READ),
    ("java/net/URLConnection java/net/URLClassLoader java/nio/channels/", ANY, UNKNOWN),
    ("java/net/URL", "openConnection getContent", UNKNOWN),
    ("org/junit/jupiter/api/extension/ExtensionContext$Store org/junit/contrib/ org/junit/platform/launcher/", ANY, STATE),
    ("org/assertj/core/api/Assertions org/assertj/core/api/BDDAssertions org/assertj/core/api/Assumptions \
      org/assertj/core/configuration/ org/assertj/core/presentation/", "set use register remove apply", GLOBAL_CONFIGURATION),
    (MOCKS, "mockStatic mockConstruction mockkStatic mockkObject framework", DEFAULTS),
    (MOCKS, ANY, PURE),
    (STATELESS_UTILITIES, ANY, PURE),
    ("[ java/lang/ java/util/ java/io/ java/nio/ java/math/ java/text/ java/time/ java/security/ javax/crypto/ \
      java/net/URI java/net/URL java/sql/Date java/sql/Time java/sql/SQL java/awt/geom/ kotlin/", ANY, PURE),
    ("junit/ org/junit/ org/junitpioneer/ org/opentest4j/ org/apiguardian/ org/testng/ org/hamcrest/ org/assertj/ \
      com/google/common/truth/ org/jetbrains/annotations/ org/jspecify/ javax/annotation/ lombok/", ANY, PURE),
];

impl Effects {
    /// Returns the effects of using `member_name` of `class_name`, which is not a class of the project.
    pub fn of_member(class_name: &str, member_name: &str) -> Effects {
        let is_match = |(classes, members, _): &&(&str, &str, Effects)| {
            starts_with_any(class_name, classes) && starts_with_any(member_name, members)
        };
        TABLE.iter().find(is_match).map_or(UNKNOWN, |row| row.2)
    }
}

/// `prefixes` is separated by spaces. If it is empty, every name matches.
pub fn starts_with_any(name: &str, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| name.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_impure_unless_the_table_says_otherwise() {
        for (class_name, member_name, expected) in [
            ("java/lang/String", "format", PURE),
            ("org/junit/Assert", "assertEquals", PURE),
            ("java/util/logging/Logger", "getLevel", Effects::READS),
            ("java/util/logging/Logger", "setUseParentHandlers", CONFIGURATION),
            ("org/apache/log4j/BasicConfigurator", "configure", CONFIGURATION),
            ("java/lang/Runtime", "addShutdownHook", UNKNOWN),
            ("javax/imageio/ImageIO", "setUseCache", UNKNOWN),
            ("org/apache/commons/lang3/builder/ToStringBuilder", "setDefaultStyle", UNKNOWN),
        ] {
            assert_eq!(Effects::of_member(class_name, member_name), expected, "{class_name}.{member_name}");
        }
    }

    #[test]
    fn no_row_has_an_empty_prefix_among_others() {
        for prefixes in TABLE.iter().flat_map(|row| [row.0, row.1]).filter(|it| !it.is_empty()) {
            assert!(!starts_with_any("?", prefixes), "{prefixes}");
        }
    }
}
