// On a street `chart` is metres across from its middle and along it, and `style` is its half
// width and its length. Elsewhere `style` is zero, and `style.z` says whether it is paved.
in vec2 chart;
flat in vec4 style;

void main() {
    vec2 blur = fwidth(chart) + 1e-4;
    float sharp = clamp(1.5 - 2.0 * max(blur.x, blur.y), 0.0, 1.0);
    vec3 colour = tint.rgb * (1.0 + 0.07 * sharp * (scramble(floor(place.xy / 2.5)) - 0.5));
    if (style.x > 0.0) {
        float across = abs(chart.x);
        float from_end = min(chart.y, style.y - chart.y);
        float clear = step(5.5, from_end);
        float dashes = mix(0.4, step(fract(chart.y / 7.0), 0.4), sharp);
        float lanes = stripe(across, style.x * 0.5 - 0.08, style.x * 0.5 + 0.08, blur.x) * dashes * step(5.0, style.x);
        float bars = mix(0.5, stripe(fract(chart.x / 1.3), 0.25, 0.75, blur.x / 1.3), sharp);
        float crossing = stripe(from_end, 0.5, 3.8, blur.y) * bars * step(12.0, style.y);
        float kerb = stripe(across, style.x - 0.3, style.x + 1.0, blur.x);
        colour = mix(colour, vec3(0.85), max(max(lanes * clear, crossing), 0.7 * kerb));
        colour = mix(colour, vec3(0.95, 0.74, 0.2), stripe(across, 0.07, 0.22, blur.x) * clear);
    } else {
        vec2 slab = fract(place.xy / 2.5);
        colour *= 1.0 - 0.12 * style.z * tint.a * sharp * max(stripe(slab.x, 0.0, 0.03, blur.x / 2.5), stripe(slab.y, 0.0, 0.03, blur.y / 2.5));
    }
    float open = sunshine();
    float shade = hero_shade(open);
    // Daylight is the same on all that faces the sun, which would hide the shape of a hill.
    float relief = 1.0 + 0.4 * dot(normal.xy, sun.xy);
    pixel = hazed(colour * daylight(normal, open) * shade * relief);
}
