// A clear day with a flat layer of cloud. It does not move, so the engine never has to light from it again.
shader_type sky;

uniform vec3 zenith : source_color = vec3(0.2, 0.42, 0.78);
uniform vec3 horizon : source_color = vec3(0.76, 0.82, 0.88);
uniform sampler2D clouds : filter_linear, repeat_enable;

void sky() {
	float up = max(EYEDIR.y, 0.0);
	float density = texture(clouds, EYEDIR.xz / (up + 0.2) * 0.14).r;
	vec3 cloud = mix(vec3(1.0, 0.99, 0.97), horizon, smoothstep(0.65, 1.0, density));
	COLOR = mix(horizon, zenith, smoothstep(0.0, 1.0, sqrt(up) * 1.15));
	COLOR = mix(COLOR, cloud, smoothstep(0.52, 0.72, density) * smoothstep(0.02, 0.2, up));
	float facing = max(dot(EYEDIR, LIGHT0_DIRECTION), 0.0);
	COLOR += vec3(1.0, 0.9, 0.7) * (0.25 * pow(facing, 40.0) + smoothstep(0.9992, 0.9996, facing));
}
