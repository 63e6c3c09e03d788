// Given: the middle of the cube and its width; the smear and the rush. The seed is the mote's place
// in the cube, and the rush at which it joins in.
void main() {
    vec3 within = fract(seed.xyz - given[0].xyz / given[0].w) - 0.5;
    vec3 mote = given[0].xyz + within * given[0].w;
    vec3 smear = given[1].xyz * (0.6 + 0.8 * fract(seed.w * 17.0));
    float rush = given[1].w;
    vec3 sight = mote - eye;
    // The way ahead stays clear, and a mote fades before it leaves the cube or meets the eye.
    float aside = length(cross(normalize(sight), smear)) / (length(smear) + 1e-6);
    float shown = clamp((rush - seed.w) * 5.0, 0.0, 1.0) * smoothstep(0.22, 0.5, aside)
                * (1.0 - smoothstep(0.38, 0.5, length(within))) * smoothstep(1.0, 2.5, length(sight));
    vec3 point = mote + smear * (0.5 * p3d_Vertex.y);
    ribbon(point, smear, (0.01 + 0.0042 * length(point - eye)) * step(0.01, shown));
    spot = p3d_Vertex.xy;
    tint = vec4(0.95, 0.97, 1.0, shown * (0.35 + 0.35 * rush));
}
