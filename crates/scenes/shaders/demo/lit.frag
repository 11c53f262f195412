#version 450

// Lights a surface with the sun, which casts shadows, with three lanterns and with the sky.

struct Lantern {
    vec3 position;
    vec3 color;
};

layout(binding = 1) uniform Lighting {
    mat4 worldToShadow;
    vec3 sunDirection;
    vec3 sunColor;
    Lantern lanterns[3];
} lighting;

layout(binding = 2) uniform sampler2D panorama;
layout(binding = 3) uniform sampler2DShadow shadowMap;
layout(binding = 4) uniform sampler2D albedoMap;

layout(push_constant) uniform Material {
    layout(offset = 80) vec3 tint;
    float roughness;
    float metalness;
    float emission;
    // How much of the reflections, which are drawn first, shows through.
    float polish;
} material;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 surfaceUv;
layout(location = 3) in vec3 toEye;
layout(location = 0) out vec4 color;

vec3 sky(vec3 direction, float blur) {
    vec2 uv = vec2(atan(direction.x, -direction.z) / 6.2831853 + 0.5, sqrt(abs(direction.y)));
    return textureLod(panorama, uv, blur).rgb;
}

float sunVisibility(vec3 normal) {
    vec3 place = (lighting.worldToShadow * vec4(worldPosition + normal * 0.03, 1.0)).xyz;
    place.xy = place.xy * 0.5 + 0.5;
    vec3 spread = vec3(0.0006, 0.0006, 0.0);
    return 0.5 * (texture(shadowMap, place - spread) + texture(shadowMap, place + spread));
}

vec3 reflectLight(vec3 toLight, vec3 normal, vec3 view, vec3 diffuse, vec3 specular) {
    float shininess = 2.0 / pow(material.roughness, 4.0);
    float highlight = pow(max(dot(normal, normalize(toLight + view)), 0.0), shininess) * (shininess + 2.0) / 8.0;
    return (diffuse + specular * highlight) * max(dot(normal, toLight), 0.0);
}

void main() {
    vec4 texel = texture(albedoMap, surfaceUv);
    vec3 albedo = texel.rgb * material.tint;
    vec3 normal = normalize(worldNormal);
    vec3 view = normalize(toEye);
    float grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 4.0);
    vec3 diffuse = albedo * (1.0 - material.metalness);
    vec3 specular = mix(vec3(0.04 * texel.a), albedo, material.metalness);

    vec3 sunlight = lighting.sunColor * sunVisibility(normal);
    vec3 light = sunlight * reflectLight(lighting.sunDirection, normal, view, diffuse, specular);
    for (int index = 0; index < 3; index++) {
        vec3 toLantern = lighting.lanterns[index].position - worldPosition;
        vec3 arriving = lighting.lanterns[index].color / (0.3 + dot(toLantern, toLantern));
        light += arriving * reflectLight(normalize(toLantern), normal, view, diffuse, specular);
    }
    light += diffuse * mix(vec3(0.05, 0.04, 0.08), vec3(0.07, 0.11, 0.26), normal.y * 0.5 + 0.5);
    vec3 mirrored = sky(reflect(-view, normal), material.roughness * 8.0);
    light += mirrored * (specular * 1.5 + 0.3 * grazing) * (1.0 - material.polish);
    light += material.tint * material.emission;

    // A polished floor turns into a mirror at a low angle, and fades into the reflected sky far away.
    float haze = smoothstep(12.0, 34.0, length(worldPosition.xz));
    float seeThrough = mix(texel.a * mix(0.2, 0.7, grazing), 1.0, haze) * material.polish;
    color = vec4(min(light, 40.0), 1.0 - seeThrough);
}
