// Given as for dust. The drops fly up in a crown round a column, and fall back.
void main() {
    float strength = given[0].w;
    float age = given[1].z;
    float life = given[1].w;
    vec2 way = vec2(cos(seed.x * TURN), sin(seed.x * TURN));
    vec2 rush = way * (1.5 + 3.0 * strength) * seed.y + given[1].xy * (0.12 * fract(seed.w * 13.0));
    float rise = (3.5 + 6.0 * strength) * (1.0 - 0.45 * seed.y) * (0.25 + 0.75 * seed.z);
    vec3 middle = given[0].xyz + vec3(way * 0.35 * seed.y + rush * age, max((rise - 7.0 * age) * age, 0.04));
    float radius = (0.025 + 0.14 * seed.w * seed.w * seed.w) * (0.6 + strength) * (0.8 + 0.6 * life);
    disc(middle, radius * vec2(0.8, 1.0 + 0.15 * abs(rise - 14.0 * age)), vec4(0.9, 0.97, 1.0, 0.9 * (1.0 - life * life)));
}
