namespace Footing.Tests;

public sealed class CallsTests
{
    private static readonly Shape[] Ball = [new("sphere") { Radius = 0.5 }];

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task An_honest_claim_stands_and_a_cheat_is_corrected(bool unix)
    {
        using var daemon = new Daemon(unix);
        await using var client = await Connect(daemon.Address);
        var world = client.World("demo");
        var body = await world.BodySpawnAsync(new(id: 7, position: (0, 0, 0)) { Engine = "unity" });
        Assert.Equal(("ground", "physx"), (body.State, body.Engine?.Replace("unity", "physx")));
        var results = await Task.WhenAll(world.MoveAsync(Claim(1, (0.25, 0, 0))), world.MoveAsync(Claim(2, (-9, 0, 0))),
            world.MoveAsync(Claim(1, (0, 0, 0), id: 8)), world.MoveAsync(Claim(3, (double.NaN, 0, 0))));
        Assert.Equal([Verdict.Accepted, Verdict.TooFast, Verdict.NoBody, Verdict.Invalid], results.Select(row => row.Verdict));
        Assert.Equal((new Vec3(0.25, 0, 0), 1, null), (results[0].Position, results[1].Epoch, results[2].Position));
    }

    [Fact]
    public async Task A_batch_fails_item_by_item_and_a_key_takes_either_of_its_forms()
    {
        using var daemon = new Daemon();
        await using var client = await Connect(daemon.Address.Replace("127.0.0.1", "localhost"));
        var world = client.World("demo");
        NewObject ball = new(id: 20, position: (0, 1, 5)) { Shapes = Ball };
        var batch = await world.ObjectAddManyAsync(new([ball, ball, ball with { Id = 21, Position = (0, 1, 7) }]));
        Assert.Equal([null, ErrorCode.Exists, null], batch.Results.Select(item => item.Error?.Code));
        Assert.Equal((1, 21), (batch.Failed, batch.Results[2].Result?.Id));
        RaycastRequest ray = new(from: (0, 1, 0), to: (0, 1, 9));
        Assert.Equal(21, (await world.RaycastAsync(ray with { Ignore = 20 })).Id);
        Assert.False((await world.RaycastAsync(ray with { Ignore = new long[] { 20, 21 } })).Hit);
        Assert.Contains("99", (await Fails(ErrorCode.NotFound, world.BodyGetAsync(new(id: 99)))).Message);
    }

    [Fact]
    public async Task Threads_share_a_client_and_a_large_answer_arrives_whole()
    {
        using var daemon = new Daemon();
        await using var client = await Connect(daemon.Address);
        var world = client.World("demo");
        await Task.WhenAll(Enumerable.Range(1, 4).Select(id => Task.Run(async () =>
        {
            _ = world.BodySpawnAsync(new(id, (-5 * id, 0, 0)));
            var rows = Enumerable.Range(1, 2000).Select(seq => world.MoveAsync(new(id, seq, 0, 0.1, (-5 * id, 0, 0))));
            Assert.All(await Task.WhenAll(rows), row => Assert.Equal((id, Verdict.Accepted), (row.Id, row.Verdict)));
        })));
        var moved = await world.MoveRowsAsync(new([.. Enumerable.Range(1, 100_000).Select(seq => Claim(seq, (0, 0, 0), id: 99))]));
        Assert.Equal(Enumerable.Range(1, 100_000), moved.Rows.Select(row => (int)row.Seq));
    }

    [Fact]
    public async Task Rows_go_as_one_call_for_each_world_before_any_other_call()
    {
        using var mock = new Mock();
        using var client = await FootingClient.ConnectAsync(OptionsFor(mock.Address) with { AutoFlush = false, RowsPerCall = 3 });
        var (a, b) = (client.World("a"), client.World("b"));
        Task[] rows = [.. new[] { a, b, a, a, a }.Select(world => world.MoveAsync(default)), a.WalkAsync(default)];
        _ = a.GetAsync();
        await mock.Hears("world.get");
        Assert.Equal(["move a 3", "move b 1", "move a 1", "walk a 1"],
            mock.Calls.SkipLast(1).Skip(1).Select(call => $"{call.Method} {call.Keys["world"]} {((object[])call.Keys["rows"]!).Length}"));
        mock.CallsOf("walk")[0].Answer(new() { ["rows"] = Array.Empty<int>() });
        await Fails(ErrorCode.Protocol, rows[^1], mayHaveRun: true);
    }

    [Fact]
    public async Task A_call_that_is_too_large_fails_alone_and_gathered_rows_are_split()
    {
        using var daemon = new Daemon();
        await using var client = await FootingClient.ConnectAsync(OptionsFor(daemon.Address) with { MessageBytes = 1000 });
        MoveRow[] rows = [.. Enumerable.Repeat(Claim(1, (0.5, 0.5, 0.5)), 100)];
        await Fails(ErrorCode.Limit, client.World("demo").MoveRowsAsync(new(rows)));
        Assert.Equal(100, (await Task.WhenAll(rows.Select(client.World("demo").MoveAsync))).Length);
    }

    [Fact]
    public async Task A_token_is_shown_and_a_wrong_one_is_refused()
    {
        using var daemon = new Daemon(token: "sésame");
        await Fails(ErrorCode.Unauthorized, Connect(daemon.Address));
        await using var client = await FootingClient.ConnectAsync(OptionsFor(daemon.Address) with { Token = "sésame" });
        Assert.Equal(["demo"], client.Hello.Worlds);
    }

    [Theory]
    [InlineData("127.0.0.1")]
    [InlineData("127.0.0.1:0")]
    [InlineData("127.0.0.1:70000")]
    [InlineData("::1:7400")]
    [InlineData("tcp://127.0.0.1:7400")]
    [InlineData("unix:")]
    [InlineData(",")]
    public async Task A_malformed_address_is_named(string address) =>
        Assert.Contains("is not HOST:PORT", (await Fails(ErrorCode.Invalid, Connect(address))).Message);

    [Fact]
    public async Task Another_protocol_is_told_from_a_lost_connection()
    {
        using var later = new Mock { Hello = new() { ["protocol"] = 2 } };
        await Fails(ErrorCode.Protocol, Connect(later.Address));
        using var web = new Mock { Hello = null, Serve = call => call.Peer.Write("HTTP/1.1 400 Bad Request\r\n"u8) };
        await Fails(ErrorCode.Protocol, Connect(web.Address));
    }

    [Fact]
    public async Task Closing_waits_for_the_calls_in_flight_and_cancelling_ends_only_the_wait()
    {
        using var mock = new Mock();
        var client = await Connect(mock.Address);
        using var cancel = new CancellationTokenSource();
        var (first, second) = (client.World("a").StepAsync(cancel: cancel.Token), client.World("a").StepAsync());
        cancel.Cancel();
        await Assert.ThrowsAnyAsync<OperationCanceledException>(() => first);
        var closing = client.DisposeAsync();
        await Fails(ErrorCode.Disconnected, client.WorldListAsync());
        foreach (int tick in new[] { 1, 2 }) (await mock.Hears("world.step", tick - 1)).Answer(new() { ["tick"] = tick });
        await closing;
        Assert.Equal((2, false), ((await second).Tick, client.IsConnected));
    }
}
