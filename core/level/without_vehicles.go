package level

// WithoutVehicles returns the same map with no vehicle spawns, which any rules can then play.
func (l *Level) WithoutVehicles() *Level {
	changed := *l
	changed.fixtures.Vehicles = nil
	return &changed
}
