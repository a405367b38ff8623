using System.Collections.Concurrent;

namespace Footing.Tests;

public sealed class OutagesTests
{
    [Fact]
    public async Task After_a_restart_the_game_puts_its_world_right_and_then_its_streams_return()
    {
        using var daemon = new Daemon();
        World world = null!;
        ConcurrentQueue<bool> restarts = new();
        await using var client = await FootingClient.ConnectAsync(OptionsFor(daemon.Address) with
        {
            OnReconnect = async greeting =>
            {
                await world.BodySpawnAsync(new(7, (1, 0, 0)));
                restarts.Enqueue(greeting.Restarted);
            },
        });
        world = client.World("demo");
        await Task.WhenAll(world.BodySpawnAsync(new(7, (0, 0, 0))), world.BodySpawnAsync(new(8, (-2, 0, 0))));
        var kept = await world.SubscribeAsync(new() { Around = 7, Radius = 9 });
        var lost = await world.SubscribeAsync(new() { Around = 8, Radius = 9 });
        await world.StepAsync();
        Assert.True(kept.TryTakePositions(out _));

        daemon.Kill();
        await Until(() => !client.IsConnected);
        await Fails(ErrorCode.Disconnected, world.MoveAsync(Claim(1, (0, 0, 0))));
        daemon.Start();
        await Until(() => lost.Ending is not null);
        await world.StepAsync();

        Assert.Equal([true], restarts);
        Assert.True(kept.TryTakePositions(out var update) && update.Reset);
        Assert.Equal((new Vec3(1, 0, 0), 8, 0), (Assert.Single(update.Rows).Position, Assert.Single(update.Gone), update.Entered.Length));
        Assert.Contains(TakeEvents(kept), item => item is { Event: null, Lost: null });
        Assert.Equal(ErrorCode.NotFound, Assert.Throws<FootingException>(() => lost.Events().ToBlockingEnumerable().Count()).Code);
    }

    [Fact]
    public async Task A_call_in_flight_is_never_sent_again_and_a_restart_is_told_until_it_is_dealt_with()
    {
        using var mock = new Mock();
        World world = null!;
        ConcurrentQueue<bool> restarts = new();
        using var client = await FootingClient.ConnectAsync(OptionsFor(mock.Address) with
        {
            OnReconnect = greeting =>
            {
                restarts.Enqueue(greeting.Restarted);
                return world.GetAsync();
            },
        });
        world = client.World("a");
        mock.Serve = call => { if (call.Method == "subscribe") call.Answer(new() { ["sub"] = 1 }); };
        await world.SubscribeAsync();
        var push = world.BodyImpulseAsync(new(7, (0, 1, 0)));
        await mock.Hears("body.impulse");
        mock.Hello = new() { ["protocol"] = 1, ["boot"] = 2 };
        mock.Drop();
        await Fails(ErrorCode.Disconnected, push, mayHaveRun: true);
        await mock.Hears("world.get");
        mock.Drop();
        (await mock.Hears("world.get", 1)).Answer([]);
        await mock.Hears("subscribe", 1);
        mock.Drop();
        await mock.Hears("world.get", 2);
        Assert.Equal([true, true, false], restarts);
        Assert.Single(mock.CallsOf("body.impulse"));
    }

    [Fact]
    public async Task A_daemon_that_falls_silent_is_noticed()
    {
        using var mock = new Mock();
        ConcurrentQueue<Exception> errors = new();
        var options = OptionsFor(mock.Address) with { Heartbeat = TimeSpan.FromMilliseconds(20), OnError = errors.Enqueue };
        options.Timeout = TimeSpan.FromSeconds(1);
        // On a loaded machine, connecting may take longer than that time-out.
        FootingClient? connected = null;
        while (await Record.ExceptionAsync(async () => connected = await FootingClient.ConnectAsync(options)) is { } error)
            Assert.Equal(ErrorCode.Timeout, ((FootingException)error).Code);
        using var client = connected!;
        mock.Hello = null;
        await Until(() => !errors.IsEmpty);
        Assert.Equal(ErrorCode.Timeout, ((FootingException)errors.First()).Code);
        await Until(() => !client.IsConnected);
    }
}
