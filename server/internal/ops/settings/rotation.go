package settings

type ownSettings struct{}
