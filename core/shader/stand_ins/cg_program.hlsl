// What Unity includes in a CGPROGRAM unasked.
#include "HLSLSupport.cginc"
#include "UnityShaderVariables.cginc"
