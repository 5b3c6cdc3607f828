#include "textflag.h"

// The instructions of floats.h, in AVX2 and FMA.

#define v0 Y0
#define v1 Y1
#define v2 Y2
#define v3 Y3
#define v4 Y4
#define v5 Y5
#define v6 Y6
#define v7 Y7
#define v8 Y8
#define v9 Y9
#define v10 Y10
#define v11 Y11
#define v12 Y12
#define v13 Y13
#define v14 Y14
#define v15 Y15

#define r0 AX
#define r1 BX
#define r2 CX
#define r3 DX
#define r4 SI
#define r5 DI
#define r6 R8
#define r7 R9
#define r8 R10
#define r9 R11
#define r10 R12

#define ARG(argument, r)    MOVQ argument, r
#define COPY(a, r)          MOVQ a, r
#define SUM(a, b, r)        LEAQ (a)(b*1), r
#define STEP(n, r)          ADDQ $n, r
#define TO_BYTES(r)         SHLQ $2, r
#define REPEAT(n, r, label) SUBQ $n, r; JG label
#define RETURN              VZEROUPPER; RET

#define LOAD(offset, r, v)    VMOVUPS offset(r), v
#define STORE(v, offset, r)   VMOVUPS v, offset(r)
#define SPLAT(memory, v)      VBROADCASTSS memory, v
#define RESULT(memory)        VMOVSS X0, memory
#define LOAD_ONE(r, index, v) VBROADCASTSS (r)(index*1), v

#define ZERO(v)                VXORPS v, v, v
#define MOVE(a, v)             VMOVAPS a, v
#define FADD(a, b, v)          VADDPS b, a, v
#define FSUB(a, b, v)          VSUBPS b, a, v
#define FMUL(a, b, v)          VMULPS b, a, v
#define FDIV(a, b, v)          VDIVPS b, a, v
#define FMIN(a, b, v)          VMINPS b, a, v
#define FMAX(a, b, v)          VMAXPS b, a, v
#define FSQRT(a, v)            VSQRTPS a, v
#define MUL_ADD(a, b, v)       VFMADD231PS b, a, v
#define MUL_SUB(a, b, v)       VFNMADD231PS b, a, v
#define MUL_ADD_ONE(one, b, v) VFMADD231PS b, one, v
#define HORNER(x, c, v)        VFMADD213PS c, x, v
#define TO_EXPONENT(v)         VPSLLD $23, v, v

// ACROSS combines each lane with the other half's, then with the other pair's, then with its neighbour.
#define ACROSS(OPERATION, v, spare) \
	VPERM2F128 $1, v, v, spare; \
	OPERATION(v, spare, v);     \
	VPERMILPS  $0x4e, v, spare; \
	OPERATION(v, spare, v);     \
	VPERMILPS  $0xb1, v, spare; \
	OPERATION(v, spare, v)

#define ADD_LANES(v, spare) ACROSS(FADD, v, spare)
#define MAX_LANES(v, spare) ACROSS(FMAX, v, spare)

// Packing works within each half of a register, and leaves the groups of four bytes to be put back in this order.
DATA  packedOrder<>(SB)/8, $0x0703060205010400
GLOBL packedOrder<>(SB), RODATA|NOPTR, $8

#define STORE_BYTES(r) \
	VCVTPS2DQ Y0, Y0;                \
	VCVTPS2DQ Y1, Y1;                \
	VCVTPS2DQ Y2, Y2;                \
	VCVTPS2DQ Y3, Y3;                \
	VPACKSSDW Y1, Y0, Y0;            \
	VPACKSSDW Y3, Y2, Y2;            \
	VPACKUSWB Y2, Y0, Y0;            \
	VPMOVZXBD packedOrder<>(SB), Y4; \
	VPERMD    Y0, Y4, Y0;            \
	VMOVDQU   Y0, (r)

#include "floats.h"
