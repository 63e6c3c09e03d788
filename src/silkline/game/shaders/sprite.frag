in vec2 spot;
in vec4 tint;
out vec4 pixel;

void main() {
    float core = max(1.0 - dot(spot, spot), 0.0);
    pixel = vec4(tint.rgb, tint.a * core * core * (3.0 - 2.0 * core));
}
