//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Go's assembler writes operands in the reverse of Intel's order: VSUBPS b, a, c is c = a - b, and
// VCMPPS LT, b, a, c is c = a < b.
#define EQ $0
#define LT $1
#define LE $2
#define GE $13
#define GT $14

#define EIGHT(name, a, b, c, d, e, f, g, h) \
	DATA name<>+0(SB)/4, $a;  \
	DATA name<>+4(SB)/4, $b;  \
	DATA name<>+8(SB)/4, $c;  \
	DATA name<>+12(SB)/4, $d; \
	DATA name<>+16(SB)/4, $e; \
	DATA name<>+20(SB)/4, $f; \
	DATA name<>+24(SB)/4, $g; \
	DATA name<>+28(SB)/4, $h; \
	GLOBL name<>(SB), RODATA|NOPTR, $32
#define SAME(name, a) EIGHT(name, a, a, a, a, a, a, a, a)

EIGHT(lanes, 0, 1, 2, 3, 4, 5, 6, 7)
EIGHT(laneShifts, 0, 3, 6, 9, 12, 15, 18, 21)
SAME(notLane, 0xfffffff8)
SAME(notSign, 0x7fffffff)
SAME(leastAlong, const_leastAlong)
SAME(one, 0x3f800000)

// The axes x, y and z of a ray, from the word that is at its z.
EIGHT(axes, 1, 2, 0, 1, 2, 0, 0, 0)

// LEAST sets every lane of to to the least of from, without sign.
#define LEAST(from, to, spare) \
	VPERM2I128 $1, from, from, to; \
	VPMINUD    from, to, to;       \
	VPSHUFD    $0x4e, to, spare;   \
	VPMINUD    spare, to, to;      \
	VPSHUFD    $0xb1, to, spare;   \
	VPMINUD    spare, to, to

#define VERTICES (4*const_headerWords)

// PICKS sets to to the indices of one corner of the leaf at AX.
#define PICKS(corner, to) \
	VPBROADCASTD (4+4*corner)(AX), to; \
	VPSRLVD      laneShifts<>(SB), to, to

// The frame of castAVX2. The stack has an entry for each node with children still to visit: their
// keys, and the node's address.
#define ORIGIN 0   // on the ray's own axes
#define SHEAR 16   // x, y, and the scale of z
#define LEAF 32
#define AXES 48
#define INVERSE 64
#define BOTTOM 80  // the address of the stack's first entry
#define SEARCHED 88 // the leaf or node that the search has not yet left
#define STACK 96
#define ENTRY 64

// SLAB sets near and far to where the ray meets the two sides, on one axis, of each box of the node
// at AX. A row is 32 bytes, and flipped is minus the distance from the first row to the near one.
#define SLAB(axis, row, flipped, origin, inverse, near, far) \
	VMOVUPS (32*axis)(AX)(row*1), near;       \
	VMOVUPS (32*axis+96)(AX)(flipped*1), far; \
	VSUBPS  origin, near, near;               \
	VSUBPS  origin, far, far;                 \
	VMULPS  inverse, near, near;              \
	VMULPS  inverse, far, far

// ROWS sets row and flipped, for SLAB, by the sign of one axis of the ray at DI.
#define ROWS(axis, row, flipped) \
	MOVLQSX (Ray_Direction+4*axis)(DI), row; \
	SARQ    $63, row;                        \
	ANDQ    $96, row;                        \
	MOVQ    row, flipped;                    \
	NEGQ    flipped

// CROSSINGS joins three slabs, and sets Y0 to where the ray enters each box and Y1 to those that it misses.
#define CROSSINGS \
	VPMAXSD  Y15, Y0, Y0; \
	VPMINSD  Y14, Y1, Y1; \
	VPMAXSD  Y2, Y4, Y2;  \
	VPMINSD  Y3, Y5, Y3;  \
	VPMAXSD  Y2, Y0, Y0;  \
	VPMINSD  Y3, Y1, Y1;  \
	VPCMPGTD Y1, Y0, Y1

// SLABS is that for the block at AX, and also sets CX to the misses.
#define SLABS \
	SLAB(0, R8, R9, Y8, Y11, Y0, Y1);    \
	SLAB(1, R10, R11, Y9, Y12, Y2, Y3);  \
	SLAB(2, R12, R13, Y10, Y13, Y4, Y5); \
	CROSSINGS;                           \
	VMOVMSKPS Y1, CX

// INVERT sets X0 to the direction of the ray at DI, X1 to that without signs, X3 to its inverse, and
// X4 to ones. The caller has just stored each part by itself, so a wide load would stall.
#define INVERT \
	VMOVSS    (Ray_Direction+0)(DI), X0;            \
	VINSERTPS $0x10, (Ray_Direction+4)(DI), X0, X0; \
	VINSERTPS $0x20, (Ray_Direction+8)(DI), X0, X0; \
	VANDPS    notSign<>(SB), X0, X1;                \
	VXORPS    X0, X1, X2;                           \
	VPMAXSD   leastAlong<>(SB), X1, X3;             \
	VORPS     X2, X3, X3;                           \
	VMOVUPS   one<>(SB), X4;                        \
	VDIVPS    X3, X4, X3

// ORIGINS spreads the origin of the ray at DI over Y8 to Y10.
#define ORIGINS \
	VBROADCASTSS (Ray_Origin+0)(DI), Y8; \
	VBROADCASTSS (Ray_Origin+4)(DI), Y9; \
	VBROADCASTSS (Ray_Origin+8)(DI), Y10

// CORNERS loads one of the ray's own axes of corners A, B and C, relative to the origin. CX is the
// bytes of one axis, and DX and DI are the leaf's address plus where the windows of B and C start.
#define CORNERS(own, axis, a, b, c) \
	MOVL         (AXES+4*axis)(own), BX;   \
	IMULL        CX, BX;                  \
	VBROADCASTSS (ORIGIN+4*axis)(own), Y12; \
	VPERMPS      VERTICES(AX)(BX*1), Y9, a;     \
	VPERMPS      VERTICES(DX)(BX*1), Y10, b;    \
	VPERMPS      VERTICES(DI)(BX*1), Y11, c;    \
	VSUBPS       Y12, a, a;               \
	VSUBPS       Y12, b, b;               \
	VSUBPS       Y12, c, c

// SHEARED takes from one axis of the corners its share of their z, which is in Y6, Y7 and Y8.
#define SHEARED(own, axis, a, b, c) \
	VBROADCASTSS (SHEAR+4*axis)(own), Y12; \
	VMULPS       Y12, Y6, Y13;            \
	VSUBPS       Y13, a, a;               \
	VMULPS       Y12, Y7, Y13;            \
	VSUBPS       Y13, b, b;               \
	VMULPS       Y12, Y8, Y13;            \
	VSUBPS       Y13, c, c

// EDGE sets to to a*b - c*d.
#define EDGE(a, b, c, d, to) \
	VMULPS a, b, to;  \
	VMULPS c, d, Y12; \
	VSUBPS Y12, to, to

// PREPARE fills ORIGIN to INVERSE, from own, for the ray at DI. Its z is the first of its longest axes.
#define PREPARE(own) \
	INVERT; \
	VMOVUPS X3, INVERSE(own); \
	VPSHUFD      $0xc9, X1, X2; \
	VPSHUFD      $0xd2, X1, X5; \
	VPMAXSD      X1, X2, X2; \
	VPMAXSD      X5, X2, X2; \
	VPCMPEQD     X1, X2, X2; \
	VMOVMSKPS    X2, CX; \
	TZCNTL       CX, CX; \
	LEAQ         axes<>(SB), BX; \
	VMOVDQU      (BX)(CX*4), X5; \
	VMOVDQU      X5, AXES(own); \
	VMOVSS       (Ray_Origin+0)(DI), X1; \
	VINSERTPS    $0x10, (Ray_Origin+4)(DI), X1, X1; \
	VINSERTPS    $0x20, (Ray_Origin+8)(DI), X1, X1; \
	VPERMILPS    X5, X1, X1; \
	VMOVUPS      X1, ORIGIN(own); \
	VPERMILPS    X5, X0, X0; \
	VBLENDPS     $12, X4, X0, X0; \
	VBROADCASTSS Ray_Direction(DI)(CX*4), X1; \
	VDIVPS       X1, X0, X0; \
	VMOVUPS      X0, SHEAR(own)

// EDGES sets Y0 to the triangles of the leaf at AX that the ray passes through, Y6 to Y8 to the z of their
// corners, and Y9 to Y11 to the weights of those.
#define EDGES(own) \
	MOVBLZX    7(AX), CX; \
	SHRL       $1, CX; \
	ANDL       $-4, CX; \
	MOVBLZX    11(AX), DX; \
	MOVBLZX    15(AX), DI; \
	LEAQ       (AX)(DX*4), DX; \
	LEAQ       (AX)(DI*4), DI; \
	PICKS(0, Y9); \
	PICKS(1, Y10); \
	PICKS(2, Y11); \
	CORNERS(own, 2, Y6, Y7, Y8); \
	CORNERS(own, 0, Y0, Y1, Y2); \
	CORNERS(own, 1, Y3, Y4, Y5); \
	SHEARED(own, 0, Y0, Y1, Y2); \
	SHEARED(own, 1, Y3, Y4, Y5); \
	EDGE(Y2, Y4, Y5, Y1, Y9); \
	EDGE(Y0, Y5, Y3, Y2, Y10); \
	EDGE(Y1, Y3, Y4, Y0, Y11); \
	VMINPS     Y9, Y10, Y0; \
	VMAXPS     Y9, Y10, Y1; \
	VMINPS     Y11, Y0, Y0; \
	VMAXPS     Y11, Y1, Y1; \
	VCMPPS     GE, Y15, Y0, Y0; \
	VCMPPS     LE, Y15, Y1, Y1; \
	VORPS      Y0, Y1, Y0

// DISTANCES sets Y6 to how far those are, and keeps in Y0 the ones within the limit. Where the sum of the
// weights is zero the distance is NaN, which fails both comparisons.
#define DISTANCES(own) \
	VMULPS       Y9, Y6, Y6; \
	VMULPS       Y10, Y7, Y7; \
	VMULPS       Y11, Y8, Y8; \
	VADDPS       Y10, Y9, Y9; \
	VADDPS       Y7, Y6, Y6; \
	VADDPS       Y11, Y9, Y9; \
	VADDPS       Y8, Y6, Y6; \
	VBROADCASTSS (SHEAR+8)(own), Y1; \
	VMULPS       Y1, Y6, Y6; \
	VDIVPS       Y9, Y6, Y6; \
	VCMPPS       GE, Y15, Y6, Y1; \
	VCMPPS       LE, Y14, Y6, Y2; \
	VANDPS       Y1, Y0, Y0; \
	VANDPS       Y2, Y0, Y0

// NEAREST readies Y6 for LEAST: without signs, and all ones for a miss.
#define NEAREST \
	VPCMPEQD  Y15, Y0, Y0; \
	VANDPS    notSign<>(SB), Y6, Y6; \
	VPOR      Y0, Y6, Y6

// func castAVX2(t *Tree, r *Ray, start ref, anyHit bool)
//
// Throughout: SI is the top of the stack, R8 to R13 the rows of SLAB, R14 the nodes, R15 the greatest
// key within the limit, Y14 the limit and Y15 zero. At a node, Y8 to Y10 are the origin and Y11 to Y13
// the inverse of the direction.
TEXT ·castAVX2(SB), 0, $4288-21
	MOVQ t+0(FP), AX
	MOVQ r+8(FP), DI
	MOVQ Tree_nodes(AX), R14
	MOVL $const_missed, Ray_Triangle(DI)

	PREPARE(SP)
	ROWS(0, R8, R9)
	ROWS(1, R10, R11)
	ROWS(2, R12, R13)
	MOVL         Ray_Limit(DI), R15
	ANDL         $0x7fffffff, R15
	MOVL         R15, Ray_Limit(DI)
	VMOVD        R15, X14
	VPBROADCASTD X14, Y14
	ORL          $7, R15
	VPXOR        Y15, Y15, Y15
	LEAQ         (STACK+63)(SP), SI
	ANDQ         $-64, SI
	MOVQ         SI, BOTTOM(SP)
	MOVL         start+16(FP), AX
	MOVL         AX, SEARCHED(SP)
	TESTL        AX, AX
	JMI          leaf
	ORIGINS
	VBROADCASTSS (INVERSE+0)(SP), Y11
	VBROADCASTSS (INVERSE+4)(SP), Y12
	VBROADCASTSS (INVERSE+8)(SP), Y13

	PCALIGN $32

node:
	SHLQ $8, AX
	ADDQ R14, AX
	PREFETCHT0 node_children(AX)
	SLABS

sort:
	VPAND     notLane<>(SB), Y0, Y0
	VPOR      lanes<>(SB), Y1, Y1
	VPOR      Y1, Y0, Y0
	XORL      $255, CX
	JEQ       pop
	LEAST(Y0, Y1, Y2)
	VMOVD     X1, BX

	// Y0 is the keys of the node at AX, CX a bit for each that is not missed, and Y1 and BX the least.
descend:
	VPCMPEQD Y0, Y1, Y1
	VPOR     Y1, Y0, Y0
	VMOVDQU  Y0, (SI)
	MOVQ     AX, 32(SI)
	LEAQ     ENTRY(SI), DX
	BLSRL    CX, CX
	CMOVQNE  DX, SI
	ANDL     $7, BX
	MOVL     node_children(AX)(BX*4), AX
	TESTL    AX, AX
	JPL      node

leaf:
	MOVL       AX, LEAF(SP)
	MOVQ       t+0(FP), DX
	MOVQ       Tree_leaves(DX), DX
	ANDL       $0x7fffffff, AX
	LEAQ       (DX)(AX*4), AX
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	EDGES(SP)
	MOVQ       r+8(FP), DI
	VTESTPS    Y0, Y0
	JEQ        tested

	DISTANCES(SP)
	VTESTPS      Y0, Y0
	JEQ          tested

	NEAREST
	LEAST(Y6, Y14, Y2)
	VPCMPEQD  Y6, Y14, Y0
	VMOVMSKPS Y0, BX
	VMOVD     X14, R15
	TZCNTL    BX, BX
	MOVL      (AX), CX
	XORL      $const_leafMark, CX
	ADDL      CX, BX
	CMPL      R15, Ray_Limit(DI)
	JNE       nearer
	CMPL      BX, Ray_Triangle(DI)
	JHS       tied

nearer:
	MOVL R15, Ray_Limit(DI)
	MOVL BX, Ray_Triangle(DI)
	MOVL LEAF(SP), CX
	MOVL CX, Ray_leaf(DI)
	CMPB anyHit+20(FP), $0
	JNE  done

tied:
	ORL $7, R15

tested:
	ORIGINS
	VBROADCASTSS (INVERSE+0)(SP), Y11
	VBROADCASTSS (INVERSE+4)(SP), Y12
	VBROADCASTSS (INVERSE+8)(SP), Y13

pop:
	CMPQ      SI, BOTTOM(SP)
	JEQ       empty
	SUBQ      $ENTRY, SI
	VMOVDQU   (SI), Y0
	LEAST(Y0, Y1, Y2)
	VMOVD     X1, BX
	CMPL      BX, R15
	JHI       pop
	MOVQ      32(SI), AX
	VMOVMSKPS Y0, CX
	XORL      $255, CX
	JMP       descend

	// Go up a level, and try all its children but the one just left.
empty:
	MOVL  SEARCHED(SP), AX
	TESTL AX, AX
	JEQ   done
	JMI   fromLeaf
	SHLQ  $8, AX
	MOVL  node_seat(R14)(AX*1), AX
	JMP   climb

fromLeaf:
	MOVQ t+0(FP), DX
	MOVQ Tree_leaves(DX), DX
	ANDL $0x7fffffff, AX
	MOVL (4*const_seatWord)(DX)(AX*4), AX

climb:
	MOVL         AX, BX
	ANDL         $7, BX
	SHRL         $3, AX
	MOVL         AX, SEARCHED(SP)
	SHLQ         $8, AX
	ADDQ         R14, AX
	SLABS
	BTSL         BX, CX
	VMOVD        BX, X2
	VPBROADCASTD X2, Y2
	VPCMPEQD     lanes<>(SB), Y2, Y2
	VPOR         Y2, Y1, Y1
	JMP          sort

done:
	VZEROUPPER
	RET

// In shortenAVX2 each ray has a state, which has ORIGIN to INVERSE where the frame of castAVX2 has.
#define AT 32     // the leaf or node to visit
#define LIMIT 36
#define TOP 40
#define FROM 80   // the origin
#define ROWS_AT 92
#define WAITING 104
#define WAIT 40   // an entry of its stack
#define STATE (WAITING+WAIT*const_waveDepth)

// The frame has three lists of states, for the three kinds of step, and then the states.
#define LIST (8*const_waveRays+8)
#define NODES 0
#define LEAVES LIST
#define POPS (2*LIST)
#define FIRST (3*LIST)
#define STATES (FIRST+8)

// KEEP stores a row and its flip, for SLAB, in the state at SI.
#define KEEP(axis) \
	ROWS(axis, AX, BX);             \
	MOVW AX, (ROWS_AT+4*axis)(SI);  \
	MOVW BX, (ROWS_AT+4*axis+2)(SI)

#define KEPT(axis, near, far) \
	MOVWQSX      (ROWS_AT+4*axis)(SI), BX;     \
	MOVWQSX      (ROWS_AT+4*axis+2)(SI), CX;   \
	VBROADCASTSS (FROM+4*axis)(SI), Y8;        \
	VBROADCASTSS (INVERSE+4*axis)(SI), Y9;     \
	SLAB(axis, BX, CX, Y8, Y9, near, far)

// CHOOSE takes the least of the keys in Y0, of the node at AX, leaves the rest at DI, and lists the
// state at SI for its next step, if it has one. It has no branch.
#define CHOOSE \
	LEAST(Y0, Y1, Y2);                     \
	VMOVD     X1, BX;                      \
	VPCMPEQD  Y0, Y1, Y1;                  \
	VPOR      Y1, Y0, Y0;                  \
	VMOVDQU   Y0, (DI);                    \
	MOVQ      AX, 32(DI);                  \
	VMOVMSKPS Y0, CX;                      \
	MOVL      LIMIT(SI), DX;               \
	ORL       $7, DX;                      \
	CMPL      DX, BX;                      \
	SBBL      DX, DX; /* -1 if the least is beyond the limit */ \
	ANDL      $7, BX;                      \
	MOVL      node_children(AX)(BX*4), AX; \
	MOVL      AX, AT(SI);                  \
	ORL       DX, CX;                      \
	LEAQ      WAIT(DI), BX;                \
	CMPB      CX, $255;                    \
	CMOVQNE   BX, DI;                      \
	MOVQ      DI, TOP(SI);                 \
	MOVQ      SI, (R10);                   \
	MOVQ      SI, (R11);                   \
	MOVQ      SI, (R12);                   \
	SHRL      $31, AX;                     \
	ANDNL     AX, DX, BX;                  \
	LEAQ      (R11)(BX*8), R11;            \
	XORL      $1, AX;                      \
	ANDNL     AX, DX, BX;                  \
	LEAQ      (R10)(BX*8), R10;            \
	ADDQ      $WAITING, SI;                \
	CMPQ      SI, DI;                      \
	SBBL      BX, BX;                      \
	ANDL      DX, BX;                      \
	ANDL      $8, BX;                      \
	ADDQ      BX, R12

// func shortenAVX2(t *Tree, rays []geom.Ray)
//
// Each ray takes the steps of castAVX2, in the same order. But one ray's steps wait for each other, and
// which comes next cannot be guessed, so here the rays take turns: all that are at a node, all that
// are at a leaf, and all that must go back.
//
// R8 runs through a list as far as R9. R10 to R12 are the ends of the three lists, R13 is the leaves
// and R14 the nodes.
TEXT ·shortenAVX2(SB), 0, $46720-32
	MOVQ  t+0(FP), AX
	MOVQ  Tree_nodes(AX), R14
	MOVQ  Tree_leaves(AX), R13
	MOVQ  rays_base+8(FP), DI
	MOVQ  rays_len+16(FP), R9
	LEAQ  NODES(SP), R10
	LEAQ  LEAVES(SP), R11
	LEAQ  POPS(SP), R12
	LEAQ  (STATES+63)(SP), SI
	ANDQ  $-64, SI
	MOVQ  SI, FIRST(SP)
	VPXOR Y15, Y15, Y15

prepare:
	PREPARE(SI)
	KEEP(0)
	KEEP(1)
	KEEP(2)
	MOVQ Ray_Origin(DI), AX
	MOVQ AX, FROM(SI)
	MOVL (Ray_Origin+8)(DI), AX
	MOVL AX, (FROM+8)(SI)
	MOVL Ray_Limit(DI), AX
	ANDL $0x7fffffff, AX
	MOVL AX, LIMIT(SI)
	MOVL $0, AT(SI)
	LEAQ WAITING(SI), AX
	MOVQ AX, TOP(SI)
	MOVQ SI, (R10)
	ADDQ $8, R10
	ADDQ $STATE, SI
	ADDQ $(Ray_Limit+4), DI
	DECQ R9
	JNE  prepare

nodes:
	MOVQ R10, R9
	LEAQ NODES(SP), R8
	MOVQ R8, R10
	CMPQ R8, R9
	JEQ  leaves

	PCALIGN $32

node:
	MOVQ         (R8), SI
	MOVL         AT(SI), AX
	SHLQ         $8, AX
	ADDQ         R14, AX
	KEPT(0, Y0, Y1)
	KEPT(1, Y2, Y3)
	KEPT(2, Y4, Y5)
	VBROADCASTSS LIMIT(SI), Y14
	CROSSINGS
	VPAND        notLane<>(SB), Y0, Y0
	VPOR         lanes<>(SB), Y1, Y1
	VPOR         Y1, Y0, Y0
	MOVQ         TOP(SI), DI
	CHOOSE
	ADDQ         $8, R8
	CMPQ         R8, R9
	JNE          node

leaves:
	MOVQ R11, R9
	LEAQ LEAVES(SP), R8
	MOVQ R8, R11
	CMPQ R8, R9
	JEQ  pops

fetch:
	MOVQ       (R8), SI
	MOVL       AT(SI), AX
	ANDL       $0x7fffffff, AX
	PREFETCHT0 (R13)(AX*4)
	PREFETCHT0 64(R13)(AX*4)
	PREFETCHT0 128(R13)(AX*4)
	ADDQ       $8, R8
	CMPQ       R8, R9
	JNE        fetch
	MOVQ       R11, R8

leaf:
	MOVQ         (R8), SI
	MOVL         AT(SI), AX
	ANDL         $0x7fffffff, AX
	LEAQ         (R13)(AX*4), AX
	EDGES(SI)
	VBROADCASTSS LIMIT(SI), Y14
	DISTANCES(SI)
	NEAREST
	LEAST(Y6, Y0, Y2)
	VPMINUD      X14, X0, X0
	VMOVD        X0, LIMIT(SI)
	MOVQ         SI, (R12)
	LEAQ         WAITING(SI), AX
	CMPQ         AX, TOP(SI)
	SBBL         BX, BX
	ANDL         $8, BX
	ADDQ         BX, R12
	ADDQ         $8, R8
	CMPQ         R8, R9
	JNE          leaf

pops:
	MOVQ R12, R9
	LEAQ POPS(SP), R8
	MOVQ R8, R12
	CMPQ R8, R9
	JEQ  turned

pop:
	MOVQ    (R8), SI
	MOVQ    TOP(SI), DI
	SUBQ    $WAIT, DI
	VMOVDQU (DI), Y0
	MOVQ    32(DI), AX
	CHOOSE
	ADDQ    $8, R8
	CMPQ    R8, R9
	JNE     pop

turned:
	LEAQ (R10)(R11*1), AX
	ADDQ R12, AX
	LEAQ LEAVES(SP), BX
	LEAQ (BX)(BX*2), BX
	CMPQ AX, BX // the three lists are evenly spaced, so this holds only if all are empty
	JNE  nodes

	MOVQ rays_base+8(FP), DI
	MOVQ rays_len+16(FP), R9
	MOVQ FIRST(SP), SI

answer:
	MOVL LIMIT(SI), AX
	MOVL AX, Ray_Limit(DI)
	ADDQ $STATE, SI
	ADDQ $(Ray_Limit+4), DI
	DECQ R9
	JNE  answer
	VZEROUPPER
	RET

// SPAN clears the lanes of Y0 whose bounds, on one axis, lie wholly to one side of the box.
#define SPAN(least, greatest, low, high) \
	VCMPPS GE, least, high, Y1;   \
	VCMPPS LE, greatest, low, Y2; \
	VANDPS Y1, Y2, Y1;            \
	VANDPS Y1, Y0, Y0

// BOX spreads the box at an offset from DI over Y10 to Y15.
#define BOX(at) \
	VBROADCASTSS (at+0)(DI), Y10;  \
	VBROADCASTSS (at+4)(DI), Y11;  \
	VBROADCASTSS (at+8)(DI), Y12;  \
	VBROADCASTSS (at+12)(DI), Y13; \
	VBROADCASTSS (at+16)(DI), Y14; \
	VBROADCASTSS (at+20)(DI), Y15

// SPANS sets CX to the boxes of the block at DX that overlap that box.
#define SPANS \
	VPCMPEQD Y0, Y0, Y0;             \
	SPAN(0(DX), 96(DX), Y10, Y13);   \
	SPAN(32(DX), 128(DX), Y11, Y14); \
	SPAN(64(DX), 160(DX), Y12, Y15); \
	VMOVMSKPS Y0, CX

// LEAFSPAN is SPAN for the triangles of a leaf, whose windows are at AX, DX and BX. It moves those on
// to the next axis, by CX, and stores the corners in the batch at R11.
#define LEAFSPAN(axis, low, high) \
	VPERMPS VERTICES(AX), Y7, Y1; \
	VPERMPS VERTICES(DX), Y8, Y2; \
	VPERMPS VERTICES(BX), Y9, Y3; \
	VMOVUPS Y1, (32*axis)(R11); \
	VMOVUPS Y2, (32*axis+96)(R11); \
	VMOVUPS Y3, (32*axis+192)(R11); \
	ADDQ    CX, AX;         \
	ADDQ    CX, DX;         \
	ADDQ    CX, BX;         \
	VMINPS  Y1, Y2, Y4;     \
	VMAXPS  Y1, Y2, Y5;     \
	VMINPS  Y3, Y4, Y4;     \
	VMAXPS  Y3, Y5, Y5;     \
	SPAN(Y4, Y5, low, high)

// func advanceAVX2(t *Tree, s *search) bool
//
// Throughout: SI is the depth, R8 the nodes, R9 the leaves, and Y10 to Y15 the box.
TEXT ·advanceAVX2(SB), NOSPLIT, $0-17
	MOVQ         t+0(FP), AX
	MOVQ         s+8(FP), DI
	MOVQ         Tree_nodes(AX), R8
	MOVQ         Tree_leaves(AX), R9
	MOVL         search_depth(DI), SI
	MOVQ         search_batch(DI), R11
	BOX(search_box)
	MOVL         search_leaf(DI), AX
	TESTL        AX, AX
	JNE          pop

node:
	SHLL      $8, AX
	LEAQ      (R8)(AX*1), DX
	PREFETCHT0 node_children(DX)
	SPANS
	TESTL     CX, CX
	JEQ       pop

	// AX is a node's offset, DX its address, and CX the children to visit.
descend:
	TZCNTL  CX, BX
	LEAL    1(SI), R10
	BLSRL   CX, CX
	LEAL    (AX)(CX*1), AX
	MOVL    AX, search_path(DI)(SI*4)
	CMOVLNE R10, SI
	MOVL    node_children(DX)(BX*4), AX
	TESTL   AX, AX
	JPL     node

	MOVL       AX, search_leaf(DI)
	ANDL       $0x7fffffff, AX
	LEAQ       (R9)(AX*4), AX
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	MOVBLZX    7(AX), CX
	MOVL       CX, DX
	ANDL       $7, DX
	XORL       R10, R10
	BTSL       DX, R10
	LEAL       -1(R10)(R10*1), R10 // the lanes in use
	SHRL       $1, CX
	ANDL       $-4, CX
	MOVBLZX    11(AX), DX
	MOVBLZX    15(AX), BX
	LEAQ       (AX)(DX*4), DX
	LEAQ       (AX)(BX*4), BX
	PICKS(0, Y7)
	PICKS(1, Y8)
	PICKS(2, Y9)
	VPCMPEQD   Y0, Y0, Y0
	LEAFSPAN(0, Y10, Y13)
	LEAFSPAN(1, Y11, Y14)
	LEAFSPAN(2, Y12, Y15)
	VMOVMSKPS  Y0, CX
	ANDL       R10, CX
	JNE        stop

pop:
	XORL    CX, CX
	TESTL   SI, SI
	JEQ     stop
	DECL    SI
	MOVL    search_path(DI)(SI*4), AX
	MOVBLZX AX, CX
	XORL    CX, AX
	LEAQ    (R8)(AX*1), DX
	JMP     descend

stop:
	MOVL  SI, search_depth(DI)
	MOVL  CX, search_lanes(DI)
	TESTL CX, CX
	SETNE ret+16(FP)
	VZEROUPPER
	RET

#define BLOCK 192

// LAST moves to from the first of SI blocks to the last, and sets BX to no boxes.
#define LAST(to) \
	IMUL3Q $BLOCK, SI, BX;       \
	LEAQ   -BLOCK(to)(BX*1), to; \
	XORL   BX, BX

// func scanRayAVX2(blocks *block, count int, r *geom.Ray) uint64
TEXT ·scanRayAVX2(SB), NOSPLIT, $0-32
	MOVQ r+16(FP), DI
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
	MOVQ blocks+0(FP), AX
	MOVQ count+8(FP), SI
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
