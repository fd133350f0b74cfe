#version 330
#define TWICE(x) ((x) + (x))
struct Light { vec2 at; float sizes[2]; };
layout(std140) uniform Block { mat3x2 turn; Light lights[2]; };
in vec4 place; out V { vec2 uv; flat int n; } v;
void main() { v.uv = turn * place.xyz; v.n = gl_VertexID % 3; gl_Position = TWICE(place) * lights[v.n].sizes[1]; }
@
#version 300 es
precision mediump float;
in vec2 uv; uniform sampler2D art[2]; uniform int count; out vec4 pixel;
float f(inout vec2 p, int k) { switch (k) { case 0: p = p.yx; case 1: return sin(p.x); default: break; } return dFdx(p.y); }
void main() {
    float a[3] = float[](0.1, 0.2, uv.x); vec2 p = uv; int i = 0;
    while (i++ < int(uv.y * 16.0)) { if (i == count) continue; for (int k = 0; k < i; k++) { if (a[k] > 0.9) break; a[k % 3] += f(p, k); } }
    if (!gl_FrontFacing && a[0] < 0.0) discard;
    pixel = uv.x > 0.0 ? texture(art[i & 1], p) : vec4(inverse(mat2(p, a[1], a[2]))) + vec4(smoothstep(0.0, 1.0, p), 1u << 2, 0);
}
@
#version 150
layout(points) in; layout(line_strip, max_vertices = 3) out;
in V { vec2 uv; flat int n; } v[]; out vec2 uv;
void main() { do { uv += v[0].uv; gl_Position = gl_in[0].gl_Position; EmitVertex(); } while (uv.x < 0.5 && uv.x > 0.0); EndPrimitive(); }
