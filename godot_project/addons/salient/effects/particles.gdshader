// Animates one sprite that faces the camera. An instance's origin is where it starts, and its X axis is its velocity.
// Its Y axis has the time of its start, its lifetime and its size, and its Z axis has its shape and its angle.
shader_type spatial;
render_mode unshaded, cull_disabled, skip_vertex_transform, depth_draw_never, fog_disabled;

const float PUFF = 0.0;
const float FLASH = 3.0;
const float SPARK = 2.0;
const float GRAVITY_MPS2 = 9.8;

uniform float now_s;

varying flat float shape;

void vertex() {
	float seconds = now_s - MODEL_MATRIX[1].x;
	float age = seconds / MODEL_MATRIX[1].y;
	float size = age < 1.0 ? MODEL_MATRIX[1].z : 0.0;
	vec3 travel = MODEL_MATRIX[0].xyz * seconds;
	shape = round(MODEL_MATRIX[2].x);
	if (shape == PUFF) {
		// The air slows it, and it spreads.
		travel /= 1.0 + 4.0 * seconds;
		size *= 0.35 + 0.65 * sqrt(max(age, 0.0));
		COLOR.a *= 1.0 - age;
	} else if (shape != FLASH) {
		travel.y -= 0.5 * GRAVITY_MPS2 * seconds * seconds;
		size *= 1.0 - age * age;
	}
	float angle = MODEL_MATRIX[2].y;
	vec2 corner = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle))) * VERTEX.xy;
	VERTEX = (VIEW_MATRIX * vec4(MODEL_MATRIX[3].xyz + travel, 1.0)).xyz + vec3(corner * size, 0.0);
	if (!OUTPUT_IS_SRGB) {
		COLOR.rgb = pow(COLOR.rgb, vec3(2.2));
	}
}

void fragment() {
	vec2 point = UV * 2.0 - 1.0;
	float radius = length(point);
	float around = atan(point.y, point.x);
	vec3 color = COLOR.rgb;
	float cover = step(abs(point.x) + 1.4 * abs(point.y), 1.0);
	if (shape == PUFF) {
		cover = 1.0 - smoothstep(0.15, 0.86 + 0.08 * sin(3.0 * around) + 0.05 * sin(5.0 * around), radius);
	} else if (shape == SPARK) {
		cover = 1.0 - smoothstep(0.3, 1.0, radius);
	} else if (shape == FLASH) {
		float reach = 0.45 + 0.55 * pow(abs(cos(2.5 * around)), 6.0);
		cover = 1.0 - smoothstep(0.35 * reach, reach, radius);
		color = mix(vec3(1.0, 1.0, 0.9), color, smoothstep(0.1, 0.45, radius));
	}
	ALBEDO = color;
	ALPHA = cover * COLOR.a;
}
