//! Compiles Java and Kotlin with the JDK under test.
//! Each function returns a cached result, which tests read and never change.

use std::fs;
use std::path::{Path, PathBuf};

use super::{cached, classpath, files_under, jars, jdk, succeed};

pub const KOTLIN_STDLIB: &str = "org.jetbrains.kotlin:kotlin-stdlib:2.2.21";
const KOTLIN_COMPILER: &str = "org.jetbrains.kotlin:kotlin-compiler:2.2.21";

/// A class folder from the `.java` files under `sources`, with debug data.
/// Other files there are copied as resources. `options` go to javac last.
pub fn compile_java(sources: &Path, libraries: &[PathBuf], options: &[&str]) -> PathBuf {
    let files = contents(sources);
    cached("java", (jdk(), &files, libraries, options), |out| {
        let mut javac = jdk().tool("javac");
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-encoding", "UTF-8"]);
        if !options.iter().any(|option| option.starts_with("-g")) {
            javac.arg("-g");
        }
        javac.arg("-d").arg(out).arg("-cp").arg(classpath(&[libraries, &[out.to_owned()]].concat()));
        javac.args(options);
        for (name, bytes) in &files {
            if name.extension().is_some_and(|extension| extension == "java") {
                javac.arg(sources.join(name));
            } else {
                write(&out.join(name), bytes);
            }
        }
        succeed(&mut javac);
    })
}

/// Like `compile_java`, for sources given as file name and text.
pub fn compile_snippets(files: &[(&str, &str)], libraries: &[PathBuf], options: &[&str]) -> PathBuf {
    let sources = cached("sources", files, |folder| {
        files.iter().for_each(|(name, text)| write(&folder.join(name), text.as_bytes()));
    });
    compile_java(&sources, libraries, options)
}

/// A class folder for Java 8 from the `.kt` files under `sources`. It runs with `KOTLIN_STDLIB`.
pub fn compile_kotlin(sources: &Path, libraries: &[PathBuf]) -> PathBuf {
    cached("kotlin", (KOTLIN_COMPILER, contents(sources), libraries), |out| {
        let mut kotlinc = jdk().tool("java");
        kotlinc.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(classpath(&jars(&[KOTLIN_COMPILER])));
        kotlinc.args(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-no-reflect", "-cp"]);
        kotlinc.arg(classpath(&[libraries, &jars(&[KOTLIN_STDLIB])].concat()));
        succeed(kotlinc.arg("-d").arg(out).arg(sources));
    })
}

/// A jar of the files under `folder`.
pub fn pack_jar(folder: &Path) -> PathBuf {
    let packed = cached("jar", contents(folder), |out| {
        succeed(jdk().tool("jar").arg("cf").arg(out.join("packed.jar")).arg("-C").arg(folder).arg("."));
    });
    packed.join("packed.jar")
}

fn contents(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = files_under(folder);
    assert!(!files.is_empty(), "no files under {}", folder.display());
    files
        .iter()
        .map(|file| (file.strip_prefix(folder).unwrap().to_owned(), fs::read(file).unwrap()))
        .collect()
}

fn write(file: &Path, bytes: &[u8]) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}
