// Put before every fragment shader: shadows and haze.
uniform vec3 hero;
uniform sampler2DShadow city_shadow;
uniform sampler2DShadow hero_shadow;
uniform float shadow_texel;

in vec3 place;
in vec3 normal;
in vec4 tint;
in vec3 in_city_shadow;
in vec3 in_hero_shadow;
out vec4 pixel;

float scramble(vec2 cell) {
    vec2 folded = fract(cell * vec2(0.3183, 0.3679) + 0.137) * 23.0;
    return fract(folded.x * folded.y * (folded.x + folded.y));
}

// How much of a stripe from `low` to `high` covers a pixel that is `blur` wide, at `at`.
float stripe(float at, float low, float high, float blur) {
    return clamp((min(at + blur * 0.5, high) - max(at - blur * 0.5, low)) / blur, 0.0, 1.0);
}

float sunshine() {
#if SOFT_SHADOWS
    float open = 0.0;
    for (int corner = 0; corner < 4; corner++) {
        vec2 nudge = (vec2(corner & 1, corner >> 1) - 0.5) * shadow_texel;
        open += 0.25 * texture(city_shadow, in_city_shadow + vec3(nudge, 0.0));
    }
#else
    float open = texture(city_shadow, in_city_shadow);
#endif
    vec2 edge = abs(in_city_shadow.xy - 0.5);
    return mix(open, 0.7, clamp(max(edge.x, edge.y) * 20.0 - 9.0, 0.0, 1.0));
}

// The hero's own shadow, and a soft one underfoot that shows even in the shade.
float hero_shade(inout float open) {
    vec2 edge = abs(in_hero_shadow.xy - 0.5);
    if (max(edge.x, edge.y) < 0.5) {
        open *= texture(hero_shadow, vec3(in_hero_shadow.xy, min(in_hero_shadow.z, 0.999)));
    }
    vec3 gap = hero - place;
    float over = dot(gap, normal);
    float near = 1.0 - clamp((dot(gap, gap) - over * over) / (0.35 + 0.1 * abs(over)), 0.0, 1.0);
    return 1.0 - 0.45 * near * near * clamp(1.2 - over / (1.5 + 8.5 * abs(normal.z)), 0.0, 1.0) * step(0.0, over);
}

vec4 hazed(vec3 colour) {
    vec3 sight = place - eye;
    float range = length(sight);
    // The air is clearer where the view is long enough to show a skyline.
    float haze = 1.0 - exp(-range * (0.0009 + range * 5e-7) * max(500.0 / view_distance, 0.27));
    // At the end of the view everything has become the sky behind it, and so nothing pops.
    float gone = clamp(range / view_distance * 4.0 - 3.0, 0.0, 1.0);
    return vec4(mix(colour, sky(vec3(sight.xy, sight.z * gone) / range), mix(haze, 1.0, gone)), 1.0);
}
