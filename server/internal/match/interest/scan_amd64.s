//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler writes operands in the reverse of Intel's order: VCMPPS LE, b, a, c is c = a <= b.
#define LE $2
#define ROW (4*const_fileSlots)

// PUT stores the lanes of Y2 as byte CX of a word of the scan.
#define PUT(word) \
	VMOVMSKPS Y2, AX; \
	MOVB      AX, word(DI)(CX*1)

// WITHIN sets Y2 to the distances in Y0 that are at most a limit.
#define WITHIN(limit) \
	VBROADCASTSS limit, Y2; \
	VCMPPS       LE, Y2, Y0, Y2

// func takeAVX2(c *scan, f *field, feet *places, touchM, halfWeightM float32)
TEXT ·takeAVX2(SB), NOSPLIT, $0-32
	MOVQ         c+0(FP), DI
	MOVQ         f+8(FP), SI
	MOVQ         feet+16(FP), DX
	VBROADCASTSS (field_eye+0)(SI), Y5
	VBROADCASTSS (field_eye+4)(SI), Y6
	VBROADCASTSS (field_eye+8)(SI), Y7
	VBROADCASTSS (field_facing+0)(SI), Y8
	VBROADCASTSS (field_facing+4)(SI), Y9
	VBROADCASTSS (field_facing+8)(SI), Y10
	VBROADCASTSS field_viewCos(SI), Y11
	VBROADCASTSS field_scopeCos(SI), Y12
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
	VMOVUPS Y0, scan_distancesM(DI)(BX*1)
	VADDPS  Y0, Y14, Y2
	VDIVPS  Y2, Y14, Y2
	VMOVUPS Y2, scan_weights(DI)(BX*1)

	VMULPS Y0, Y11, Y2
	VCMPPS LE, Y1, Y2, Y2
	PUT(scan_inView)
	VMULPS Y0, Y12, Y3
	VCMPPS LE, Y1, Y3, Y3
	WITHIN(field_scopeRangeM(SI))
	VANDPS Y3, Y2, Y2
	PUT(scan_scoped)
	WITHIN(field_rangeM(SI))
	PUT(scan_ranged)
	WITHIN(field_keptM(SI))
	PUT(scan_kept)
	WITHIN(field_footstepsM(SI))
	PUT(scan_footsteps)
	WITHIN(field_noiseM(SI))
	PUT(scan_noise)
	WITHIN(field_allRoundM(SI))
	PUT(scan_allRound)
	VCMPPS LE, Y13, Y0, Y2
	PUT(scan_touching)

	ADDL $32, BX
	INCL CX
	CMPL BX, $ROW
	JLT  eight
	VZEROUPPER
	RET
