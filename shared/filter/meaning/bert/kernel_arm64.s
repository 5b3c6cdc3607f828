#include "textflag.h"

// Both kernels use these registers:
//
//	R0   the next row of out          R1   outStride, in bytes
//	R2   the end of all activations   R3   inputs
//	R4   the weights                  R5   the next weights to prefetch, which are those of the next call
//	R6   the next weights to read     R7   the inputs left
//	R8   the next activations

// Go's assembler lacks these instructions. Their operands are the numbers of vector registers.
#define SDOT(m, i, n, d) WORD $(0x4f80e000 | (i&1)<<21 | (i>>1)<<11 | m<<16 | n<<5 | d) // sdot d.4s, n.16b, m.4b[i]
#define SMLAL(m, n, d)   WORD $(0x0e208000 | m<<16 | n<<5 | d) // smlal d.8h, n.8b, m.8b
#define SMLAL2(m, n, d)  WORD $(0x4e208000 | m<<16 | n<<5 | d) // smlal2 d.8h, n.16b, m.16b
#define SADALP(n, d)     WORD $(0x4e606800 | n<<5 | d)         // sadalp d.4s, n.8h
#define SCVTF(d)         WORD $(0x4e21d800 | d<<5 | d)         // scvtf d.4s, d.4s

#define PREPARE \
	LSL $2, R1; \
	ADD R8, R2; \
	ADD R4, R5

#define CLEAR(s0, s1, s2, s3) \
	VMOVI $0, s0.B16; \
	VMOVI $0, s1.B16; \
	VMOVI $0, s2.B16; \
	VMOVI $0, s3.B16

// STORE writes a token's sums, from four registers of which the first has the number n.
#define STORE(n, s0, s1, s2, s3) \
	SCVTF(n);     \
	SCVTF((n+1)); \
	SCVTF((n+2)); \
	SCVTF((n+3)); \
	VST1.P [s0.S4, s1.S4, s2.S4, s3.S4], (R0)(R1)

// The dot-product kernel keeps a tile's sums in V0 to V15, four registers for each token. V16 to V19 hold 16
// activations of each token, read from R8 to R11, and V20 to V23 the panel's weights for four inputs.

#define DOT_TOKEN(activations, i, sums) \
	SDOT(activations, i, 20, sums);     \
	SDOT(activations, i, 21, (sums+1)); \
	SDOT(activations, i, 22, (sums+2)); \
	SDOT(activations, i, 23, (sums+3))

#define DOT_STEP(i) \
	VLD1.P 64(R6), [V20.B16, V21.B16, V22.B16, V23.B16]; \
	DOT_TOKEN(16, i, 0); \
	DOT_TOKEN(17, i, 4); \
	DOT_TOKEN(18, i, 8); \
	DOT_TOKEN(19, i, 12)

// func multiplySDOT(out []float32, outStride int, activations []byte, inputs int, weights []int8)
TEXT ·multiplySDOT(SB), NOSPLIT, $0-88
	MOVD out_base+0(FP), R0
	MOVD outStride+24(FP), R1
	MOVD activations_base+32(FP), R8
	MOVD activations_len+40(FP), R2
	MOVD inputs+56(FP), R3
	MOVD weights_base+64(FP), R4
	MOVD weights_len+72(FP), R5
	PREPARE

tile:
	MOVD R4, R6
	MOVD R3, R7
	ADD  R3, R8, R9
	ADD  R3, R9, R10
	ADD  R3, R10, R11
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)

sixteen:
	VLD1.P 16(R8), [V16.B16]
	VLD1.P 16(R9), [V17.B16]
	VLD1.P 16(R10), [V18.B16]
	VLD1.P 16(R11), [V19.B16]
	DOT_STEP(0)
	DOT_STEP(1)
	DOT_STEP(2)
	DOT_STEP(3)
	PRFM   (R5), PLDL1KEEP
	ADD    $64, R5
	SUBS   $16, R7
	BGT    sixteen

	STORE(0, V0, V1, V2, V3)
	STORE(4, V4, V5, V6, V7)
	STORE(8, V8, V9, V10, V11)
	STORE(12, V12, V13, V14, V15)
	MOVD R11, R8
	CMP  R2, R8
	BLO  tile
	RET

// Without dot products, one token is taken at a time. V8 to V15 add up 16-bit products for a block of 32 inputs,
// which the weights' budget keeps from overflowing (linear.go). They are then widened into V0 to V7, which have
// two sums for each output.

#define WIDENING_STEP \
	VLD1R.P 4(R8), [V16.S4]; \
	VLD1.P  64(R6), [V20.B16, V21.B16, V22.B16, V23.B16]; \
	SMLAL(16, 20, 8);   \
	SMLAL2(16, 20, 9);  \
	SMLAL(16, 21, 10);  \
	SMLAL2(16, 21, 11); \
	SMLAL(16, 22, 12);  \
	SMLAL2(16, 22, 13); \
	SMLAL(16, 23, 14);  \
	SMLAL2(16, 23, 15)

// func multiplyNEON(out []float32, outStride int, activations []byte, inputs int, weights []int8)
TEXT ·multiplyNEON(SB), NOSPLIT, $0-88
	MOVD out_base+0(FP), R0
	MOVD outStride+24(FP), R1
	MOVD activations_base+32(FP), R8
	MOVD activations_len+40(FP), R2
	MOVD inputs+56(FP), R3
	MOVD weights_base+64(FP), R4
	MOVD weights_len+72(FP), R5
	PREPARE

token:
	MOVD R4, R6
	MOVD R3, R7
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)

block:
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)
	WIDENING_STEP
	WIDENING_STEP
	WIDENING_STEP
	WIDENING_STEP
	WIDENING_STEP
	WIDENING_STEP
	WIDENING_STEP
	WIDENING_STEP
	SADALP(8, 0)
	SADALP(9, 1)
	SADALP(10, 2)
	SADALP(11, 3)
	SADALP(12, 4)
	SADALP(13, 5)
	SADALP(14, 6)
	SADALP(15, 7)
	PRFM (R5), PLDL2KEEP
	ADD  $32, R5
	SUBS $32, R7
	BGT  block

	VADDP V1.S4, V0.S4, V0.S4
	VADDP V3.S4, V2.S4, V1.S4
	VADDP V5.S4, V4.S4, V2.S4
	VADDP V7.S4, V6.S4, V3.S4
	STORE(0, V0, V1, V2, V3)
	CMP   R2, R8
	BLO   token
	RET
