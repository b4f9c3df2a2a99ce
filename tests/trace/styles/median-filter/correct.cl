void insertion_sort(uchar *v, int n)
{
    for (int i = 1; i < n; i++) {
        uchar key = v[i];
        int j = i - 1;
        while (j >= 0 && v[j] > key) {
            v[j + 1] = v[j];
            j--;
        }
        v[j + 1] = key;
    }
}

__kernel void median3x3(__global const uchar *img, __global uchar *out, int w, int h)
{
    int x = get_global_id(0), y = get_global_id(1), n = 0;
    uchar window[9];

    for (int j = y - 1; j <= y + 1; j++)
        for (int i = x - 1; i <= x + 1; i++)
            window[n++] = img[clamp(j, 0, h - 1) * w + clamp(i, 0, w - 1)];
    insertion_sort(window, sizeof window / sizeof window[0]);
    out[y * w + x] = window[4];
}
