// What a shader with mainImage may use. iChannel0 is the picture.
#define HW_PERFORMANCE 1
#define texture2D texture
#define textureCube texture

uniform vec3 iResolution;
uniform float iTime, iTimeDelta, iFrameRate;
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform vec3 iChannelResolution[4];
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;

out vec4 limn_color;
