# Generated from core/rules by ./build.sh generate. Do not edit.
@tool
class_name SalientSurface
extends Resource
## What something is made of, for bullets and for effects.

## What maps, scripts and the other rules call it: from 1 to 32 of a to z, 0 to 9 and _.
@export var name: String = "":
	set(value):
		name = value
		resource_name = value
## More words that mean this surface, in lower case. Case, digits and a plural's s do not count in a name.
@export var words: Array[String] = []
## How much wood it takes to stop a bullet as well as a metre of this does, in metres.
@export_range(0.01, 1000, 0.001) var resistance: float = 12.0
## Above 0, each face of the map that has this surface counts as a sheet this thick, whatever is behind it. With 0, a bullet passes only through a closed body, and a face with no back stops it.
@export_range(0, 4, 0.001, "suffix:m") var sheet_m: float = 0.0
