/* The runner's end of a Python child's messages. The child connects by name, and again if a case
 * closes its descriptor. It waits for an answer to each message. */
#pragma once

#include "base/error.h"
#include "base/json.h"

typedef struct Channel Channel;
typedef void ChannelReceiver(void *data, json_t *message);

Channel *channel_open(ChannelReceiver *receiver, void *data, GError **error);

/* Not from inside the receiver. */
void channel_close(Channel *channel);

/* Its name among Linux's abstract sockets. */
const char *channel_address(const Channel *channel);

/* Takes the answer; NULL is an empty one. */
void channel_answer(Channel *channel, json_t *answer);
