// Draws the navigation mesh just in front of the ground: quads of four vertices each with their edges, or lines.
shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled, skip_vertex_transform;

uniform vec4 color : source_color;
uniform bool is_ground;
// An out-of-date mesh is drawn pale.
uniform bool is_faded;

varying vec2 corner;

void vertex() {
	int index = VERTEX_ID % 4;
	corner = vec2(float(index >= 2), float(index == 1 || index == 2));
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX + vec3(0.0, is_ground ? 0.04 : 0.12, 0.0), 1.0)).xyz;
	if (PROJECTION_MATRIX[3][3] == 0.0) {
		VERTEX *= 0.99;
	} else {
		VERTEX.z += 0.2 + 0.005 / abs(PROJECTION_MATRIX[1][1]);
	}
}

void fragment() {
	vec2 pixel = max(fwidth(corner), 0.000001);
	vec2 pixels = min(corner, 1.0 - corner) / pixel;
	float edge = 1.0 - smoothstep(0.3, 1.2, min(pixels.x, pixels.y));
	// The edges of quads that are only a few pixels wide would fill them.
	edge *= smoothstep(2.0, 10.0, 1.0 / length(pixel));
	ALBEDO = is_faded ? mix(color.rgb, vec3(0.5), 0.6) : color.rgb;
	ALPHA = is_ground ? mix(0.5, 0.95, edge) : 1.0;
}
