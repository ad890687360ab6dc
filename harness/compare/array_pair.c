#include "compare/array_pair.h"

#include "compare/pair_text.h"

static GMappedFile *map_side(const json_t *side, const ValueStream *stream, LoggedValue *value) {
    const Dtype *dtype = dtype_named(json_get_string(side, "dtype"));
    const char *path = json_get_string(side, "path");
    size_t offset = json_get_integer(side, "offset");
    size_t length = json_get_integer(side, "length");
    g_autoptr(GMappedFile) file = path && dtype ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file || offset + length * dtype->size > g_mapped_file_get_length(file))
        return NULL;
    *value = (LoggedValue){.stream = stream,
                           .form = FORM_WHOLE,
                           .count = 1,
                           .dtype = dtype,
                           .shape = json_get_string(side, "shape"),
                           .elements = {dtype, g_mapped_file_get_contents(file) + offset},
                           .length = length};
    return g_steal_pointer(&file);
}

json_t *array_pair_compare(const json_t *message) {
    json_t *sides[2];
    ColumnNames names;
    Tolerance chosen;
    ValueStream stream = {.role = ROLE_RESULT, .call = ""};
    LoggedValue values[2];
    bool is_whole = json_unpack((json_t *)message, "{s[oo] s[ss] s[FF]}", "sides", &sides[0],
                                &sides[1], "names", &names.reference, &names.other, "tolerance",
                                &chosen.absolute, &chosen.relative) == 0;
    g_autoptr(GMappedFile) reference = is_whole ? map_side(sides[0], &stream, &values[0]) : NULL;
    g_autoptr(GMappedFile) other = is_whole ? map_side(sides[1], &stream, &values[1]) : NULL;
    if (!reference || !other)
        return json_pack("{ss}", "error", "the arrays could not be read");
    ValuePair pair = value_pair_measure(&values[0], &values[1], chosen);
    if (!value_pair_differs(&pair))
        return NULL;
    g_autofree char *text = pair_text(&pair, names);
    return json_pack("{so so}", "text", json_text(text), "difference", pair_to_json(&pair, names));
}
