package builtin

import "github.com/salient-net/salient/core/level"

// A surface is an index into palette.
type surface uint8

const (
	grass surface = iota
	darkGrass
	meadow
	wheat
	stubble
	dirt
	furrow
	road
	cobbles
	flagstone
	rock
	darkRock
	stone
	sandstone
	whitePlaster
	ochrePlaster
	rosePlaster
	brick
	tile
	slate
	wood
	darkWood
	bluePaint
	redPaint
	greenPaint
	sandbag
	hedge
	leaves
	paleLeaves
	needles
	water
)

var palette = []level.Surface{
	grass:        {Name: "grass", Color: 0x66883f},
	darkGrass:    {Name: "dark grass", Color: 0x5d803b},
	meadow:       {Name: "meadow", Color: 0x7a9647},
	wheat:        {Name: "wheat", Color: 0xc2a855},
	stubble:      {Name: "stubble", Color: 0xb39c52},
	dirt:         {Name: "dirt", Color: 0x866b4a},
	furrow:       {Name: "furrow", Color: 0x785f42},
	road:         {Name: "road", Color: 0x9d8e73},
	cobbles:      {Name: "cobbles", Color: 0x8b867c},
	flagstone:    {Name: "flagstone", Color: 0x999386},
	rock:         {Name: "rock", Color: 0x84817a},
	darkRock:     {Name: "dark rock", Color: 0x6d6b66},
	stone:        {Name: "stone", Color: 0xa39c8c},
	sandstone:    {Name: "sandstone", Color: 0xc2ad86},
	whitePlaster: {Name: "white plaster", Color: 0xe2dac6},
	ochrePlaster: {Name: "ochre plaster", Color: 0xd6b679},
	rosePlaster:  {Name: "rose plaster", Color: 0xcfa48c},
	brick:        {Name: "brick", Color: 0x9c5c45},
	tile:         {Name: "roof tile", Color: 0xa24d34},
	slate:        {Name: "roof slate", Color: 0x535a66},
	wood:         {Name: "wood", Color: 0x9a7447},
	darkWood:     {Name: "dark wood", Color: 0x57402b},
	bluePaint:    {Name: "blue paint", Color: 0x41668f},
	redPaint:     {Name: "red paint", Color: 0x973a31},
	greenPaint:   {Name: "green paint", Color: 0x46705a},
	sandbag:      {Name: "sandbag", Color: 0xab9a6e},
	hedge:        {Name: "hedge", Color: 0x3c5e2e},
	leaves:       {Name: "leaves", Color: 0x477234},
	paleLeaves:   {Name: "pale leaves", Color: 0x6b8c38},
	needles:      {Name: "needles", Color: 0x2e5236},
	water:        {Name: "water", Color: 0x4a7f99},
}
