//! Classes and methods that an annotation declares generated, or not to be mutated.
//! Any package's annotation will do, as long as it is kept in the class file.

use crate::bytecode::{Access, Annotations, Insn};
use crate::mutation::body::Body;

pub fn is_generated(body: &Body) -> bool {
    has_marker(&body.class.annotations)
        || has_marker(&body.method.annotations)
        || is_lambda_of_marked_method(body)
}

/// A lambda's body is a synthetic method of its own, which carries no annotation.
fn is_lambda_of_marked_method(body: &Body) -> bool {
    let creates_it = |insn: &Insn| matches!(insn, Insn::Dynamic(site) if site.handles.iter().any(|handle| handle.is(&body.class.name, &body.method.name)));
    let has_marked_methods = || body.class.methods.iter().any(|method| has_marker(&method.annotations));
    if !body.method.access.has(Access::SYNTHETIC) || !has_marked_methods() {
        return false;
    }
    // Without debug data, javac lets equal lambdas of several methods share one body.
    let mut creators =
        body.class.bodies().filter(|(_, _, code)| code.insns.iter().any(creates_it)).peekable();
    creators.peek().is_some() && creators.all(|(_, method, _)| has_marker(&method.annotations))
}

fn has_marker(annotations: &Annotations) -> bool {
    let mut simple_names = annotations.all().filter_map(|name| name.rsplit(['/', '$']).next());
    simple_names.any(|name| name.ends_with("Generated") || matches!(name, "DoNotMutate" | "CoverageIgnore"))
}
