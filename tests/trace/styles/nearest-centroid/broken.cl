#include "geometry.clh"

__kernel void assign(__global const point_t *points, __constant point_t *centroids, int k, __global int *labels)
{
    const point_t p = points[get_global_id(0)];
    int best = squared_distance(p, centroids[0]);
    int label;

    for (int c = 1; c < k; c++) {
        const int d = squared_distance(p, centroids[c]);
        if (d >= best)
            continue;
        best = d;
        label = c;
    }
    labels[get_global_id(0)] = label;
}
