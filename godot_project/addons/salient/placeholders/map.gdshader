// A map has one colour for each surface and no texture coordinates. A grain laid out in world
// space gives the eye something to judge distance and speed by.
shader_type spatial;
render_mode cull_disabled, diffuse_lambert, specular_disabled;

uniform sampler2D grain : filter_linear_mipmap, repeat_enable;
uniform float grain_size_m = 24.0;

varying vec2 grain_uv;

void vertex() {
	// The vertices of all chunks are in the map's coordinates.
	vec3 facing = abs(NORMAL);
	grain_uv = (facing.y > 0.5 ? VERTEX.xz : facing.x > facing.z ? VERTEX.zy : VERTEX.xy) / grain_size_m;
}

void fragment() {
	ALBEDO = COLOR.rgb * (0.8 + 0.36 * texture(grain, grain_uv).r);
}
