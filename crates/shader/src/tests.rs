//! Small shaders whose values were worked out from GLSL's specification, and ones that are refused.

use crate::slots::fragment::COLORS;
use crate::{Program, Sources, interpret};

fn link(fragment: &str) -> Result<Program, crate::Error> {
    let vertex = vec!["void main() {}".into()];
    Program::link(Sources { vertex, geometry: Vec::new(), fragment: vec![fragment.into()] })
}

/// The red of an expression, after some declarations.
fn value(declarations: &str, expression: &str) -> f32 {
    let program =
        link(&format!("{declarations}\nvoid main() {{ gl_FragColor = vec4({expression}); }}"))
            .unwrap();
    let outputs =
        interpret(&program.fragment, &program.initial_uniforms, &|_, _| 0, &|_, _| [0; 4]);
    f32::from_bits(outputs.unwrap()[0][COLORS as usize])
}

#[test]
fn macros_expand_as_in_c() {
    let most = "#define MAX(a, b) ((a) > (b) ? (a) : (b))";
    assert_eq!(value(most, "MAX(MAX(1, 7), 3)"), 7.0);
    assert_eq!(value(&format!("{most}\n#define ALIAS MAX"), "ALIAS(2, 4)"), 4.0);
    assert_eq!(value("const int x = 2;\n#define x (x + 1)", "x"), 3.0);
    assert_eq!(value("#define JOIN(a, b) a##b\nconst int ab = 5;", "JOIN(a, b) + JOIN(, 1)"), 6.0);
    assert_eq!(value("\u{feff}#define A 1 + \\\r\n 2 /* a\rb */ + __LINE__\r", "A"), 7.0);
    let profile = "\n#if defined(GL_ES) && __VERSION__ >= 300 || defined GL_NV_none\n#define A 1\n#else\n#define A 2\n#endif";
    assert_eq!(
        ["300 es", "330"].map(|it| value(&format!("#version {it}{profile}"), "A")),
        [1.0, 2.0]
    );
}

#[test]
fn a_later_keyword_is_a_name_in_an_earlier_version() {
    assert_eq!(
        value(
            "float sample = 1.0, filter = 2.0, flat = 3.0, uint = 4.0;",
            "sample + filter + flat + uint"
        ),
        10.0
    );
    assert_eq!(
        value("#version 300 es\nprecision highp float; invariant gl_FragColor;", "0xFFFFFFFF"),
        -1.0
    );
}

#[test]
fn what_glsl_leaves_open_has_one_value() {
    let table =
        "#version 330\nuniform int far = 9, zero; float t[3] = float[](1, 2, 3); float unset;";
    let cases = [
        ("t[far]", 3.0),
        ("t[-far]", 1.0),
        ("unset", 0.0),
        ("far / zero + far % zero", 0.0),
        ("1 << (far + 24)", 2.0),
        ("int(1e20) == 0x7FFFFFFF", 1.0),
        ("floatBitsToUint(sqrt(-float(far))) == 0x7FC00000u", 1.0),
        ("round(2.5)", 2.0),
        ("max(sqrt(-1.0), 4.0)", 4.0),
        // Fused, this would be 2^-24.
        ("(1.0 + exp2(-12.0)) * (1.0 + exp2(-12.0)) - (1.0 + exp2(-11.0))", 0.0),
    ];
    for (expression, expected) in cases {
        assert_eq!(value(table, expression), expected, "{expression}");
    }
}

#[test]
fn a_block_is_laid_out_as_std140() {
    let program = link(
        "#version 330
        struct S { vec2 v; float f[2]; };
        layout(std140) uniform B { float a; vec3 b; float c; layout(row_major) mat2x3 m; S s[2]; } it;
        out vec4 pixel; void main() { pixel = vec4(it.a); }",
    );
    let uniforms = program.unwrap().uniforms;
    let places = Vec::from_iter(uniforms.iter().map(|it| (&*it.name, it.block.unwrap().offset)));
    let of_structs = [("B.s[0].v", 80), ("B.s[0].f", 96), ("B.s[1].v", 128), ("B.s[1].f", 144)];
    assert_eq!(places, [[("B.a", 0), ("B.b", 16), ("B.c", 28), ("B.m", 32)], of_structs].concat());
    let (bytes, mut words) = (Vec::from_iter((0..17_u32).flat_map(u32::to_le_bytes)), [9; 19]);
    uniforms[3].read_from_block(&bytes, &mut words);
    assert_eq!(words[uniforms[3].words()], [8, 12, 16, 9, 13, 0]);
}

#[test]
fn names_and_comments_are_not_code() {
    let [a, b, c] = [("x", "0.9"), ("/* y */ y", ".90"), ("x", "0.7")].map(|(name, factor)| {
        link(&format!("uniform vec4 {name}; void main() {{ gl_FragColor = {name} * {factor}; }}"))
            .unwrap()
    });
    assert_eq!((a.stages_unlike(&b), a.stages_unlike(&c)), (vec![], vec![crate::Stage::Fragment]));
}

#[test]
fn mistakes_and_sizes_past_the_limits_are_refused() {
    let refusal = |source: &str| link(source).unwrap_err().to_string();
    assert_eq!(
        refusal("\nvoid main() {\n x = 1; }"),
        "the fragment shader, line 3: unknown variable x"
    );
    assert_eq!(
        refusal("void main() {\n 1 +; }"),
        "the fragment shader, line 2: a syntax error at \";\""
    );
    let doubling = |line: fn(u32) -> String| String::from_iter((1..40).map(line));
    let sources = [
        doubling(|it| format!("#define M{it} M{0} M{0}\n", it - 1)) + "M39",
        format!(
            "void f0() {{}} {} void main() {{ f39(); }}",
            doubling(|it| format!("void f{it}() {{ f{0}(); f{0}(); }}", it - 1))
        ),
        "void main() { main(); }".into(),
        "float a[1000000000]; void main() {}".into(),
        format!("void main() {{ {}1; }}", "- ".repeat(200_000)),
        format!("#if {}", "(".repeat(100_000)),
    ];
    for source in sources {
        assert!(refusal(&source).contains("past the limit"), "{}", refusal(&source));
    }
}
