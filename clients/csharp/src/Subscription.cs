using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;

namespace Footing;

/// <summary>What has changed since the last update that was taken.</summary>
/// <param name="Tick">The newest tick in it.</param>
/// <param name="Rows">What moved or entered.</param>
/// <param name="Entered">The ids that came into range.</param>
/// <param name="Gone">Those that left it, or were removed.</param>
/// <param name="Reset">True if <c>Rows</c> is all that is in range, as at first and after a reconnection.</param>
public sealed record Positions(long Tick, PositionRow[] Rows, long[] Entered, long[] Gone, bool Reset);

/// <summary>An event and its tick; or, with no event, a gap where some are missing.</summary>
/// <param name="Event">Null for a gap.</param>
/// <param name="Tick">When it happened.</param>
/// <param name="Lost">How many a gap stands for, or null where nobody could count them.</param>
public record struct StreamEvent(WorldEvent? Event, long Tick, long? Lost);

/// <summary>One stream of a world, whichever connection brings it. Poll it from a game's loop, or iterate it. A slow
/// reader costs bounded memory. Disposing of it unsubscribes.</summary>
public sealed class Subscription : IDisposable
{
    private readonly Router router;
    /// <summary>The ids that the reader has in range, and the changes to that which it has yet to take.</summary>
    private readonly HashSet<long> known = [], entered = [], gone = [];
    private readonly Dictionary<long, PositionRow> moved = [];
    private readonly Queue<StreamEvent> events = new();
    private TaskCompletionSource<bool>? wake;
    private long tick;
    private long? overflow = 0;
    private bool startsAfresh = true, isReset;

    internal Subscription(Router router, string world, SubscribeRequest keys) => (this.router, World, Keys) = (router, world, keys);

    public string World { get; }
    /// <summary>Why it ended: the daemon's reason, <c>closed</c> or <c>not_restored</c>. Null while it lasts.</summary>
    public string? Ending { get; private set; }
    /// <summary>Why it was not restored. The iterators throw it.</summary>
    public FootingException? Error { get; private set; }

    internal SubscribeRequest Keys { get; }
    internal Connection? Connection { get; set; }
    internal long Number { get; set; }

    /// <summary>Takes the ticks that have come since the last time, merged into one.</summary>
    public bool TryTakePositions([NotNullWhen(true)] out Positions? update)
    {
        lock (router.Gate)
        {
            update = null;
            if (!isReset && moved.Count == 0 && gone.Count == 0) return false;
            known.ExceptWith(gone);
            long[] arrivals = [.. moved.Keys.Where(id => known.Add(id) || entered.Contains(id))];
            update = new(tick, [.. moved.Values], arrivals, [.. gone], isReset);
            ForgetChanges();
            isReset = false;
            return true;
        }
    }

    /// <summary>Takes the oldest event. Those that fell out of the buffer come as one gap.</summary>
    public bool TryTakeEvent(out StreamEvent item)
    {
        lock (router.Gate)
        {
            if (overflow == 0) return events.TryDequeue(out item);
            (item, overflow) = (new(null, events.Peek().Tick, overflow), 0);
            return true;
        }
    }

    /// <summary>Each update, until the subscription ends.</summary>
    public async IAsyncEnumerable<Positions> Positions([EnumeratorCancellation] CancellationToken cancel = default)
    {
        Task? change;
        do
        {
            change = NextChange();
            while (TryTakePositions(out var update)) yield return update;
        } while (await Outlasts(change, cancel).ConfigureAwait(false));
    }

    /// <summary>Each event, until the subscription ends.</summary>
    public async IAsyncEnumerable<StreamEvent> Events([EnumeratorCancellation] CancellationToken cancel = default)
    {
        Task? change;
        do
        {
            change = NextChange();
            while (TryTakeEvent(out var item)) yield return item;
        } while (await Outlasts(change, cancel).ConfigureAwait(false));
    }

    public void Dispose()
    {
        lock (router.Gate) router.Streams.Finish(this, "closed", null);
    }

    internal void Take(PositionsNotification update)
    {
        tick = update.Tick;
        if (startsAfresh) Empty();
        startsAfresh = false;
        foreach (long id in update.Gone)
        {
            moved.Remove(id);
            entered.Remove(id);
            if (known.Contains(id)) gone.Add(id);
        }
        if (!isReset) entered.UnionWith(update.Entered);
        foreach (var row in update.Rows)
        {
            moved[row.Id] = row;
            gone.Remove(row.Id);
        }
        Wake();
    }

    internal void Take(EventsNotification update)
    {
        if (update.Lost > 0) Add(new(null, update.Tick, update.Lost));
        foreach (var each in update.Events) Add(new(each, update.Tick, 0));
        Wake();
    }

    internal void Interrupt()
    {
        startsAfresh = true;
        Add(new(null, tick, null));
        Wake();
    }

    /// <summary>Unless the game closed it, a last update lists everything as gone.</summary>
    internal void Finish(string reason, FootingException? error)
    {
        if (Ending is not null) return;
        (Ending, Error) = (reason, error);
        if (reason != "closed" && known.Count + moved.Count > 0) Empty();
        Wake();
    }

    private void Empty()
    {
        ForgetChanges();
        gone.UnionWith(known);
        isReset = true;
    }

    private void ForgetChanges()
    {
        moved.Clear();
        entered.Clear();
        gone.Clear();
    }

    private void Add(StreamEvent item)
    {
        if (events.Count == router.Options.EventBuffer) overflow += events.Dequeue() is { Event: null } gap ? gap.Lost : 1;
        events.Enqueue(item);
    }

    private void Wake()
    {
        wake?.SetResult(true);
        wake = null;
    }

    /// <summary>Null once it has ended.</summary>
    private Task<bool>? NextChange()
    {
        lock (router.Gate) return Ending is null ? (wake ??= new(TaskCreationOptions.RunContinuationsAsynchronously)).Task : null;
    }

    private async Task<bool> Outlasts(Task? change, CancellationToken cancel)
    {
        if (change is null) return Error is null ? false : throw Error;
        using (cancel.Register(() => { lock (router.Gate) Wake(); })) await change.ConfigureAwait(false);
        cancel.ThrowIfCancellationRequested();
        return true;
    }
}
