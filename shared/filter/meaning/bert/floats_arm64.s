#include "textflag.h"

// The instructions of floats.h, in NEON. A vector of eight floats is two registers: n and n+16. Go's assembler
// lacks most of NEON's floating point, so registers are numbers here, and instructions are spelled out as words.

#define v0 0
#define v1 1
#define v2 2
#define v3 3
#define v4 4
#define v5 5
#define v6 6
#define v7 7
#define v8 8
#define v9 9
#define v10 10
#define v11 11
#define v12 12
#define v13 13
#define v14 14
#define v15 15

#define r0 0
#define r1 1
#define r2 2
#define r3 3
#define r4 4
#define r5 5
#define r6 6
#define r7 7
#define r8 8
#define r9 9
#define r10 10

#define ARG(argument, r)    MOVD argument, R(r)
#define COPY(a, r)          MOVD R(a), R(r)
#define SUM(a, b, r)        ADD R(b), R(a), R(r)
#define STEP(n, r)          ADD $n, R(r)
#define TO_BYTES(r)         LSL $2, R(r)
#define REPEAT(n, r, label) SUBS $n, R(r); BGT label
#define RETURN              RET

// ONE is an instruction on the registers n and m, with its result in d. BOTH does it to both halves of vectors.
#define ONE(code, n, m, d)   WORD $(code | (m)<<16 | (n)<<5 | (d))
#define BOTH(code, n, m, d)  ONE(code, n, m, d); ONE(code, n+16, m+16, d+16)
#define UNARY(code, n, d)    ONE(code, n, 0, d); ONE(code, n+16, 0, d+16)
#define FILL(v)              ONE(0x4e040400, v, 0, v+16); ONE(0x4e040400, v, 0, v) // dup from lane 0
#define PAIR(code, at, r, v) WORD $(code | (at/16)<<15 | (v+16)<<10 | r<<5 | v)

#define LOAD(offset, r, v)    PAIR(0xad400000, offset, r, v) // ldp
#define STORE(v, offset, r)   PAIR(0xad000000, offset, r, v) // stp
#define SPLAT(memory, v)      FMOVS memory, F(v); FILL(v)
#define RESULT(memory)        FMOVS F0, memory
#define LOAD_ONE(r, index, v) ONE(0xbc606800, r, index, v) // ldr s, [r, index]

#define ZERO(v)                BOTH(0x6e201c00, v, v, v) // eor
#define MOVE(a, v)             BOTH(0x4ea01c00, a, a, v) // orr
#define FADD(a, b, v)          BOTH(0x4e20d400, a, b, v)
#define FSUB(a, b, v)          BOTH(0x4ea0d400, a, b, v)
#define FMUL(a, b, v)          BOTH(0x6e20dc00, a, b, v)
#define FDIV(a, b, v)          BOTH(0x6e20fc00, a, b, v)
#define FMIN(a, b, v)          BOTH(0x4ea0f400, a, b, v)
#define FMAX(a, b, v)          BOTH(0x4e20f400, a, b, v)
#define FSQRT(a, v)            UNARY(0x6ea1f800, a, v)
#define MUL_ADD(a, b, v)       BOTH(0x4e20cc00, a, b, v) // fmla
#define MUL_SUB(a, b, v)       BOTH(0x4ea0cc00, a, b, v) // fmls
#define MUL_ADD_ONE(one, b, v) ONE(0x4f801000, b, one, v); ONE(0x4f801000, b+16, one, v+16) // fmla by lane 0
#define HORNER(x, c, v)        FMUL(v, x, v); FADD(v, c, v)
#define TO_EXPONENT(v)         UNARY(0x4f375400, v, v) // shl #23

// ACROSS combines neighbours three times, with faddp or fmaxp.
#define ACROSS(code, v) \
	ONE(code, v, v+16, v); \
	ONE(code, v, v, v);    \
	ONE(code, v, v, v+16); \
	ONE(code, v, v, v)

#define ADD_LANES(v, spare) ACROSS(0x6e20d400, v)
#define MAX_LANES(v, spare) ACROSS(0x6e20f400, v)

#define ROUND(v) UNARY(0x4e21a800, v, v) // fcvtns

#define STORE_BYTES(r) \
	ROUND(0);                      \
	ROUND(1);                      \
	ROUND(2);                      \
	ROUND(3);                      \
	VUZP1 V16.H8, V0.H8, V0.H8;    \
	VUZP1 V17.H8, V1.H8, V1.H8;    \
	VUZP1 V18.H8, V2.H8, V2.H8;    \
	VUZP1 V19.H8, V3.H8, V3.H8;    \
	VUZP1 V1.B16, V0.B16, V0.B16;  \
	VUZP1 V3.B16, V2.B16, V16.B16; \
	STORE(0, 0, r)

#include "floats.h"
