// Animates one tracer. An instance's origin is where the shot began, and its X axis the velocity there. Its Y axis
// holds the time of the shot, how long the bullet flies, and how fast it accelerates downwards.
shader_type spatial;
render_mode unshaded, cull_disabled, skip_vertex_transform;

const float LENGTH_M = 14.0;

uniform float now_s;
// now_s wraps at this.
uniform float clock_s;

void vertex() {
	vec3 velocity = MODEL_MATRIX[0].xyz;
	float flight_s = MODEL_MATRIX[1].y;
	float tail_s = mod(now_s - MODEL_MATRIX[1].x + 0.001, clock_s);
	float time = min(tail_s + UV.x * LENGTH_M / max(length(velocity), 1.0), flight_s);
	vec3 world = MODEL_MATRIX[3].xyz + velocity * time - vec3(0.0, MODEL_MATRIX[1].z * time * time / 2.0, 0.0);
	vec3 point = (VIEW_MATRIX * vec4(world, 1.0)).xyz;
	vec3 side = cross(mat3(VIEW_MATRIX) * velocity, point);
	// Wider with distance, so that it is about as many pixels across wherever it passes.
	float width = tail_s < flight_s ? 0.004 + 0.0022 * length(point) : 0.0;
	VERTEX = point + side / max(length(side), 0.0001) * (UV.y - 0.5) * width;
}

void fragment() {
	ALBEDO = vec3(1.0, 0.8, 0.35);
}
