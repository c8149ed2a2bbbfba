//! The few facts about a class that decide where it belongs:
//! its declared name, its source file, and whether a test framework could run it.

use cafebabe::attributes::{AttributeData, AttributeInfo, InnerClassAccessFlags};
use cafebabe::{ClassAccessFlags, ParseOptions};

use crate::bytecode::ClassFile;

#[derive(Debug, Default)]
pub struct Outline {
    pub name: String,
    pub source_file: Option<String>,
    /// Its supertypes and member classes, whose tests it may run.
    pub relatives: Vec<String>,
    /// It is concrete, and top-level or a static member.
    pub stands_alone: bool,
    /// It has a visible annotation on itself or a member, or a JUnit 3 `suite()` method.
    pub is_marked: bool,
}

impl Outline {
    pub fn of(file: &ClassFile) -> Result<Outline, cafebabe::ParseError> {
        let class =
            cafebabe::parse_class_with_options(&file.bytes, ParseOptions::default().parse_bytecode(false))?;
        let not_concrete =
            ClassAccessFlags::ABSTRACT | ClassAccessFlags::INTERFACE | ClassAccessFlags::SYNTHETIC;
        let mut outline = Outline {
            name: class.this_class.to_string(),
            source_file: None,
            relatives: class.super_class.iter().chain(&class.interfaces).map(ToString::to_string).collect(),
            stands_alone: !class.access_flags.intersects(not_concrete),
            is_marked: is_annotated(&class.attributes)
                || class.fields.iter().any(|field| is_annotated(&field.attributes))
                || class.methods.iter().any(|it| is_annotated(&it.attributes) || it.name == "suite"),
        };
        for attribute in &class.attributes {
            match &attribute.data {
                AttributeData::SourceFile(name) => outline.source_file = Some(name.to_string()),
                AttributeData::InnerClasses(entries) => {
                    for entry in entries {
                        if entry.inner_class_info == outline.name {
                            // Local and anonymous classes have no outer class here (JVMS 4.7.6).
                            outline.stands_alone &= entry.outer_class_info.is_some()
                                && entry.access_flags.contains(InnerClassAccessFlags::STATIC);
                        } else if entry.outer_class_info.as_deref() == Some(&outline.name) {
                            outline.relatives.push(entry.inner_class_info.to_string());
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(outline)
    }
}

fn is_annotated(attributes: &[AttributeInfo<'_>]) -> bool {
    attributes.iter().any(|attribute| matches!(attribute.data, AttributeData::RuntimeVisibleAnnotations(_)))
}
