// Put before every shader: the sky and the daylight.
uniform vec3 eye;
uniform vec3 sun;
uniform float view_distance;

const vec3 SUNLIGHT = vec3(1.0, 0.8, 0.5);
const vec3 SKYLIGHT = vec3(0.62, 0.66, 0.82);

vec3 sky(vec3 way) {
    float low = 1.0 - clamp(way.z, 0.0, 1.0);
    low *= low * low;
    float glow = max(dot(way, sun), 0.0);
    glow *= glow;
    glow *= glow;
    vec3 horizon = mix(vec3(0.78, 0.80, 0.88), vec3(1.0, 0.86, 0.68), glow);
    return mix(vec3(0.24, 0.46, 0.82), horizon, low) + vec3(0.34, 0.24, 0.08) * glow * glow * (1.0 - low);
}

vec3 daylight(vec3 facing, float open) {
    float direct = sqrt(clamp(dot(facing, sun) * 2.5, 0.0, 1.0)) * open;
    vec3 bounce = vec3(0.2, 0.13, 0.04) * (1.0 - abs(facing.z)) * (1.0 + 0.6 * facing.x);
    return SKYLIGHT * (0.9 + 0.2 * facing.z) + bounce + SUNLIGHT * (0.78 * direct);
}
