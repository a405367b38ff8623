using System;
using System.Collections.Generic;
using System.Linq;

namespace Footing;

/// <summary>A client's subscriptions, and the numbers that their present connections know them by.</summary>
internal sealed class Streams(Router router)
{
    private readonly HashSet<Subscription> all = [];
    private readonly HashSet<Subscription> restoring = [];
    private readonly Dictionary<(Connection, long), Subscription> numbered = [];

    public bool Any(Func<Subscription, bool> which) => all.Any(which);

    /// <summary>The call that subscribes, and binds the subscription before its first notification is read.</summary>
    public Call<Subscribed> Subscribe(Subscription subscription, TimeSpan timeout)
    {
        var call = new Call<Subscribed>("subscribe", subscription.World, subscription.Keys, Codecs.Subscribed, timeout);
        call.OnLate = answer => Unsubscribe(call.Connection!, answer.Sub);
        call.OnOutcome = (answer, error) =>
        {
            if (error is not null) return;
            if (subscription.Ending is not null)
            {
                call.OnLate(answer);
                return;
            }
            all.Add(subscription);
            (subscription.Connection, subscription.Number) = (call.Connection, answer.Sub);
            numbered[(call.Connection!, answer.Sub)] = subscription;
        };
        return call;
    }

    public void Notified(Connection connection, WireMap? keys)
    {
        Subscription? Of(long sub) => numbered.GetValueOrDefault((connection, sub));
        if (keys is PositionsNotification positions) Of(positions.Sub)?.Take(positions);
        if (keys is EventsNotification events) Of(events.Sub)?.Take(events);
        if (keys is not UnsubscribedNotification last || Of(last.Sub) is not { } subscription) return;
        Unbind(subscription, unsubscribes: false);
        if (last.Reason == "moved" && router.IsCluster)
        {
            subscription.Interrupt();
            router.Moved(subscription.World);
        }
        else
        {
            Finish(subscription, last.Reason, null);
        }
    }

    public void Interrupt(Func<Subscription, bool> which)
    {
        foreach (var subscription in numbered.Values.Where(which).ToArray())
        {
            Unbind(subscription, unsubscribes: true);
            subscription.Interrupt();
        }
    }

    public void Restore(Func<Subscription, bool> which)
    {
        foreach (var subscription in all.Where(each => each.Connection is null && which(each)).ToArray())
        {
            if (!restoring.Add(subscription)) continue;
            var call = Subscribe(subscription, router.Options.Timeout);
            call.OnOutcome += (_, error) =>
            {
                restoring.Remove(subscription);
                // The next connection, or the next node, tries once more.
                if (error?.Code == ErrorCode.Timeout && !router.IsCluster) call.Connection!.End(error);
                if (error?.Code is null or ErrorCode.Timeout or ErrorCode.Disconnected or ErrorCode.Unavailable) return;
                Finish(subscription, "not_restored", error);
            };
            router.Send(call);
        }
    }

    public void Finish(Func<Subscription, bool> which, string reason, FootingException? error)
    {
        foreach (var subscription in all.Where(which).ToArray()) Finish(subscription, reason, error);
    }

    public void Finish(Subscription subscription, string reason, FootingException? error)
    {
        Unbind(subscription, unsubscribes: !router.IsClosed);
        all.Remove(subscription);
        subscription.Finish(reason, error);
    }

    private void Unbind(Subscription subscription, bool unsubscribes)
    {
        if (subscription.Connection is not { } connection) return;
        subscription.Connection = null;
        numbered.Remove((connection, subscription.Number));
        if (unsubscribes) Unsubscribe(connection, subscription.Number);
    }

    /// <summary>Whatever makes this fail has ended the subscription too, or soon will.</summary>
    private void Unsubscribe(Connection connection, long sub) =>
        connection.Send(new Call<Empty>("unsubscribe", null, new UnsubscribeRequest(sub), Codecs.Empty, router.Options.Timeout));
}
