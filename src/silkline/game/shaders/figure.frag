// Lit from the camera too, and rimmed, so that it reads in the deepest street.
void main() {
    vec3 facing = normalize(normal);
    vec3 sight = normalize(place - eye);
    float head_on = abs(dot(facing, sight));
    float open = sunshine();
    vec3 light = daylight(facing, open) * 0.6 + 0.42 * head_on + 0.12 * facing.z;
    float shine = pow(max(dot(reflect(sight, facing), normalize(sun + vec3(0.0, 0.0, 0.8))), 0.0), 14.0);
    vec3 rim = vec3(0.75, 0.8, 0.9) * (0.35 * pow(1.0 - head_on, 3.0));
    pixel = hazed(tint.rgb * light + rim + SUNLIGHT * (0.22 * shine));
}
