//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

#define BLOCK 192

// LAST moves to from the first of SI blocks to the last, and sets BX to no boxes.
#define LAST(to) \
	IMUL3Q $BLOCK, SI, BX;       \
	LEAQ   -BLOCK(to)(BX*1), to; \
	XORL   BX, BX

// func scanRayAVX2(blocks *block, count int, r *Segment) uint64
TEXT ·scanRayAVX2(SB), NOSPLIT, $0-32
	MOVQ         r+16(FP), DI
	INVERT
	ORIGINS
	VINSERTF128  $1, X3, Y3, Y3
	VPSHUFD      $0x00, Y3, Y11
	VPSHUFD      $0x55, Y3, Y12
	VPSHUFD      $0xaa, Y3, Y13
	VBROADCASTSS Ray_Limit(DI), Y14
	VANDPS       notSign<>(SB), Y14, Y14
	VPXOR        Y15, Y15, Y15
	ROWS(0, R8, R9)
	ROWS(1, R10, R11)
	ROWS(2, R12, R13)
	MOVQ         blocks+0(FP), AX
	MOVQ         count+8(FP), SI
	LAST(AX)

block:
	SLABS
	XORL $255, CX
	SHLQ $8, BX
	ORQ  CX, BX
	SUBQ $BLOCK, AX
	DECQ SI
	JNE  block
	MOVQ BX, ret+24(FP)
	VZEROUPPER
	RET

// func scanBoxAVX2(blocks *block, count int, box *geom.Box) uint64
TEXT ·scanBoxAVX2(SB), NOSPLIT, $0-32
	MOVQ box+16(FP), DI
	BOX(0)
	MOVQ blocks+0(FP), DX
	MOVQ count+8(FP), SI
	LAST(DX)

block:
	SPANS
	SHLQ $8, BX
	ORQ  CX, BX
	SUBQ $BLOCK, DX
	DECQ SI
	JNE  block
	MOVQ BX, ret+24(FP)
	VZEROUPPER
	RET
