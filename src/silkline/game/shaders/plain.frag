// Anything that brings its own colours: cars, trees, and levels made of meshes.
uniform sampler2D p3d_Texture0;
in vec2 chart;

void main() {
    vec4 paint = tint * texture(p3d_Texture0, chart);
    if (paint.a < 0.5) discard;
    float open = sunshine();
    float shade = hero_shade(open);
    // Pale paint is held back, or the sun would burn it out.
    float exposure = 0.85 - 0.23 * smoothstep(0.5, 1.0, max(paint.r, max(paint.g, paint.b)));
    pixel = hazed(paint.rgb * daylight(normalize(gl_FrontFacing ? normal : -normal), open) * exposure * shade);
}
