// Given: the points of both trails, each with its strength. The seed is the number of its trail's
// first point, the number of this link, and the count of links.
void main() {
    int first = int(seed.x);
    int links = int(seed.z);
    int number = int(seed.y + 0.5 * p3d_Vertex.y + 0.5);
    vec4 point = given[first + number];
    vec3 way = given[first + min(number + 1, links)].xyz - given[first + max(number - 1, 0)].xyz;
    float age = float(number) / seed.z;
    ribbon(point.xyz, way, 0.02 + 0.05 * age);
    spot = vec2(p3d_Vertex.x, 0.0);
    tint = vec4(1.0, 1.0, 1.0, 0.85 * sqrt(point.w) * (1.0 - age) * smoothstep(0.8, 2.4, length(point.xyz - eye)));
}
