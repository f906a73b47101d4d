// Bricks, planks, slabs or ribs, laid out in metres so that no mesh needs texture coordinates.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

uniform vec3 albedo : source_color = vec3(0.7);
uniform vec2 tile_m = vec2(1.0);
// How far each row of tiles is shifted, as a share of one.
uniform float stagger : hint_range(0.0, 1.0) = 0.0;
uniform float joint_m = 0.02;
// The brightness of the joints, where 1 hides them.
uniform float joint_shade : hint_range(0.0, 2.0) = 0.7;
uniform float variation : hint_range(0.0, 1.0) = 0.1;
uniform sampler2D grain : hint_default_white, filter_linear_mipmap, repeat_enable;

varying vec2 place;
varying float wall_height;

void vertex() {
	vec3 facing = abs(NORMAL);
	place = facing.y > 0.7 ? VERTEX.xz : facing.x > facing.z ? VERTEX.zy : VERTEX.xy;
	wall_height = facing.y > 0.7 ? 10.0 : (MODEL_MATRIX * vec4(VERTEX, 1.0)).y;
}

void fragment() {
	vec2 tiles = place / tile_m + vec2(0.0, 0.5);
	tiles.x += floor(tiles.y) * stagger;
	vec2 pixel_m = max(fwidth(place), 1e-4);
	vec2 edge_m = (0.5 - abs(fract(tiles) - 0.5)) * tile_m;
	// A joint thinner than a pixel fades, where it would otherwise flicker.
	vec2 joint = (1.0 - smoothstep(joint_m - pixel_m, joint_m + pixel_m, edge_m)) * min(2.0 * joint_m / pixel_m, 1.0);
	float tone = fract(sin(dot(floor(tiles), vec2(12.99, 78.23))) * 437.59) - 0.5;
	float shade = mix(1.0 + variation * tone, joint_shade, max(joint.x, joint.y));
	ALBEDO = albedo * shade * (0.86 + 0.26 * texture(grain, place / 9.0).r) * mix(0.78, 1.0, smoothstep(0.0, 1.2, wall_height));
}
