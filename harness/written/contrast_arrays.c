#include "written/contrast_arrays.h"

#include "base/array.h"
#include "compare/tolerance.h"
#include "model/checkpoint.h"
#include "model/elements.h"
#include "model/model.h"
#include "model/param_diff.h"

enum { PIECE = 8192, LARGEST_ELEMENT = 16 };

/* The last word of a key under which a checkpoint keeps a fact about its run. */
#define NO_RESULT_KEY                                                                              \
    "(^|[^a-z])(times?|timestamp|timings?|date|elapsed|duration|seconds|secs?|ms|latency|speed|"   \
    "throughput|[if]ps|(batch|reader)_cost|eta|memory|pid|version)([^a-z][^/]*)?$"
/* A library that draws one number more changes this, and none of the results. */
#define GENERATOR_STATE "(rng|random)[-_]?state"
/* As in "linear_0.w_0_moment1_0". Paddle counts these up in each process. */
#define GENERATED_KEY "_[0-9]+\\.[a-z]+_[0-9]+[^/]*$|(^|/)(learning_rate|param)_[0-9]+[^/]*$"

/* A file, opened. */
typedef struct {
    Checkpoint *checkpoint;
    Model *model;
    const GPtrArray *tensors; /* NULL if it cannot be read */
} Opened;

static void opened_clear(Opened *opened) {
    g_clear_pointer(&opened->checkpoint, checkpoint_free);
    g_clear_pointer(&opened->model, model_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Opened, opened_clear)

static Opened open_product(const Product *product) {
    Opened opened = {0};
    if (!product->file->content)
        return opened;
    if (product->kind != PRODUCT_EXPORT) {
        opened.checkpoint = checkpoint_open(product->file->content, NULL);
        opened.tensors = opened.checkpoint ? opened.checkpoint->entries : NULL;
        return opened;
    }
    ModelQuery query = {.params_filename = product->params ? product->params->content : NULL};
    opened.model = model_open(product->file->content, &query, NULL);
    opened.tensors = opened.model && !opened.model->mismatch ? opened.model->stored : NULL;
    return opened;
}

static bool has_generated_name(const Tensor *tensor) {
    static GRegex *regex;
    if (!regex)
        regex = g_regex_new(GENERATED_KEY, G_REGEX_RAW, 0, NULL);
    return !tensor->is_entry ||
           (tensor->variable && g_str_has_suffix(tensor->name, tensor->variable)) ||
           g_regex_match(regex, tensor->name, 0, NULL);
}

static bool is_result(const Product *product, const Tensor *tensor) {
    static GRegex *fact, *generator;
    if (!fact) {
        fact = g_regex_new(NO_RESULT_KEY, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
        generator = g_regex_new(GENERATOR_STATE, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    }
    return tensor->dtype && !(tensor->is_plain && g_regex_match(fact, tensor->name, 0, NULL)) &&
           !g_regex_match(generator, tensor->name, 0, NULL) &&
           !g_regex_match(generator, product_base(product), 0, NULL);
}

static int by_name(const void *a, const void *b) {
    return strverscmp((*(Tensor *const *)a)->name, (*(Tensor *const *)b)->name);
}

static GPtrArray *generated_in_order(const GPtrArray *tensors) {
    GPtrArray *generated = g_ptr_array_new();
    EACH (Tensor, tensor, tensors)
        if (has_generated_name(tensor))
            g_ptr_array_add(generated, tensor);
    g_ptr_array_sort(generated, by_name);
    return generated;
}

static bool differ_only_in_numbers(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

/* Where one process had made more layers before, the same layers have other numbers. */
static GHashTable *pair_tensors(const GPtrArray *left, const GPtrArray *right) {
    GHashTable *partners = pair_by_name(left, right);
    g_autoptr(GPtrArray) lefts = generated_in_order(left);
    g_autoptr(GPtrArray) rights = generated_in_order(right);
    bool are_parallel = lefts->len == rights->len;
    for (guint i = 0; are_parallel && i < lefts->len; i++) {
        const Tensor *a = lefts->pdata[i];
        const Tensor *b = rights->pdata[i];
        are_parallel = tensor_same_shape(a, b) && differ_only_in_numbers(a->name, b->name);
    }
    for (guint i = 0; are_parallel && i < lefts->len; i++)
        g_hash_table_insert(partners, lefts->pdata[i], rights->pdata[i]);
    return partners;
}

/* A float64 in a file has often been a float32, on its way through Python. */
static Tolerance tolerance_for(Tolerance chosen, Elements reference, size_t count) {
    const Dtype *dtype = reference.dtype;
    bool is_double = dtype->size == (dtype->kind == DTYPE_COMPLEX ? 2 : 1) * sizeof(double);
    Tolerance usual = {0};
    if (!dtype_is_whole(dtype))
        usual = tolerance_of_rounding(is_double ? dtype_named("float32") : dtype,
                                      numbers_scale(reference, count));
    return tolerance_chosen_or(chosen, usual);
}

/* Two tensors of as many elements, and what was seen around the worst of them. */
typedef struct {
    const Tensor *tensors[2];
    Difference difference;
    Tolerance tolerance;
    uint64_t first;
    char shown[2][SHOWN_ELEMENTS * LARGEST_ELEMENT];
} Measure;

static bool take_measure(Measure *measure, Tolerance chosen) {
    g_autoptr(ElementReader) theirs = element_reader_new(measure->tensors[0], NULL);
    g_autoptr(ElementReader) own = element_reader_new(measure->tensors[1], NULL);
    char pieces[2][PIECE * LARGEST_ELEMENT];
    Elements reference = {.dtype = measure->tensors[0]->dtype, .bytes = pieces[0]};
    Elements values = {.dtype = measure->tensors[1]->dtype, .bytes = pieces[1]};
    uint64_t total = tensor_count(measure->tensors[0]);
    for (uint64_t done = 0; done < total; done += PIECE) {
        size_t count = MIN(PIECE, total - done);
        if (!theirs || !own || !element_reader_next(theirs, pieces[0], count, NULL) ||
            !element_reader_next(own, pieces[1], count, NULL))
            return false;
        Tolerance tolerance = numbers_are_identical(values, reference, count)
                                  ? (Tolerance){0}
                                  : tolerance_for(chosen, reference, count);
        numbers_compare(&measure->difference, values, reference, count, tolerance);
        if (measure->difference.worst_at < done)
            continue;
        measure->tolerance = tolerance;
        measure->first = measure->difference.worst_at / SHOWN_ELEMENTS * SHOWN_ELEMENTS;
        for (int side = 0; side < 2; side++) {
            size_t size = measure->tensors[side]->dtype->size;
            memcpy(measure->shown[side], pieces[side] + (measure->first - done) * size,
                   MIN(SHOWN_ELEMENTS, total - measure->first) * size);
        }
    }
    return true;
}

static json_t *side_of(const Measure *measure, int side, const char *column) {
    const Tensor *tensor = measure->tensors[side];
    g_autofree char *type = tensor_type_text(tensor);
    return shown_side_json((ShownSide){.column = column,
                                       .dtype = tensor->dtype,
                                       .shape = strchr(type, '['),
                                       .elements = {tensor->dtype, measure->shown[side]},
                                       .first = measure->first,
                                       .length = tensor_count(tensor)});
}

/* Python's numbers have no dtype of their own, and how Paddle keeps its state is its own affair. */
static bool have_same_form(const Tensor *a, const Tensor *b) {
    if (!b->dtype || tensor_count(a) != tensor_count(b))
        return false;
    bool is_loose = a->is_plain || b->is_plain || (a->is_entry && has_generated_name(a));
    return is_loose || (a->dtype == b->dtype && tensor_same_shape(a, b));
}

static void contrast_tensors(Contrasting *contrasting, const Product *product, const Tensor *theirs,
                             const Tensor *own) {
    ColumnNames names = contrasting->names;
    const char *entry = g_str_equal(theirs->name, WHOLE_FILE_NAME) ? NULL : theirs->name;
    if (!own) {
        contrast_add(contrasting, CONTRAST_FORM, product, entry, "it is there in %s, and not in %s",
                     names.reference, names.other);
        return;
    }
    if (!have_same_form(theirs, own)) {
        g_autofree char *a = tensor_type_text(theirs);
        g_autofree char *b = own->dtype ? tensor_type_text(own) : g_strdup("no number");
        contrast_add(contrasting, CONTRAST_FORM, product, entry, "it is %s in %s and %s in %s", a,
                     names.reference, b, names.other)
            ->follows_numbers = product->kind != PRODUCT_EXPORT && theirs->dtype == own->dtype;
        return;
    }
    Measure measure = {.tensors = {theirs, own}};
    if (!take_measure(&measure, contrasting->tolerance)) {
        contrast_add(contrasting, CONTRAST_UNREAD, product, entry, "it is damaged")->counts = false;
        return;
    }
    contrasting->has_compared_numbers = true;
    if (measure.difference.largest == 0)
        return;
    g_autofree char *text =
        difference_text(&measure.difference, measure.tolerance, names.reference, names.other);
    ContrastKind kind = dtype_is_whole(theirs->dtype) ? CONTRAST_WHOLES : CONTRAST_REALS;
    Contrast *contrast = contrast_add(contrasting, kind, product, entry, "%s", text);
    contrast->counts = measure.difference.differing > 0;
    contrast->is_plain = theirs->is_plain;
    contrast->gap = measure.difference.largest;
    if (contrast->counts)
        contrast->detail =
            json_pack("{sI s[oo]}", "first", (json_int_t)measure.first, "sides",
                      side_of(&measure, 0, names.reference), side_of(&measure, 1, names.other));
}

static void contrast_graphs(Contrasting *contrasting, const Product *product, const Model *theirs,
                            const Model *own) {
    ColumnNames names = contrasting->names;
    if (model_lacks_params(own) && theirs->stored->len)
        contrast_add(contrasting, CONTRAST_FORM, product, NULL,
                     "it has a parameter file in %s, and none in %s", names.reference, names.other);
    else if (theirs->graph->outputs->len != own->graph->outputs->len)
        contrast_add(contrasting, CONTRAST_FORM, product, NULL,
                     "the number of its outputs is %u in %s and %u in %s",
                     theirs->graph->outputs->len, names.reference, own->graph->outputs->len,
                     names.other);
}

static bool is_too_large(const Product *product) {
    return product->file->is_too_large || (product->params && product->params->is_too_large);
}

void contrast_arrays(Contrasting *contrasting, const Product *product) {
    ColumnNames names = contrasting->names;
    bool is_kept = !is_too_large(product) && !is_too_large(product->twin);
    g_auto(Opened) theirs = open_product(product);
    g_auto(Opened) own = open_product(product->twin);
    if (!is_kept || !theirs.tensors || (own.model && own.model->mismatch)) {
        contrast_add(contrasting, CONTRAST_UNREAD, product, NULL,
                     is_kept ? "irmatrix cannot read it" : "no copy of it could be kept")
            ->counts = false;
        return;
    }
    if (!own.tensors) {
        contrast_add(contrasting, CONTRAST_FORM, product, NULL,
                     "irmatrix can read it in %s, and cannot in %s", names.reference, names.other);
        return;
    }
    if (theirs.model && own.model)
        contrast_graphs(contrasting, product, theirs.model, own.model);
    g_autoptr(GHashTable) partners = pair_tensors(theirs.tensors, own.tensors);
    EACH (Tensor, tensor, theirs.tensors) {
        const Tensor *partner = g_hash_table_lookup(partners, tensor);
        if (is_result(product, tensor) &&
            (partner || !(tensor->is_plain || has_generated_name(tensor))))
            contrast_tensors(contrasting, product, tensor, partner);
    }
}
