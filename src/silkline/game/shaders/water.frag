// Ripples tilt the surface, which mirrors more of the sky as the look grows level.
uniform float clock;

// The slope of a train of waves. It fades out before a pixel is as wide as one of them.
vec2 ripple(vec2 at, vec2 wave, float pace, float blur) {
    return normalize(wave) * sin(dot(at, wave) + clock * pace) * clamp(1.0 - 0.5 * blur * length(wave), 0.0, 1.0);
}

void main() {
    vec2 spread = fwidth(place.xy);
    float blur = max(spread.x, spread.y);
    // The swell bends the ripples, so that they make no grid.
    vec2 swell = ripple(place.xy, vec2(0.071, 0.043), 0.5, blur) + ripple(place.xy, vec2(-0.052, 0.117), 0.7, blur);
    vec2 at = place.xy + 5.0 * swell.yx;
    vec2 slope = ripple(at, vec2(0.53, 0.27), 1.3, blur) + ripple(at, vec2(-0.31, 0.79), 1.7, blur);
    at += 0.8 * slope.yx;
    slope += ripple(at, vec2(1.7, -0.9), 2.3, blur) + ripple(at, vec2(0.8, 2.9), 2.9, blur);
    vec3 facing = normalize(vec3(0.035 * slope + 0.012 * swell, 1.0));
    vec3 sight = normalize(place - eye);
    vec3 mirrored = reflect(sight, facing);
    mirrored.z = abs(mirrored.z);
    float glance = 1.0 - abs(dot(sight, facing));
    float open = sunshine();
    vec3 colour = tint.rgb * (0.8 + 0.3 * open + 1.5 * dot(facing.xy, sun.xy));
    glance *= glance;
    colour = mix(colour, sky(vec3(mirrored.xy, mirrored.z * 0.8 + 0.2)), 0.06 + 0.55 * glance * glance);
    pixel = hazed(colour + SUNLIGHT * (0.6 * open * glint(mirrored, 700.0)));
}
