// Put before the vertex shader of each effect. The vertex is a corner of a quad, from -1 to 1.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec3 eye;
uniform vec4 given[COUNT];

in vec4 p3d_Vertex;
in vec4 seed;

out vec2 spot;
out vec4 tint;

const float TURN = 6.283185;

// A point of a ribbon that runs along `way`, and faces the eye.
void ribbon(vec3 middle, vec3 way, float half_width) {
    vec3 side = cross(way, middle - eye);
    side *= half_width * inversesqrt(dot(side, side) + 1e-12);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(middle + side * p3d_Vertex.x, 1.0);
}

// A corner of a disc that faces the eye. It fades as the eye nears it, and so never fills the view.
void disc(vec3 middle, vec2 radii, vec4 colour) {
    vec3 sight = middle - eye;
    vec3 right = normalize(cross(sight, vec3(1e-4, 0.0, 1.0)));
    vec3 up = normalize(cross(right, sight));
    float clear = clamp(length(sight) / (2.0 * radii.y + 0.5) - 1.0, 0.0, 1.0);
    vec2 corner = p3d_Vertex.xy * radii * step(0.001, clear);
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(middle + right * corner.x + up * corner.y, 1.0);
    spot = p3d_Vertex.xy;
    tint = vec4(colour.rgb, colour.a * clear);
}
