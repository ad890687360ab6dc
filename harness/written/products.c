#include "written/products.h"

#include "base/array.h"
#include "model/checkpoint.h"
#include "model/content.h"
#include "model/locate.h"

/* docs/values.md describes these. */
#define CACHE_PATH                                                                                 \
    "(^|/)(([^/]*[-_.])?cache[sd]?|__pycache__|\\.git|\\.ipynb_checkpoints|\\.hypothesis)/|"       \
    "\\.(cache|pyc|lock|pid|tmp|swp)$|(^|/)\\.coverage[^/]*$"
#define LOG_PATH                                                                                   \
    "(^|/)(([^/]*[-_.])?(logs?|logdir)|log_dir|wandb|mlruns|tensorboard|vdl|visualdl)/|"           \
    "(^|[-_./])(logs?|logfile|workerlog|stdout|stderr|warnings?|tfevents|vdlrecords|cache[sd]?)"   \
    "([-_.0-9][^/]*)?$|\\.(out|err|prof|INFO|ERROR)$"
/* What tempfile and mktemp make up, hexadecimal numbers, and decimal ones. */
#define VARYING_PART "tmp\\.[a-z0-9]{10}|tmp[a-z0-9_]{8}|[0-9a-f][-0-9a-f]{7,}|[0-9]+"

static GRegex *compiled(GRegex **regex, const char *pattern) {
    if (!*regex)
        *regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    return *regex;
}

static bool is_cache(const WrittenFile *file) {
    static GRegex *regex;
    return g_regex_match(compiled(&regex, CACHE_PATH), file->path, 0, NULL);
}

static bool is_log(const WrittenFile *file) {
    static GRegex *regex;
    return file->is_log || (g_regex_match(compiled(&regex, LOG_PATH), file->path, 0, NULL) &&
                            !g_str_has_suffix(file->path, ".onnx"));
}

static char *place_key(const WrittenFile *file, const char *name) {
    return g_strdup_printf("%d%d %s", file->is_temporary, file->is_removed, name);
}

static bool is_graph(const WrittenFile *file, const WrittenFile *params) {
    Content content = CONTENT_UNKNOWN;
    if (g_str_has_suffix(file->path, format_suffix(FORMAT_LEGACY)))
        return true;
    if (!g_str_has_suffix(file->path, format_suffix(FORMAT_PIR)))
        return false;
    if (file->content)
        content_of_file(file->content, &content, NULL);
    return content == CONTENT_PIR || (params && (!file->size || file->is_too_large));
}

static Product product_of(const WrittenFile *file, GHashTable *by_place) {
    g_autofree char *prefix = locate_prefix(file->path);
    g_autofree char *params_path = g_strconcat(prefix, PARAMS_SUFFIX, NULL);
    g_autofree char *key = place_key(file, params_path);
    const WrittenFile *params = g_hash_table_lookup(by_place, key);
    if (is_graph(file, params))
        return (Product){.kind = PRODUCT_EXPORT,
                         .file = file,
                         .params = params,
                         .name = g_strconcat(prefix, format_suffix(FORMAT_LEGACY), NULL)};
    bool has_arrays = file->is_too_large || (file->content && checkpoint_is_at(file->content));
    return (Product){.kind = has_arrays ? PRODUCT_ARRAYS : PRODUCT_OTHER,
                     .file = file,
                     .name = g_strdup(file->path)};
}

static void product_free(void *pointer) {
    g_free(((Product *)pointer)->name);
    g_free(pointer);
}

static int earliest_first(const void *first, const void *second) {
    const WrittenFile *a = (*(Product *const *)first)->file;
    const WrittenFile *b = (*(Product *const *)second)->file;
    return a->when != b->when ? (a->when > b->when) - (a->when < b->when)
                              : strverscmp(a->path, b->path);
}

GPtrArray *products_new(const GPtrArray *files, bool keeps_all) {
    g_autoptr(GHashTable) by_place = table_by_string(NULL);
    EACH (WrittenFile, file, files)
        g_hash_table_insert(by_place, place_key(file, file->path), file);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    g_autoptr(GHashTable) in_exports = g_hash_table_new(NULL, NULL);
    EACH (WrittenFile, file, files) {
        Product product = product_of(file, by_place);
        g_hash_table_add(in_exports, (void *)product.params);
        g_ptr_array_add(all, g_memdup2(&product, sizeof product));
    }
    GPtrArray *products = g_ptr_array_new_with_free_func(product_free);
    EACH (Product, product, all) {
        const WrittenFile *file = product->file;
        bool is_part =
            g_hash_table_contains(in_exports, file) || g_str_has_suffix(file->path, INFO_SUFFIX);
        bool is_litter = is_cache(file) || (product->kind == PRODUCT_OTHER && is_log(file));
        if (is_part || (is_litter && !keeps_all))
            product_free(product);
        else
            g_ptr_array_add(products, product);
    }
    g_ptr_array_sort(products, earliest_first);
    return products;
}

const char *product_base(const Product *product) {
    const char *slash = strrchr(product->name, '/');
    return slash ? slash + 1 : product->name;
}

char *product_pattern(const Product *product) {
    static GRegex *regex;
    return g_regex_replace_literal(compiled(&regex, VARYING_PART), product_base(product), -1, 0,
                                   "#", 0, NULL);
}

const char *product_suffix(const Product *product) {
    const char *dot = strrchr(product_base(product), '.');
    return dot ? dot : "";
}

/* What two products must share to be paired, from the most to the least. */
typedef enum {
    SAME_PATH,
    SAME_NAME,
    SAME_BASE,
    SAME_PATTERN,
    SAME_SUFFIX,
    LIKENESS_COUNT
} Likeness;

static char *key_of(const Product *product, Likeness likeness) {
    g_autofree char *pattern = likeness == SAME_PATTERN ? product_pattern(product) : NULL;
    const char *const names[] = {product->file->path, product->name, product_base(product), pattern,
                                 product_suffix(product)};
    return place_key(product->file, names[likeness]);
}

static GHashTable *unpaired_by_key(const GPtrArray *products, Likeness likeness) {
    GHashTable *groups = table_by_string((GDestroyNotify)g_ptr_array_unref);
    EACH (Product, product, products) {
        if (product->twin)
            continue;
        g_autofree char *key = key_of(product, likeness);
        if (!g_hash_table_contains(groups, key))
            g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(groups, key), product);
    }
    return groups;
}

/* Products that share a key are paired in the order of their writing, if both runs have as many. */
void products_pair(GPtrArray *left, GPtrArray *right) {
    for (Likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++) {
        g_autoptr(GHashTable) lefts = unpaired_by_key(left, likeness);
        g_autoptr(GHashTable) rights = unpaired_by_key(right, likeness);
        GHashTableIter iterator;
        void *key;
        GPtrArray *group;
        for (g_hash_table_iter_init(&iterator, lefts);
             g_hash_table_iter_next(&iterator, &key, (void **)&group);) {
            const GPtrArray *twins = g_hash_table_lookup(rights, key);
            for (guint i = 0; twins && twins->len == group->len && i < group->len; i++) {
                Product *a = group->pdata[i];
                Product *b = twins->pdata[i];
                a->twin = b;
                b->twin = a;
                a->is_renamed = b->is_renamed = likeness == SAME_SUFFIX;
            }
        }
    }
}
