// The water for software rendering. It has fewer ripples than water.frag, and takes no shadows.
uniform float clock;

// Nearly a sine of so many turns, for a fifth of its cost.
float heave(float turns) {
    float turn = fract(turns) - 0.5;
    return turn * (16.0 * abs(turn) - 8.0);
}

void main() {
    vec3 sight = place - eye;
    float nearness = inversesqrt(dot(sight, sight));
    vec3 way = sight * nearness;
    // The swell bends the ripples, so that they make no grid.
    float swell = heave(dot(place.xy, vec2(-0.0083, 0.0186)) + 0.1 * clock);
    float ripples = heave(dot(place.xy, vec2(0.084, 0.043)) + 0.2 * clock + 0.5 * swell)
                  + heave(dot(place.xy, vec2(-0.049, 0.126)) + 0.27 * clock - 0.3 * swell);
    // They fade out before a pixel is as wide as one of them.
    float tilt = 0.025 * ripples * clamp(250.0 * nearness * abs(way.z) - 0.1, 0.0, 1.0);
    float glance = 1.0 - abs(way.z) + tilt;
    glance *= glance;
    vec3 horizon = sky(vec3(way.xy, 0.0));
    vec3 colour = mix(tint.rgb * (1.1 + 1.5 * tilt), horizon * vec3(0.55, 0.72, 0.96), 0.06 + 0.55 * glance * glance);
    colour += SUNLIGHT * (0.6 * glint(normalize(vec3(way.xy, abs(way.z) + 2.0 * tilt)), 700.0));
    pixel = vec4(mix(colour, horizon, haze_at(1.0 / nearness)), 1.0);
}
