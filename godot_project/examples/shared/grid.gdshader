// A colour with a line at every metre of the world, so that distances can be read and no mesh needs texture coordinates.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

uniform vec3 albedo : source_color = vec3(0.6);

varying vec2 place;

void vertex() {
	vec3 world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
	place = facing.y > 0.7 ? world.xz : facing.x > facing.z ? world.zy : world.xy;
}

void fragment() {
	vec2 pixel_m = max(fwidth(place), 1e-4);
	vec2 edge_m = 0.5 - abs(fract(place) - 0.5);
	// A line thinner than a pixel fades, where it would otherwise flicker.
	vec2 line = (1.0 - smoothstep(0.015 - pixel_m, 0.015 + pixel_m, edge_m)) * min(0.03 / pixel_m, 1.0);
	ALBEDO = albedo * (1.0 - 0.3 * max(line.x, line.y));
}
