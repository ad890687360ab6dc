/* For the cmocka cases on the models in this folder, which save.py made with real Paddle. */
#pragma once

#include "base/array.h"
#include "model/findings.h"
#include "model/params.h"

#include <irmatrix.h>
#include <setjmp.h>
#include <stdarg.h>

/* cmocka has a fail() and a print_error of its own, so it comes after the harness's headers. */
#define print_error cmocka_own_print_error
#include <cmocka.h>
#undef print_error

/* The format that Paddle saves in the cell's mode. Paddle 3's default is PIR. */
static inline ModelFormat mode_format(void) {
    const char *mode = irmatrix_mode();
    return g_str_equal(mode, "legacy") || g_str_equal(mode, "pt") ? FORMAT_LEGACY : FORMAT_PIR;
}

/* `folder` is paddle2 (saved by 2.6.2), legacy or pir (both by 3.3.1). */
static inline Model *open_saved(const char *folder, const char *name) {
    g_autofree char *prefix = g_build_filename("../models", folder, name, NULL);
    g_autoptr(GError) error = NULL;
    Model *model = model_open(prefix, NULL, &error);
    assert_string_equal(error ? error->message : "", "");
    return model;
}

static inline Model *open_in_mode(const char *name) {
    return open_saved(format_name(mode_format()), name);
}

static inline void assert_tensor(const Tensor *tensor, const char *name, const char *type) {
    assert_non_null(tensor);
    assert_string_equal(tensor->name, name);
    g_autofree char *found = tensor_type_text(tensor);
    assert_string_equal(found, type);
}

/* Whether the findings expect this loader to work. */
static inline bool loads(const Model *model, int release, bool pir_api, Loader loader) {
    g_autoptr(GPtrArray) findings = model_findings(model);
    EACH (const ModelFinding, finding, findings)
        if (finding_blocks(finding, release, pir_api, loader))
            return false;
    return true;
}
