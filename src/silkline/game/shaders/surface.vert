uniform mat4 p3d_ModelViewProjectionMatrix;
uniform mat4 p3d_ModelMatrix;
uniform vec4 p3d_ColorScale;
uniform mat4 to_city_shadow;
uniform mat4 to_hero_shadow;
uniform float shadow_offset;
uniform float clock;

in vec4 p3d_Vertex;
in vec3 p3d_Normal;
in vec4 p3d_Color;
in vec2 p3d_MultiTexCoord0;
in vec4 detail;

out vec3 place;
out vec3 normal;
out vec4 tint;
out vec2 chart;
flat out vec4 style;
out vec3 in_city_shadow;
out vec3 in_hero_shadow;
flat out vec3 in_shade;
flat out vec3 in_sun;
out vec3 haze_colour;

#if TRAFFIC
// Two for each copy: its place and three bytes of paint, and then its rotation as (w, x, y, z).
uniform vec4 copies[128];

vec3 turned(vec4 by, vec3 way) {
    return (by.x * by.x - dot(by.yzw, by.yzw)) * way + 2.0 * (dot(by.yzw, way) * by.yzw + by.x * cross(by.yzw, way));
}
#endif

void main() {
    vec4 vertex = p3d_Vertex;
    vec3 facing = p3d_Normal;
    vec4 colour = p3d_Color;
#if TRAFFIC
    vec4 copy = copies[2 * gl_InstanceID], turn = copies[2 * gl_InstanceID + 1];
    vertex.xyz = copy.xyz + turned(turn, vertex.xyz);
    facing = turned(turn, facing);
    vec3 paint = mod(floor(copy.w / vec3(1.0, 256.0, 65536.0)), 256.0) / 255.0;
    colour = vec4(mix(paint, colour.rgb, colour.a), 1.0);
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * vertex;
#if SKY
    gl_Position.z = gl_Position.w * 0.999999;
#endif
    place = (p3d_ModelMatrix * vertex).xyz;
    normal = normalize(mat3(p3d_ModelMatrix) * facing);
    tint = colour * p3d_ColorScale;
    chart = p3d_MultiTexCoord0;
    style = detail;
    in_city_shadow = (to_city_shadow * vec4(place + (normal * sign(dot(normal, eye - place)) + 0.5 * sun) * shadow_offset, 1.0)).xyz;
    in_hero_shadow = (to_hero_shadow * vec4(place, 1.0)).xyz;
#if LEAN
    in_shade = tint.rgb * daylight(normal, 0.0) * 0.92;
    in_sun = tint.rgb * daylight(normal, 1.0) * 0.92;
    haze_colour = sky(normalize(place - eye));
#endif
}
