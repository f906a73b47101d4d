// Rings that run into the middle of a quad.
shader_type spatial;
render_mode unshaded, cull_disabled;

void fragment() {
	vec2 at = (UV - 0.5) * 2.0;
	float rings = 0.5 + 0.5 * sin(length(at) * 16.0 + atan(at.y, at.x) * 2.0 + TIME * 5.0);
	ALBEDO = mix(vec3(0.2, 0.04, 0.5), vec3(0.8, 0.5, 1.0), rings * rings) + pow(max(1.0 - length(at), 0.0), 3.0);
}
