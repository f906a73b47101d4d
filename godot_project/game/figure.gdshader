// Poses one figure. INSTANCE_CUSTOM holds the aim's pitch, the legs' swing, and the team.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

// Figures.Part
const int LEFT_LEG = 1;
const int RIGHT_LEG = 2;
const int ARMS = 3;
const int HEAD = 4;

uniform vec4 team_colors[3] : source_color;

varying flat vec3 tint;

void vertex() {
	int part = int(UV.x + 0.5);
	float angle = 0.0;
	float joint_height = 0.9;
	if (part == LEFT_LEG || part == RIGHT_LEG) {
		angle = part == LEFT_LEG ? INSTANCE_CUSTOM.y : -INSTANCE_CUSTOM.y;
	} else if (part == ARMS) {
		angle = INSTANCE_CUSTOM.x;
		joint_height = 1.38;
	} else if (part == HEAD) {
		angle = INSTANCE_CUSTOM.x * 0.6;
		joint_height = 1.5;
	}
	mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
	vec2 joint = vec2(joint_height, 0.0);
	VERTEX.yz = joint + turn * (VERTEX.yz - joint);
	NORMAL.yz = turn * NORMAL.yz;
	tint = COLOR.rgb * mix(team_colors[int(INSTANCE_CUSTOM.z + 0.5)].rgb, vec3(1.0), COLOR.a);
}

void fragment() {
	ALBEDO = tint;
}
