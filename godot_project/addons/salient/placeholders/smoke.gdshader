// One cloud: a sphere at an instance's origin, with its scale as the radius and its alpha as the density. As in the
// simulation, its opacity follows from how much of the line of sight is inside it. The back of a larger sphere is drawn
// over everything, so that it also works from within.
shader_type spatial;
render_mode unshaded, cull_front, depth_test_disabled, depth_draw_never, fog_disabled;

// The billows only ever add to the radius, by up to this share. The mesh of smoke.gd has room for them.
const float BILLOW = 0.4;

uniform sampler2D depth : hint_depth_texture, filter_nearest;
// How much smoke of density 1 hides all that is behind it.
uniform float opaque_m;

// The centre in view space, and the radius.
varying flat vec4 sphere;

void vertex() {
	sphere = vec4(MODELVIEW_MATRIX[3].xyz, length(MODEL_MATRIX[0].xyz));
}

// Runs from 0 to 1.
float billows(vec3 p) {
	float sum = 0.0;
	for (float weight = 0.57; weight > 0.1; weight *= 0.5) {
		p += 0.3 * sin(p.yzx * 2.3 + TIME * 0.3);
		vec3 waves = abs(sin(p * 3.1 + vec3(0.0, -0.25, 0.1) * TIME));
		sum += weight * (waves.x + waves.y + waves.z) / 3.0;
		p = p.zxy * 2.1;
	}
	return sum;
}

void fragment() {
	float z = texture(depth, SCREEN_UV).x;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	z = z * 2.0 - 1.0;
#endif
	vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, z, 1.0);
	vec3 ray = normalize(VERTEX);
	float middle = dot(sphere.xyz, ray);
	float miss_squared = dot(sphere.xyz, sphere.xyz) - middle * middle;

	vec3 front = ray * max(middle - sqrt(max(sphere.w * sphere.w - miss_squared, 0.0)), 0.5 * sphere.w) - sphere.xyz;
	vec3 outward = mat3(INV_VIEW_MATRIX) * front / sphere.w;
	float billow = billows(outward);
	float radius = sphere.w * (1.0 + BILLOW * billow);
	float half_chord = sqrt(max(radius * radius - miss_squared, 0.0));
	float inside = min(middle + half_chord, length(behind.xyz / behind.w)) - max(middle - half_chord, 0.0);

	// The billows fade towards their rim, and the sphere itself does not.
	float core = sqrt(max(sphere.w * sphere.w - miss_squared, 0.0));
	float in_core = min(middle + core, length(behind.xyz / behind.w)) - max(middle - core, 0.0);
	float soft = max(inside, 0.0) * smoothstep(0.0, 0.9 * sphere.w, half_chord) * 0.22;
	ALPHA = clamp(COLOR.a * (max(in_core, 0.0) + soft) / opaque_m, 0.0, 1.0);
	vec3 grey = vec3(0.44, 0.45, 0.47) + 0.4 * billow + 0.1 * clamp(outward.y, -1.0, 1.0);
	ALBEDO = OUTPUT_IS_SRGB ? grey : pow(grey, vec3(2.2));
}
