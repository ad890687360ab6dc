#include "model/pickled_state.h"

#include "base/array.h"
#include "model/array_files.h"
#include "model/pickle.h"

#include <inttypes.h>

/* The two keys that paddle.save adds to a state dict. */
#define VARIABLES_KEY "StructuredToParameterName@@"
#define SLICES_KEY "UnpackBigParamInfor@@"

/* A pickle can refer to one object many times, so the walk pays for what it reads and keeps. The
 * unit is a byte. */
enum { FREE_EFFORT = 16 << 20, EFFORT_PER_BYTE = 64, EFFORT_OF_VISIT = 64, SHOWN_BYTES = 80 };

typedef struct {
    const Pickle *pickle;
    GPtrArray *tensors;
    GString *name; /* of the object that is being visited */
    int depth;
    uint64_t effort_left;
    GError **error;
} Walk;

static bool visit(Walk *walk, Pickled *object);

static bool spend(Walk *walk, uint64_t effort) {
    if (effort > walk->effort_left)
        return fail(walk->error, "repeats its objects so often that it is no real checkpoint");
    walk->effort_left -= effort;
    return true;
}

static bool damaged(const Walk *walk) {
    g_autofree char *name = g_strescape(walk->name->str, NULL);
    return fail(walk->error,
                "is damaged: the array '%s' does not fit its shape; download or save it again",
                name);
}

static Tensor *add_entry(Walk *walk) {
    return tensors_add_within_limit(walk->tensors, walk->name->str, walk->error);
}

/* Takes the text. */
static bool add_text(Walk *walk, char *text) {
    g_autofree char *taken = text;
    Tensor *entry = add_entry(walk);
    if (entry)
        entry->text = g_steal_pointer(&taken);
    return entry;
}

static bool is_call_of(const Pickled *object, const char *name) {
    return pickled_is(object, PICKLED_CALL) && g_str_equal(object->callee, name);
}

/* Python 2's name for the module is what protocol 2 writes. */
static bool is_builtin_call(const Pickled *object, const char *name) {
    g_autofree char *now = g_strconcat("builtins.", name, NULL);
    g_autofree char *once = g_strconcat("__builtin__.", name, NULL);
    return is_call_of(object, now) || is_call_of(object, once);
}

/* NumPy 2 has moved these functions from numpy.core to numpy._core. */
static bool is_numpy_call(const Pickled *object, const char *suffix) {
    return pickled_is(object, PICKLED_CALL) && g_str_has_prefix(object->callee, "numpy.") &&
           g_str_has_suffix(object->callee, suffix);
}

static bool text_is(const Walk *walk, const Pickled *object, const char *wanted) {
    g_autofree char *text = pickled_text(walk->pickle, object);
    return g_strcmp0(text, wanted) == 0;
}

/* Protocol 2 has no bytes, and writes a call that encodes a text. */
static bool find_bytes(const Pickled *object, FileSpan *span) {
    *span = (FileSpan){.is_text = is_call_of(object, "_codecs.encode")};
    if (is_builtin_call(object, "bytes"))
        return object->arguments->items.count == 0;
    const Pickled *data = span->is_text ? pickled_item(object->arguments, 0) : object;
    if (!pickled_is(data, span->is_text ? PICKLED_TEXT : PICKLED_BYTES))
        return false;
    span->offset = data->offset;
    span->length = data->length;
    return true;
}

/* NumPy's account of an array. A scalar has no shape. */
typedef struct {
    const Dtype *dtype;
    const Pickled *shape;
    FileSpan span;
    bool is_big_endian, is_by_column;
} PickledArray;

/* False for any other object, and for an array of something other than numbers. */
static bool find_array(const Walk *walk, const Pickled *object, PickledArray *array) {
    const Pickled *dtype = NULL;
    const Pickled *data = NULL;
    *array = (PickledArray){0};
    if (is_numpy_call(object, "._reconstruct")) {
        const Pickled *by_column = pickled_item(object->state, 3);
        array->shape = pickled_item(object->state, 1);
        dtype = pickled_item(object->state, 2);
        array->is_by_column = pickled_is(by_column, PICKLED_BOOL) && by_column->integer;
        data = pickled_item(object->state, 4);
    } else if (is_numpy_call(object, "._frombuffer")) {
        data = pickled_item(object->arguments, 0);
        dtype = pickled_item(object->arguments, 1);
        array->shape = pickled_item(object->arguments, 2);
        array->is_by_column = text_is(walk, pickled_item(object->arguments, 3), "F");
        if (object->arguments->items.count > 4) /* its axes are stored in some third order */
            return false;
    } else if (is_numpy_call(object, ".scalar")) {
        dtype = pickled_item(object->arguments, 0);
        data = pickled_item(object->arguments, 1);
    }
    if (!dtype || !is_call_of(dtype, "numpy.dtype") || !find_bytes(data, &array->span))
        return false;
    g_autofree char *code = pickled_text(walk->pickle, pickled_item(dtype->arguments, 0));
    /* NumPy has no bfloat16. Paddle saves it as uint16, and loads every uint16 as bfloat16. */
    array->dtype = g_strcmp0(code, "u2") == 0 ? dtype_named("bfloat16") : dtype_of_numpy_code(code);
    array->is_big_endian = text_is(walk, pickled_item(dtype->state, 1), ">");
    return array->dtype;
}

static bool set_shape(Tensor *tensor, const Pickled *shape) {
    for (const Pickled *size; (size = pickled_item(shape, tensor->rank));) {
        if (tensor->rank == MAX_RANK || size->kind != PICKLED_INTEGER)
            return false;
        tensor->dims[tensor->rank++] = size->integer;
    }
    return tensor_measure(tensor);
}

/* In a text, a byte takes one or two. */
static bool spans_fit(const Tensor *tensor) {
    uint64_t least = 0;
    uint64_t most = 0;
    for (guint i = 0; i < tensor->spans->len; i++) {
        FileSpan span = g_array_index(tensor->spans, FileSpan, i);
        least += span.is_text ? span.length / 2 : span.length;
        most += span.length;
    }
    return least <= tensor->bytes && tensor->bytes <= most;
}

/* The elements of the parts follow each other. */
static bool add_array(Walk *walk, const PickledArray *parts, size_t count, const Pickled *shape) {
    Tensor *tensor = add_entry(walk);
    if (!tensor)
        return false;
    tensor->dtype = parts->dtype;
    tensor->is_big_endian = parts->is_big_endian;
    tensor->is_by_column = parts->is_by_column && count == 1;
    tensor->is_plain = !shape;
    tensor->spans = g_array_new(FALSE, FALSE, sizeof(FileSpan));
    for (size_t i = 0; i < count; i++)
        g_array_append_val(tensor->spans, parts[i].span);
    return (set_shape(tensor, shape) && spans_fit(tensor)) || damaged(walk);
}

/* The one dtype for some of Python's numbers, or NULL if one of them is something else. */
static const Dtype *dtype_of_numbers(Pickled *const *numbers, size_t count) {
    PickledKind widest = PICKLED_BOOL;
    for (size_t i = 0; i < count; i++) {
        if (numbers[i]->kind < PICKLED_BOOL || numbers[i]->kind > PICKLED_REAL)
            return NULL;
        widest = MAX(widest, numbers[i]->kind);
    }
    if (widest == PICKLED_BOOL)
        return dtype_named("bool");
    return dtype_named(widest == PICKLED_REAL ? "float64" : "int64");
}

static bool add_numbers(Walk *walk, Pickled *const *numbers, size_t count, size_t rank) {
    Tensor *tensor = add_entry(walk);
    if (!tensor)
        return false;
    tensor->dtype = dtype_of_numbers(numbers, count);
    tensor->rank = rank;
    tensor->dims[0] = (int64_t)count;
    tensor->is_plain = true;
    tensor_measure(tensor);
    tensor->held = g_malloc(tensor->bytes);
    for (size_t i = 0; i < count; i++) {
        Pickled number = *numbers[i];
        if (tensor->dtype->kind == DTYPE_REAL && number.kind != PICKLED_REAL)
            number.real = (double)number.integer;
        memcpy(tensor->held + i * tensor->dtype->size, &number.integer, tensor->dtype->size);
    }
    return true;
}

/* A short text is shown. Anything else gets a digest, by which two of them can be compared. */
static bool add_string(Walk *walk, const Pickled *string) {
    g_autofree char *text = pickled_text(walk->pickle, string);
    if (text && string->length <= SHOWN_BYTES &&
        g_utf8_validate(text, (gssize)string->length, NULL))
        return add_text(walk, g_strdup_printf("'%s'", text));
    if (!spend(walk, string->length / 4))
        return false;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    guchar piece[BUFSIZ];
    fseeko(walk->pickle->file, (off_t)string->offset, SEEK_SET);
    for (uint64_t done = 0; done < string->length; done += sizeof piece) {
        size_t size = fread(piece, 1, MIN(sizeof piece, string->length - done), walk->pickle->file);
        g_checksum_update(digest, piece, (gssize)size);
    }
    return add_text(walk, g_strdup_printf("%" PRIu64 " bytes, SHA-256 %.16s", string->length,
                                          g_checksum_get_string(digest)));
}

/* Makes the name that of a dict's value. `place` stands in for a key that has no short text. */
static void append_key(Walk *walk, const Pickled *key, size_t place) {
    g_autofree char *text = pickled_text(walk->pickle, key);
    if (text)
        g_string_append_printf(walk->name, "%s%s", walk->name->len ? "/" : "", text);
    else if (key->kind == PICKLED_INTEGER)
        g_string_append_printf(walk->name, "[%" PRId64 "]", key->integer);
    else
        g_string_append_printf(walk->name, "[key %zu]", place);
}

/* A dict's values by those of its keys that are texts. NULL if the effort is spent. */
static GHashTable *index_dict(Walk *walk, const Pickled *dict) {
    g_autoptr(GHashTable) values = table_by_string(NULL);
    for (size_t i = 0; dict && dict->has_keys && i < dict->items.count; i += 2) {
        char *key = pickled_text(walk->pickle, dict->items.at[i]);
        size_t length = key ? strlen(key) : 0;
        if (key)
            g_hash_table_insert(values, key, dict->items.at[i + 1]);
        if (!spend(walk, EFFORT_OF_VISIT + length))
            return NULL;
    }
    return g_steal_pointer(&values);
}

/* Under protocols 2 and 3, an array of over 1 GiB is saved as several. They leave `values`. */
static bool join_slices(Walk *walk, const Pickled *about, GHashTable *values) {
    g_autoptr(GHashTable) facts = index_dict(walk, about);
    if (!facts)
        return false;
    const Pickled *keys = g_hash_table_lookup(facts, "slices");
    const Pickled *shape = g_hash_table_lookup(facts, "OriginShape");
    if (!pickled_item(keys, 0) || !shape || keys->items.count > g_hash_table_size(values))
        return damaged(walk);
    g_autofree PickledArray *parts = g_new(PickledArray, keys->items.count);
    for (size_t i = 0; i < keys->items.count; i++) {
        g_autofree char *key = pickled_text(walk->pickle, keys->items.at[i]);
        if (!key || !find_array(walk, g_hash_table_lookup(values, key), &parts[i]) ||
            parts[i].dtype != parts[0].dtype)
            return damaged(walk);
        g_hash_table_remove(values, key);
    }
    return add_array(walk, parts, keys->items.count, shape);
}

/* Gives Paddle's own name to the entry, if just one has been added since there were `before`. */
static void name_variable(Walk *walk, guint before, const Pickled *name) {
    if (walk->tensors->len != before + 1)
        return;
    Tensor *tensor = walk->tensors->pdata[before];
    if (!tensor->variable)
        tensor->variable = pickled_text(walk->pickle, name);
}

/* Visits the values of a dict, or joins those of its SLICES_KEY. */
static bool visit_values(Walk *walk, const Pickled *dict, GHashTable *values, GHashTable *variables,
                         bool are_sliced) {
    size_t length = walk->name->len;
    for (size_t i = 0; dict && dict->has_keys && i < dict->items.count; i += 2) {
        g_autofree char *key = pickled_text(walk->pickle, dict->items.at[i]);
        if (key && !are_sliced && !g_hash_table_contains(values, key))
            continue;
        guint before = walk->tensors->len;
        append_key(walk, dict->items.at[i], i / 2);
        if (!(are_sliced ? join_slices(walk, dict->items.at[i + 1], values)
                         : visit(walk, dict->items.at[i + 1])))
            return false;
        name_variable(walk, before, key ? g_hash_table_lookup(variables, key) : NULL);
        g_string_truncate(walk->name, length);
    }
    return true;
}

static bool visit_dict(Walk *walk, const Pickled *dict) {
    g_autoptr(GHashTable) values = index_dict(walk, dict);
    g_autoptr(GHashTable) variables =
        values ? index_dict(walk, g_hash_table_lookup(values, VARIABLES_KEY)) : NULL;
    if (!variables)
        return false;
    const Pickled *sliced = g_hash_table_lookup(values, SLICES_KEY);
    g_hash_table_remove(values, VARIABLES_KEY);
    g_hash_table_remove(values, SLICES_KEY);
    return visit_values(walk, sliced, values, variables, true) &&
           visit_values(walk, dict, values, variables, false);
}

static bool visit_items(Walk *walk, const Pickled *container) {
    const PickledItems *items = &container->items;
    if (container->has_keys)
        return visit_dict(walk, container);
    if (!spend(walk, items->count * sizeof(double)))
        return false;
    if (items->count && dtype_of_numbers(items->at, items->count))
        return add_numbers(walk, items->at, items->count, 1);
    size_t length = walk->name->len;
    for (size_t i = 0; i < items->count; i++) {
        g_string_append_printf(walk->name, "[%zu]", i);
        if (!visit(walk, items->at[i]))
            return false;
        g_string_truncate(walk->name, length);
    }
    return true;
}

/* Outside a state dict, a Tensor is saved as tuple((name, array)), and a static graph's as
 * eval("data", {"data": array}). */
static bool visit_call(Walk *walk, const Pickled *call) {
    PickledArray array;
    if (find_array(walk, call, &array))
        return add_array(walk, &array, 1, array.shape);
    const Pickled *first = pickled_item(call->arguments, 0);
    guint before = walk->tensors->len;
    if (is_builtin_call(call, "tuple") && find_array(walk, pickled_item(first, 1), &array)) {
        bool added = add_array(walk, &array, 1, array.shape);
        name_variable(walk, before, pickled_item(first, 0));
        return added;
    }
    if (is_builtin_call(call, "eval") && text_is(walk, first, "data") &&
        find_array(walk, pickled_item(pickled_item(call->arguments, 1), 1), &array))
        return add_array(walk, &array, 1, array.shape);
    if (is_call_of(call, "_codecs.encode") && pickled_is(first, PICKLED_TEXT))
        return add_string(walk, first);
    if (!is_call_of(call, "collections.OrderedDict") &&
        !add_text(walk, g_strdup_printf("%s(...)", call->callee)))
        return false;
    return visit_items(walk, call->arguments) && visit_items(walk, call) &&
           (!call->state || visit(walk, call->state));
}

static bool visit(Walk *walk, Pickled *object) {
    if (!spend(walk, EFFORT_OF_VISIT + walk->name->len))
        return false;
    switch (object->kind) {
    case PICKLED_NONE:
        return add_text(walk, g_strdup("None"));
    case PICKLED_BOOL:
    case PICKLED_INTEGER:
    case PICKLED_REAL:
        return add_numbers(walk, &object, 1, 0);
    case PICKLED_TEXT:
    case PICKLED_BYTES:
        return add_string(walk, object);
    case PICKLED_NAME:
        return add_text(walk, g_strdup(object->name));
    default:
        break;
    }
    if (object->is_open)
        return add_text(walk, g_strdup("the container that holds it"));
    if (walk->depth == MAX_NESTING)
        return fail(walk->error, "nests its containers over %d deep", MAX_NESTING);
    walk->depth++;
    object->is_open = true;
    bool ok = object->kind == PICKLED_CALL ? visit_call(walk, object) : visit_items(walk, object);
    object->is_open = false;
    walk->depth--;
    return ok;
}

bool pickled_state_parse(FILE *file, uint64_t size, GPtrArray *tensors, GError **error) {
    g_autoptr(Pickle) pickle = pickle_parse(file, size, PICKLE_ANYTHING, error);
    g_autoptr(GString) name = g_string_new(NULL);
    Walk walk = {.pickle = pickle,
                 .tensors = tensors,
                 .name = name,
                 .effort_left = MIN(FREE_EFFORT + EFFORT_PER_BYTE * size, MAX_PICKLE_MEMORY),
                 .error = error};
    return pickle && visit(&walk, pickle->root);
}
