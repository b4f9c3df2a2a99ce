__kernel void prescan(__global int *g_odata, __global const int *g_idata, __local int *temp, int n)
{
	int thid = get_local_id(0);
	int offset = 1;

	temp[2*thid]   = g_idata[2*thid];
	temp[2*thid+1] = g_idata[2*thid+1];

	for (int d = n>>1; d > 0; d >>= 1, offset <<= 1) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (thid < d)
			temp[offset*(2*thid+2)-1] += temp[offset*(2*thid+1)-1];
	}
	if (thid == 0) temp[n-1] = 0;

	for (int d = 1; d < n; d *= 2) {
		offset >>= 1;
		barrier(CLK_LOCAL_MEM_FENCE);
		if (thid < d) {
			int ai = offset*(2*thid+1)-1, bi = offset*(2*thid+2)-1;
			int t = temp[ai];
			temp[ai] = temp[bi];
			temp[bi] += t;
		}
	}
	barrier(CLK_LOCAL_MEM_FENCE);

	g_odata[2*thid]   = temp[2*thid];
	g_odata[2*thid+1] = temp[2*thid+1];
}
