package rules

// KillCamLengthS returns how much of the past a kill cam shows. It leaves a second of the wait for the kill cam to
// arrive, and for the victim to fall.
func (m *Match) KillCamLengthS() float32 { return max(min(m.KillCamS, m.RespawnS-1), 0) }
