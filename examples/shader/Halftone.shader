// Prints the frame in dots of cyan, magenta and yellow, and draws a line wherever depth steps.
Shader "limn/Halftone"
{
    Properties
    {
        _MainTex ("Picture", 2D) = "white" {}
        _Dots ("Dots down the frame", Range(20, 200)) = 70
        _Exposure ("Exposure", Range(0, 4)) = 1.4
        _Paper ("Paper", Color) = (1, 0.97, 0.9, 1)
        _Ink ("Lines", Color) = (0.1, 0.08, 0.15, 1)
        [Toggle(LINES)] _Lines ("Draw lines", Float) = 1
    }

    CGINCLUDE
    #include "UnityCG.cginc"

    sampler2D _MainTex;
    float4 _MainTex_TexelSize;
    ENDCG

    SubShader
    {
        Cull Off ZWrite Off ZTest Always

        // Blurs along _Step, in texels, so that a dot stands for its whole cell.
        Pass
        {
            Name "Soften"
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment soften

            float2 _Step;

            float4 soften(v2f_img i) : SV_Target
            {
                float2 reach = _Step * _MainTex_TexelSize.xy;
                return (tex2D(_MainTex, i.uv - reach) + 2 * tex2D(_MainTex, i.uv) + tex2D(_MainTex, i.uv + reach)) / 4;
            }
            ENDCG
        }

        Pass
        {
            Name "Print"
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment print
            #pragma shader_feature LINES

            sampler2D _CameraDepthTexture;
            float _Dots, _Exposure;
            float4 _Paper, _Ink;

            // How much of a pixel one ink covers, on a screen that is turned by that many degrees.
            float screen(float2 pixel, float degrees, float amount)
            {
                float cell = _ScreenParams.y / _Dots, s, c;
                sincos(radians(degrees), s, c);
                float2 waves = cos(UNITY_TWO_PI * mul(float2x2(c, -s, s, c), pixel) / cell);
                float height = 0.5 + (waves.x + waves.y) / 4;
                return saturate(0.5 + (lerp(-0.1, 1.1, amount) - height) * cell / 1.5);
            }

            float nearness(float2 uv) { return 1 / LinearEyeDepth(SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, uv)); }

            // Nearness is linear on a plane, so only a step leaves a second difference.
            float depth_step(float2 uv)
            {
                float3 d = float3(1 / _ScreenParams.xy, 0);
                float here = nearness(uv);
                float around = nearness(uv + d.xz) + nearness(uv - d.xz) + nearness(uv + d.zy) + nearness(uv - d.zy);
                return smoothstep(0.02, 0.06, abs(around - 4 * here) / max(here, around / 4));
            }

            float4 print(v2f_img i) : SV_Target
            {
                float3 seen = saturate(_Exposure * tex2D(_MainTex, i.uv).rgb);
                float3 ink = 1 - (IsGammaSpace() ? seen : LinearToGammaSpace(seen));
                float2 pixel = i.uv * _ScreenParams.xy;
                float3 left = 1 - 0.9 * float3(screen(pixel, 15, ink.r), screen(pixel, 75, ink.g), screen(pixel, 0, ink.b));
                float3 color = _Paper.rgb * (IsGammaSpace() ? left : GammaToLinearSpace(left));
            #if LINES
                color = lerp(color, _Ink.rgb, depth_step(i.uv) * _Ink.a);
            #endif
                return float4(color, 1);
            }
            ENDCG
        }
    }
}
