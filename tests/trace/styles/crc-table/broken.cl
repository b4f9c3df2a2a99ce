constant uint crc_nibble[16] = {
  0x00000000u, 0x1db71064u, 0x3b6e20c8u, 0x26d930acu,
  0x76dc4190u, 0x6b6b51f4u, 0x4db26158u, 0x5005713cu,
  0xedb88320u, 0xf00f9344u, 0xd6d6a3e8u, 0xcb61b38cu,
  0x9b64c2b0u, 0x86d3d2d4u, 0xa00ae278u, 0xbdbdf21cu,
};

kernel void crc32(global const void *records, uint length, global uint *digests)
{
  global const uchar *p = (global const uchar *)records + get_global_id(0) * length;
  uint crc = ~0u;

  while (length--) {
    crc ^= *p++;
    crc = crc_nibble[crc & 0xff] ^ (crc >> 4);
    crc = crc_nibble[crc & 0xff] ^ (crc >> 4);
  }
  digests[get_global_id(0)] = ~crc;
}
