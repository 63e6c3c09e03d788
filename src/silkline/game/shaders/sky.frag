float billow(vec2 at) {
    vec2 cell = floor(at);
    vec2 blend = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(scramble(cell), scramble(cell + vec2(1.0, 0.0)), blend.x),
               mix(scramble(cell + vec2(0.0, 1.0)), scramble(cell + 1.0), blend.x), blend.y);
}

void main() {
    vec3 way = normalize(place - eye);
    vec2 overhead = way.xy / (max(way.z, 0.0) + 0.18) * vec2(1.6, 2.6);
#if SOFT_SHADOWS
    float cloud = 0.6 * billow(overhead) + 0.28 * billow(overhead * 2.3) + 0.12 * billow(overhead * 5.7);
#else
    float cloud = 0.66 * billow(overhead) + 0.34 * billow(overhead * 3.1);
#endif
    float cover = smoothstep(0.52, 0.8, cloud) * smoothstep(0.02, 0.25, way.z);
    vec3 colour = mix(sky(way), vec3(1.0, 0.95, 0.9), 0.75 * cover);
    pixel = vec4(colour + SUNLIGHT * glint(way, 900.0) * 1.5, 1.0);
}
