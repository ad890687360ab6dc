/* What a file holds, judged by its first bytes, so that the wrong file gets a useful message. */
#pragma once

#include "base/error.h"

typedef enum {
    CONTENT_LEGACY,
    CONTENT_PIR,
    CONTENT_TENSORS,
    CONTENT_PICKLE,
    CONTENT_NPY,
    CONTENT_NPZ,
    CONTENT_SAFETENSORS,
    CONTENT_EMPTY,
    CONTENT_ZEROS,
    CONTENT_LFS_POINTER,
    CONTENT_WEB_PAGE,
    CONTENT_ARCHIVE,
    CONTENT_UTF16,
    CONTENT_OTHER_JSON,
    CONTENT_UNKNOWN,
} Content;

/* Fails if the path is not a regular file that can be read. */
bool content_of_file(const char *path, Content *content, GError **error);

/* Says what the file holds instead of `wanted`, and what to do. Returns false. */
bool fail_content(GError **error, const char *path, Content found, const char *wanted);

/* Fails unless the file holds `expected`, which `wanted` describes. */
bool content_expect(const char *path, Content expected, const char *wanted, GError **error);

/* The length of a UTF-8 byte order mark at the start, or 0. */
size_t content_bom_length(const char *bytes, size_t size);
