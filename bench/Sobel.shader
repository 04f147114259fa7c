// The work of the published Sobel effect that limn's kernel follows: nine taps of luminance, placed by the vertex function.
Shader "limn/Sobel"
{
    Properties
    {
        _Size ("Pixels between taps", Range(0, 8)) = 1
        _Color ("Lines", Color) = (0, 0, 0, 1)
    }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex place
            #pragma fragment draw
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_TexelSize, _Color;
            float _Size;

            struct Taps { float4 position : SV_POSITION; float2 uv[9] : TEXCOORD0; };

            Taps place(appdata_img corner)
            {
                Taps taps;
                taps.position = UnityObjectToClipPos(corner.vertex);
                [unroll] for (int i = 0; i < 9; ++i)
                    taps.uv[i] = corner.texcoord + float2(i % 3 - 1, i / 3 - 1) * _Size * _MainTex_TexelSize.xy;
                return taps;
            }

            float4 draw(Taps taps) : SV_Target
            {
                float2 slope = 0;
                for (int i = 0; i < 9; ++i)
                {
                    float2 side = float2(i % 3 - 1, i / 3 - 1);
                    slope += side * (2 - abs(side.yx)) * dot(tex2D(_MainTex, taps.uv[i]).rgb, float3(0.2125, 0.7154, 0.0721));
                }
                return lerp(tex2D(_MainTex, taps.uv[4]), _Color, saturate(abs(slope.x) + abs(slope.y)));
            }
            ENDCG
        }
    }
}
