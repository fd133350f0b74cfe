//! The table of uniforms.

followed! { Setting:
    glProgramUniform1f(program: u32, at: i32, x: f32);
    glProgramUniform1fv(program: u32, at: i32, n: i32, v: *const f32 [n]);
    glProgramUniform1i(program: u32, at: i32, x: i32);
    glProgramUniform1iv(program: u32, at: i32, n: i32, v: *const i32 [n]);
    glProgramUniform1ui(program: u32, at: i32, x: u32);
    glProgramUniform1uiv(program: u32, at: i32, n: i32, v: *const u32 [n]);
    glProgramUniform2f(program: u32, at: i32, x: f32, y: f32);
    glProgramUniform2fv(program: u32, at: i32, n: i32, v: *const f32 [n.saturating_mul(2)]);
    glProgramUniform2i(program: u32, at: i32, x: i32, y: i32);
    glProgramUniform2iv(program: u32, at: i32, n: i32, v: *const i32 [n.saturating_mul(2)]);
    glProgramUniform2ui(program: u32, at: i32, x: u32, y: u32);
    glProgramUniform2uiv(program: u32, at: i32, n: i32, v: *const u32 [n.saturating_mul(2)]);
    glProgramUniform3f(program: u32, at: i32, x: f32, y: f32, z: f32);
    glProgramUniform3fv(program: u32, at: i32, n: i32, v: *const f32 [n.saturating_mul(3)]);
    glProgramUniform3i(program: u32, at: i32, x: i32, y: i32, z: i32);
    glProgramUniform3iv(program: u32, at: i32, n: i32, v: *const i32 [n.saturating_mul(3)]);
    glProgramUniform3ui(program: u32, at: i32, x: u32, y: u32, z: u32);
    glProgramUniform3uiv(program: u32, at: i32, n: i32, v: *const u32 [n.saturating_mul(3)]);
    glProgramUniform4f(program: u32, at: i32, x: f32, y: f32, z: f32, w: f32);
    glProgramUniform4fv(program: u32, at: i32, n: i32, v: *const f32 [n.saturating_mul(4)]);
    glProgramUniform4i(program: u32, at: i32, x: i32, y: i32, z: i32, w: i32);
    glProgramUniform4iv(program: u32, at: i32, n: i32, v: *const i32 [n.saturating_mul(4)]);
    glProgramUniform4ui(program: u32, at: i32, x: u32, y: u32, z: u32, w: u32);
    glProgramUniform4uiv(program: u32, at: i32, n: i32, v: *const u32 [n.saturating_mul(4)]);
    glProgramUniformMatrix2fv(program: u32, at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(4)]);
    glProgramUniformMatrix2x3fv
        | glProgramUniformMatrix3x2fv(program: u32, at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(6)]);
    glProgramUniformMatrix2x4fv
        | glProgramUniformMatrix4x2fv(program: u32, at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(8)]);
    glProgramUniformMatrix3fv(program: u32, at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(9)]);
    glProgramUniformMatrix3x4fv
        | glProgramUniformMatrix4x3fv(program: u32, at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(12)]);
    glProgramUniformMatrix4fv(program: u32, at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(16)]);
    glUniform1f(at: i32, x: f32);
    glUniform1fv(at: i32, n: i32, v: *const f32 [n]);
    glUniform1i(at: i32, x: i32);
    glUniform1iv(at: i32, n: i32, v: *const i32 [n]);
    glUniform1ui(at: i32, x: u32);
    glUniform1uiv(at: i32, n: i32, v: *const u32 [n]);
    glUniform2f(at: i32, x: f32, y: f32);
    glUniform2fv(at: i32, n: i32, v: *const f32 [n.saturating_mul(2)]);
    glUniform2i(at: i32, x: i32, y: i32);
    glUniform2iv(at: i32, n: i32, v: *const i32 [n.saturating_mul(2)]);
    glUniform2ui(at: i32, x: u32, y: u32);
    glUniform2uiv(at: i32, n: i32, v: *const u32 [n.saturating_mul(2)]);
    glUniform3f(at: i32, x: f32, y: f32, z: f32);
    glUniform3fv(at: i32, n: i32, v: *const f32 [n.saturating_mul(3)]);
    glUniform3i(at: i32, x: i32, y: i32, z: i32);
    glUniform3iv(at: i32, n: i32, v: *const i32 [n.saturating_mul(3)]);
    glUniform3ui(at: i32, x: u32, y: u32, z: u32);
    glUniform3uiv(at: i32, n: i32, v: *const u32 [n.saturating_mul(3)]);
    glUniform4f(at: i32, x: f32, y: f32, z: f32, w: f32);
    glUniform4fv(at: i32, n: i32, v: *const f32 [n.saturating_mul(4)]);
    glUniform4i(at: i32, x: i32, y: i32, z: i32, w: i32);
    glUniform4iv(at: i32, n: i32, v: *const i32 [n.saturating_mul(4)]);
    glUniform4ui(at: i32, x: u32, y: u32, z: u32, w: u32);
    glUniform4uiv(at: i32, n: i32, v: *const u32 [n.saturating_mul(4)]);
    glUniformMatrix2fv(at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(4)]);
    glUniformMatrix2x3fv
        | glUniformMatrix3x2fv(at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(6)]);
    glUniformMatrix2x4fv
        | glUniformMatrix4x2fv(at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(8)]);
    glUniformMatrix3fv(at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(9)]);
    glUniformMatrix3x4fv
        | glUniformMatrix4x3fv(at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(12)]);
    glUniformMatrix4fv(at: i32, n: i32, transposes: u8, v: *const f32 [n.saturating_mul(16)]);
}
