//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func addSamples(e *feetBounds, samples []poseSample)
//
// This is addSamplesPortable in SSE2, which every such processor has.
TEXT ·addSamples(SB), NOSPLIT, $0-32
	MOVQ   e+0(FP), DI
	MOVQ   samples_base+8(FP), SI
	MOVQ   samples_len+16(FP), CX
	MOVUPS feetBounds_min(DI), X0
	MOVUPS feetBounds_max(DI), X1
	MOVL   feetBounds_postures(DI), DX
	JMP    more

sample:
	MOVBLZX poseSample_posture(SI), AX
	MOVUPS  poseSample_feet(SI), X2
	ADDQ    $poseSample__size, SI
	DECL    AX
	JMI     more
	BTSL    AX, DX
	MINPS   X2, X0
	MAXPS   X2, X1

more:
	DECQ   CX
	JPL    sample
	MOVUPS X0, feetBounds_min(DI)
	MOVUPS X1, feetBounds_max(DI)
	MOVL   DX, feetBounds_postures(DI)
	RET
