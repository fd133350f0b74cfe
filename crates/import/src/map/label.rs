//! What messages call an editor's object or entity.

use std::sync::Arc;

/// `Door "north"` for an object with both a class and a name, and else the one that it has.
pub(crate) fn label(class: Option<&str>, name: Option<&str>) -> Option<Arc<str>> {
    match (class, name) {
        (Some(class), Some(name)) if class != name => Some(format!("{class} \"{name}\"").into()),
        _ => class.or(name).map(Arc::from),
    }
}
