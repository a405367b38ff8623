using System.Collections.Concurrent;

namespace Footing.Tests;

/// <summary>In all but the first test, two mocks play the nodes, and the test says which of them holds the world.</summary>
public sealed class ClusterTests : IDisposable
{
    private readonly Mock a = new(), b = new();
    private readonly ConcurrentQueue<Greeting> greetings = new();
    private volatile Mock? holder;
    private volatile int boot = 1;
    private int subs;

    public ClusterTests()
    {
        holder = b;
        foreach (var node in new[] { a, b })
        {
            node.Hello!["node"] = node.Address;
            node.Serve = call => Serve(node, call);
        }
    }

    public void Dispose()
    {
        a.Dispose();
        b.Dispose();
    }

    private void Serve(Mock node, Heard call)
    {
        if (call.Keys.GetValueOrDefault("world") is "nowhere") call.Refuse("not_found");
        else if (holder is not { } now) call.Refuse("unavailable");
        else if (call.Method == "world.locate") call.Answer(new() { ["node"] = now.Address, ["address"] = now.Address, ["boot"] = boot });
        else if (node != now) call.Refuse("moved", now.Address);
        else if (call.Method == "subscribe") call.Answer(new() { ["sub"] = Interlocked.Increment(ref subs) });
        else if (call.Method == "world.step") call.Answer(new() { ["tick"] = call.Keys.GetValueOrDefault("ticks") ?? 0 });
        else if (call.Method == "body.remove") call.Refuse("unknown_outcome");
    }

    private Task<FootingClient> Join(string addresses) => FootingClient.ConnectAsync(OptionsFor(addresses) with
    {
        OnReconnect = greeting => Task.Run(() => greetings.Enqueue(greeting)),
    });

    [Fact]
    public async Task A_real_node_is_stopped_under_a_player_who_notices_nothing()
    {
        using var etcd = new Etcd();
        Daemon Node(string name) => new(flags: ["--cluster", etcd.Url, "--node", name, "--lease", "60"]);
        using Daemon first = Node("first"), second = Node("second");
        await using var client = await Join($"{first.Address},{second.Address}");
        var world = client.World("demo");
        await world.BodySpawnAsync(new(7, (0, 0, 0)));
        using var stream = await world.SubscribeAsync();
        Assert.Equal("first", (await world.LocateAsync()).Node);

        List<Task<ResultRow>> rows = [];
        for (var stopped = first.Stop(); !stopped.IsCompleted; await Task.Delay(2))
            rows.Add(world.MoveAsync(new(7, rows.Count + 1, 0, 0.01, (rows.Count * 1e-5, 0, 0))));
        Assert.All(await Task.WhenAll(rows), row => Assert.Equal(Verdict.Accepted, row.Verdict));
        Assert.Equal("second", (await world.LocateAsync()).Node);
        await world.StepAsync();
        Assert.True(stream.TryTakePositions(out var update));
        Assert.Equal((await rows[^1]).Position, Assert.Single(update.Rows).Position);
        Assert.Equal((null, 0), (stream.Ending, greetings.Count));
    }

    [Fact]
    public async Task Calls_and_streams_follow_a_world_that_moves_and_keep_their_order()
    {
        using var client = await Join(a.Address);
        var world = client.World("w");
        var stream = await world.SubscribeAsync();
        holder = a;
        await Task.WhenAll(Enumerable.Range(1, 100).Select(ticks => world.StepAsync(new() { Ticks = ticks })));
        Assert.Equal(Enumerable.Range(1, 100), a.CallsOf("world.step").Select(call => (int)(byte)call.Keys["ticks"]!));

        holder = b;
        Assert.Single(a.CallsOf("subscribe")).Notify("unsubscribed", new() { ["sub"] = 2, ["reason"] = "moved" });
        await b.Hears("subscribe", 1);
        await world.StepAsync();
        b.CallsOf("subscribe")[1].Notify("positions", new()
        {
            ["sub"] = 3, ["rows"] = new[] { new object?[] { 7, 1, 2, 3, 0, null } }, ["entered"] = new List<int> { 7 }, ["gone"] = new List<int>(),
        });
        await world.StepAsync();
        Assert.True(stream.TryTakePositions(out var update) && update.Reset);
        Assert.Equal((null, 0), (stream.Ending, greetings.Count));
    }

    [Fact]
    public async Task After_a_crash_waiting_calls_go_on_but_not_rows_or_what_was_in_flight()
    {
        using var client = await Join($"{b.Address}, {a.Address}");
        var world = client.World("w");
        var push = world.BodyImpulseAsync(new(7, (0, 1, 0)));
        await b.Hears("body.impulse");
        holder = null;
        b.Dispose();
        await Fails(ErrorCode.Disconnected, push, mayHaveRun: true);
        await Fails(ErrorCode.Unavailable, client.World("w", TimeSpan.FromMilliseconds(20)).GetAsync());

        var (row, step) = (world.MoveAsync(default), world.StepAsync());
        (boot, holder) = (2, a);
        await Fails(ErrorCode.Unavailable, row);
        await step;
        await Until(() => !greetings.IsEmpty && client.IsConnected);
        Assert.Equal((true, "w"), (greetings.Single().Restarted, greetings.Single().World));
        Assert.Equal(["world.step"], a.Calls.Select(call => call.Method).Except(["hello", "world.locate"]));
    }

    [Fact]
    public async Task A_dead_address_is_passed_over_and_refusals_are_not_tried_again()
    {
        using var dead = new Mock { Hello = null, Serve = call => call.Peer.Dispose() };
        using var client = await Join($"{dead.Address},{a.Address}");
        await Fails(ErrorCode.NotFound, client.World("nowhere").GetAsync());
        await Fails(ErrorCode.UnknownOutcome, client.World("w").BodyRemoveAsync(new(7)), mayHaveRun: true);
        Assert.Single(b.CallsOf("body.remove"));
    }
}
