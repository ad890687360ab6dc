/* The store is uploaded with the reports, so nothing in it may let a reader test guesses at a
 * secret. Its digests are keyed, and the key stays behind in the cache folder. */
#pragma once

#include <stdint.h>

/* An HMAC, and never 0. The name keeps equal values of two inputs from looking equal. */
uint64_t keyed_digest(const char *name, uint64_t value);

/* Tells one key from another. */
uint64_t digest_key_id(void);

/* Text that only the key makes readable again. The same text always gives the same result. The
 * caller frees both results. */
char *keyed_seal(const char *text);
char *keyed_unseal(const char *sealed);
