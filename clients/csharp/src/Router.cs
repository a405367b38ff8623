using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Footing;

/// <summary>Keeps the connections, and gives each call to the right one. A lone daemon takes them all. In a cluster,
/// a call for a world goes by that world's route.</summary>
internal sealed class Router
{
    private readonly SynchronizationContext context = SynchronizationContext.Current ?? new();
    private readonly Dictionary<string, Connection> connections = [];
    private readonly Dictionary<string, Route> routes = [];
    private readonly Random jitter = new();
    private Connection? home;
    private FootingException? failure;
    private TaskCompletionSource<bool>? drained;
    private int unanswered;
    /// <summary>The last run of a lone daemon that the game has fully heard of.</summary>
    private long boot;

    public Router(FootingOptions options)
    {
        Options = options;
        Known = [.. options.Addresses];
        Streams = new(this);
    }

    /// <summary>The one lock of a client and all that it holds.</summary>
    public object Gate { get; } = new();
    public FootingOptions Options { get; }
    public Streams Streams { get; }
    /// <summary>The addresses that were given, and those of the nodes that have held a world since.</summary>
    public List<string> Known { get; }
    public Hello Hello { get; private set; } = null!;
    public bool IsClosed { get; private set; }
    public bool IsConnected => home is { IsOpen: true };
    public bool IsCluster => Hello.Node is not null;

    /// <summary>Fails if no address answers. From then on it reconnects by itself.</summary>
    public async Task Start()
    {
        var first = await ConnectHome().ConfigureAwait(false) ?? throw failure!;
        boot = Hello.Boot;
        _ = Task.Run(() => Keep(first));
    }

    public void Send(Call call)
    {
        unanswered++;
        call.OnOver = () =>
        {
            if (--unanswered == 0) drained?.TrySetResult(true);
        };
        if (IsClosed || drained is not null)
            call.Settle(new(ErrorCode.Disconnected, "the client is closed"));
        else if (IsCluster && call.World is { } world)
            (routes.GetValueOrDefault(world) ?? (routes[world] = new(world, this))).Send(call);
        else if (IsConnected)
            home!.Send(call);
        else
            call.Settle(new(ErrorCode.Disconnected, $"not connected: {failure?.Message}", cause: failure));
    }

    /// <summary>The connection to that address, which may have yet to be greeted.</summary>
    public Connection Connect(string address)
    {
        if (connections.TryGetValue(address, out var connection)) return connection;
        connection = connections[address] = new(address, Options, Gate, this);
        connection.Open();
        if (IsClosed) connection.End(new(ErrorCode.Disconnected, "the client is closed"));
        return connection;
    }

    public void Ended(Connection connection)
    {
        connections.Remove(connection.Address);
        if (connection == home) failure = connection.Ended.Result;
        foreach (var route in routes.Values.Where(route => route.Connection == connection).ToArray()) route.Lose(null);
        Streams.Interrupt(subscription => subscription.Connection == connection);
    }

    public void Moved(string world) => routes.GetValueOrDefault(world)?.Lose(null);

    public void Forget(string world) => routes.Remove(world);

    /// <summary>Refuses new calls, and ends once the others are over.</summary>
    public Task Drain()
    {
        drained ??= new(TaskCreationOptions.RunContinuationsAsynchronously);
        return unanswered == 0 ? Task.CompletedTask : drained.Task;
    }

    public void Close()
    {
        IsClosed = true;
        var closed = new FootingException(ErrorCode.Disconnected, "the client is closed");
        Streams.Finish(_ => true, "closed", null);
        foreach (var connection in connections.Values.ToArray()) connection.End(closed);
        foreach (var route in routes.Values.ToArray()) route.Fail(closed);
    }

    /// <summary>Runs the game's handler on the game's thread.</summary>
    public Task Greet(Greeting greeting)
    {
        if (Options.OnReconnect is not { } handler) return Task.CompletedTask;
        var done = new TaskCompletionSource<bool>(TaskCreationOptions.RunContinuationsAsynchronously);
        async Task Run()
        {
            try
            {
                await handler(greeting);
            }
            catch (Exception error)
            {
                Report(error);
            }
            done.SetResult(true);
        }
        context.Post(state => _ = Run(), null);
        return done.Task;
    }

    private void Report(Exception error)
    {
        if (Options.OnError is { } handler && !IsClosed) context.Post(_ => handler(error), null);
    }

    private async Task<Connection?> ConnectHome()
    {
        string[] addresses;
        lock (Gate) addresses = [.. Known];
        foreach (string address in addresses)
        {
            Connection connection;
            lock (Gate) connection = Connect(address);
            bool isGreeted = await connection.Greeted.ConfigureAwait(false);
            lock (Gate)
            {
                if (isGreeted) (home, Hello) = (connection, connection.Hello!);
                else failure = connection.Ended.Result;
            }
            if (isGreeted) return connection;
        }
        return null;
    }

    private async Task Keep(Connection? connection)
    {
        for (var wait = Options.Retry; !IsClosed; wait = wait * 2 < Options.MaxRetry ? wait * 2 : Options.MaxRetry)
        {
            var life = Stopwatch.StartNew();
            Report(connection is null ? failure! : await connection.Ended);
            // A daemon that greets and then drops every connection is backed off from too.
            if (life.Elapsed > Options.MaxRetry) wait = Options.Retry;
            // From half of the wait to all of it, so that many game servers don't return together.
            await Task.Delay(wait * (1 + jitter.NextDouble()) / 2);
            connection = IsClosed ? null : await ConnectHome();
            if (connection is not null && !IsCluster) await Resume(connection);
        }
    }

    /// <summary>If the connection breaks before the game's handler is through, the next one tells of the restart again.</summary>
    private async Task Resume(Connection connection)
    {
        await Greet(new(Hello, Hello.Boot != boot, null));
        lock (Gate)
        {
            if (!connection.IsOpen) return;
            boot = Hello.Boot;
            Streams.Restore(_ => true);
        }
    }
}
