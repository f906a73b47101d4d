// The surface of a SalientWater that has no visuals of its own: ripples, and clearer from straight above.
shader_type spatial;
render_mode cull_disabled;

uniform vec3 color : source_color;

varying vec2 place;

void vertex() {
	place = VERTEX.xz * vec2(length(MODEL_MATRIX[0].xyz), length(MODEL_MATRIX[2].xyz));
}

// The slope of one train of waves, which is steeper and faster the longer its direction is.
vec2 wave(vec2 at, vec2 direction, float time) {
	return normalize(direction) * cos(dot(at, direction) + time * sqrt(length(direction)) * 1.5);
}

void fragment() {
	vec2 slope = wave(place, vec2(1.1, 0.4), TIME) + wave(place, vec2(-0.7, 1.9), TIME) + wave(place, vec2(2.3, -3.1), TIME);
	// Far away the ripples are smaller than a pixel, and would flicker.
	slope *= 0.035 / (1.0 + 0.03 * length(VERTEX));
	vec3 up = normalize(vec3(-slope.x, 1.0, -slope.y));
	NORMAL = mat3(VIEW_MATRIX) * (FRONT_FACING ? up : -up);
	ALBEDO = color;
	ROUGHNESS = 0.12;
	ALPHA = mix(0.95, 0.6, abs(dot(NORMAL, VIEW)));
}
