// Draws the edges of unindexed triangles over a faint fill, just in front of whatever lies in them.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, skip_vertex_transform;

varying vec3 corner;

void vertex() {
	corner = vec3(equal(ivec3(VERTEX_ID % 3), ivec3(0, 1, 2)));
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz * 0.995;
}

void fragment() {
	vec3 pixels = corner / max(fwidth(corner), 0.000001);
	float edge = 1.0 - smoothstep(0.5, 1.5, min(pixels.x, min(pixels.y, pixels.z)));
	// The edges of triangles that are only a few pixels wide would fill them.
	edge *= smoothstep(0.0, 6.0, 1.0 / max(length(fwidth(corner)), 0.000001));
	ALBEDO = vec3(0.1, 1.0, 0.5);
	ALPHA = mix(0.05, 0.9, edge) * (1.0 - smoothstep(60.0, 150.0, length(VERTEX)));
}
