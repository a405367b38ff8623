namespace Footing.Tests;

public sealed class StreamsTests
{
    [Fact]
    public async Task Unread_ticks_are_merged_and_the_oldest_events_become_a_gap()
    {
        using var daemon = new Daemon();
        await using var client = await FootingClient.ConnectAsync(OptionsFor(daemon.Address) with { EventBuffer = 2 });
        var world = client.World("demo");
        using var stream = await world.SubscribeAsync();
        _ = world.BodySpawnAsync(new(1, (0, 0, 0)));
        await world.StepAsync();
        Assert.True(stream.TryTakePositions(out var first) && first.Reset);
        Assert.Equal("spawned", Assert.Single(TakeEvents(stream)).Event?.Type);

        Task[] calls =
        [
            world.BodySpawnAsync(new(2, (-2, 0, 0))), world.BodySpawnAsync(new(3, (-4, 0, 0))), world.StepAsync(),
            world.BodyRemoveAsync(new(1)), world.BodyRemoveAsync(new(2)), world.BodyTeleportAsync(new(3, (-6, 0, 0))), world.StepAsync(),
        ];
        await Task.WhenAll(calls);
        Assert.True(stream.TryTakePositions(out var update));
        Assert.Equal((3, false, new Vec3(-6, 0, 0)), (update.Tick, update.Reset, Assert.Single(update.Rows).Position));
        Assert.Equal((3, 1), (Assert.Single(update.Entered), Assert.Single(update.Gone)));
        Assert.False(stream.TryTakePositions(out _));
        Assert.Equal([(null, 3), ("removed", 0), ("teleported", 0)], TakeEvents(stream).Select(item => (item.Event?.Type, (int)item.Lost!)));
    }

    [Fact]
    public async Task Iterators_wait_for_ticks_and_end_with_the_subscription_or_when_cancelled()
    {
        using var daemon = new Daemon();
        await using var client = await Connect(daemon.Address);
        var world = client.World("demo");
        await world.BodySpawnAsync(new(7, (0, 0, 0)));
        var stream = await world.SubscribeAsync(new() { Around = 7, Radius = 10 });
        using var cancel = new CancellationTokenSource();
        var (positions, events) = (stream.Positions().GetAsyncEnumerator(), stream.Events(cancel.Token).GetAsyncEnumerator());
        var (position, cancelled) = (positions.MoveNextAsync().AsTask(), events.MoveNextAsync().AsTask());
        cancel.Cancel();
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => cancelled);
        await world.StepAsync();
        Assert.True(await position);
        Assert.Equal([7], positions.Current.Entered);

        await Task.WhenAll(world.BodyRemoveAsync(new(7)), world.StepAsync());
        Assert.True(await positions.MoveNextAsync());
        Assert.Equal([7], positions.Current.Gone);
        Assert.Equal((false, "around_removed"), (await positions.MoveNextAsync(), stream.Ending));
        Assert.Equal("removed", stream.Events().ToBlockingEnumerable().Last().Event?.Type);
    }

    [Fact]
    public async Task A_subscription_that_is_granted_after_its_time_out_is_ended()
    {
        using var mock = new Mock();
        using var client = await Connect(mock.Address);
        await Fails(ErrorCode.Timeout, client.World("a", TimeSpan.FromMilliseconds(20)).SubscribeAsync(), mayHaveRun: true);
        (await mock.Hears("subscribe")).Answer(new() { ["sub"] = 5 });
        Assert.Equal((byte)5, (await mock.Hears("unsubscribe")).Keys["sub"]);
    }
}
