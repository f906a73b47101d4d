// Animates one tracer. An instance's origin is where the shot began, its X axis is the whole path, and the first
// component of its Y axis is the time of the shot.
shader_type spatial;
render_mode unshaded, cull_disabled, skip_vertex_transform;

const float SPEED_MPS = 260.0;
const float LENGTH_M = 14.0;

uniform float now_s;
// now_s wraps at this.
uniform float clock_s;

void vertex() {
	vec3 path = mat3(VIEW_MATRIX) * MODEL_MATRIX[0].xyz;
	float range = max(length(path), 0.001);
	float tail = mod(now_s - MODEL_MATRIX[1].x + 0.001, clock_s) * SPEED_MPS;
	vec3 point = (VIEW_MATRIX * vec4(MODEL_MATRIX[3].xyz, 1.0)).xyz + path * min((tail + UV.x * LENGTH_M) / range, 1.0);
	vec3 side = cross(path, point);
	// Wider with distance, so that it is about as many pixels across wherever it passes.
	float width = tail < range ? 0.004 + 0.0022 * length(point) : 0.0;
	VERTEX = point + side / max(length(side), 0.0001) * (UV.y - 0.5) * width;
}

void fragment() {
	ALBEDO = vec3(1.0, 0.8, 0.35);
}
