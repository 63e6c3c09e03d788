// The facade for software rendering, where each line is paid for at every pixel. It has the same
// windows as facade.frag, but no reflections, and its light and haze come from the corners.
in vec2 chart;
flat in vec4 style;
flat in vec3 in_shade;
flat in vec3 in_sun;
in vec3 haze_colour;

void main() {
    float open = sunshine();
    vec2 blur = fwidth(chart) + 1e-4;
    vec2 cell = floor(chart);
    float chance = scramble(cell + style.z);
    float sharp = clamp(1.6 - 2.2 * max(blur.x, blur.y), 0.0, 1.0);

    vec2 inside = clamp((style.xy * 0.5 - abs(chart - cell - 0.5)) / blur + 0.5, 0.0, 1.0);
    float pane = mix(style.x * style.y, inside.x * inside.y, sharp) * step(place.z, style.w - 1.1);
    vec3 glass = mix(vec3(0.17, 0.22, 0.32), tint.rgb * 0.4 + vec3(0.14, 0.2, 0.3), step(0.8, style.x));
    glass *= 1.0 + 0.4 * sharp * (chance - 0.5);
    glass = mix(glass, vec3(0.8, 0.64, 0.36), step(0.955, chance) * sharp);

    vec3 gap = (hero - place) * vec3(1.6, 1.6, 0.35);
    float underfoot = 0.55 + 0.45 * min(dot(gap, gap), 1.0);
    vec3 wall = mix(in_shade, in_sun, open) * underfoot * (1.0 + 0.06 * sharp * (chance - 0.5));
    pixel = vec4(mix(mix(wall, glass, pane), haze_colour, haze_at(1.0 / gl_FragCoord.w)), 1.0);
}
