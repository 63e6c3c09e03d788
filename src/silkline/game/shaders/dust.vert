// Given: where it began, and its strength; the hero's level velocity, its age in seconds, and the
// share of its life that has gone. The puffs rush out in a ring, and the air stops them.
void main() {
    float strength = given[0].w;
    float life = given[1].w;
    float travel = (1.0 - exp(-6.0 * given[1].z)) / 6.0;
    vec2 way = vec2(cos(seed.x * TURN), sin(seed.x * TURN));
    vec2 rush = way * (2.0 + 15.0 * strength) * (0.45 + 0.55 * seed.y) + given[1].xy * (0.25 + 0.6 * seed.z);
    float radius = (0.22 + 0.6 * strength) * (0.7 + 0.5 * seed.w) * (0.4 + 0.8 * sqrt(life));
    vec3 middle = given[0].xyz + vec3(way * 0.2 + rush * travel, radius * (0.6 + 0.8 * life * seed.z));
    vec3 colour = vec3(0.84, 0.79, 0.72) * (0.86 + 0.18 * seed.y);
    disc(middle, radius * vec2(1.2, 0.9), vec4(colour, (0.4 + 0.4 * strength) * (1.0 - life) * (1.0 - life)));
}
