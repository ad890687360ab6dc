#pragma once

#include "record/views/matrix.h"

/* The fewest axes that set a row's worst cells apart, as in "only pir" or "only sot on 2.6.2".
 * NULL if the row does not differ. The caller frees it. */
char *row_label(const Row *row);
