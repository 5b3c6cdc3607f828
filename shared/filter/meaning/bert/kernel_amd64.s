#include "textflag.h"

// Both kernels use these registers:
//
//	DI   the tile's first row of out     R8   outStride, in bytes
//	SI   its first token's activations   R9   inputs, and R10 three times that
//	R11  the end of all activations      R12  the weights
//	BX   the next weights to read        CX   the inputs left
//	R13  the next weights to prefetch, which are those of the next call

#define PREPARE \
	SHLQ $2, R8;           \
	LEAQ (R9)(R9*2), R10;  \
	ADDQ SI, R11;          \
	ADDQ R12, R13

// SI has moved through the first token's activations, so three more rows bring it to the next tile.
#define NEXT_TILE \
	ADDQ R10, SI; \
	CMPQ SI, R11; \
	JB   tile

// AVX2 multiplies bytes into 16-bit sums of two. Y0 to Y7 add those up for a block of 32 inputs, which the weights'
// budget keeps from overflowing (linear.go). They are then widened, and added to 32-bit totals on the stack at DX.

// MULTIPLY leaves the products of four of a token's activations and the weights in Y12 and Y13.
#define MULTIPLY(activations, left, right) \
	VPBROADCASTD activations, right; \
	VPMADDUBSW   Y12, right, left;   \
	VPMADDUBSW   Y13, right, right

#define ADD_PRODUCTS(left, right, leftSum, rightSum) \
	VPADDW left, leftSum, leftSum; \
	VPADDW right, rightSum, rightSum

#define LOAD_WEIGHTS(n) \
	VMOVDQU (64*n)(BX), Y12; \
	VMOVDQU (64*n+32)(BX), Y13

#define FIRST_STEP \
	LOAD_WEIGHTS(0);              \
	MULTIPLY((SI), Y0, Y1);       \
	MULTIPLY((SI)(R9*1), Y2, Y3); \
	MULTIPLY((SI)(R9*2), Y4, Y5); \
	MULTIPLY((SI)(R10*1), Y6, Y7)

// STEP takes the nth four inputs of a block. A token's products are added only once the next token's are under way.
#define STEP(n) \
	LOAD_WEIGHTS(n);                      \
	MULTIPLY((4*n)(SI), Y8, Y9);          \
	MULTIPLY((4*n)(SI)(R9*1), Y10, Y11);  \
	ADD_PRODUCTS(Y8, Y9, Y0, Y1);         \
	MULTIPLY((4*n)(SI)(R9*2), Y8, Y9);    \
	ADD_PRODUCTS(Y10, Y11, Y2, Y3);       \
	MULTIPLY((4*n)(SI)(R10*1), Y10, Y11); \
	ADD_PRODUCTS(Y8, Y9, Y4, Y5);         \
	ADD_PRODUCTS(Y10, Y11, Y6, Y7)

#define WIDEN(sums, n) \
	VPMADDWD Y14, sums, sums;        \
	VPADDD   (32*n)(DX), sums, sums; \
	VMOVDQA  sums, (32*n)(DX)

#define STORE_AVX2(left, right) \
	VCVTDQ2PS left, left;    \
	VCVTDQ2PS right, right;  \
	VMOVUPS   left, (DI);    \
	VMOVUPS   right, 32(DI); \
	ADDQ      R8, DI

// func multiplyAVX2(out []float32, outStride int, activations []byte, inputs int, weights []int8)
TEXT ·multiplyAVX2(SB), NOSPLIT, $288-88
	MOVQ out_base+0(FP), DI
	MOVQ outStride+24(FP), R8
	MOVQ activations_base+32(FP), SI
	MOVQ activations_len+40(FP), R11
	MOVQ inputs+56(FP), R9
	MOVQ weights_base+64(FP), R12
	MOVQ weights_len+72(FP), R13
	PREPARE
	LEAQ 31(SP), DX
	ANDQ $-32, DX

	VPCMPEQW Y14, Y14, Y14
	VPSRLW   $15, Y14, Y14 // ones
	VPXOR    Y15, Y15, Y15

tile:
	MOVQ    R12, BX
	MOVQ    R9, CX
	VMOVDQA Y15, (DX)
	VMOVDQA Y15, 32(DX)
	VMOVDQA Y15, 64(DX)
	VMOVDQA Y15, 96(DX)
	VMOVDQA Y15, 128(DX)
	VMOVDQA Y15, 160(DX)
	VMOVDQA Y15, 192(DX)
	VMOVDQA Y15, 224(DX)

	PCALIGN $64

block:
	FIRST_STEP
	STEP(1)
	STEP(2)
	STEP(3)
	PREFETCHT0 (R13)
	STEP(4)
	STEP(5)
	STEP(6)
	STEP(7)
	PREFETCHT0 64(R13)
	WIDEN(Y0, 0)
	WIDEN(Y1, 1)
	WIDEN(Y2, 2)
	WIDEN(Y3, 3)
	WIDEN(Y4, 4)
	WIDEN(Y5, 5)
	WIDEN(Y6, 6)
	WIDEN(Y7, 7)
	ADDQ $128, R13
	ADDQ $512, BX
	ADDQ $32, SI
	SUBQ $32, CX
	JG   block

	STORE_AVX2(Y0, Y1)
	STORE_AVX2(Y2, Y3)
	STORE_AVX2(Y4, Y5)
	STORE_AVX2(Y6, Y7)
	NEXT_TILE
	VZEROUPPER
	RET

// VNNI sums four products straight into 32 bits. A register holds a whole panel's outputs, so a tile takes four
// panels to have enough sums under way. They are AX bytes apart, and DX is three times that.

#define CLEAR(s0, s1, s2, s3) \
	VPXORD s0, s0, s0; \
	VPXORD s1, s1, s1; \
	VPXORD s2, s2, s2; \
	VPXORD s3, s3, s3

#define DOT_TOKEN(activations, s0, s1, s2, s3) \
	VPBROADCASTD activations, Z20; \
	VPDPBUSD     Z16, Z20, s0;     \
	VPDPBUSD     Z17, Z20, s1;     \
	VPDPBUSD     Z18, Z20, s2;     \
	VPDPBUSD     Z19, Z20, s3

#define STORE_VNNI(s0, s1, s2, s3) \
	VCVTDQ2PS s0, s0;      \
	VCVTDQ2PS s1, s1;      \
	VCVTDQ2PS s2, s2;      \
	VCVTDQ2PS s3, s3;      \
	VMOVUPS   s0, (DI);    \
	VMOVUPS   s1, 64(DI);  \
	VMOVUPS   s2, 128(DI); \
	VMOVUPS   s3, 192(DI); \
	ADDQ      R8, DI

// func multiplyVNNI(out []float32, outStride int, activations []byte, inputs int, weights []int8)
TEXT ·multiplyVNNI(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), DI
	MOVQ outStride+24(FP), R8
	MOVQ activations_base+32(FP), SI
	MOVQ activations_len+40(FP), R11
	MOVQ inputs+56(FP), R9
	MOVQ weights_base+64(FP), R12
	MOVQ weights_len+72(FP), R13
	PREPARE
	MOVQ R9, AX
	SHLQ $4, AX
	LEAQ (AX)(AX*2), DX

tile:
	MOVQ R12, BX
	MOVQ R9, CX
	CLEAR(Z0, Z1, Z2, Z3)
	CLEAR(Z4, Z5, Z6, Z7)
	CLEAR(Z8, Z9, Z10, Z11)
	CLEAR(Z12, Z13, Z14, Z15)

	PCALIGN $64

step:
	VMOVDQU32  (BX), Z16
	VMOVDQU32  (BX)(AX*1), Z17
	VMOVDQU32  (BX)(AX*2), Z18
	VMOVDQU32  (BX)(DX*1), Z19
	DOT_TOKEN((SI), Z0, Z1, Z2, Z3)
	DOT_TOKEN((SI)(R9*1), Z4, Z5, Z6, Z7)
	DOT_TOKEN((SI)(R9*2), Z8, Z9, Z10, Z11)
	DOT_TOKEN((SI)(R10*1), Z12, Z13, Z14, Z15)
	PREFETCHT1 (R13)
	ADDQ       $64, R13
	ADDQ       $64, BX
	ADDQ       $4, SI
	SUBQ       $4, CX
	JG         step

	STORE_VNNI(Z0, Z1, Z2, Z3)
	STORE_VNNI(Z4, Z5, Z6, Z7)
	STORE_VNNI(Z8, Z9, Z10, Z11)
	STORE_VNNI(Z12, Z13, Z14, Z15)
	NEXT_TILE
	VZEROUPPER
	RET
