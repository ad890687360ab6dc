/* The file that --hosts names. */
#pragma once

#include "base/error.h"

/* An array of logins in GNU parallel's form, each with one job slot. ssh is told never to prompt
 * and to give up on a silent host, unless the line says otherwise. */
GPtrArray *hosts_read(const char *path, GError **error);
