//! As much of CPython's API as it takes to read a call's arguments.
//!
//! Objects are used only within a method that Python called, so the thread holds the interpreter's lock.

#![allow(non_snake_case, reason = "functions have Python's names")]

use std::ffi::{CStr, c_char, c_int};

use crate::geometry::Rect;
use crate::sdl::abi::Surface;
use crate::text::Text;

/// The flags of a method that say how it takes its arguments.
pub(super) const VARARGS: usize = 1;
pub(super) const KEYWORDS: usize = 2;
pub(super) const FASTCALL: usize = 0x80;

/// The address of a live Python object, or 0 for a failure.
type Address = usize;

imports! {
    fn Py_IncRef(object: Address);
    fn Py_DecRef(object: Address);
    fn Py_BuildValue(format: Text) -> Address;
    fn PyErr_Occurred() -> Address;
    fn PyErr_Clear();
    fn PyGILState_Check() -> c_int;
    fn PyEval_SaveThread() -> usize;
    fn PyEval_RestoreThread(state: usize);
    fn PyObject_GetIter(object: Address) -> Address;
    fn PyObject_IsTrue(object: Address) -> c_int;
    fn PyIter_Next(iterator: Address) -> Address;
    fn PySequence_Check(object: Address) -> c_int;
    fn PySequence_Size(object: Address) -> isize;
    fn PySequence_GetItem(object: Address, index: isize) -> Address;
    fn PyTuple_New(length: isize) -> Address;
    fn PyTuple_SetItem(tuple: Address, index: isize, item: Address);
    fn PyList_New(length: isize) -> Address;
    fn PyList_Append(list: Address, item: Address);
    fn PyDict_GetItemString(dictionary: Address, key: Text) -> Address;
    fn PyFloat_AsDouble(object: Address) -> f64;
    fn PyUnicode_AsUTF8(object: Address) -> Text;
}

/// Does work without the interpreter's lock, whether or not this thread holds it.
pub(super) fn unlocked(work: impl FnOnce()) {
    let state = (PyGILState_Check() != 0).then(PyEval_SaveThread);
    work();
    state.into_iter().for_each(PyEval_RestoreThread);
}

/// A reference of our own to an object.
pub(super) struct Object(Address);

impl Drop for Object {
    fn drop(&mut self) {
        Py_DecRef(self.0);
    }
}

/// Whether the last call raised no exception. One that it did raise is ours, and is dropped.
fn succeeded() -> bool {
    let has_failed = PyErr_Occurred() != 0;
    if has_failed {
        PyErr_Clear();
    }
    !has_failed
}

impl Object {
    fn owned(address: Address) -> Option<Self> {
        (address != 0).then(|| Self(address))
    }

    fn borrowed(address: Address) -> Option<Self> {
        Self::owned(address).inspect(|object| Py_IncRef(object.0))
    }

    /// Gives the reference to Python.
    pub(super) fn into_address(self) -> Address {
        std::mem::ManuallyDrop::new(self).0
    }

    pub(super) fn none() -> Option<Self> {
        Self::owned(Py_BuildValue(Text::of(c"")))
    }

    pub(super) fn list() -> Option<Self> {
        Self::owned(PyList_New(0))
    }

    pub(super) fn push(&self, item: &Self) {
        PyList_Append(self.0, item.0);
    }

    /// A tuple of this one item.
    pub(super) fn in_tuple(self) -> Option<Self> {
        let tuple = Self::owned(PyTuple_New(1))?;
        PyTuple_SetItem(tuple.0, 0, self.into_address());
        Some(tuple)
    }

    /// Its items, if it has any. An exception while they are made is the game's, and stays raised.
    pub(super) fn iterate(&self) -> Option<impl Iterator<Item = Self> + use<>> {
        let iterator = Self::owned(PyObject_GetIter(self.0));
        let iterator = iterator.ok_or_else(PyErr_Clear).ok()?;
        Some(std::iter::from_fn(move || {
            let iterator = &iterator;
            Self::owned(PyIter_Next(iterator.0))
        }))
    }

    pub(super) fn has_raised() -> bool {
        PyErr_Occurred() != 0
    }

    fn length(&self) -> Option<usize> {
        let length = (PySequence_Check(self.0) != 0).then(|| PySequence_Size(self.0));
        length.filter(|_| succeeded()).map(|length| length as usize)
    }

    pub(super) fn item(&self, index: usize) -> Option<Self> {
        self.length().filter(|&length| index < length)?;
        let item = Self::owned(PySequence_GetItem(self.0, index as isize));
        if succeeded() { item } else { None }
    }

    pub(super) fn is_none(&self) -> bool {
        Self::none().is_some_and(|none| none.0 == self.0)
    }

    pub(super) fn is_true(&self) -> bool {
        let truth = PyObject_IsTrue(self.0);
        succeeded() && truth == 1
    }

    pub(super) fn text(&self) -> Option<String> {
        let text = PyUnicode_AsUTF8(self.0);
        succeeded().then(|| text.to_text())
    }

    /// A number without its fraction, as pygame takes it.
    pub(super) fn integer(&self) -> Option<i32> {
        let number = PyFloat_AsDouble(self.0);
        succeeded().then_some(number as i32)
    }

    /// The numbers of a point, a rectangle or a colour, which may come in pairs.
    pub(super) fn integers(&self) -> Option<Vec<i32>> {
        let items = |object: &Self| {
            let length = object.length().filter(|&length| length <= 4)?;
            (0..length).map(|index| object.item(index)).collect::<Option<Vec<_>>>()
        };
        let parts =
            items(self)?.into_iter().flat_map(|item| items(&item).unwrap_or_else(|| vec![item]));
        parts.map(|part| part.integer()).collect()
    }

    pub(super) fn rect(&self) -> Option<Rect> {
        let [x, y, w, h] = self.integers()?.try_into().ok()?;
        Some(Rect { x, y, w, h })
    }

    /// The surface within, if it is a `pygame.Surface`.
    pub(super) fn surface(&self) -> Option<Surface> {
        /// The words at which an object has its type and a surface its pointer, and at which a type has
        /// its name and its base.
        const TYPE: usize = 1;
        const SURFACE: usize = 2;
        const NAME: usize = 3;
        const BASE: usize = 32;
        // SAFETY: These are the layouts of every CPython 3 that has the global lock, and `table` hooks no
        // other. The surface is read only from an instance of pygame's type.
        unsafe {
            let word = |object: Address, index| *(object as *const usize).add(index);
            let mut kind = word(self.0, TYPE);
            while kind != 0 {
                let name = CStr::from_ptr(word(kind, NAME) as *const c_char);
                if name == c"pygame.surface.Surface" || name == c"pygame.Surface" {
                    let surface = *(self.0 as *const Surface).add(SURFACE);
                    return (surface != Surface::NULL).then_some(surface);
                }
                kind = word(kind, BASE);
            }
        }
        None
    }
}

pub(super) type Function = extern "C" fn(Address, usize, usize, usize) -> Address;

/// A call of one of pygame's methods, before pygame has seen it.
pub(super) struct Call {
    pub(super) name: &'static str,
    pub(super) original: Function,
    pub(super) flags: usize,
    pub(super) this: Address,
    /// A tuple and a dictionary, or with [`FASTCALL`] an array, its length and a tuple of keywords.
    pub(super) arguments: [usize; 3],
}

impl Call {
    pub(super) fn this(&self) -> Option<Surface> {
        Object::borrowed(self.this)?.surface()
    }

    /// With [`FASTCALL`], the names of the arguments that follow those that have none.
    fn keywords(&self) -> Vec<Option<String>> {
        let names =
            if self.flags & KEYWORDS == 0 { None } else { Object::borrowed(self.arguments[2]) };
        (0..).map_while(|index| Some(names.as_ref()?.item(index)?.text())).collect()
    }

    /// With [`FASTCALL`], all its arguments.
    fn array(&self) -> &[Address] {
        match self.arguments[1] + self.keywords().len() {
            0 => &[],
            // SAFETY: Python passes so many objects there.
            count => unsafe { std::slice::from_raw_parts(self.arguments[0] as *const _, count) },
        }
    }

    /// The argument at this place or of this name, unless it is missing or `None`.
    pub(super) fn argument(&self, index: usize, name: &CStr) -> Option<Object> {
        let [first, second, _] = self.arguments;
        let found = if self.flags & FASTCALL != 0 {
            let named = self.keywords().iter().position(|it| it.as_deref() == name.to_str().ok());
            let index = if index < second { index } else { second + named? };
            Object::borrowed(self.array()[index])
        } else {
            let keywords = (self.flags & KEYWORDS != 0 && second != 0).then_some(second);
            let named = || Object::borrowed(PyDict_GetItemString(keywords?, Text::of(name)));
            Object::borrowed(first)?.item(index).or_else(named)
        };
        found.filter(|object| !object.is_none())
    }

    /// Lets pygame do it. With no result, an exception is raised.
    pub(super) fn make(&self) -> Option<Object> {
        let [a, b, c] = self.arguments;
        Object::owned((self.original)(self.this, a, b, c))
    }

    /// The same with another first argument. Only with [`FASTCALL`] are the others passed on.
    pub(super) fn make_with(&self, first: Object) -> Option<Object> {
        if self.flags & FASTCALL == 0 {
            let tuple = first.in_tuple()?;
            return Self { arguments: [tuple.0, 0, 0], ..*self }.make();
        }
        let ([_, count, keywords], mut array) = (self.arguments, self.array().to_vec());
        array[0] = first.0;
        Self { arguments: [array.as_ptr() as usize, count, keywords], ..*self }.make()
    }
}
