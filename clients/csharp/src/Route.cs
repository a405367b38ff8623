using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Footing;

/// <summary>The way to one world of a cluster. Calls wait while its node is sought, and keep their order.</summary>
internal sealed class Route(string world, Router router)
{
    private static readonly TimeSpan LocateTimeout = TimeSpan.FromSeconds(3), Pause = TimeSpan.FromMilliseconds(75);

    /// <summary>Those that aren't over, in the order in which they were made. One that waits has no connection.</summary>
    private readonly LinkedList<Call> calls = new();
    private string? hint;
    private long? boot;
    private bool isSeeking;

    /// <summary>Null while it is lost.</summary>
    public Connection? Connection { get; private set; }

    public void Send(Call call)
    {
        call.Route = this;
        call.Arm(router.Gate);
        calls.AddLast(call);
        if (Connection is null) SeekWhenDrained();
        else Connection.Send(call);
    }

    /// <summary>Hears of a call's outcome first. True if the call didn't run, and is to be sent again.</summary>
    public bool Keeps(Call call, FootingException? error)
    {
        bool again = call.Connection is not null && error?.Code is ErrorCode.Moved or ErrorCode.Unavailable;
        if (again) call.Connection = null;
        else calls.Remove(call);
        if (again || error?.Code == ErrorCode.Timeout) Lose(error!.Address);
        else if (error is null && call.Method == "world.remove" && calls.Count == 0) router.Forget(world);
        else SeekWhenDrained();
        return again;
    }

    public void Lose(string? address)
    {
        hint = address ?? hint;
        Connection = null;
        router.Streams.Interrupt(IsOurs);
        SeekWhenDrained();
    }

    public void Fail(FootingException error)
    {
        router.Streams.Finish(IsOurs, "not_restored", error);
        foreach (var call in calls.ToArray()) call.Settle(error);
    }

    private bool IsOurs(Subscription subscription) => subscription.World == world;

    /// <summary>A call in flight may yet come back, and must then go before the later ones.</summary>
    private void SeekWhenDrained()
    {
        if (Connection is not null || isSeeking || calls.Any(call => call.Connection is not null)) return;
        isSeeking = true;
        _ = Task.Run(Seek);
    }

    private async Task Seek()
    {
        for (int turn = 0; ; turn++)
        {
            Connection node;
            lock (router.Gate)
            {
                isSeeking = !router.IsClosed && (calls.Count > 0 || router.Streams.Any(IsOurs));
                if (!isSeeking) return;
                node = router.Connect(hint ?? router.Known[turn % router.Known.Count]);
                hint = null;
            }
            var locate = new Call<Location>("world.locate", world, (WireMap?)null, Codecs.Location, LocateTimeout);
            var answered = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
            locate.OnOutcome = (found, error) => answered.SetResult(Take(node, found, error));
            lock (router.Gate) node.Send(locate);
            if (await answered.Task) return;
            if (hint is null || turn > 0) await Task.Delay(Pause);
        }
    }

    /// <summary>True if that answer to <c>world.locate</c> ends the search.</summary>
    private bool Take(Connection node, Location found, FootingException? error)
    {
        if (error?.Code == ErrorCode.NotFound)
        {
            router.Forget(world);
            Fail(error);
            return true;
        }
        if (error is null && found.Node == node.Hello?.Node)
        {
            Attach(node, found.Boot);
            return true;
        }
        hint = found?.Address;
        return false;
    }

    private void Attach(Connection node, long? itsBoot)
    {
        if (!router.Known.Contains(node.Address)) router.Known.Add(node.Address);
        if (itsBoot != (boot ?? itsBoot))
        {
            // These rows start from positions that the crash has lost.
            foreach (var call in calls.Where(call => call.Method is "move" or "walk" or "drive").ToArray())
                call.Settle(new(ErrorCode.Unavailable, $"the world \"{world}\" has restarted"));
            _ = router.Greet(new(node.Hello!, true, world));
        }
        (Connection, boot, isSeeking) = (node, itsBoot, false);
        var waiting = calls.ToArray();
        router.Streams.Restore(IsOurs);
        foreach (var call in waiting) node.Send(call);
    }
}
