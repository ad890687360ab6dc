/* Reads a stored tensor a piece at a time, little-endian and row by row, however it is stored. */
#pragma once

#include "model/tensor.h"

typedef struct ElementReader ElementReader;

ElementReader *element_reader_new(const Tensor *tensor, GError **error);
void element_reader_free(ElementReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElementReader, element_reader_free)

/* Reads the next `count` elements. */
bool element_reader_next(ElementReader *reader, char *buffer, size_t count, GError **error);

/* The SHA-256 of the elements, in hexadecimal. The caller frees it. */
char *elements_checksum(const Tensor *tensor, GError **error);
