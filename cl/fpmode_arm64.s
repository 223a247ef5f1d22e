#include "textflag.h"

TEXT ·fpMode(SB), NOSPLIT, $0-8
	MOVD FPCR, R0
	MOVD R0, ret+0(FP)
	RET

TEXT ·setFPMode(SB), NOSPLIT, $0-8
	MOVD mode+0(FP), R0
	MOVD R0, FPCR
	RET
