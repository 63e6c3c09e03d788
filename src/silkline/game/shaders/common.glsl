// Put before every fragment shader: shadows and haze.
uniform vec3 hero;
uniform sampler2DShadow city_shadow;
#if SOFT_SHADOWS
uniform sampler2DShadow hero_shadow;
#else
uniform sampler2D hero_shadow;
#endif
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

// Nearly the cosine of the angle to the sun, to a high power.
float glint(vec3 way, float power) {
    float shine = max(1.0 - (1.0 - dot(way, sun)) * power / 4.0, 0.0);
    shine *= shine;
    return shine * shine;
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
        float depth = min(in_hero_shadow.z, 0.999);
#if SOFT_SHADOWS
        open *= texture(hero_shadow, vec3(in_hero_shadow.xy, depth));
#else
        open *= step(depth, texture(hero_shadow, in_hero_shadow.xy).r);
#endif
    }
    vec3 gap = hero - place;
    float over = dot(gap, normal);
    float near = 1.0 - clamp((dot(gap, gap) - over * over) / (0.35 + 0.1 * abs(over)), 0.0, 1.0);
    return 1.0 - 0.45 * near * near * clamp(1.2 - over / (1.5 + 8.5 * abs(normal.z)), 0.0, 1.0) * step(0.0, over);
}

// It is whole at the end of the view, and so nothing pops.
float haze_at(float range) {
    float thickness = range * (0.00028 + range * 2.4e-7);
    return max(thickness / (1.0 + thickness), min(range / view_distance * 4.0 - 3.0, 1.0));
}

vec4 hazed(vec3 colour) {
    vec3 sight = place - eye;
    float range = length(sight);
    // By then everything has become the sky behind it.
    float gone = clamp(range / view_distance * 4.0 - 3.0, 0.0, 1.0);
    return vec4(mix(colour, sky(vec3(sight.xy, sight.z * gone) / range), haze_at(range)), 1.0);
}
