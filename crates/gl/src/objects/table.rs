//! Objects by their names.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

pub(crate) type Object<T> = Rc<RefCell<T>>;

/// Objects of one kind, by their names.
pub(crate) struct Table<T>(HashMap<u32, Object<T>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T: Default> Table<T> {
    /// The object with this name, which is made when it is first used.
    pub(crate) fn get(&mut self, name: u32) -> Object<T> {
        self.0.entry(name).or_default().clone()
    }

    /// The same, where 0 means none.
    pub(crate) fn named(&mut self, name: u32) -> Option<Object<T>> {
        (name != 0).then(|| self.get(name))
    }

    /// Frees a name, and gives the object that had it. Deleting 0 does nothing.
    pub(crate) fn delete(&mut self, name: u32) -> Option<Object<T>> {
        if name == 0 { None } else { self.0.remove(&name) }
    }
}

/// Empties a binding if it holds this object.
pub(crate) fn unbind<T>(binding: &mut Option<Object<T>>, object: &Object<T>) {
    binding.take_if(|bound| Rc::ptr_eq(bound, object));
}
