//! Lists the mutants of a jar, judges them, and prints those that the tests miss.
//! Run it with `cargo run --example survivors -- app.jar app-tests.jar 'lib/*'`.

use jarwin::{Options, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each worker is this program again, and never gets past this line.
    jarwin::init();

    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [classes, tests, classpath] = &arguments[..] else {
        return Err("give the classes, the tests and the classpath".into());
    };
    let project = Project::open(&Options::jars(classes, tests).with("classpath", classpath))?;
    println!("{} mutants", project.mutants().len());

    let results = project.judge(|mutant| mutant.method != "toString")?;
    for verdict in results.verdicts.iter().filter(|verdict| verdict.status.is_undetected()) {
        let mutant = &verdict.mutant;
        println!("{:?} in {}.{}: {}", verdict.status, mutant.class, mutant.method, mutant.description);
    }
    println!("Score of the chosen mutants: {:.1}%", results.score().unwrap_or_default());
    Ok(())
}
