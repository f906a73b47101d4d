// A dark hole in a ragged rim of the instance's colour.
shader_type spatial;
render_mode depth_draw_never, diffuse_lambert, specular_disabled;

void vertex() {
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
	}
}

void fragment() {
	vec2 point = UV * 2.0 - 1.0;
	float around = atan(point.y, point.x);
	float radius = length(point) * (1.18 + 0.1 * sin(5.0 * around) + 0.08 * sin(9.0 * around + 1.0));
	float outside_hole = smoothstep(0.3, 0.45, radius);
	ALBEDO = mix(vec3(0.02), COLOR.rgb, outside_hole);
	ALPHA = COLOR.a * (1.0 - smoothstep(0.4, 1.0, radius));
}
