// Shapes one part of a figure from a capsule of radius 1 or a box of width 2. Batch in gdext/internal/figure describes
// COLOR and INSTANCE_CUSTOM.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

// By NetPlayer.team, whose highest value is SOLO.
uniform vec4 team_colors[18] : source_color;
uniform bool is_box;

varying flat vec3 tint;

void vertex() {
	float along = clamp(VERTEX.y * 0.5 + 0.5, 0.0, 1.0);
	vec3 outward = VERTEX - vec3(0.0, along * 2.0 - 1.0, 0.0);
	vec3 size = vec3(INSTANCE_CUSTOM.y, 0.0, INSTANCE_CUSTOM.z);
	if (!is_box) {
		size = mix(INSTANCE_CUSTOM.y, INSTANCE_CUSTOM.z, along) * vec3(1.0, 1.0, INSTANCE_CUSTOM.w);
	}
	VERTEX = outward * size + vec3(0.0, along * INSTANCE_CUSTOM.x, 0.0);

	int team = int(COLOR.a + 0.5) - 1;
	tint = OUTPUT_IS_SRGB ? COLOR.rgb : pow(COLOR.rgb, vec3(2.2));
	if (team >= 0) {
		tint *= team_colors[team].rgb;
	}
}

void fragment() {
	ALBEDO = tint;
}
