module example.com/game

go 1.26.0

require (
	example.com/stranger v0.0.0
	github.com/chewxy/math32 v0.0.0
)

replace (
	example.com/stranger => ./stranger
	github.com/chewxy/math32 => ./math32
)
