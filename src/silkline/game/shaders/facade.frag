// `chart` counts bays along a wall and storeys up it.
// `style` is the share of a bay that is glass, the same of a storey, a seed, and the wall's top.
in vec2 chart;
flat in vec4 style;

void main() {
    float open = sunshine();
    float shade = hero_shade(open);
    vec3 light = daylight(normal, open) * shade;
    vec2 blur = fwidth(chart) + 1e-4;
    vec2 cell = floor(chart);
    vec2 within = chart - cell;
    float chance = scramble(cell + style.z);
    float sharp = clamp(1.6 - 2.2 * max(blur.x, blur.y), 0.0, 1.0);

    bool is_wall = abs(normal.z) < 0.5;
    bool is_shop = chart.y < 1.05;
    vec2 glazed = !is_wall ? vec2(0.0) : is_shop && style.x > 0.0 ? vec2(0.84, 0.66) : style.xy;
    float pane = stripe(within.x, 0.5 - glazed.x / 2.0, 0.5 + glazed.x / 2.0, blur.x)
               * stripe(within.y, 0.5 - glazed.y / 2.0, 0.5 + glazed.y / 2.0, blur.y);
    float cornice = is_wall ? clamp((1.1 - style.w + place.z) * 8.0, 0.0, 1.0) : 0.0;
    pane = mix(glazed.x * glazed.y, pane, sharp) * (1.0 - cornice);

    float joint = max(stripe(within.y, 0.0, 0.05, blur.y), is_wall ? 0.0 : stripe(within.x, 0.0, 0.05, blur.x));
    vec3 wall = tint.rgb * (1.0 + ((chance - 0.5) * 0.06 - 0.14 * joint) * sharp);
    wall = mix(wall, wall * 0.55 + 0.36, cornice) * light;

    vec3 sight = normalize(place - eye);
    float glance = 1.0 - abs(dot(sight, normal));
    vec3 mirrored = reflect(sight, normal);
    float is_curtain = step(0.8, style.x);
    vec3 glass = mix(vec3(0.06, 0.09, 0.14), tint.rgb * 0.55, is_curtain) * (0.7 + 0.6 * mix(0.5, chance, sharp));
    float gloss = (0.2 + 0.16 * is_curtain + 0.4 * glance * glance * glance) * (0.7 + 0.3 * open);
    glass = mix(glass, sky(vec3(mirrored.xy, abs(mirrored.z) * 0.7 + 0.15)), gloss);
    // The lintel's shadow sets the pane back into the wall.
    glass *= 1.0 - 0.45 * sharp * smoothstep(0.3 * glazed.y, 0.42 * glazed.y + 0.01, within.y - 0.5) * (1.0 - is_curtain);
    float is_lit = step(is_shop ? 0.6 : 0.955, chance) * sharp;
    glass = mix(glass, vec3(1.0, 0.8, 0.45) * (0.62 + 0.3 * within.y), is_lit);

    float depth = 0.82 + 0.18 * (is_wall ? clamp(chart.y / 10.0, 0.0, 1.0) : 0.6);
    pixel = hazed(mix(wall * depth, glass, pane));
}
