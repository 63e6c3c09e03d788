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

void main() {
    vec4 vertex = p3d_Vertex;
#if TRAFFIC
    // `detail` is the car's stretch of street, its start on it, and the laps that it does a second.
    float along = fract(detail.z + clock * detail.w);
    vertex.xy += detail.xy * along;
    // It rises out of the street and sinks back, where it would otherwise pop.
    vertex.z *= clamp(min(along, 1.0 - along) * length(detail.xy) / 4.0, 0.0, 1.0);
#endif
    gl_Position = p3d_ModelViewProjectionMatrix * vertex;
#if SKY
    gl_Position.z = gl_Position.w * 0.999999;
#endif
    place = (p3d_ModelMatrix * vertex).xyz;
    normal = normalize(mat3(p3d_ModelMatrix) * p3d_Normal);
    tint = p3d_Color * p3d_ColorScale;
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
