package parity

import (
	"reflect"
	"sync"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

func (d *director) think(b *bot.Bot, slot int) sim.Input {
	d.view.Fill(d.world, d.frame, slot)
	return inputOf(b.Think(d.world, &d.view))
}

// namesakes pairs the index of each field of Controls with that of Input's field of the same name.
var namesakes = sync.OnceValue(func() (pairs [][2][]int) {
	for control := range reflect.TypeFor[client.Controls]().Fields() {
		if field, ok := reflect.TypeFor[sim.Input]().FieldByName(control.Name); ok {
			pairs = append(pairs, [2][]int{control.Index, field.Index})
		}
	}
	return pairs
})

// inputOf goes by names, so that a new control is recorded as soon as bots use it. A float that
// becomes an integer is an axis.
func inputOf(controls client.Controls) (in sim.Input) {
	for _, pair := range namesakes() {
		from, to := reflect.ValueOf(&controls).Elem().FieldByIndex(pair[0]), reflect.ValueOf(&in).Elem().FieldByIndex(pair[1])
		if from.CanFloat() && to.CanInt() {
			to.SetInt(int64(geom.Round(geom.Clamp(float32(from.Float()), -1, 1) * sim.MaxAxis)))
		} else {
			to.Set(from.Convert(to.Type()))
		}
	}
	return in
}
