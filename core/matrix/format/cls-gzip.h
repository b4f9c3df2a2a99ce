#pragma once

#include <gio/gio.h>

/* Unpacks gzip data. A file may hold several members, one after another, as `cat a.gz b.gz` and bgzip make
 * it. GZlibDecompressor alone would stop after the first. */
GConverter *cls_gzip_new (void);
