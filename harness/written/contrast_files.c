#include "written/contrast_files.h"

#include "base/array.h"
#include "base/files.h"
#include "base/text.h"
#include "written/contrast_arrays.h"

#include <inttypes.h>

static void contrast_missing(Contrasting *contrasting, const Product *product) {
    contrast_add(contrasting, CONTRAST_PRESENCE, product, NULL,
                 "it is written in %s, and not in %s", contrasting->names.reference,
                 contrasting->names.other);
}

/* The reference has no file that could give the key. */
static void contrast_added(Contrasting *contrasting, const Product *product) {
    Contrast *contrast = contrast_add(contrasting, CONTRAST_PRESENCE, product, NULL,
                                      "it is written in %s, and not in %s",
                                      contrasting->names.other, contrasting->names.reference);
    g_free(contrast->key);
    contrast->key =
        contrast->may_be_scratch ? g_strdup(product_base(product)) : product_pattern(product);
}

static void contrast_names(Contrasting *contrasting, const Product *product) {
    const Product *twin = product->twin;
    g_autofree char *name = text_one_line(twin->file->path);
    bool has_other_format =
        product->kind == PRODUCT_EXPORT && g_str_equal(product->name, product->file->path) !=
                                               g_str_equal(twin->name, twin->file->path);
    if (has_other_format && !product->file->is_temporary)
        contrast_add(contrasting, CONTRAST_FORMAT, product, NULL, "%s writes %s in place of it",
                     contrasting->names.other, name)
            ->counts = false;
    if (g_str_equal(product_base(product), product_base(twin)))
        return;
    g_autofree char *base = text_one_line(product_base(twin));
    contrast_add(contrasting, CONTRAST_NAME, product, NULL, "%s writes %s in place of it",
                 contrasting->names.other, base)
        ->counts = product->is_renamed && product->kind != PRODUCT_EXPORT;
}

static bool have_same_bytes(const WrittenFile *a, const WrittenFile *b) {
    g_autoptr(FILE) first = fopen(a->content, "rbe");
    g_autoptr(FILE) second = fopen(b->content, "rbe");
    char pieces[2][BUFSIZ];
    bool are_same = first && second && a->size == b->size;
    for (size_t size; are_same && (size = fread(pieces[0], 1, BUFSIZ, first));)
        are_same =
            fread(pieces[1], 1, size, second) == size && memcmp(pieces[0], pieces[1], size) == 0;
    return are_same;
}

static void contrast_twins(Contrasting *contrasting, const Product *product) {
    const WrittenFile *theirs = product->file;
    const WrittenFile *own = product->twin->file;
    if (!theirs->is_removed)
        contrast_names(contrasting, product);
    if (theirs->size && !own->size)
        contrast_add(contrasting, CONTRAST_FORM, product, NULL,
                     "it has %" PRIu64 " byte%s in %s, and is empty in %s", theirs->size,
                     text_plural(theirs->size), contrasting->names.reference,
                     contrasting->names.other);
    else if (product->kind != PRODUCT_OTHER)
        contrast_arrays(contrasting, product);
    const Contrast *last = array_at(contrasting->contrasts, contrasting->contrasts->len - 1);
    bool is_unread = product->kind == PRODUCT_OTHER ||
                     (last && last->of == theirs && last->kind == CONTRAST_UNREAD);
    if (contrasting->is_of_inputs && is_unread && !have_same_bytes(theirs, own))
        contrast_add(contrasting, CONTRAST_BYTES, product, NULL, "it has other bytes");
}

/* A Python number, such as a loss, says less than the array that it came from. */
static int gravest_first(const void *first, const void *second) {
    const Contrast *a = *(Contrast *const *)first;
    const Contrast *b = *(Contrast *const *)second;
    int order = MIN(a->kind, CONTRAST_REALS) - MIN(b->kind, CONTRAST_REALS);
    return order ? order : a->is_plain - b->is_plain;
}

void contrast_files(Contrasting *contrasting, const GPtrArray *reference, const GPtrArray *other) {
    g_autoptr(GPtrArray) theirs = products_new(reference, contrasting->is_of_inputs);
    g_autoptr(GPtrArray) own = products_new(other, contrasting->is_of_inputs);
    products_pair(theirs, own);
    contrasting->contrasts = contrasts_new();
    EACH (Product, product, theirs) {
        if (product->twin)
            contrast_twins(contrasting, product);
        else if (!product->file->is_removed)
            contrast_missing(contrasting, product);
    }
    EACH (Product, product, own)
        if (!product->twin && !product->file->is_removed)
            contrast_added(contrasting, product);
    g_ptr_array_sort(contrasting->contrasts, gravest_first);
}
