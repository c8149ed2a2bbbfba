//! The libraries that Jarwin is measured on.
//! Each is a released jar and its `tests` jar, with what its own build gives the tests.

use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Counts in the headline figure.
    Headline,
    /// Shows whether the speed holds on a large library.
    Scale,
    /// Shows whether the speed holds on a library that nothing is tuned to.
    Control,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framework {
    JUnit4,
    /// The `x.y` of Jupiter 5.x.y and Platform 1.x.y.
    JUnit5(&'static str),
}

#[derive(Debug)]
pub struct Library {
    pub name: &'static str,
    pub role: Role,
    pub coordinates: &'static str,
    pub framework: Framework,
    pub test_dependencies: &'static [&'static str],
    /// The packages to mutate and to take tests from, subpackages included.
    pub packages: &'static [&'static str],
    /// Globs on the names of test classes.
    pub excluded_tests: &'static [&'static str],
    pub jvm_args: &'static [&'static str],
}

const LANG3: &str = "org.apache.commons:commons-lang3:3.12.0";

pub const CORPUS: &[Library] = &[
    Library {
        name: "cli",
        role: Role::Headline,
        coordinates: "commons-cli:commons-cli:1.5.0",
        framework: Framework::JUnit4,
        test_dependencies: &[],
        packages: &["org.apache.commons.cli"],
        excluded_tests: &[],
        jvm_args: &[],
    },
    Library {
        name: "csv",
        role: Role::Headline,
        coordinates: "org.apache.commons:commons-csv:1.10.0",
        framework: Framework::JUnit5("9.1"),
        test_dependencies: &[
            "org.hamcrest:hamcrest:2.2",
            "org.mockito:mockito-core:4.11.0",
            "commons-io:commons-io:2.11.0",
            "com.h2database:h2:2.1.214",
            LANG3,
        ],
        packages: &["org.apache.commons.csv"],
        excluded_tests: &["*PerformanceTest"],
        jvm_args: &[],
    },
    Library {
        name: "codec",
        role: Role::Headline,
        coordinates: "commons-codec:commons-codec:1.15",
        framework: Framework::JUnit4,
        test_dependencies: &[LANG3],
        packages: &["org.apache.commons.codec.language"],
        excluded_tests: &["*PerformanceTest"],
        jvm_args: &[],
    },
    Library {
        name: "text",
        role: Role::Headline,
        coordinates: "org.apache.commons:commons-text:1.10.0",
        framework: Framework::JUnit5("9.1"),
        test_dependencies: &[
            "org.assertj:assertj-core:3.23.1",
            "commons-io:commons-io:2.11.0",
            "org.mockito:mockito-inline:4.8.0",
            "org.apache.commons:commons-rng-simple:1.4",
        ],
        packages: &["org.apache.commons.text.similarity", "org.apache.commons.text.translate"],
        excluded_tests: &[],
        jvm_args: &[],
    },
    Library {
        name: "lang3",
        role: Role::Scale,
        coordinates: LANG3,
        framework: Framework::JUnit5("7.1"),
        test_dependencies: &[
            "org.junit-pioneer:junit-pioneer:1.3.0",
            "org.hamcrest:hamcrest:2.2",
            "org.easymock:easymock:4.2",
            "com.google.code.findbugs:jsr305:3.0.2",
            "org.openjdk.jmh:jmh-core:1.27",
        ],
        packages: &["org.apache.commons.lang3"],
        // JMH generates classes whose names end in `Test`.
        excluded_tests: &["*_jmhTest"],
        jvm_args: &[
            "-Xmx512m",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
        ],
    },
    Library {
        name: "validator",
        role: Role::Control,
        coordinates: "commons-validator:commons-validator:1.7",
        framework: Framework::JUnit4,
        test_dependencies: &[],
        packages: &["org.apache.commons.validator"],
        // The start-up test needs a runner of its own, which gives each test a class loader.
        excluded_tests: &["*.Abstract*", "*.DomainValidatorStartupTest"],
        jvm_args: &["-Djava.locale.providers=COMPAT,SPI"],
    },
    Library {
        name: "collections4",
        role: Role::Control,
        coordinates: "org.apache.commons:commons-collections4:4.4",
        framework: Framework::JUnit4,
        test_dependencies: &["org.easymock:easymock:4.2", LANG3],
        packages: &[
            "org.apache.commons.collections4.bag",
            "org.apache.commons.collections4.list",
            "org.apache.commons.collections4.queue",
        ],
        excluded_tests: &["*.Abstract*"],
        jvm_args: &[],
    },
];

impl Library {
    pub fn named(name: &str) -> &'static Library {
        CORPUS.iter().find(|library| library.name == name).expect("the corpus has this library")
    }

    pub fn parser() -> impl TypedValueParser<Value = &'static Library> {
        PossibleValuesParser::new(CORPUS.iter().map(|library| library.name)).map(|name| Library::named(&name))
    }

    /// The artifact and its version, as in its jar's name.
    pub fn release(&self) -> String {
        self.coordinates.split(':').skip(1).collect::<Vec<_>>().join("-")
    }
}

impl Framework {
    pub fn coordinates(self) -> Vec<String> {
        match self {
            Framework::JUnit4 => vec!["junit:junit:4.13.2".to_owned()],
            Framework::JUnit5(release) => vec![
                format!("org.junit.jupiter:junit-jupiter:5.{release}"),
                format!("org.junit.platform:junit-platform-launcher:1.{release}"),
                // Named, or Maven may settle on the older release that an extension asks for.
                format!("org.junit.platform:junit-platform-commons:1.{release}"),
            ],
        }
    }
}
