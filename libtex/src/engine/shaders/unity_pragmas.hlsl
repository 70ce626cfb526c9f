#pragma target 3.0
#pragma multi_compile_fog
#pragma multi_compile_instancing
#pragma fragment frag
