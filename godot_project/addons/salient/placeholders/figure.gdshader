// Poses one figure. INSTANCE_CUSTOM holds: x, the aim's pitch; y, the legs' swing; z, the team plus the distance
// to a wall ahead divided by WALL_SCALE; w, the weapon's index times LEG_POSES plus a Figures.Legs.
shader_type spatial;
render_mode diffuse_lambert, specular_disabled;

// Figures.Part
const int LEFT_THIGH = 1;
const int LEFT_SHIN = 3;
const int ARMS = 5;
const int WEAPON = 6;
const int HEAD = 7;

// Figures.Legs
const int STRAIGHT = 0;
const int CROUCHED = 1;
const int LEG_POSES = 3;

const float WALL_SCALE = 4.0;
// Covers the rounding of that distance, and of the shoulders' position.
const float WALL_MARGIN = 0.06;

const vec3 HANDS = vec3(0.14, 1.43, -0.5);
// How much lower than standing the hitboxes of a crouching or seated player are.
const float BENT_DROP = 0.55;

// By NetPlayer.team, whose highest value is SOLO.
uniform vec4 team_colors[18] : source_color;
uniform vec4 weapon_colors[8] : source_color;
uniform vec3 weapon_sizes[8];

varying flat vec3 tint;

void bend(inout vec3 point, inout vec3 normal, float joint_height, float angle) {
	mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
	vec2 joint = vec2(joint_height, 0.0);
	point.yz = joint + turn * (point.yz - joint);
	normal.yz = turn * normal.yz;
}

void vertex() {
	int part = int(UV.x + 0.5);
	int code = int(INSTANCE_CUSTOM.w + 0.5);
	int legs = code % LEG_POSES;
	vec3 point = VERTEX;
	vec3 normal = NORMAL;
	tint = COLOR.rgb * mix(team_colors[int(INSTANCE_CUSTOM.z + 0.5)].rgb, vec3(1.0), COLOR.a);
	if (part == WEAPON) {
		point = HANDS + point * weapon_sizes[code / LEG_POSES];
		tint *= weapon_colors[code / LEG_POSES].rgb;
	}
	if (part == HEAD) {
		bend(point, normal, 1.5, INSTANCE_CUSTOM.x * 0.6);
	} else if (part >= ARMS) {
		point.z = max(point.z, WALL_MARGIN - fract(INSTANCE_CUSTOM.z) * WALL_SCALE);
		bend(point, normal, 1.38, INSTANCE_CUSTOM.x);
	} else if (part >= LEFT_THIGH) {
		if (legs != STRAIGHT && part >= LEFT_SHIN) {
			bend(point, normal, 0.48, legs == CROUCHED ? -2.4 : -0.8);
		}
		float swing = part == LEFT_THIGH || part == LEFT_SHIN ? INSTANCE_CUSTOM.y : -INSTANCE_CUSTOM.y;
		bend(point, normal, 0.9, legs == STRAIGHT ? swing : 1.55 + swing);
	}
	VERTEX = point - vec3(0.0, legs == STRAIGHT ? 0.0 : BENT_DROP, 0.0);
	NORMAL = normal;
}

void fragment() {
	ALBEDO = tint;
}
