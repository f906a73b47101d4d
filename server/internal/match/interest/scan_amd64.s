//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler writes operands in the reverse of Intel's order: VCMPPS LE, b, a, c is c = a <= b.
#define LE $2
#define ROW (4*const_blockSlots)

// PUT stores the lanes of Y2 as byte CX of a word of the scan.
#define PUT(word) \
	VMOVMSKPS Y2, AX; \
	MOVB      AX, word(DI)(CX*1)

// WITHIN sets Y2 to the distances in Y0 that are at most a limit.
#define WITHIN(limit) \
	VBROADCASTSS limit, Y2; \
	VCMPPS       LE, Y2, Y0, Y2

// func measureAVX2(c *rangeScan, f *viewVolume, feet *positionBlock, touchM, halfWeightM float32)
TEXT ·measureAVX2(SB), NOSPLIT, $0-32
	MOVQ         c+0(FP), DI
	MOVQ         f+8(FP), SI
	MOVQ         feet+16(FP), DX
	VBROADCASTSS (viewVolume_eye+0)(SI), Y5
	VBROADCASTSS (viewVolume_eye+4)(SI), Y6
	VBROADCASTSS (viewVolume_eye+8)(SI), Y7
	VBROADCASTSS (viewVolume_facing+0)(SI), Y8
	VBROADCASTSS (viewVolume_facing+4)(SI), Y9
	VBROADCASTSS (viewVolume_facing+8)(SI), Y10
	VBROADCASTSS viewVolume_viewCos(SI), Y11
	VBROADCASTSS viewVolume_scopeCos(SI), Y12
	VBROADCASTSS touchM+24(FP), Y13
	VBROADCASTSS halfWeightM+28(FP), Y14
	XORL         BX, BX
	XORL         CX, CX

eight:
	// Y0 is the distances, and Y1 how much of each is along the facing.
	VMOVUPS (0*ROW)(DX)(BX*1), Y2
	VMOVUPS (1*ROW)(DX)(BX*1), Y3
	VMOVUPS (2*ROW)(DX)(BX*1), Y4
	VSUBPS  Y5, Y2, Y2
	VSUBPS  Y6, Y3, Y3
	VSUBPS  Y7, Y4, Y4
	VMULPS  Y2, Y2, Y0
	VMULPS  Y8, Y2, Y1
	VMULPS  Y3, Y3, Y2
	VMULPS  Y9, Y3, Y3
	VADDPS  Y2, Y0, Y0
	VADDPS  Y3, Y1, Y1
	VMULPS  Y4, Y4, Y2
	VMULPS  Y10, Y4, Y3
	VADDPS  Y2, Y0, Y0
	VADDPS  Y3, Y1, Y1
	VSQRTPS Y0, Y0
	VMOVUPS Y0, rangeScan_distancesM(DI)(BX*1)
	VADDPS  Y0, Y14, Y2
	VDIVPS  Y2, Y14, Y2
	VMOVUPS Y2, rangeScan_weights(DI)(BX*1)

	VMULPS Y0, Y11, Y2
	VCMPPS LE, Y1, Y2, Y2
	PUT(rangeScan_inView)
	VMULPS Y0, Y12, Y3
	VCMPPS LE, Y1, Y3, Y3
	WITHIN(viewVolume_scopeRangeM(SI))
	VANDPS Y3, Y2, Y2
	PUT(rangeScan_inScope)
	WITHIN(viewVolume_rangeM(SI))
	PUT(rangeScan_inRange)
	WITHIN(viewVolume_keepRangeM(SI))
	PUT(rangeScan_inKeepRange)
	WITHIN(viewVolume_footstepsM(SI))
	PUT(rangeScan_footsteps)
	WITHIN(viewVolume_allRoundM(SI))
	PUT(rangeScan_allRound)
	CMPB viewVolume_forEntities(SI), $0
	JNE  next
	WITHIN(viewVolume_noiseM(SI))
	PUT(rangeScan_noise)
	VCMPPS LE, Y13, Y0, Y2
	PUT(rangeScan_touching)
	WITHIN(·rateLimitsM+0(SB))
	PUT((rangeScan_withinStep+0))
	WITHIN(·rateLimitsM+4(SB))
	PUT((rangeScan_withinStep+8))
	WITHIN(·rateLimitsM+8(SB))
	PUT((rangeScan_withinStep+16))

next:
	ADDL $32, BX
	INCL CX
	CMPL BX, $ROW
	JLT  eight
	VZEROUPPER
	RET
