//! Hooks for shaders and programs. After a link, the driver is asked where it has put each name.

use std::ffi::{CString, c_char};

use crate::opengl::context::Current;
use crate::opengl::follow::{around, recorded};
use crate::opengl::stream::Arguments;
use crate::opengl::{driver, gl};
use crate::session::{inside, wants_system_call};
use crate::text::Text;

followed! { Setting:
    glUseProgram | glCompileShader(name: u32);
    glAttachShader | glDetachShader(program: u32, shader: u32);
    glUniformBlockBinding(program: u32, block: u32, binding: u32);
    glBindFragDataLocation(program: u32, location: u32, name: Text);
    glBindFragDataLocationIndexed(program: u32, location: u32, index: u32, name: Text);
}

/// GLSL's limit on the length of a name, with room for the path to a member.
const MAX_NAME_BYTES: usize = 4096;

/// `glGetActiveUniform` or `glGetActiveAttrib`.
type Describe =
    extern "C" fn(u32, u32, usize, &mut u32, &mut u32, &mut u32, &mut [u8; MAX_NAME_BYTES]);
type Locate = extern "C" fn(u32, Text) -> i32;

/// The name and the length of each active uniform or attribute.
fn active(program: u32, count: u32, describe: Describe) -> impl Iterator<Item = (String, u32)> {
    (0..driver::first(|out| driver::glGetProgramiv(program, count, out)) as u32).map(move |index| {
        let (mut name, [mut length, mut size, mut kind]) = ([0; MAX_NAME_BYTES], [0; 3]);
        describe(program, index, MAX_NAME_BYTES, &mut length, &mut size, &mut kind, &mut name);
        (String::from_utf8_lossy(&name[..length as usize]).into(), size)
    })
}

fn record_interface(current: Current, program: u32) {
    let add = |what: &str, name: &str, place: i32, value: i32| {
        let numbers = [program, place as u32, value as u32];
        current.add(what, &Arguments::of(numbers).with_bytes(name.as_bytes()));
    };
    let locate = |name: &str, locate: Locate| {
        Some(locate(program, Text::of(&CString::new(name).ok()?))).filter(|&location| location >= 0)
    };
    for (name, _) in active(program, gl::ACTIVE_ATTRIBUTES, original!(glGetActiveAttrib: Describe))
    {
        let name = name.strip_suffix("[0]").unwrap_or(&name);
        if let Some(location) = locate(name, original!(glGetAttribLocation: Locate)) {
            add("attributeLocation", name, location, 0);
        }
    }
    for (name, size) in
        active(program, gl::ACTIVE_UNIFORMS, original!(glGetActiveUniform: Describe))
    {
        for element in 0..size {
            let name =
                name.strip_suffix("[0]").map_or(name.clone(), |it| format!("{it}[{element}]"));
            // A member of a block has no location.
            let Some(location) = locate(&name, original!(glGetUniformLocation: Locate)) else {
                break;
            };
            let value = driver::first(|out| driver::glGetUniformiv(program, location, out));
            add("uniformLocation", &name, location, value);
        }
    }
    for block in
        0..driver::first(|out| driver::glGetProgramiv(program, gl::ACTIVE_UNIFORM_BLOCKS, out))
    {
        type Name = extern "C" fn(u32, i32, usize, &mut u32, &mut [u8; MAX_NAME_BYTES]);
        let (mut name, mut length) = ([0; MAX_NAME_BYTES], 0);
        original!(glGetActiveUniformBlockName: Name)(
            program,
            block,
            MAX_NAME_BYTES,
            &mut length,
            &mut name,
        );
        let binding = driver::first(|out| {
            driver::glGetActiveUniformBlockiv(
                program,
                block as u32,
                gl::UNIFORM_BLOCK_BINDING,
                out,
            );
        });
        add("blockIndex", &String::from_utf8_lossy(&name[..length as usize]), block, binding);
    }
}

hooks! { real if wants_system_call;
    fn glCreateShader(kind: u32) -> u32 {
        let name = inside(|| real(kind));
        recorded().inspect(|current| current.add("glCreateShader", &Arguments::of([kind, name])));
        name
    }

    fn glCreateProgram() -> u32 {
        let name = inside(|| real());
        recorded().inspect(|current| current.add("glCreateProgram", &Arguments::of([name])));
        name
    }

    fn glShaderSource(shader: u32, count: i32, parts: *const *const c_char, lengths: *const i32) -> () {
        around("glShaderSource", false, &mut || real(shader, count, parts, lengths), |current, pass| {
            if !driver::accepts(pass) {
                return;
            }
            let mut source = Vec::new();
            for index in 0..count as usize {
                // SAFETY: The game gave `count` parts, and as many lengths unless those are null.
                let (part, length) = unsafe {
                    (Text::at(*parts.add(index)), lengths.as_ref().map(|_| *lengths.add(index)))
                };
                let length = length.and_then(|length| usize::try_from(length).ok());
                let bytes = length.map_or_else(|| part.bytes(), |length| part.first(length));
                source.extend(bytes);
            }
            // Some games count the closing zero, where Mesa ends the source.
            let source = source.split(|&byte| byte == 0).next().unwrap_or_default();
            current.add("glShaderSource", &Arguments::of([shader]).with_bytes(source));
        });
    }

    fn glLinkProgram(program: u32) -> () {
        around("glLinkProgram", false, &mut || real(program), |current, pass| {
            pass();
            driver::quietly(|| {
                if driver::first(|out| driver::glGetProgramiv(program, gl::LINK_STATUS, out)) != 0 {
                    current.add("glLinkProgram", &Arguments::of([program]));
                    record_interface(current, program);
                }
            });
        });
    }
}
