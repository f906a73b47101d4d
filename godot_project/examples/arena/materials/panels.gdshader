// Bevelled panels, laid out in the world's metres so that no mesh needs texture coordinates.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

uniform vec3 albedo : source_color = vec3(0.5);
uniform vec2 panel_m = vec2(2.0);

varying vec2 place;
varying float shade;

void vertex() {
	vec3 world = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 facing = abs(MODEL_NORMAL_MATRIX * NORMAL);
	place = facing.y > 0.7 ? world.xz : facing.x > facing.z ? world.zy : world.xy;
	// Faces differ a little by their direction, so that corners show in the shade too.
	shade = dot(facing * facing, vec3(0.72, 1.0, 0.88));
}

void fragment() {
	vec2 panels = place / panel_m;
	vec2 pixel_m = max(fwidth(place), 1e-4);
	vec2 edge_m = (0.5 - abs(fract(panels) - 0.5)) * panel_m;
	// A joint thinner than a pixel fades, where it would otherwise flicker.
	vec2 joint = (1.0 - smoothstep(0.025 - pixel_m, 0.025 + pixel_m, edge_m)) * min(0.05 / pixel_m, 1.0);
	float bevel = mix(1.18, 1.0, smoothstep(0.05, 0.16, min(edge_m.x, edge_m.y)));
	float tone = 0.88 + 0.24 * fract(sin(dot(floor(panels), vec2(17.3, 41.9))) * 271.7);
	ALBEDO = albedo * shade * mix(tone * bevel, 0.35, max(joint.x, joint.y));
}
