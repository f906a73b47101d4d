//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func stretch(e *extent, marks []footprint)
//
// This is stretchPortable in SSE2, which every such processor has.
TEXT ·stretch(SB), NOSPLIT, $0-32
	MOVQ   e+0(FP), DI
	MOVQ   marks_base+8(FP), SI
	MOVQ   marks_len+16(FP), CX
	MOVUPS extent_low(DI), X0
	MOVUPS extent_high(DI), X1
	MOVL   extent_postures(DI), DX
	JMP    more

mark:
	MOVBLZX footprint_posture(SI), AX
	MOVUPS  footprint_feet(SI), X2
	ADDQ    $footprint__size, SI
	DECL    AX
	JMI     more
	BTSL    AX, DX
	MINPS   X2, X0
	MAXPS   X2, X1

more:
	DECQ   CX
	JPL    mark
	MOVUPS X0, extent_low(DI)
	MOVUPS X1, extent_high(DI)
	MOVL   DX, extent_postures(DI)
	RET
