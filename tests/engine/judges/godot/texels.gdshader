shader_type canvas_item;

uniform sampler2D map : filter_nearest_mipmap, repeat_enable;

void fragment() {
    vec4 texel = textureLod(map, UV * vec2(1.0, 2.0), 0.0);
    COLOR = vec4(UV.y < 0.5 ? texel.rgb : texel.aaa, 1.0);
}
