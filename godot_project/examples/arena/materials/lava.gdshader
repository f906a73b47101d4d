// Slow, glowing swirls.
shader_type spatial;
render_mode unshaded;

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 at = place * 1.3;
	at += 0.8 * sin(at.yx * 1.1 + TIME * 0.5);
	at += 0.4 * sin(at.yx * 2.3 - TIME * 0.7);
	float heat = 0.5 + 0.5 * sin(at.x) * sin(at.y);
	ALBEDO = mix(vec3(0.55, 0.06, 0.02), vec3(1.0, 0.42, 0.05), smoothstep(0.1, 0.7, heat)) + vec3(0.2, 0.4, 0.1) * pow(heat, 6.0);
}
