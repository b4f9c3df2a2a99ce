__constant float GAUSS[3][3] = {
    { 0.0625f, 0.125f, 0.0625f },
    { 0.125f,  0.25f,  0.125f  },
    { 0.0625f, 0.125f, 0.0625f },
};

__kernel void Blur( __global const float* restrict pSrc, __global float* restrict pDst )
{
    const int2 pos  = (int2)( get_global_id( 0 ), get_global_id( 1 ) );
    const int2 size = (int2)( get_global_size( 0 ), get_global_size( 1 ) );
    float fSum = 0.0f;

    #pragma unroll
    for( int dy = -1; dy <= 1; dy++ )
        for( int dx = -1; dx <= 1; dx++ )
        {
            const int2 p = clamp( pos + (int2)( dx, dy ), (int2)0, size - 1 );
            fSum = mad( GAUSS[dy + 1][dx + 1], pSrc[mad24( p.y, size.x, p.x )], fSum );
        }
    pDst[pos.y * size.x + pos.x] = fSum;
}
