#include "model/param_diff.h"

#include "base/array.h"
#include "model/params.h"

enum { PIECE = 8192, LARGEST_ELEMENT = 16 };

static bool compare_values(ParamDifference *difference, Tolerance tolerance, GError **error) {
    const Tensor *left = difference->left;
    const Tensor *right = difference->right;
    g_autoptr(FILE) left_file = params_open(left, error);
    g_autoptr(FILE) right_file = left_file ? params_open(right, error) : NULL;
    if (!right_file)
        return false;
    char lefts[PIECE * LARGEST_ELEMENT];
    char rights[PIECE * LARGEST_ELEMENT];
    size_t left_size = left->dtype->size;
    size_t right_size = right->dtype->size;
    uint64_t elements = left->bytes / left_size;
    for (uint64_t done = 0; done < elements; done += PIECE) {
        size_t count = MIN(PIECE, elements - done);
        if (!params_read(left_file, left, lefts, count * left_size, error) ||
            !params_read(right_file, right, rights, count * right_size, error))
            return false;
        numbers_compare(&difference->values, (Elements){left->dtype, lefts},
                        (Elements){right->dtype, rights}, count, tolerance);
    }
    return true;
}

static ParamChange classify(const ParamDifference *difference) {
    if (!difference->left || !difference->right)
        return difference->left ? PARAM_ONLY_LEFT : PARAM_ONLY_RIGHT;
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
    if (left && right && tensor_same_shape(left, right) &&
        !compare_values(&difference, tolerance, error))
        return false;
    difference.change = classify(&difference);
    g_ptr_array_add(differences, g_memdup2(&difference, sizeof difference));
    return true;
}

GPtrArray *models_compare(const Model *left, const Model *right, Tolerance tolerance,
                          GError **error) {
    if (!model_require_params(left, error) || !model_require_params(right, error))
        return NULL;
    g_autoptr(GHashTable) partners = pair_by_name(left->stored, right->stored);
    g_autoptr(GPtrArray) differences = g_ptr_array_new_with_free_func(g_free);
    EACH (const Tensor, tensor, left->stored)
        if (!add_difference(differences, tensor, g_hash_table_lookup(partners, tensor), tolerance,
                            error))
            return NULL;
    EACH (const Tensor, tensor, right->stored)
        if (!g_hash_table_contains(partners, tensor))
            add_difference(differences, NULL, tensor, tolerance, NULL);
    return g_steal_pointer(&differences);
}
