//! Objects with fixed fields. One declaration gives the type, its reader and its schema.

use serde_json::{Map, Value, json};

use super::decode::Decode;
use super::{Member, Node};
use crate::text::suggestion;

/// Fields that any record may have, and that mean nothing.
const IGNORED: [&str; 2] = ["comment", "$schema"];

/// A record's field: absent, wrong and reported, or read.
pub struct Field<'a, T> {
    name: &'static str,
    /// Where it is written, even if it is wrong.
    pub node: Option<Node<'a>>,
    value: Option<T>,
}

impl<'a, T> Field<'a, T> {
    pub fn absent(name: &'static str) -> Self {
        Self { name, node: None, value: None }
    }

    pub fn read(&mut self, member: Member<'a>)
    where
        T: Decode<'a>,
    {
        if self.node.is_some() {
            member.key.report(format!("the key {:?} is repeated", self.name));
        } else {
            (self.node, self.value) = (Some(member.value), member.value.decode());
        }
    }

    /// Whether it is written, even if it is wrong.
    pub fn is_set(&self) -> bool {
        self.node.is_some()
    }

    /// Whether it is written and has been reported.
    pub fn is_wrong(&self) -> bool {
        self.is_set() && self.value.is_none()
    }

    pub fn as_ref(&self) -> Option<&T> {
        self.value.as_ref()
    }

    pub fn get(&self) -> Option<T>
    where
        T: Copy,
    {
        self.value
    }

    /// Its value with its place.
    pub fn placed(&self) -> Option<(Node<'a>, T)>
    where
        T: Copy,
    {
        self.node.zip(self.value)
    }

    /// Reports a mistake in it, if it is written.
    pub fn report(&self, message: impl Into<String>) {
        if let Some(node) = self.node {
            node.report(message);
        }
    }

    /// Reports it if `other` is written too.
    pub fn excludes<U>(&self, other: &Field<'_, U>) {
        if other.is_set() {
            self.report(format!("{:?} and {:?} cannot be used together", self.name, other.name));
        }
    }
}

/// Declares a record. Each field's documentation is its description in the schema.
#[macro_export]
macro_rules! record {
    ($(
        $(#[doc = $about:literal])+
        struct $name:ident {
            $($(#[doc = $doc:literal])+ $field:ident $(($required:ident))?: $type:ty,)+
        }
    )+) => {$(
        $(#[doc = $about])+
        pub(crate) struct $name<'a> {
            #[allow(dead_code, reason = "not every record has mistakes as a whole")]
            pub(crate) node: $crate::io::json::Node<'a>,
            $($(#[doc = $doc])+ pub(crate) $field: $crate::io::json::record::Field<'a, $type>,)+
        }

        impl<'a> $crate::io::json::decode::Decode<'a> for $name<'a> {
            fn accepts(kind: $crate::io::json::Kind) -> bool {
                kind == $crate::io::json::Kind::Object
            }

            fn expected() -> String {
                "an object".into()
            }

            fn read(node: $crate::io::json::Node<'a>) -> Option<Self> {
                use $crate::io::json::record::{Field, missing, unknown};
                let mut record = Self { node, $($field: Field::absent(stringify!($field)),)+ };
                for member in node.members() {
                    match member.name {
                        $(stringify!($field) => record.$field.read(member),)+
                        _ => unknown(member, &[$(stringify!($field)),+]),
                    }
                }
                $(if $crate::io::json::record::flag!($($required)?) && !record.$field.is_set() {
                    missing(node, stringify!($field));
                })+
                Some(record)
            }

            fn schema(definitions: &mut $crate::io::json::decode::Definitions) -> serde_json::Value {
                use $crate::io::json::record::{FieldSchema, record_schema};
                if !definitions.contains_key(stringify!($name)) {
                    let fields = vec![$(FieldSchema {
                        name: stringify!($field),
                        description: concat!($($doc),+),
                        required: $crate::io::json::record::flag!($($required)?),
                        schema: <$type as $crate::io::json::decode::Decode>::schema(definitions),
                    }),+];
                    definitions.insert(stringify!($name).into(), record_schema(concat!($($about),+), fields));
                }
                serde_json::json!({ "$ref": concat!("#/$defs/", stringify!($name)) })
            }
        }
    )+};
}

#[macro_export]
macro_rules! flag {
    () => {
        false
    };
    (required) => {
        true
    };
}

pub use crate::{flag, record};

pub fn unknown(member: Member<'_>, fields: &[&str]) {
    if !IGNORED.contains(&member.name) {
        let hint = suggestion(member.name, fields.iter().copied())
            .unwrap_or_else(|| format!("; the fields here are {}", fields.join(", ")));
        member.key.report(format!("unknown field {:?}{hint}", member.name));
    }
}

pub fn missing(record: Node<'_>, field: &str) {
    record.report(format!("the field {field:?} is missing"));
}

pub struct FieldSchema {
    pub name: &'static str,
    pub description: &'static str,
    pub required: bool,
    pub schema: Value,
}

pub fn record_schema(description: &str, fields: Vec<FieldSchema>) -> Value {
    let required: Vec<&str> = fields.iter().filter(|f| f.required).map(|f| f.name).collect();
    let mut properties: Map<String, Value> =
        IGNORED.iter().map(|&name| (name.into(), json!({ "description": "Ignored." }))).collect();
    for FieldSchema { name, description, mut schema, .. } in fields {
        schema["description"] = description.trim().into();
        properties.insert(name.into(), schema);
    }
    json!({
        "description": description.trim(),
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// The whole schema of a file that holds one record.
pub fn file_schema<'a, T: Decode<'a>>(title: &str) -> String {
    let mut definitions = Map::new();
    let mut schema = T::schema(&mut definitions);
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = title.into();
    schema["$defs"] = definitions.into();
    format!("{schema:#}\n")
}

/// Refuses a file whose `version` is above 1, before any of its fields can be misread.
pub fn check_version(root: Node<'_>) -> crate::error::Result<()> {
    match root.get("version") {
        Some(version) if version.as_f64().is_some_and(|number| number >= 2.0) => {
            let message =
                format!("version {} was made for a newer release of laige-scene", version.text());
            Err(version.problem(message).of_newer_release().into())
        }
        _ => Ok(()),
    }
}
