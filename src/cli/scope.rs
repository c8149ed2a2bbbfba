//! Which mutants a command makes: of which classes and methods, by which operators,
//! and with `--since` of which change.

use anyhow::Result;

use super::unmatched::warn_of_unmatched_values;
use crate::change::{self, Focus};
use crate::ignore::Exclusions;
use crate::mutation::{self, Hierarchy, Mutant, Selection};
use crate::project::{self, Codebase, NameFilter, Request, Shell};

/// Which mutants to make.
pub struct Scope {
    filter: NameFilter,
    exclusions: Exclusions,
    selection: Selection,
    /// With `--since`, once the project is read.
    pub focus: Option<Focus>,
    /// A sentence for each option value that matches nothing, once the project is read.
    pub notes: Vec<String>,
}

impl Scope {
    pub fn of(request: &Request) -> Result<Scope> {
        Ok(Scope {
            filter: NameFilter::new(&request.include, &request.exclude)?,
            exclusions: Exclusions::new(&request.exclude_methods, &request.exclude_annotated)?,
            selection: request.operators.parse()?,
            focus: None,
            notes: Vec::new(),
        })
    }

    /// Builds and reads the project, or with `since` the part of it that the change needs.
    pub fn read(
        &mut self,
        request: &mut Request,
        since: &[String],
        release: u32,
        shell: &Shell,
    ) -> Result<Codebase> {
        let codebase = if since.is_empty() {
            Codebase::read(project::survey(request, shell)?, release)?
        } else {
            let (codebase, focus) = change::read(since, request, release, shell)?;
            self.focus = Some(focus);
            codebase
        };
        self.notes = warn_of_unmatched_values(request, &codebase)?;
        if request.touched.is_none() {
            codebase.targets(&self.filter)?;
        }
        Ok(codebase)
    }

    /// The mutants, and the number of classes that were searched for them.
    pub fn mutants(&self, codebase: &Codebase) -> Result<(Vec<Mutant>, usize)> {
        let (mut mutants, mut classes) = (Vec::new(), 0);
        let region = self.focus.as_ref().map(|focus| &focus.region);
        for mut targets in codebase.targets(&self.filter).unwrap_or_default() {
            targets.classes.retain(|class| region.is_none_or(|it| it.touches(targets.layout, class)));
            let hierarchy = Hierarchy::new(codebase.around(targets.layout.name.as_deref()));
            let mut found = mutation::find(&targets.classes, &hierarchy, &self.selection)?;
            found.iter_mut().for_each(|mutant| mutant.assign_to(targets.layout));
            mutants.extend(found);
            classes += targets.classes.len();
        }
        self.exclusions.apply(&mut mutants, codebase.classes().map(|(_, class)| class));
        Ok((mutants, classes))
    }

    /// With `--since`, `mutants` gives all those of each class that the change touches.
    pub fn keep_changed(&self, mutants: &mut Vec<Mutant>) {
        mutants.retain(|mutant| self.focus.as_ref().is_none_or(|focus| focus.region.holds(mutant)));
    }
}
