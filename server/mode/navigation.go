package mode

import "github.com/salient-net/salient/core/nav"

// navigation is a match's navigator, and the age of the frame whose entities it knows.
type navigation struct {
	navigator *nav.Navigator
	age       uint32
}

// Navigator returns what finds paths on the level, round the entities of this tick. It is nil while there is no mesh: a
// map that has none stored gets one in the background, from the first call on.
func (m *Match) Navigator() *nav.Navigator {
	n := &m.navigation
	if n.navigator == nil {
		if m.Mesh == nil || m.Mesh() == nil {
			return nil
		}
		n.navigator = nav.NewNavigator(m.Mesh(), m.World)
	} else if n.age == m.Frame.Age {
		return n.navigator
	}
	n.age = m.Frame.Age
	n.navigator.Update(m.Frame.Entities)
	return n.navigator
}
