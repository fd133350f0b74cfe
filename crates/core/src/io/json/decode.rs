//! Types that read themselves from a [`Node`], and describe themselves as JSON Schema.

use std::collections::HashSet;
use std::marker::PhantomData;

use serde_json::{Map, Value, json};

use super::{Kind, Member, Node};

/// The schemas of the records that a schema refers to, by name.
pub type Definitions = Map<String, Value>;

pub trait Decode<'a>: Sized {
    /// Whether it is written as this kind of value.
    fn accepts(kind: Kind) -> bool;
    /// The words for it in a message, after "expected".
    fn expected() -> String;
    /// Reads a value of a kind that it accepts. It gives `None` only after reporting why.
    fn read(node: Node<'a>) -> Option<Self>;
    fn schema(definitions: &mut Definitions) -> Value;
}

impl<'a> Node<'a> {
    /// Reads the value, or reports why not.
    pub fn decode<T: Decode<'a>>(self) -> Option<T> {
        if T::accepts(self.kind()) {
            T::read(self)
        } else {
            self.refuse(self.wrong_kind(&T::expected(), T::accepts))
        }
    }

    /// What to say of a value whose kind is not accepted. A hundred types share this one copy.
    fn wrong_kind(self, expected: &str, accepts: fn(Kind) -> bool) -> String {
        let quoted = self.as_str().unwrap_or_default().trim();
        let found = match self.kind() {
            Kind::String
                if accepts(Kind::Number) && quoted.parse::<f64>().is_ok_and(f64::is_finite) =>
            {
                format!("a number in quotes; write {quoted}")
            }
            Kind::String
                if accepts(Kind::Number) && quoted.replace(',', ".").parse::<f64>().is_ok() =>
            {
                format!("text with a decimal comma; write {}", quoted.replace(',', "."))
            }
            Kind::String
                if accepts(Kind::Bool) && quoted.to_lowercase().parse::<bool>().is_ok() =>
            {
                format!("text; write {} without quotes", quoted.to_lowercase())
            }
            Kind::String => "text".into(),
            Kind::Null => "null".into(),
            Kind::Bool | Kind::Number => self.text().into(),
            Kind::List => "a list".into(),
            Kind::Object => "an object".into(),
        };
        format!("expected {expected}, found {found}")
    }
}

/// A list of exactly `N` values.
impl<'a, T: Decode<'a>, const N: usize> Decode<'a> for [T; N] {
    fn accepts(kind: Kind) -> bool {
        kind == Kind::List
    }

    fn expected() -> String {
        if N == 2 { "a pair such as [2, 3]".into() } else { format!("a list of {N} numbers") }
    }

    fn read(node: Node<'a>) -> Option<Self> {
        let length = node.items().count();
        if length != N {
            let whole = |item: Node<'_>| item.kind() == Kind::Number && !item.text().contains('.');
            let commas = (N + 1..=2 * N).contains(&length) && node.items().all(whole);
            let hint = if commas { "; if one has a decimal comma, write a point" } else { "" };
            return node.refuse(format!("expected {N} values, found {length}{hint}"));
        }
        let values: Vec<T> = node.items().filter_map(Node::decode).collect();
        values.try_into().ok()
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "type": "array", "items": T::schema(definitions), "minItems": N, "maxItems": N })
    }
}

/// One of two types that are written as different kinds of value.
#[derive(Clone, Copy, Debug)]
pub enum Either<A, B> {
    Left(A),
    Right(B),
}

/// A pair, or one value that stands for both.
pub type OneOrPair<T> = Either<T, [T; 2]>;

impl<T: Copy> OneOrPair<T> {
    pub fn pair(self) -> [T; 2] {
        match self {
            Self::Left(both) => [both; 2],
            Self::Right(pair) => pair,
        }
    }
}

impl<'a, A: Decode<'a>, B: Decode<'a>> Decode<'a> for Either<A, B> {
    fn accepts(kind: Kind) -> bool {
        A::accepts(kind) || B::accepts(kind)
    }

    fn expected() -> String {
        format!("{} or {}", A::expected(), B::expected())
    }

    fn read(node: Node<'a>) -> Option<Self> {
        if A::accepts(node.kind()) {
            A::read(node).map(Self::Left)
        } else {
            B::read(node).map(Self::Right)
        }
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "anyOf": [A::schema(definitions), B::schema(definitions)] })
    }
}

/// A list whose values are read as they are walked, so that a long one takes no memory.
pub struct List<'a, T> {
    pub node: Node<'a>,
    of: PhantomData<T>,
}

impl<'a, T: Decode<'a>> List<'a, T> {
    pub fn len(&self) -> usize {
        self.node.items().count()
    }

    pub fn is_empty(&self) -> bool {
        self.node.items().next().is_none()
    }

    /// Each value with its place, or `None` where it has been reported.
    pub fn iter(&self) -> impl Iterator<Item = (Node<'a>, Option<T>)> + use<'a, T> {
        self.node.items().map(|item| (item, item.decode()))
    }

    /// All the values, if none is wrong. Every wrong one is reported.
    pub fn all(&self) -> Option<Vec<T>> {
        let values: Vec<T> = self.node.items().filter_map(Node::decode).collect();
        (values.len() == self.len()).then_some(values)
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for List<'a, T> {
    fn accepts(kind: Kind) -> bool {
        kind == Kind::List
    }

    fn expected() -> String {
        "a list".into()
    }

    fn read(node: Node<'a>) -> Option<Self> {
        Some(Self { node, of: PhantomData })
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "type": "array", "items": T::schema(definitions) })
    }
}

/// An object whose keys are names that the user chose.
pub struct Table<'a, T> {
    node: Node<'a>,
    of: PhantomData<T>,
}

impl<'a, T: Decode<'a>> Table<'a, T> {
    /// Each name's value, or `None` where it has been reported. A repeated name is reported too.
    pub fn iter(&self) -> impl Iterator<Item = (Member<'a>, Option<T>)> + use<'a, T> {
        let mut seen = HashSet::new();
        self.node.members().filter_map(move |member| match seen.insert(member.name) {
            true => Some((member, member.value.decode())),
            false => member.key.refuse(format!("the key {:?} is repeated", member.name)),
        })
    }
}

impl<'a, T: Decode<'a>> Decode<'a> for Table<'a, T> {
    fn accepts(kind: Kind) -> bool {
        kind == Kind::Object
    }

    fn expected() -> String {
        "an object of names, such as { \"NAME\": … }".into()
    }

    fn read(node: Node<'a>) -> Option<Self> {
        Some(Self { node, of: PhantomData })
    }

    fn schema(definitions: &mut Definitions) -> Value {
        json!({ "type": "object", "additionalProperties": T::schema(definitions) })
    }
}
