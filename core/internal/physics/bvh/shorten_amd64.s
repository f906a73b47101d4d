//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "kernel_amd64.h"

// In shortenAVX2 each ray has a state, which has what PREPARE fills, and these.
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
#define SAMPLES (FIRST+8)
#define CELL_CORNERS (SAMPLES+8) // for CELLS, with room to align them
#define STATES (CELL_CORNERS+320)

// KEEP stores a row and its flip, for SLAB, in the state at SI.
#define KEEP(axis) \
	ROWS(axis, AX, BX);            \
	MOVW AX, (ROWS_AT+4*axis)(SI); \
	MOVW BX, (ROWS_AT+4*axis+2)(SI)

#define KEPT(axis, near, far) \
	MOVWQSX      (ROWS_AT+4*axis)(SI), BX;   \
	MOVWQSX      (ROWS_AT+4*axis+2)(SI), CX; \
	VBROADCASTSS (FROM+4*axis)(SI), Y8;      \
	VBROADCASTSS (INVERSE+4*axis)(SI), Y9;   \
	SLAB(axis, BX, CX, Y8, Y9, near, far)

// CHOOSE takes the least of the keys in Y0, of the node at AX, leaves the rest at DI, and lists the
// state at SI for its next step, if it has one. It has no branch: DX is all ones if that key is
// beyond the limit, and each list gets the state but only one grows.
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
	SBBL      DX, DX;                      \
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

// func shortenAVX2(t *Tree, rays []Segment)
//
// Each ray takes the steps of castAVX2, in the same order. But one ray's steps wait for each other, and
// which comes next cannot be guessed, so here the rays take turns: all that are at a node, all that
// are at a leaf, and all that must go back.
//
// R8 runs through a list as far as R9. R10 to R12 are the ends of the three lists, R13 is the leaves,
// R14 the nodes, and R15 where CELLS stores.
TEXT ·shortenAVX2(SB), 0, $47048-32
	MOVQ  t+0(FP), AX
	MOVQ  Tree_nodes(AX), R14
	MOVQ  Tree_leaves(AX), R13
	MOVQ  (Tree_ground+ground_samples)(AX), AX
	MOVQ  AX, SAMPLES(SP)
	LEAQ  (CELL_CORNERS+31)(SP), R15
	ANDQ  $-32, R15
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
	TESTL      $const_cellsBit, AX
	JNE        fetchCells
	ANDL       $0x7fffffff, AX
	PREFETCHT0 (R13)(AX*4)
	PREFETCHT0 64(R13)(AX*4)
	PREFETCHT0 128(R13)(AX*4)

fetched:
	ADDQ $8, R8
	CMPQ R8, R9
	JNE  fetch
	MOVQ R11, R8

leaf:
	MOVQ  (R8), SI
	MOVL  AT(SI), AX
	TESTL $const_cellsBit, AX
	JNE   cells
	ANDL  $0x7fffffff, AX
	LEAQ  (R13)(AX*4), AX
	PROJECT_LEAF(SI)

projected:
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

fetchCells:
	PATCH(R14)
	MOVQ       SAMPLES(SP), DX
	LEAQ       (DX)(CX*8), CX
	HEIGHTS
	PREFETCHT0 (CX)
	PREFETCHT0 (CX)(BX*4)
	PREFETCHT0 (CX)(BX*8)
	JMP        fetched

cells:
	PATCH(R14)
	MOVQ SAMPLES(SP), DX
	CELLS(0, R15)
	MOVQ R15, DX
	PROJECT_STORED(SI)
	JMP  projected
