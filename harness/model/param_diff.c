#include "model/param_diff.h"

#include "base/array.h"
#include "model/elements.h"

enum { PIECE = 8192, LARGEST_ELEMENT = 16 };

static bool compare_values(ParamDifference *difference, Tolerance tolerance, GError **error) {
    const Tensor *left = difference->left;
    const Tensor *right = difference->right;
    g_autoptr(ElementReader) left_reader = element_reader_new(left, error);
    g_autoptr(ElementReader) right_reader = left_reader ? element_reader_new(right, error) : NULL;
    if (!right_reader)
        return false;
    char lefts[PIECE * LARGEST_ELEMENT];
    char rights[PIECE * LARGEST_ELEMENT];
    uint64_t elements = tensor_count(left);
    for (uint64_t done = 0; done < elements; done += PIECE) {
        size_t count = MIN(PIECE, elements - done);
        if (!element_reader_next(left_reader, lefts, count, error) ||
            !element_reader_next(right_reader, rights, count, error))
            return false;
        numbers_compare(&difference->values, (Elements){left->dtype, lefts},
                        (Elements){right->dtype, rights}, count, tolerance);
    }
    return true;
}

static ParamChange classify(const ParamDifference *difference) {
    if (!difference->left || !difference->right)
        return difference->left ? PARAM_ONLY_LEFT : PARAM_ONLY_RIGHT;
    if (difference->left->text || difference->right->text)
        return g_strcmp0(difference->left->text, difference->right->text) ? PARAM_VALUES
                                                                          : PARAM_NONE;
    if (!tensor_same_shape(difference->left, difference->right))
        return PARAM_SHAPE;
    if (difference->left->dtype != difference->right->dtype)
        return PARAM_DTYPE;
    if (difference->values.differing)
        return PARAM_VALUES;
    return difference->values.largest > 0 ? PARAM_WITHIN_TOLERANCE : PARAM_NONE;
}

static bool add_difference(GPtrArray *differences, const Tensor *left, const Tensor *right,
                           Tolerance tolerance, GError **error) {
    ParamDifference difference = {left, right};
    if (left && right && left->dtype && right->dtype && tensor_same_shape(left, right) &&
        !compare_values(&difference, tolerance, error))
        return false;
    difference.change = classify(&difference);
    g_ptr_array_add(differences, g_memdup2(&difference, sizeof difference));
    return true;
}

GPtrArray *tensors_compare(const GPtrArray *left, const GPtrArray *right, Tolerance tolerance,
                           GError **error) {
    g_autoptr(GHashTable) partners = pair_by_name(left, right);
    g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
    EACH (const Tensor, tensor, left)
        if (!add_difference(differences, tensor, g_hash_table_lookup(partners, tensor), tolerance,
                            error))
            return NULL;
    EACH (const Tensor, tensor, right)
        if (!g_hash_table_contains(partners, tensor))
            add_difference(differences, NULL, tensor, tolerance, NULL);
    return g_steal_pointer(&differences);
}
