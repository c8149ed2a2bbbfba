//! Globs on binary class names,
//! where `com.acme.*` includes subpackages.

use anyhow::Result;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::failure::Failure;

#[derive(Debug, Default)]
pub struct NameFilter {
    include: GlobSet,
    exclude: GlobSet,
}

impl NameFilter {
    /// With nothing to include, all that is not excluded passes.
    pub fn new(include: &[String], exclude: &[String]) -> Result<NameFilter> {
        Ok(NameFilter { include: compile(include)?, exclude: compile(exclude)? })
    }

    /// A glob that matches a class also matches the classes nested in it.
    pub fn accepts(&self, name: &str) -> bool {
        let matches = |globs: &GlobSet| {
            globs.is_match(name) || name.match_indices('$').any(|(end, _)| globs.is_match(&name[..end]))
        };
        (self.include.is_empty() || matches(&self.include)) && !matches(&self.exclude)
    }
}

fn compile(globs: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    for glob in globs {
        set.add(GlobBuilder::new(glob).build().map_err(|error| {
            Failure::Input(format!("{error}\nWrite class names with dots, as in 'com.acme.*'."))
        })?);
    }
    Ok(set.build()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_reach_subpackages_and_nested_classes() {
        let filter = NameFilter::new(&["a.*".into(), "b.One".into()], &["*.Skip".into()]).unwrap();
        let names = ["a.X", "a.deep.X", "ab.X", "b.One", "b.One$1", "b.OneMore", "a.Skip", "a.Skip$In"];
        let accepted: Vec<_> = names.into_iter().filter(|name| filter.accepts(name)).collect();
        assert_eq!(accepted, ["a.X", "a.deep.X", "b.One", "b.One$1"]);
    }
}
