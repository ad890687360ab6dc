#include "written/contrast.h"

#include "base/array.h"
#include "base/text.h"

static void contrast_free(void *pointer) {
    Contrast *contrast = pointer;
    g_free(contrast->key);
    g_free(contrast->file_name);
    g_free(contrast->subject);
    g_free(contrast->text);
    json_decref(contrast->detail);
    g_free(contrast);
}

GPtrArray *contrasts_new(void) {
    return g_ptr_array_new_with_free_func(contrast_free);
}

/* The folders within a temporary one have other names in each run. */
static char *shown_name(const WrittenFile *file) {
    const char *slash = strrchr(file->path, '/');
    g_autofree char *name = file->is_temporary ? g_strconcat(slash ? "$TMPDIR/..." : "$TMPDIR/",
                                                             slash ? slash : file->path, NULL)
                                               : g_strdup(file->path);
    return text_one_line(name);
}

/* C++ writes most of an export, out of the driver's sight, but one of the twins may have a site. */
static void find_site(Contrast *contrast, const Product *product) {
    const WrittenFile *const files[] = {product->twin ? product->twin->file : NULL, product->file};
    for (size_t i = 0; i < G_N_ELEMENTS(files) && !contrast->file; i++) {
        contrast->file = files[i] ? files[i]->file : NULL;
        contrast->line = files[i] ? files[i]->line : 0;
    }
}

Contrast *contrast_add(Contrasting *contrasting, ContrastKind kind, const Product *product,
                       const char *entry, const char *format, ...) {
    char *name = shown_name(product->file);
    g_autofree char *shown_entry = entry ? text_one_line(entry) : NULL;
    Contrast *contrast = NEW(
        Contrast, .kind = kind, .counts = true,
        .may_be_scratch = product->file->is_temporary && product->kind == PRODUCT_OTHER,
        .suffix = g_intern_string(product_suffix(product)), .of = product->file,
        .key = g_strdup_printf("%p %s", (void *)product->file, entry ? entry : ""),
        .file_name = name,
        .subject = g_strconcat(entry ? shown_entry : "the file", entry ? " in " : " ", name, NULL),
        .text = TEXT_FROM_FORMAT(format));
    bool is_numbered = strpbrk(product_base(product), "0123456789");
    contrast->follows_numbers = kind >= CONTRAST_REALS || (kind <= CONTRAST_NAME && is_numbered);
    find_site(contrast, product);
    g_ptr_array_add(contrasting->contrasts, contrast);
    return contrast;
}
