// A ball whose rim fades out, so that a few of them read as one cloud.
shader_type spatial;
render_mode unshaded;

varying float height;

void vertex() {
	height = NORMAL.y;
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
	}
}

void fragment() {
	float depth = clamp(dot(normalize(NORMAL), VIEW), 0.0, 1.0);
	ALBEDO = COLOR.rgb * (0.7 + 0.5 * depth * depth + 0.15 * height);
	ALPHA = COLOR.a * smoothstep(0.3, 0.95, depth);
}
