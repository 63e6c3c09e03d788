// Anything that brings its own colours: cars, trees, and levels made of meshes.
uniform sampler2D p3d_Texture0;
in vec2 chart;

void main() {
    vec4 paint = tint * texture(p3d_Texture0, chart);
    if (paint.a < 0.5) discard;
    float open = sunshine();
    float shade = hero_shade(open);
    pixel = hazed(paint.rgb * daylight(normalize(gl_FrontFacing ? normal : -normal), open) * 0.85 * shade);
}
