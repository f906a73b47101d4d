//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// separator.go says what these compute. Go's assembler writes operands in the reverse of Intel's order:
// VSUBPS b, a, c is c = a - b, and VBLENDVPS m, b, a, c is c = b where m, and else a.
#define LT $1

#define SAME(name, a) \
	DATA  name<>+0(SB)/4, $a;  \
	DATA  name<>+4(SB)/4, $a;  \
	DATA  name<>+8(SB)/4, $a;  \
	DATA  name<>+12(SB)/4, $a; \
	DATA  name<>+16(SB)/4, $a; \
	DATA  name<>+20(SB)/4, $a; \
	DATA  name<>+24(SB)/4, $a; \
	DATA  name<>+28(SB)/4, $a; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

SAME(one, 1.0)
SAME(half, 0.5)
SAME(tiny, 1e-30)
SAME(relativeMargin, 1e-6)
SAME(marginM, 4.0)
SAME(sign, 0x80000000)
SAME(notSign, 0x7fffffff)

// The corners, relative to the capsule, are kept at BX: a row for each axis.
#define A 0
#define B 96
#define C 192

// In buildSeparatorsAVX2, Y14 is the segment's length and Y15 zero.
#define CLAMP(x, most) \
	VMAXPS Y15, x, x; \
	VMINPS most, x, x

// DOT sets to to the product of two vectors. It spoils Y13.
#define DOT(x, y, z, i, j, k, to) \
	VMULPS i, x, to;    \
	VMULPS j, y, Y13;   \
	VADDPS Y13, to, to; \
	VMULPS k, z, Y13;   \
	VADDPS Y13, to, to

// RELATE stores one axis of a corner, and keeps the greatest of them all in Y2.
#define RELATE(row) \
	VMOVUPS (row)(SI), Y3;         \
	VSUBPS  Y0, Y3, Y3;            \
	VSUBPS  Y1, Y3, Y3;            \
	VMOVUPS Y3, (row)(BX);         \
	VANDPS  notSign<>(SB), Y3, Y3; \
	VMAXPS  Y3, Y2, Y2

#define RELATE_AXIS(axis) \
	VBROADCASTSS (query_origin+4*axis)(DX), Y0; \
	VBROADCASTSS (query_base+4*axis)(DX), Y1;   \
	RELATE(A+32*axis);                          \
	RELATE(B+32*axis);                          \
	RELATE(C+32*axis)

// LESS sets x, y and z to one corner less another.
#define LESS(from, to, x, y, z) \
	VMOVUPS (from)(BX), x;     \
	VMOVUPS (from+32)(BX), y;  \
	VMOVUPS (from+64)(BX), z;  \
	VSUBPS  (to)(BX), x, x;    \
	VSUBPS  (to+32)(BX), y, y; \
	VSUBPS  (to+64)(BX), z, z

// offsetToEdge has three stages, each of which waits for a division. Taking all three edges through one
// stage before the next keeps the processor busy meanwhile. An edge has flat, across and along in
// registers, and its back at BACK.
#define BACK 288

#define FLATTEN(from, to, flat, across, along) \
	LESS(from, to, Y0, Y1, Y2);     \
	VMOVUPS Y0, (BACK+from)(BX);    \
	VMOVUPS Y1, (BACK+from+32)(BX); \
	VMOVUPS Y2, (BACK+from+64)(BX); \
	VMULPS  Y0, Y0, flat;           \
	VMULPS  Y2, Y2, Y13;            \
	VADDPS  Y13, flat, flat;        \
	VMAXPS  tiny<>(SB), flat, flat; \
	VMULPS  (from)(BX), Y0, across; \
	VMULPS  (from+64)(BX), Y2, Y13; \
	VADDPS  Y13, across, across;    \
	VDIVPS  flat, across, along

#define TILT(from, flat, across, along) \
	VMOVUPS (from+32)(BX), Y0;      \
	VMOVUPS (BACK+from+32)(BX), Y1; \
	CLAMP(along, one<>(SB));        \
	VMULPS  Y1, along, along;       \
	VSUBPS  along, Y0, along;       \
	CLAMP(along, Y14);              \
	VSUBPS  along, Y0, along;       \
	VMULPS  Y1, along, along;       \
	VADDPS  across, along, along;   \
	VMULPS  Y1, Y1, Y1;             \
	VADDPS  Y1, flat, flat;         \
	VDIVPS  flat, along, along

#define BACK_BY(row, along, to) \
	VMULPS  (BACK+row)(BX), along, Y13; \
	VMOVUPS (row)(BX), to;              \
	VSUBPS  Y13, to, to

// WAY sets x, y and z to the way to the edge, and square to its squared length.
#define WAY(from, along, x, y, z, square) \
	CLAMP(along, one<>(SB));    \
	BACK_BY(from, along, x);    \
	BACK_BY(from+32, along, y); \
	BACK_BY(from+64, along, z); \
	VMAXPS Y15, y, Y13;         \
	VMINPS Y14, Y13, Y13;       \
	VSUBPS Y13, y, y;           \
	DOT(x, y, z, x, y, z, square)

// TAKE moves Y0 to Y2 into Y9 to Y11, and value into Y12, where Y8 is set.
#define TAKE(value) \
	VBLENDVPS Y8, Y0, Y9, Y9;   \
	VBLENDVPS Y8, Y1, Y10, Y10; \
	VBLENDVPS Y8, Y2, Y11, Y11; \
	VBLENDVPS Y8, value, Y12, Y12

// SHRINK turns a squared length into what makes that way a unit.
#define SHRINK(square) \
	VMAXPS  tiny<>(SB), square, square; \
	VSQRTPS square, square;             \
	VMOVUPS one<>(SB), Y13;             \
	VDIVPS  square, Y13, square

// ACROSS is the rest of separatorAcross, with that factor in offset.
#define ACROSS(x, y, z, offset, room) \
	VMULPS offset, x, x;                                   \
	VMULPS offset, y, y;                                   \
	VMULPS offset, z, z;                                   \
	DOT(x, y, z, (A)(BX), (A+32)(BX), (A+64)(BX), offset); \
	DOT(x, y, z, (B)(BX), (B+32)(BX), (B+64)(BX), room);   \
	VMINPS room, offset, offset;                           \
	DOT(x, y, z, (C)(BX), (C+32)(BX), (C+64)(BX), room);   \
	VMINPS room, offset, offset;                           \
	VMAXPS Y15, y, room;                                   \
	VMULPS Y14, room, room;                                \
	VSUBPS room, offset, room

// CROSS sets to to a*b - c*d.
#define CROSS(a, b, c, d, to) \
	VMULPS a, b, to;  \
	VMULPS c, d, Y13; \
	VSUBPS Y13, to, to

// func buildSeparatorsAVX2(separators *separatorBatch, batches *bvh.Batch, count int, q *query)
TEXT ·buildSeparatorsAVX2(SB), NOSPLIT, $608-32
	MOVQ         separators+0(FP), DI
	MOVQ         batches+8(FP), SI
	MOVQ         count+16(FP), CX
	MOVQ         q+24(FP), DX
	LEAQ         31(SP), BX
	ANDQ         $-32, BX
	VBROADCASTSS query_length(DX), Y14
	VXORPS       Y15, Y15, Y15

batch:
	VXORPS  Y2, Y2, Y2
	RELATE_AXIS(0)
	RELATE_AXIS(1)
	RELATE_AXIS(2)
	VADDPS  marginM<>(SB), Y2, Y2
	VMULPS  relativeMargin<>(SB), Y2, Y2
	VMOVUPS Y2, separatorBatch_offset(DI)

	FLATTEN(A, B, Y6, Y9, Y3)
	FLATTEN(B, C, Y7, Y10, Y4)
	FLATTEN(C, A, Y8, Y11, Y5)
	TILT(A, Y6, Y9, Y3)
	TILT(B, Y7, Y10, Y4)
	TILT(C, Y8, Y11, Y5)
	WAY(A, Y3, Y9, Y10, Y11, Y12)
	WAY(B, Y4, Y0, Y1, Y2, Y6)
	VCMPPS LT, Y12, Y6, Y8
	TAKE(Y6)
	WAY(C, Y5, Y0, Y1, Y2, Y6)
	VCMPPS LT, Y12, Y6, Y8
	TAKE(Y6)
	SHRINK(Y12)

	LESS(B, A, Y3, Y4, Y5)
	LESS(C, A, Y6, Y7, Y8)
	CROSS(Y4, Y8, Y5, Y7, Y0)
	CROSS(Y5, Y6, Y3, Y8, Y1)
	CROSS(Y3, Y7, Y4, Y6, Y2)
	DOT(Y0, Y1, Y2, Y0, Y1, Y2, Y6)
	SHRINK(Y6)
	VMULPS  half<>(SB), Y14, Y3
	VMOVUPS (A+32)(BX), Y4
	VSUBPS  Y3, Y4, Y4
	DOT(Y0, Y1, Y2, (A)(BX), Y4, (A+64)(BX), Y3)
	VANDPS  sign<>(SB), Y3, Y3
	VXORPS  Y3, Y0, Y0
	VXORPS  Y3, Y1, Y1
	VXORPS  Y3, Y2, Y2

	ACROSS(Y9, Y10, Y11, Y12, Y5)
	ACROSS(Y0, Y1, Y2, Y6, Y7)
	VCMPPS  LT, Y7, Y5, Y8
	TAKE(Y6)
	VSUBPS  separatorBatch_offset(DI), Y12, Y12
	VMOVUPS Y9, (separatorBatch_normal)(DI)
	VMOVUPS Y10, (separatorBatch_normal+32)(DI)
	VMOVUPS Y11, (separatorBatch_normal+64)(DI)
	VMOVUPS Y12, separatorBatch_offset(DI)

	ADDQ $separatorBatch__size, DI
	ADDQ $const_batchBytes, SI
	DECQ CX
	JNE  batch
	VZEROUPPER
	RET

// func cullAVX2(separators *separatorBatch, batches *bvh.Batch, count int, q *query)
TEXT ·cullAVX2(SB), NOSPLIT, $0-32
	MOVQ         separators+0(FP), DI
	MOVQ         batches+8(FP), SI
	MOVQ         count+16(FP), CX
	MOVQ         q+24(FP), DX
	VBROADCASTSS (query_base+0)(DX), Y5
	VBROADCASTSS (query_base+4)(DX), Y6
	VBROADCASTSS (query_base+8)(DX), Y7
	VBROADCASTSS (query_motion+0)(DX), Y8
	VBROADCASTSS (query_motion+4)(DX), Y9
	VBROADCASTSS (query_motion+8)(DX), Y10
	VBROADCASTSS query_radius(DX), Y11
	VBROADCASTSS query_floor(DX), Y12
	VBROADCASTSS query_length(DX), Y14
	VXORPS       Y15, Y15, Y15

batch:
	VMOVUPS   (separatorBatch_normal)(DI), Y0
	VMOVUPS   (separatorBatch_normal+32)(DI), Y1
	VMOVUPS   (separatorBatch_normal+64)(DI), Y2
	DOT(Y0, Y1, Y2, Y5, Y6, Y7, Y3)
	DOT(Y0, Y1, Y2, Y8, Y9, Y10, Y4)
	VMOVUPS   separatorBatch_offset(DI), Y0
	VSUBPS    Y3, Y0, Y0
	VMAXPS    Y15, Y1, Y1
	VMULPS    Y14, Y1, Y1
	VSUBPS    Y1, Y0, Y0
	VSUBPS    Y11, Y0, Y0
	VMAXPS    tiny<>(SB), Y4, Y4
	VSUBPS    Y4, Y0, Y1
	VCMPPS    LT, Y12, Y1, Y1
	VMOVMSKPS Y1, AX
	ANDL      const_batchLanes(SI), AX
	MOVL      AX, separatorBatch_crossed(DI)
	VMAXPS    Y15, Y0, Y0
	VDIVPS    Y4, Y0, Y0
	VMOVUPS   Y0, separatorBatch_earliest(DI)

	ADDQ $separatorBatch__size, DI
	ADDQ $const_batchBytes, SI
	DECQ CX
	JNE  batch
	VZEROUPPER
	RET
