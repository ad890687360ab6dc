/* Which of a case's files count as its results, and which of two runs' results are the same one. */
#pragma once

#include "written/written.h"

typedef enum {
    PRODUCT_OTHER, /* only its presence counts, and whether it is empty */
    PRODUCT_ARRAYS,
    PRODUCT_EXPORT,
} ProductKind;

typedef struct Product Product;
struct Product {
    ProductKind kind;
    const WrittenFile *file;   /* of an export, its graph */
    const WrittenFile *params; /* of an export, or NULL */
    char *name;                /* its path, but an export's ends in .pdmodel in both formats */

    /* Set by products_pair. */
    const Product *twin;
    bool is_renamed; /* the twin's name differs in more than numbers and random parts */
};

/* The Products among some WrittenFiles, in the order of their writing. Logs and caches are left
 * out, unless it `keeps_all`. */
GPtrArray *products_new(const GPtrArray *files, bool keeps_all);

void products_pair(GPtrArray *left, GPtrArray *right);

/* The name without its folders. */
const char *product_base(const Product *product);

/* That without its numbers and random parts. The caller frees it. */
char *product_pattern(const Product *product);

/* As in ".npy", or "". */
const char *product_suffix(const Product *product);
