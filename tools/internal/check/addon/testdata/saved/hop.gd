extends SalientMechanic

@export var height: float = 1.0
