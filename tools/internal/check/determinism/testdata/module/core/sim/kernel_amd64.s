//go:build !purego

TEXT ·kernel(SB), 4, $0-0
	VMULPS      Y0, Y1, Y2
	VFMADD231PS Y0, Y1, Y2 // want: fused
	RET
