// Lit from the camera too, and rimmed, so that it reads in the deepest street.
uniform sampler2D p3d_Texture0;
in vec2 chart;

void main() {
    vec4 paint = tint * texture(p3d_Texture0, chart);
    vec3 facing = normalize(gl_FrontFacing ? normal : -normal);
    vec3 sight = normalize(place - eye);
    float head_on = abs(dot(facing, sight));
    float open = sunshine();
    vec3 light = daylight(facing, open) * 0.6 + 0.42 * head_on + 0.12 * facing.z;
    float shine = pow(max(dot(reflect(sight, facing), normalize(sun + vec3(0.0, 0.0, 0.8))), 0.0), 14.0);
    vec3 rim = vec3(0.75, 0.8, 0.9) * (0.35 * pow(1.0 - head_on, 3.0));
    pixel = hazed(paint.rgb * light + rim + SUNLIGHT * (0.22 * shine));
    pixel.a = paint.a;
}
