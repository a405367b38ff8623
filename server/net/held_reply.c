#include "net/held_reply.h"

#include <stdlib.h>

#include "commands/rpc.h"

struct HeldReply {
    CommitWaiter waiter; /* first, so that its address is the reply's */
    LIST_ENTRY(HeldReply) among_held;
    Peer *peer;
    int64_t msgid;
    size_t size;
    char result[];
};

static void settle(CommitWaiter *waiter, const Error *failure, const Writer *result)
{
    HeldReply *reply = (HeldReply *)waiter;
    Peer *peer = reply->peer;
    rpc_respond(peer, reply->msgid, failure,
                result ? (Text){result->bytes.items, result->bytes.count}
                       : (Text){reply->result, reply->size});
    peer->held -= sizeof *reply + reply->size;
    LIST_REMOVE(reply, among_held);
    free(reply);
    peer->wake(peer);
}

bool held_reply_add(HeldReplies *replies, CommitWaiters *waiters, Peer *peer, int64_t msgid,
                    Ticket ticket, const Writer *result)
{
    size_t size = result->bytes.count;
    HeldReply *reply = malloc(sizeof *reply + size);
    if (!reply)
        return false;
    *reply = (HeldReply){
        .waiter = {.ticket = ticket, .settle = settle}, .peer = peer, .msgid = msgid, .size = size};
    memcpy(reply->result, result->bytes.items, size);
    peer->held += sizeof *reply + size;
    LIST_INSERT_HEAD(replies, reply, among_held);
    commit_waiters_await(waiters, &reply->waiter);
    return true;
}

void held_replies_drop(HeldReplies *replies, CommitWaiters *waiters)
{
    for (HeldReply *reply = LIST_FIRST(replies), *next; reply; reply = next) {
        next = LIST_NEXT(reply, among_held);
        commit_waiters_cancel(waiters, &reply->waiter);
        free(reply);
    }
    LIST_INIT(replies);
}
