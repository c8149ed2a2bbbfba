//! The `--jvm-arg` and `--build-arg` of a run, for the commands that run its tests again.
//! A report has only the names of their properties. The values are in the user's private state.

use std::path::Path;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize, Serializer};

use super::inputs::Inputs;
use super::request::Request;
use crate::failure::Failure;
use crate::platform::real_path;
use crate::secrets::state::{self, RecordId};
use crate::secrets::{self, Collector, MASK};

#[derive(Clone, Copy)]
pub enum ArgumentKind {
    Jvm,
    Build,
}

impl ArgumentKind {
    pub const ALL: [ArgumentKind; 2] = [ArgumentKind::Jvm, ArgumentKind::Build];

    pub fn option_name(self) -> &'static str {
        match self {
            ArgumentKind::Jvm => "--jvm-arg",
            ArgumentKind::Build => "--build-arg",
        }
    }

    pub fn get_values(self, request: &Request) -> &[String] {
        match self {
            ArgumentKind::Jvm => &request.jvm_args,
            ArgumentKind::Build => &request.build_args,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RedactedArguments {
    jvm: Vec<String>,
    build: Vec<String>,
    record_id: Option<RecordId>,
}

impl RedactedArguments {
    pub fn new(request: &Request) -> RedactedArguments {
        let (jvm, build) = (redact_arguments(&request.jvm_args), redact_arguments(&request.build_args));
        RedactedArguments { jvm, build, record_id: None }
    }
}

/// Keeps only the name in `-Dname=value` and `-Pname=value`.
fn redact_arguments(arguments: &[String]) -> Vec<String> {
    let redact = |argument: &String| match argument.split_once('=') {
        Some((name, _)) if name.starts_with("-D") || name.starts_with("-P") => format!("{name}={MASK}"),
        _ => MASK.to_owned(),
    };
    arguments.iter().map(redact).collect()
}

pub(super) fn serialize_without_arguments<S: Serializer>(
    request: &Request,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    Request { jvm_args: Vec::new(), build_args: Vec::new(), ..request.clone() }.serialize(serializer)
}

impl Inputs {
    /// Stores the values for later commands of this user, unless they are stored already.
    pub fn save_arguments(&mut self) {
        let Request { jvm_args, build_args, project, .. } = &self.request;
        let unsaved = self.arguments.as_mut().filter(|it| it.record_id.is_none());
        if let Some(arguments) = unsaved.filter(|_| !jvm_args.is_empty() || !build_args.is_empty()) {
            let directory = project.clone().or_else(|| real_path(Path::new(".")).ok()).unwrap_or_default();
            arguments.record_id = state::save_record(&(jvm_args, build_args), &directory);
        }
    }

    /// Puts the stored values into `request`, if this user has them.
    pub fn load_arguments(&mut self) {
        if let Some(values) =
            self.arguments.as_ref().and_then(|it| state::load_record(it.record_id.as_ref()?))
        {
            (self.request.jvm_args, self.request.build_args) = values;
        }
    }

    /// Returns whether the report had the values themselves, as those of the released version do.
    /// If so, they are registered for masking, and are left out when the inputs are written again.
    pub fn upgrade_arguments(&mut self) -> bool {
        if self.arguments.is_some() {
            return false;
        }
        let mut collector = Collector::default();
        ArgumentKind::ALL
            .iter()
            .for_each(|kind| collector.add_arguments(kind.get_values(&self.request), Path::new("")));
        secrets::register_values(collector);
        self.arguments = Some(RedactedArguments::new(&self.request));
        true
    }

    fn get_redacted(&self, kind: ArgumentKind) -> &[String] {
        self.arguments.as_ref().map_or(&[], |arguments| match kind {
            ArgumentKind::Jvm => &arguments.jvm,
            ArgumentKind::Build => &arguments.build,
        })
    }

    /// Whether the run had arguments of this kind, and their values are unknown here.
    fn lacks_arguments(&self, kind: ArgumentKind) -> bool {
        kind.get_values(&self.request).len() < self.get_redacted(kind).len()
    }

    pub fn set_arguments(&mut self, kind: ArgumentKind, values: Vec<String>) {
        let (redacted, arguments) =
            (redact_arguments(&values), self.arguments.get_or_insert(RedactedArguments::new(&self.request)));
        match kind {
            ArgumentKind::Jvm => (self.request.jvm_args, arguments.jvm) = (values, redacted),
            ArgumentKind::Build => (self.request.build_args, arguments.build) = (values, redacted),
        }
        arguments.record_id = None;
    }

    /// Takes missing values from `given`, if it has arguments with the same names.
    pub fn fill_missing_arguments(&mut self, given: &Request) {
        for kind in ArgumentKind::ALL {
            if self.lacks_arguments(kind)
                && redact_arguments(kind.get_values(given)) == self.get_redacted(kind)
            {
                self.set_arguments(kind, kind.get_values(given).to_vec());
            }
        }
    }

    pub(super) fn check_arguments(&self) -> Result<()> {
        let missing_kinds = ArgumentKind::ALL.into_iter().filter(|&kind| self.lacks_arguments(kind));
        let options = missing_kinds.flat_map(|kind| {
            self.get_redacted(kind).iter().map(move |it| format!("{}={it}", kind.option_name()))
        });
        let options = Vec::from_iter(options).join(" ");
        if !options.is_empty() {
            bail!(Failure::Input(format!(
                "the run had {options}, and only its own user and machine have the values\n\
                 Give these options again, on the command line or in jarwin.toml. \
                 An empty one, as in --jvm-arg=, replays without any."
            )));
        }
        Ok(())
    }
}
